#include "inspector/goldens/approve.h"

#include "base/parallel.h"
#include "inspector/goldens/approve_image.h"
#include "inspector/goldens/store_lock.h"
#include "inspector/results/checkout.h"
#include "inspector/results/earlier.h"
#include "inspector/results/result.h"
#include "inspector/suite/file/origin.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/words.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

typedef struct candidate {
    const json_t *result;
    bool selected;
    json_t *outcome; // an entry of "approved", or with "reason", of "refused"
} candidate;

typedef struct session {
    const approval *request;
    const json_t *run;
    json_t *checkout; // of the suite, as it is now; or NULL
    bool trees;       // whose goldens pair up by their whole path
    pxi_store store;
    candidate *candidates;
    size_t count;
} session;

static const char *variant_to_write(const session *self, const json_t *result)
{
    return self->request->variant ? self->request->variant : results_variant(self->run, result);
}

static bool is_of_another_branch(const session *self, const json_t *result)
{
    return checkout_has_switched(json_object_get(results_run_of(self->run, result), "checkout"),
                                 self->checkout);
}

static bool needs_no_image(const session *self, const json_t *result)
{
    return result_matches(result) && !self->request->known_wrong;
}

static const char *obstacle_to(const session *self, const json_t *result)
{
    return (self->request->known_wrong ? result_pinning_obstacle
                                       : result_approval_obstacle)(result);
}

// Gives each selected result its outcome, with a reason if it cannot be approved at all.
static bool screen_candidates(const session *self, pxi_error *error)
{
    const char *suite_file = self->request->suite_file;
    origin_checker checker = {0};
    bool sound = !suite_file || origin_checker_open(&checker, suite_file, error);
    for (candidate *each = self->candidates; sound && each < self->candidates + self->count;
         each++) {
        if (!each->selected)
            continue;
        each->outcome = json_pack("{s:s}", "name", json_get_text(each->result, "name"));
        if (json_get_flag(each->result, "earlier"))
            json_object_set_new(each->outcome, "earlier", json_true());
        if (needs_no_image(self, each->result))
            continue;
        pxi_error stranger;
        if (obstacle_to(self, each->result))
            json_set_text(each->outcome, "reason", obstacle_to(self, each->result));
        else if (suite_file &&
                 (!origin_check(&checker, each->result, results_variant(self->run, each->result),
                                &stranger) ||
                  (is_of_another_branch(self, each->result) &&
                   !origin_check_image(&checker, each->result, &stranger))))
            json_set_text(each->outcome, "reason", stranger.message);
    }
    origin_checker_release(&checker);
    return sound;
}

static void approve_candidate(void *context, size_t index)
{
    const session *self = context;
    const candidate *each = &self->candidates[index];
    if (!each->outcome || json_object_get(each->outcome, "reason"))
        return;
    const image_approval task = {.request = self->request,
                                 .store = &self->store,
                                 .result = each->result,
                                 .variant = variant_to_write(self, each->result),
                                 .in_tree = self->trees,
                                 .outcome = each->outcome};
    const char *ran_with = results_variant(self->run, each->result);
    bool passed = needs_no_image(self, each->result);
    pxi_error error;
    if (!(passed ? approve_pass : approve_image)(&task, &error))
        json_set_text(each->outcome, "reason", error.message);
    else if (!passed && *ran_with && strcmp(task.variant, ran_with) != 0 &&
             approval_targets(&task, ran_with).count > 0)
        json_set_text(each->outcome, "warning",
                      "the run's variant has a golden of its own, and is still compared with that");
}

// Of a group, the images that await a decision, and the runs whose images cannot be trusted. An
// earlier run's trouble is no reason to refuse this one.
static bool awaits_decision(const session *self, const json_t *result)
{
    if (json_get_flag(result, "earlier"))
        return !obstacle_to(self, result);
    if (self->request->known_wrong)
        return result_is_expected_wrong(result);
    return result_differs(result) || result_has(result, "new") || result_has(result, "crashed") ||
           result_has(result, "timed-out") || result_has(result, "error");
}

static bool is_named(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

// A group in which nothing awaits a decision stands for the images that have something to say.
static bool select_matches(session *self, const char *name,
                           bool (*matches)(const char *, const char *))
{
    bool found = false, any_awaits = false;
    for (candidate *each = self->candidates; each < self->candidates + self->count; each++) {
        if (!matches(json_get_text(each->result, "name"), name))
            continue;
        bool awaits = matches == is_named || awaits_decision(self, each->result);
        each->selected |= awaits;
        any_awaits |= awaits;
        found = true;
    }
    for (candidate *each = self->candidates;
         found && !any_awaits && each < self->candidates + self->count; each++)
        each->selected |=
            matches(json_get_text(each->result, "name"), name) &&
            (self->request->known_wrong || json_get_flag(each->result, "predates_common") ||
             strcmp(json_get_text(each->result, "status"), "tolerated") == 0);
    return found;
}

static bool select_name(session *self, const char *name, pxi_error *error)
{
    if (select_matches(self, name, is_named) ||
        (!self->request->exact_names &&
         (select_matches(self, name, name_within) || select_matches(self, name, name_matches))))
        return true;
    suggestion meant = {.typed = name};
    for (candidate *each = self->candidates; each < self->candidates + self->count; each++) {
        suggestion_offer(&meant, json_get_text(each->result, "name"));
        suggestion_offer(&meant, json_get_text(each->result, "test"));
    }
    if (meant.best && *meant.best)
        return pxi_fail(error, "the run has no result '%s'; did you mean '%s'?", name, meant.best);
    return pxi_fail(error, "the run in %s has no result '%s'", self->request->results_folder, name);
}

static bool select_candidates(session *self, pxi_error *error)
{
    const json_t *results = json_object_get(self->run, "results");
    char *const *names = self->request->names;
    self->count = json_array_size(results);
    self->candidates = must_allocate(self->count + 1, sizeof *self->candidates);
    for (size_t index = 0; index < self->count; index++) {
        const json_t *result = json_array_get(results, index);
        // What another branch left behind is approved only by name.
        bool left_behind = json_get_flag(result, "earlier") && is_of_another_branch(self, result);
        self->candidates[index] =
            (candidate){result, !names && !left_behind && awaits_decision(self, result), NULL};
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

static bool check_run(const session *self, pxi_error *error)
{
    const approval *request = self->request;
    if (request->run && strcmp(request->run, results_id(self->run).text) != 0)
        return pxi_fail(
            error,
            "%s holds other images than the report that you looked at; reload the report, "
            "or name its folder with --from",
            request->results_folder);
    return !self->trees ||
           (!request->add && !request->known_wrong && !*variant_to_write(self, NULL)) ||
           pxi_fail(
               error,
               "two trees have no variants, alternatives or known-wrong pictures; a suite has");
}

bool approve_results(const approval *request, json_t *document, pxi_error *error)
{
    json_t *run = results_load_for_review(request->results_folder, error);
    if (!run)
        return false;
    session self = {
        .request = request, .run = run, .trees = strcmp(json_get_text(run, "kind"), "trees") == 0};
    char *suite_file = must_copy(request->suite_file ? request->suite_file : ".");
    self.checkout = checkout_describe(dirname(suite_file));
    free(suite_file);
    store_lock lock = {0};
    bool sound = check_run(&self, error) && select_candidates(&self, error) &&
                 (request->dry_run || store_lock_take(&lock, request->goldens_folder, error)) &&
                 pxi_store_open(&self.store, request->goldens_folder, &(pxi_listing){0}, error) &&
                 (self.trees ||
                  pxi_store_check_variants(&self.store, variant_to_write(&self, NULL), error)) &&
                 screen_candidates(&self, error);
    if (sound)
        pxi_parallel_for(self.count, 0, approve_candidate, &self);
    sound = sound && gather(&self, document, error);
    store_lock_release(&lock);
    pxi_store_close(&self.store);
    json_decref(self.checkout);
    free(self.candidates);
    json_decref(run);
    return sound;
}
