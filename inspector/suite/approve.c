#include "inspector/suite/approve.h"

#include "base/parallel.h"
#include "inspector/suite/files.h"
#include "inspector/suite/judge.h"
#include "inspector/suite/names.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct candidate {
    const json_t *result;
    bool selected;
    json_t *outcome; // an entry of "approved", or with "reason", of "refused"
} candidate;

typedef struct session {
    const approval *request;
    const char *variant, *variant_of_run;
    bool trees; // whose goldens pair up by their whole path
    pxi_store store;
    candidate *candidates;
    size_t count;
} session;

// One image on its way to being a golden.
typedef struct deed {
    const session *all;
    const json_t *result;
    settings reading; // the layer that the run compared
    pxi_image *image;
    pxi_goldens present;    // that it would replace or join
    const pxi_golden *same; // among them, with the image's pixels
    json_t *outcome;
} deed;

static bool open_reviewed(deed *self, pxi_error *error)
{
    const char *layer = json_get_text(self->result, "layer");
    char *path =
        results_file(self->all->request->results_folder,
                     json_get_text(json_object_get(self->result, "files"), "actual"), error);
    digest sum;
    bool opened = path && file_digest(path, &sum, error) &&
                  (strcmp(sum.text, json_get_text(self->result, "actual_sha256")) == 0 ||
                   pxi_fail(error, "%s is not the image that the run made", path)) &&
                  (!*layer || settings_set(&self->reading, OPTION_LAYER, layer, error)) &&
                  (self->image = judge_open_image(&self->reading, path, error));
    free(path);
    return opened;
}

static const pxi_golden *find_same_pixels(const deed *self)
{
    for (size_t index = 0; index < self->present.count; index++) {
        char *path = path_join(self->all->store.folder, self->present.items[index].file);
        pxi_image *golden = judge_open_image(&self->reading, path, &(pxi_error){""});
        pxi_result *found = golden ? pxi_compare(self->image, golden, NULL, NULL) : NULL;
        bool same = found && found->status == PXI_STATUS_IDENTICAL;
        pxi_result_free(found);
        pxi_image_close(golden);
        free(path);
        if (same)
            return &self->present.items[index];
    }
    return NULL;
}

static bool is_known(const deed *self, const pxi_golden *golden)
{
    return golden == self->same ||
           judge_golden_is_as_recorded(self->all->store.folder, self->result, golden->file);
}

// So that nobody replaces a golden that they have not seen, such as one that came with a pull.
static bool check_goldens_as_seen(const deed *self, pxi_error *error)
{
    const char *folder = self->all->store.folder, *file, *changed = NULL;
    for (size_t index = 0; index < self->present.count; index++)
        if (!is_known(self, &self->present.items[index]))
            changed = self->present.items[index].file;
    json_t *sum;
    json_object_foreach (json_object_get(self->result, "goldens_sha256"), file, sum) {
        pxi_golden recorded = {0};
        bool matters = strcmp(file, json_get_text(self->result, "golden")) == 0 ||
                       !pxi_golden_parse(&recorded, file, NULL) ||
                       strcmp(recorded.variant, self->all->variant) == 0;
        free(recorded.name);
        if (matters && !judge_golden_is_as_recorded(folder, self->result, file))
            changed = file;
    }
    return !changed || pxi_fail(error, "the golden %s/%s has changed since the run; run it again",
                                folder, changed);
}

static bool check_not_blank(const deed *self, pxi_error *error)
{
    bool blank;
    return pxi_image_is_blank(self->image, &blank, error) &&
           (!blank || self->all->request->allow_blank ||
            pxi_fail(error,
                     "the image is blank, all one colour; if that is right, use --allow-blank"));
}

// An alternative of the old picture would go on passing the old picture.
static bool remove_superseded(deed *self, const char *kept, pxi_error *error)
{
    const session *all = self->all;
    json_t *removed = json_object_get(self->outcome, "removed");
    bool sound = true;
    for (size_t index = 0; sound && !all->request->add && index < self->present.count; index++) {
        const char *file = self->present.items[index].file;
        if (strcmp(file, kept) == 0 || !is_known(self, &self->present.items[index]))
            continue;
        char *path = path_join(all->store.folder, file);
        sound = all->request->dry_run || unlink(path) == 0 ||
                pxi_fail_errno(error, "%s: cannot remove", path);
        json_array_append_new(removed, json_text(path));
        free(path);
    }
    return sound;
}

static void note_golden(deed *self, const char *action, const char *file)
{
    char *path = path_join(self->all->store.folder, file);
    json_set_text(self->outcome, "action", action);
    json_set_text(self->outcome, "golden", path);
    json_object_set_new(self->outcome, "removed", json_array());
    free(path);
}

static bool store_image(deed *self, pxi_error *error)
{
    const session *all = self->all;
    bool adds = all->request->add && self->present.count > 0;
    unsigned long alternative =
        adds ? self->present.items[self->present.count - 1].alternative + 1 : 0;
    char *file =
        all->trees
            ? must_copy(json_get_text(self->result, "golden"))
            : must_have(pxi_golden_file(json_get_text(self->result, "name"), all->variant,
                                        alternative, pxi_golden_extension(self->image), NULL));
    note_golden(self, adds ? "added" : self->present.count ? "replaced" : "created", file);
    const char *renderer = json_get_text(self->result, "renderer");
    char *path = path_join(all->store.folder, file);
    bool stored = (all->request->dry_run ||
                   pxi_golden_write(self->image, *renderer ? renderer : self->image->renderer, path,
                                    error)) &&
                  remove_superseded(self, file, error);
    free(path);
    free(file);
    return stored;
}

// A variant's first golden takes the place of the common ones, so it cannot be added to them.
static bool check_can_add(const deed *self, pxi_error *error)
{
    const session *all = self->all;
    return !all->request->add || self->present.count > 0 ||
           pxi_store_find(&all->store, json_get_text(self->result, "name"), "").count == 0 ||
           pxi_fail(error,
                    "the variant %s has no golden to add to; add to the common one with --common, "
                    "or leave out --add to give the variant its own",
                    all->variant);
}

static bool approve_image(deed *self, pxi_error *error)
{
    const char *obstacle = result_approval_obstacle(self->result);
    if (obstacle)
        return pxi_fail(error, "%s", obstacle);
    if (!open_reviewed(self, error))
        return false;
    const pxi_golden *same = self->same = find_same_pixels(self);
    if (!same || (same->alternative > 0 && !self->all->request->add))
        return check_goldens_as_seen(self, error) && check_not_blank(self, error) &&
               check_can_add(self, error) && store_image(self, error);
    // This also completes an approval that was killed half-way.
    note_golden(self, "unchanged", same->file);
    return remove_superseded(self, same->file, error);
}

static bool has_passed_comparison(const json_t *result)
{
    return words_contain("identical tolerated", json_get_text(result, "status"));
}

static void approve_candidate(void *context, size_t index)
{
    const session *all = context;
    candidate *each = &all->candidates[index];
    if (!each->selected)
        return;
    const char *name = json_get_text(each->result, "name");
    deed self = {.all = all, .result = each->result, .outcome = json_pack("{s:s}", "name", name)};
    const pxi_golden in_tree = {.file = json_get_text(each->result, "golden")};
    char *path = path_join(all->store.folder, in_tree.file);
    self.present = all->trees ? (pxi_goldens){&in_tree, access(path, F_OK) == 0}
                              : pxi_store_find(&all->store, name, all->variant);
    pxi_error error;
    if (has_passed_comparison(each->result))
        note_golden(&self, "unchanged", in_tree.file);
    else if (!approve_image(&self, &error))
        json_set_text(self.outcome, "reason", error.message);
    else if (strcmp(all->variant, all->variant_of_run) != 0 && *all->variant_of_run &&
             pxi_store_find(&all->store, name, all->variant_of_run).count > 0)
        json_set_text(self.outcome, "warning",
                      "the run's variant has a golden of its own, and is still compared with that");
    each->outcome = self.outcome;
    pxi_image_close(self.image);
    settings_release(&self.reading);
    free(path);
}

// Of a group, the images that await a decision, and the runs whose images cannot be trusted.
static bool awaits_decision(const json_t *result)
{
    return result_differs(result) || result_has(result, "new") || result_has(result, "crashed") ||
           result_has(result, "timed-out") || result_has(result, "error");
}

static bool is_named(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static bool select_name(session *self, const char *name, pxi_error *error)
{
    static bool (*const readings[])(const char *, const char *) = {is_named, name_within,
                                                                   name_matches};
    suggestion meant = {.typed = name};
    for (size_t reading = 0; reading < (self->request->exact_names ? 1 : 3); reading++) {
        bool found = false;
        for (candidate *each = self->candidates; each < self->candidates + self->count; each++) {
            bool matches = readings[reading](json_get_text(each->result, "name"), name);
            each->selected |= matches && (reading == 0 || awaits_decision(each->result));
            found |= matches;
        }
        if (found)
            return true;
    }
    for (candidate *each = self->candidates; each < self->candidates + self->count; each++) {
        suggestion_offer(&meant, json_get_text(each->result, "name"));
        suggestion_offer(&meant, json_get_text(each->result, "test"));
    }
    if (meant.best && *meant.best)
        return pxi_fail(error, "the run has no result '%s'; did you mean '%s'?", name, meant.best);
    return pxi_fail(error, "the run in %s has no result '%s'", self->request->results_folder, name);
}

static bool select_candidates(session *self, const json_t *results, pxi_error *error)
{
    char *const *names = self->request->names;
    self->count = json_array_size(results);
    self->candidates = must_allocate(self->count + 1, sizeof *self->candidates);
    for (size_t index = 0; index < self->count; index++) {
        const json_t *result = json_array_get(results, index);
        self->candidates[index] = (candidate){result, !names && awaits_decision(result), NULL};
    }
    bool sound = true;
    for (; sound && names && *names; names++) {
        char *name = name_as_typed(*names);
        sound = select_name(self, name, error);
        free(name);
    }
    return sound;
}

static bool gather(const session *self, json_t *document, pxi_error *error)
{
    json_t *approved = json_array(), *refused = json_array();
    for (const candidate *each = self->candidates; each < self->candidates + self->count; each++) {
        if (json_object_get(each->outcome, "reason")) {
            json_object_del(each->outcome, "action");
            json_array_append_new(refused, each->outcome);
        } else if (each->outcome) {
            json_array_append_new(approved, each->outcome);
        }
    }
    json_object_set_new(document, "approved", approved);
    json_object_set_new(document, "refused", refused);
    const json_t *first = json_array_get(refused, 0);
    return !first || pxi_fail(error, "refused %s%s: %s", json_get_text(first, "name"),
                              json_array_size(refused) > 1 ? " and others" : "",
                              json_get_text(first, "reason"));
}

static bool check_run(const approval *request, const json_t *run, pxi_error *error)
{
    return !request->run || strcmp(request->run, results_id(run).text) == 0 ||
           pxi_fail(error,
                    "%s holds other images than the report that you looked at; reload the report, "
                    "or name its folder with --from",
                    request->results_folder);
}

bool approve_results(const approval *request, json_t *document, pxi_error *error)
{
    json_t *run = results_load(request->results_folder, error);
    if (!run)
        return false;
    session self = {.request = request,
                    .variant = request->variant ? request->variant : json_get_text(run, "variant"),
                    .variant_of_run = json_get_text(run, "variant"),
                    .trees = strcmp(json_get_text(run, "kind"), "trees") == 0};
    bool sound = check_run(request, run, error) &&
                 (!self.trees || (!request->add && !*self.variant) ||
                  pxi_fail(error, "two trees have no variants or alternatives; a suite has")) &&
                 select_candidates(&self, json_object_get(run, "results"), error) &&
                 pxi_store_open(&self.store, request->goldens_folder, &(pxi_listing){0}, error) &&
                 (self.trees || pxi_store_check_variants(&self.store, self.variant, error));
    if (sound)
        pxi_parallel_for(self.count, 0, approve_candidate, &self);
    sound = sound && gather(&self, document, error);
    pxi_store_close(&self.store);
    free(self.candidates);
    json_decref(run);
    return sound;
}
