#include "inspector/goldens/prune.h"

#include "capture/protocol.h"
#include "golden/basis.h"
#include "inspector/compare/judge.h"
#include "inspector/goldens/store_lock.h"
#include "inspector/suite/file/plan.h"
#include "inspector/suite/file/sharing.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/secrets.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct search {
    const plan *whole;
    const char **reasons; // for each of the store's goldens; NULL for one that stays
    char *not_made;
} search;

// Other variants may make other images, so they go only with a common golden that none can use.
static void condemn(search *self, const char *name, const char *variant, bool holds_for_all,
                    const char *reason)
{
    const pxi_store *store = &self->whole->store;
    bool with_others = holds_for_all && pxi_store_find(store, name, "").count > 0;
    pxi_goldens all = pxi_store_named(store, name);
    for (const pxi_golden *each = all.items; each < all.items + all.count; each++)
        if (with_others || strcmp(each->variant, variant) == 0)
            self->reasons[each - store->goldens] = reason;
}

static bool mentions_variant(const node *value)
{
    bool found = value && (strstr(value->text, "{variant}") ||
                           (value->kind == NODE_MAP && node_get(value, "variant")));
    for (size_t index = 0; value && !found && index < value->count; index++)
        found = mentions_variant(value->values[index]);
    return found;
}

static bool frame_is_dropped(const recipe *made, const char *image)
{
    static const char start[] = "frame-";
    struct capture_frames frames;
    if (strncmp(image, start, strlen(start)) != 0 ||
        strcmp(settings_text(&made->options, OPTION_BOUNDARY), "mark") == 0 ||
        !capture_frames_parse(settings_text(&made->options, OPTION_FRAMES), &frames))
        return false;
    char *end;
    unsigned long index = strtoul(image + strlen(start), &end, 10);
    return end >= image + strlen("frame-000000") && (!*end || *end == '.') &&
           !capture_frames_contain(&frames, (uint32_t)index);
}

// An alternative that has lapsed, and a known-wrong picture that is no longer expected. A common
// one may be expected under any variant that the test names.
static void search_idle_file(search *self, const planned_case *chosen, const pxi_golden *golden,
                             bool same_for_all_variants)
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
    plan as_used = *self->whole;
    as_used.variant = golden->variant;
    recipe made;
    if (plan_recipe(&as_used, chosen, NULL, pxi_path_below(golden->name, chosen->as.name), &made,
                    &unread) &&
        !made.expect_fail && (same_for_all_variants || *golden->variant))
        self->reasons[golden - store->goldens] = "its test is no longer expected to fail";
    recipe_release(&made);
}

// Images that have not been built yet say nothing about their goldens.
static bool search_case(search *self, const planned_case *chosen, pxi_error *error)
{
    recipe made;
    image_set images = {0};
    test_kind kind = chosen->as.test->kind;
    bool sound = plan_recipe(self->whole, chosen, NULL, NULL, &made, error);
    bool listed = sound && kind == KIND_IMAGES && !made.skip && !made.varies_by_image &&
                  image_set_of_patterns(&images, self->whole, chosen, &made, &(pxi_error){""});
    sound = sound && image_set_check_apart(&images, self->whole->source.goldens, error);
    const char *variant = self->whole->variant;
    bool for_all = !mentions_variant(chosen->as.test->keys) &&
                   !mentions_variant(self->whole->source.defaults) &&
                   !mentions_variant(self->whole->source.overrides);
    pxi_goldens goldens = plan_goldens(self->whole, chosen);
    for (size_t index = 0; sound && index < goldens.count; index++) {
        const char *name = goldens.items[index].name,
                   *image = pxi_path_below(name, chosen->as.name);
        search_idle_file(self, chosen, &goldens.items[index], for_all);
        if (listed && !image_set_find(&images, image))
            condemn(self, name, variant, for_all, "its test has no such image");
        if (kind <= KIND_TRACE && frame_is_dropped(&made, image))
            condemn(self, name, variant, for_all, "its test does not ask for this frame");
    }
    image_set_release(&images);
    recipe_release(&made);
    return sound;
}

// What a program writes is known only from a run of it that went well, of this suite file.
static bool search_last_run(search *self, pxi_error *error)
{
    const settings *given = self->whole->given;
    const char *folder = settings_text(given, OPTION_FROM);
    json_t *run = results_load(folder, error), *result;
    bool usable =
        run && (strcmp(json_get_text(run, "suite_file"), stamp_suite(self->whole).text) == 0 ||
                pxi_fail(error, "the run in %s is not of %s as it is now", folder,
                         settings_text(given, OPTION_CONFIG)));
    self->not_made = must_format("the run in %s did not make it", folder);
    size_t index;
    json_array_foreach (usable ? json_object_get(run, "results") : NULL, index, result)
        if (json_object_get(result, "command") && !json_object_get(result, "reason") &&
            strcmp(json_get_text(result, "status"), "missing") == 0 &&
            judge_golden_is_as_recorded(self->whole->store.folder, result,
                                        json_get_text(result, "golden")))
            condemn(self, json_get_text(result, "name"), json_get_text(run, "variant"), false,
                    self->not_made);
    json_decref(run);
    return usable || !settings_has(given, OPTION_FROM);
}

// Through a link, an orphan's file can be a golden that is in use.
static bool check_none_in_use(const search *self, pxi_error *error)
{
    const pxi_store *store = &self->whole->store;
    json_t *in_use = json_object();
    bool apart = true;
    for (int orphans = 0; orphans < 2; orphans++) {
        for (size_t index = 0; apart && index < store->count; index++) {
            if ((self->reasons[index] != NULL) != orphans)
                continue;
            char *path = path_join(store->folder, store->goldens[index].file);
            char *real = path_resolve(path);
            struct stat status;
            if (!orphans)
                json_object_set_new_nocheck(in_use, real, json_text(path));
            else if (json_object_get(in_use, real) && lstat(path, &status) == 0 &&
                     !S_ISLNK(status.st_mode))
                apart = pxi_fail(error,
                                 "%s is also the golden %s, through a link; move it there. Nothing "
                                 "was deleted",
                                 path, json_get_text(in_use, real));
            free(real);
            free(path);
        }
    }
    json_decref(in_use);
    return apart;
}

static bool delete_golden(const char *store, const char *file, pxi_error *error)
{
    char *path = path_join(store, file), *copy = must_copy(path), *folder = dirname(copy);
    bool deleted =
        (path_is_inside(folder, store) ||
         pxi_fail(error, "%s: a symbolic link leads out of the goldens; not deleted", path)) &&
        (unlink(path) == 0 || pxi_fail_errno(error, "%s: cannot delete", path));
    for (const char *slash = file;
         deleted && (slash = strchr(slash + 1, '/')) && rmdir(folder) == 0;)
        folder = dirname(folder);
    free(copy);
    free(path);
    return deleted;
}

static bool search_suite(search *self, pxi_error *error)
{
    const plan *whole = self->whole;
    bool *claimed = plan_claims(whole), sound = true;
    self->reasons = must_allocate(whole->store.count + 1, sizeof *self->reasons);
    for (size_t index = 0; index < whole->store.count; index++)
        self->reasons[index] = claimed[index] ? NULL : "no test has its folder";
    for (size_t index = 0; sound && index < whole->count; index++)
        sound = search_case(self, &whole->cases[index], error);
    free(claimed);
    return sound;
}

// What another suite would keep. If its tests cannot be read, that is all in their folders.
static bool *goldens_in_use(const plan *other)
{
    search self = {.whole = other};
    bool sound = search_suite(&self, &(pxi_error){""}), *used = plan_claims(other);
    for (size_t index = 0; sound && index < other->store.count; index++)
        used[index] = !self.reasons[index];
    free(self.reasons);
    return used;
}

static json_t *describe_file(const pxi_store *store, size_t index, const char *reason)
{
    char *path = path_join(store->folder, store->goldens[index].file);
    json_t *entry =
        json_pack("{s:o, s:o}", "file", secrets_hidden_json(path), "reason", json_text(reason));
    free(path);
    return entry;
}

// Takes back those that another suite uses, and those that were never of use to any, such as an
// artist's source file.
static bool spare_others_files(search *self, json_t *document, pxi_error *error)
{
    const pxi_store *store = &self->whole->store;
    bool any = false;
    for (size_t index = 0; index < store->count; index++)
        any |= self->reasons[index] != NULL;
    sharing others = {0};
    bool sound = !any || sharing_find(&others, self->whole, goldens_in_use, error);
    json_t *kept = json_array();
    for (size_t index = 0; sound && any && index < store->count; index++) {
        if (!self->reasons[index])
            continue;
        char *reason =
            others.users[index] ? must_format("the suite %s may use it", others.users[index])
            : golden_type_is_readable(store->folder, store->goldens[index].file, &(pxi_error){""})
                ? NULL
                : must_copy(
                      "its format cannot be read, so it was never a golden; move it elsewhere");
        if (reason) {
            json_array_append_new(kept, describe_file(store, index, reason));
            self->reasons[index] = NULL;
        }
        free(reason);
    }
    if (sound)
        json_object_set(document, "kept", kept);
    json_decref(kept);
    sharing_release(&others);
    return sound;
}

static bool settle(const search *self, bool deletes, json_t *document, pxi_error *error)
{
    const pxi_store *store = &self->whole->store;
    json_t *orphans = json_array();
    json_object_set_new(document, "orphans", orphans);
    json_object_set_new(document, "deleted", json_boolean(deletes));
    for (size_t index = 0; index < store->count; index++) {
        if (!self->reasons[index])
            continue;
        if (deletes && !delete_golden(store->folder, store->goldens[index].file, error))
            return false;
        json_array_append_new(orphans, describe_file(store, index, self->reasons[index]));
    }
    return true;
}

bool suite_prune(const settings *given, json_t *document, pxi_error *error)
{
    plan whole;
    search self = {.whole = &whole};
    store_lock lock = {0};
    bool deletes = settings_flag(given, OPTION_PRUNE_DELETE);
    bool sound = plan_open(&whole, given, error) &&
                 (!deletes || (store_lock_take(&lock, whole.source.goldens, error) &&
                               plan_list_goldens(&whole, error))) &&
                 search_suite(&self, error) && search_last_run(&self, error) &&
                 spare_others_files(&self, document, error) &&
                 (!deletes || check_none_in_use(&self, error)) &&
                 settle(&self, deletes, document, error);
    store_lock_release(&lock);
    free(self.not_made);
    free(self.reasons);
    plan_release(&whole);
    return sound;
}
