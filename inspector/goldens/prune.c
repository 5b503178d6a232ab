#include "inspector/goldens/prune.h"

#include "golden/basis.h"
#include "inspector/compare/evidence.h"
#include "inspector/goldens/store_lock.h"
#include "inspector/results/stored.h"
#include "inspector/suite/file/image_set.h"
#include "inspector/suite/file/sharing.h"
#include "inspector/suite/file/stamps.h"

static SCHEMA(unused_golden, {"file", VALUE(unused_golden, file)},
              {"reason", VALUE(unused_golden, reason)});

SCHEMA(prune_report,
       {"kept", LIST(prune_report, kept, unused_golden), ONLY_IF(prune_report, has_kept)},
       {"orphans", LIST(prune_report, orphans, unused_golden), ONLY_IF(prune_report, has_orphans)},
       {"deleted", VALUE(prune_report, deleted), ONLY_IF(prune_report, has_orphans)});

typedef struct orphan_search {
    const plan *whole;
    const char **reasons; // for each of the store's goldens; NULL for one that stays
    char *not_made;
} orphan_search;

// Another variant may make other images. Its goldens are marked too only if the reason holds for
// every variant, and the image has a common golden.
static void mark_orphan(orphan_search *self, const char *name, const char *variant,
                        bool holds_for_all, const char *reason)
{
    const pxi_store *store = &self->whole->store;
    bool with_others = holds_for_all && pxi_store_find(store, name, "").count > 0;
    pxi_goldens all = pxi_store_named(store, name);
    for (const pxi_golden *each = all.items; each < all.items + all.count; each++)
        if (with_others || strcmp(each->variant, variant) == 0)
            self->reasons[each - store->goldens] = reason;
}

// A shot's other images, such as its depth, have its name and then a dot.
static bool shot_is_dropped(const step_list *steps, const char *image)
{
    FOR_EACH (const step, each, *steps)
        if (each->kind == STEP_SHOT && text_starts_with(image, each->text) &&
            strchr(".", image[strlen(each->text)]))
            return false;
    return true;
}

static bool frame_is_dropped(const recipe *made, const char *image)
{
    if (made->capture.steps.count > 0)
        return shot_is_dropped(&made->capture.steps, image);
    static const char start[] = "frame-";
    struct capture_frames frames;
    if (!text_starts_with(image, start) || made->capture.boundary == CAPTURE_BOUNDARY_MARK ||
        !capture_frames_parse(made->capture.frames, &frames))
        return false;
    char *end;
    unsigned long index = strtoul(image + strlen(start), &end, 10);
    return end >= image + strlen("frame-000000") && (!*end || *end == '.') &&
           !capture_frames_contain(&frames, (uint32_t)index);
}

// Marks an alternative that has lapsed, or a known-wrong picture that is no longer expected. A
// common picture stays if the test names variants, since one of them may still expect it.
static void search_unused_extra(orphan_search *self, const planned_case *chosen,
                                const pxi_golden *golden, bool same_for_all_variants)
{
    const pxi_store *store = &self->whole->store;
    pxi_error unread;
    bool lapsed = false;
    if (golden->alternative != PXI_KNOWN_WRONG) {
        if (pxi_alternative_has_lapsed(store->folder,
                                       pxi_store_find(store, golden->name, golden->variant), golden,
                                       &lapsed, &unread) &&
            lapsed)
            self->reasons[golden - store->goldens] =
                "it is an alternative to a golden that has since been replaced";
        return;
    }
    recipe made;
    if (plan_recipe(self->whole, chosen, golden->variant,
                    pxi_path_below(golden->name, chosen->as.name), &made, &unread) &&
        !made.expect_fail && (same_for_all_variants || *golden->variant))
        self->reasons[golden - store->goldens] = "its test is no longer expected to fail";
    recipe_release(&made);
}

// Images that have not been built yet say nothing about their goldens.
static bool search_case(orphan_search *self, const planned_case *chosen, pxi_error *error)
{
    recipe made;
    image_set images = {0};
    test_kind kind = chosen->as.test->kind;
    bool ok = plan_recipe(self->whole, chosen, self->whole->choice.variant, NULL, &made, error);
    bool listed = ok && kind == KIND_IMAGES && !made.skip && !made.varies_by_image &&
                  image_set_of_patterns(&images, &self->whole->source, &made, &(pxi_error){""});
    ok = ok && image_set_check_apart(&images, self->whole->source.goldens, error);
    const char *variant = self->whole->choice.variant;
    bool for_all = !test_depends_on_variant(&self->whole->source, chosen->as.test);
    pxi_goldens goldens = plan_goldens(self->whole, chosen);
    for (size_t index = 0; ok && index < goldens.count; index++) {
        const char *name = goldens.items[index].name,
                   *image = pxi_path_below(name, chosen->as.name);
        search_unused_extra(self, chosen, &goldens.items[index], for_all);
        if (plan_reference(self->whole, chosen) &&
            goldens.items[index].alternative != PXI_KNOWN_WRONG)
            self->reasons[goldens.items + index - self->whole->store.goldens] =
                "its case is held to a reference";
        if (listed && !image_set_find(&images, image))
            mark_orphan(self, name, variant, for_all, "its test has no such image");
        if (test_is_captured(chosen->as.test) && frame_is_dropped(&made, image))
            mark_orphan(self, name, variant, for_all, "its test does not ask for this frame");
    }
    image_set_release(&images);
    recipe_release(&made);
    return ok;
}

// What a program writes is known only from a run of it that went well, of this suite file.
static bool search_last_run(orphan_search *self, const prune_request *request, pxi_error *error)
{
    run_results run;
    bool usable = results_load(&run, request->results_folder, RESULTS_FILE, error) &&
                  (text_equals(run.file_stamp, stamp_suite(self->whole).text) ||
                   pxi_fail(error, "the run in %s is not of %s as it is now",
                            request->results_folder, request->suite.file));
    self->not_made = must_format("the run in %s did not make it", request->results_folder);
    FOR_EACH (const test_result, result, run.results)
        if (usable && result->run.command && !result->verdict.reason &&
            result_status_of(result) == STATUS_MISSING &&
            golden_is_as_recorded(self->whole->store.folder, result, result->golden))
            mark_orphan(self, result->name, or_empty(run.variant), false, self->not_made);
    RELEASE(run_results, &run);
    return usable || !request->needs_results;
}

// Through a link, an orphan's file can be a golden that is in use.
static bool check_none_in_use(const orphan_search *self, pxi_error *error)
{
    const pxi_store *store = &self->whole->store;
    string_map in_use = {0}; // the place among the goldens, by real path
    bool apart = true;
    for (int orphans = 0; orphans < 2; orphans++) {
        for (size_t index = 0; apart && index < store->count; index++) {
            if ((self->reasons[index] != NULL) != orphans)
                continue;
            char *path = path_join(store->folder, store->goldens[index].file),
                 *real = path_resolve(path);
            const map_entry *same = string_map_find(&in_use, real);
            struct stat status;
            if (!orphans) {
                string_map_add(&in_use, real)->number = index;
            } else if (same && lstat(path, &status) == 0 && !S_ISLNK(status.st_mode)) {
                char *used = path_join(store->folder, store->goldens[same->number].file);
                apart = pxi_fail(
                    error,
                    "%s is also the golden %s, through a link; move it there. Nothing was deleted",
                    path, used);
                free(used);
            }
            free(real);
            free(path);
        }
    }
    string_map_release(&in_use);
    return apart;
}

static bool delete_golden(const char *store, const char *file, pxi_error *error)
{
    char *path = path_join(store, file), *folder = path_parent(path);
    bool deleted =
        (path_is_inside(folder, store) ||
         pxi_fail(error, "%s: a symbolic link leads out of the goldens; not deleted", path)) &&
        (unlink(path) == 0 || pxi_fail_errno(error, "%s: cannot delete", path));
    if (deleted)
        remove_empty_folders(store, file);
    free(folder);
    free(path);
    return deleted;
}

static bool search_suite(orphan_search *self, pxi_error *error)
{
    const plan *whole = self->whole;
    bool *claimed = plan_claims(whole), ok = true;
    self->reasons = must_allocate(whole->store.count + 1, sizeof *self->reasons);
    for (size_t index = 0; index < whole->store.count; index++)
        self->reasons[index] = claimed[index] ? NULL : "no test has its folder";
    FOR_EACH (const planned_case, each, whole->cases)
        ok = ok && search_case(self, each, error);
    free(claimed);
    return ok;
}

// What another suite would keep. If its tests cannot be read, that is all in their folders.
static bool *goldens_in_use(const plan *other)
{
    orphan_search self = {.whole = other};
    bool ok = search_suite(&self, &(pxi_error){""}), *used = plan_claims(other);
    for (size_t index = 0; ok && index < other->store.count; index++)
        used[index] = !self.reasons[index];
    free(self.reasons);
    return used;
}

static unused_golden describe_file(const pxi_store *store, size_t index, const char *reason)
{
    char *path = path_join(store->folder, store->goldens[index].file);
    unused_golden entry = {secrets_hidden(path), must_copy(reason)};
    free(path);
    return entry;
}

// Spares the goldens that another suite uses, and files that were never goldens, such as an
// artist's source file.
static bool spare_others_files(orphan_search *self, prune_report *report, pxi_error *error)
{
    const pxi_store *store = &self->whole->store;
    bool any = false;
    for (size_t index = 0; index < store->count; index++)
        any |= self->reasons[index] != NULL;
    sharing others = {0};
    report->has_kept = !any || sharing_find(&others, self->whole, goldens_in_use, error);
    for (size_t index = 0; report->has_kept && any && index < store->count; index++) {
        if (!self->reasons[index])
            continue;
        char *reason =
            others.users[index] ? must_format("the suite %s may use it", others.users[index])
            : golden_type_is_readable(store->folder, store->goldens[index].file, &(pxi_error){""})
                ? NULL
                : must_copy(
                      "its format cannot be read, so it was never a golden; move it elsewhere");
        if (reason) {
            LIST_ADD(report->kept, describe_file(store, index, reason));
            self->reasons[index] = NULL;
        }
        free(reason);
    }
    sharing_release(&others);
    return report->has_kept;
}

static bool list_or_delete(const orphan_search *self, bool deletes, prune_report *report,
                           pxi_error *error)
{
    const pxi_store *store = &self->whole->store;
    report->has_orphans = true;
    report->deleted = deletes;
    for (size_t index = 0; index < store->count; index++) {
        if (!self->reasons[index])
            continue;
        if (deletes && !delete_golden(store->folder, store->goldens[index].file, error))
            return false;
        LIST_ADD(report->orphans, describe_file(store, index, self->reasons[index]));
    }
    return true;
}

bool prune_goldens(const prune_request *request, prune_report *report, pxi_error *error)
{
    plan whole;
    orphan_search self = {.whole = &whole};
    store_lock lock = {0};
    bool ok = plan_open(&whole, request->suite, error) &&
              (!request->deletes || (store_lock_take(&lock, whole.source.goldens, error) &&
                                     plan_list_goldens(&whole, error))) &&
              search_suite(&self, error) && search_last_run(&self, request, error) &&
              spare_others_files(&self, report, error) &&
              (!request->deletes || check_none_in_use(&self, error)) &&
              list_or_delete(&self, request->deletes, report, error);
    store_lock_release(&lock);
    free(self.not_made);
    free(self.reasons);
    plan_release(&whole);
    return ok;
}
