#include "inspector/goldens/approve.h"

#include "base/parallel.h"
#include "inspector/goldens/approve_image.h"
#include "inspector/goldens/move.h"
#include "inspector/goldens/origin.h"
#include "inspector/goldens/store_lock.h"
#include "inspector/results/earlier.h"

typedef struct candidate {
    const test_result *result;
    bool selected;
    bool is_named; // by the request, even if there is nothing to approve
    approval_entry entry;
} candidate;

typedef struct approver {
    const approval *request;
    run_results run;
    checkout *checkout; // of the suite, as it is now; or NULL
    pxi_store store;
    string_map by_folded_file;
    LIST_OF(candidate) candidates;
} approver;

static const char *variant_to_write(const approver *self, const test_result *result)
{
    return self->request->variant ? self->request->variant : run_variant(&self->run, result);
}

static bool is_of_another_branch(const approver *self, const test_result *result)
{
    return checkout_has_switched(run_checkout(&self->run, result), self->checkout);
}

static bool needs_no_image(const approver *self, const test_result *result)
{
    return result_matches(result) && !self->request->known_wrong;
}

static const char *obstacle_to(const approver *self, const test_result *result)
{
    return (self->request->known_wrong ? result_pinning_obstacle
                                       : result_approval_obstacle)(result);
}

// Whether naming a result's group selects it. A crash is selected so that it is refused aloud, but
// not if it is from an earlier run, which is no reason to refuse this one.
static bool awaits_decision(const approver *self, const test_result *result)
{
    if (result->is_earlier)
        return !obstacle_to(self, result);
    if (self->request->known_wrong)
        return result_is_expected_wrong(result);
    return result->verdict.failures & (DIFFERENCES | CUT_SHORT | STATUS_BIT(STATUS_NEW));
}

static bool select_matches(approver *self, const char *name,
                           bool (*matches)(const char *, const char *))
{
    bool found = false, any_awaits = false;
    FOR_EACH (candidate, each, self->candidates) {
        if (!matches(each->result->name, name))
            continue;
        bool awaits = matches == text_equals || awaits_decision(self, each->result);
        each->selected |= awaits;
        each->is_named = true;
        any_awaits |= awaits;
        found = true;
    }
    // If nothing in the group awaits a decision, select the passes that the user may have meant.
    FOR_EACH (candidate, each, self->candidates)
        each->selected |= found && !any_awaits && matches(each->result->name, name) &&
                          (self->request->known_wrong || each->result->predates_common ||
                           result_status_of(each->result) == STATUS_TOLERATED);
    return found;
}

static bool select_name(approver *self, const char *name, pxi_error *error)
{
    if (select_matches(self, name, text_equals) ||
        (!self->request->exact_names &&
         (select_matches(self, name, name_within) || select_matches(self, name, name_matches))))
        return true;
    suggestion meant = {.typed = name};
    FOR_EACH (const test_result, result, self->run.results) {
        suggestion_offer(&meant, result->name);
        suggestion_offer(&meant, or_empty(result->test));
    }
    if (meant.best && *meant.best)
        return pxi_fail(error, "the run has no result '%s'; did you mean '%s'?", name, meant.best);
    return pxi_fail(error, "the run in %s has no result '%s'", self->request->results_folder, name);
}

static bool select_candidates(approver *self, pxi_error *error)
{
    char *const *names = self->request->names;
    FOR_EACH (const test_result, result, self->run.results) {
        // What another branch left behind is approved only by name.
        bool left_behind = result->is_earlier && is_of_another_branch(self, result);
        LIST_ADD(self->candidates,
                 (candidate){.result = result,
                             .is_named = !names,
                             .selected = !names && !left_behind && awaits_decision(self, result)});
    }
    bool ok = true;
    for (; ok && names && *names; names++) {
        char *name = name_as_typed(*names);
        ok = select_name(self, name, error);
        free(name);
    }
    return ok;
}

// Refuses the selected results that cannot be approved, or are not of the suite as it is now.
static bool screen_candidates(const approver *self, pxi_error *error)
{
    const char *suite_file = self->request->suite_file;
    origin_checker checker = {0};
    bool ok = !suite_file || origin_checker_open(&checker, suite_file, error);
    FOR_EACH (candidate, each, self->candidates) {
        const test_result *result = each->result;
        pxi_error mismatch;
        if (!ok || !each->selected || needs_no_image(self, result))
            continue;
        if (obstacle_to(self, result))
            each->entry.refusal = must_copy(obstacle_to(self, result));
        else if (suite_file &&
                 (!origin_check(&checker, result, run_variant(&self->run, result), &mismatch) ||
                  (is_of_another_branch(self, result) &&
                   !origin_check_image(&checker, result, &mismatch))))
            each->entry.refusal = must_copy(mismatch.message);
    }
    origin_checker_release(&checker);
    return ok;
}

static void approve_candidate(const approver *self, const approval *request, candidate *each)
{
    if (!each->selected || each->entry.refusal)
        return;
    const image_approval task = {.request = request,
                                 .store = &self->store,
                                 .by_folded_file = &self->by_folded_file,
                                 .result = each->result,
                                 .variant = variant_to_write(self, each->result),
                                 .in_tree = self->run.kind == RUN_OF_TREES,
                                 .entry = &each->entry};
    const char *ran_with = run_variant(&self->run, each->result);
    bool passed = needs_no_image(self, each->result);
    pxi_error error;
    each->entry.has_action = (passed ? approve_pass : approve_image)(&task, &error);
    if (!each->entry.has_action)
        each->entry.refusal = must_copy(error.message);
    else if (!passed && *ran_with && strcmp(task.variant, ran_with) != 0 &&
             approval_targets(&task, ran_with).count > 0)
        each->entry.warning =
            must_copy("the run's variant has a golden of its own, and is still compared with that");
}

static void approve_candidate_at(void *context, size_t index)
{
    const approver *self = context;
    approve_candidate(self, self->request, &self->candidates.items[index]);
}

static bool list_goldens(approver *self, pxi_error *error)
{
    pxi_store_close(&self->store);
    string_map_release(&self->by_folded_file);
    if (!pxi_store_open(&self->store, self->request->goldens_folder, &(pxi_listing){0}, error))
        return false;
    for (size_t index = 0; self->run.kind != RUN_OF_TREES && index < self->store.count; index++) {
        char *folded = name_folded(self->store.goldens[index].file);
        string_map_add(&self->by_folded_file, folded)->pointer = &self->store.goldens[index];
        free(folded);
    }
    return true;
}

// Finds whether the approval would be refused, and changes no file.
static void rehearse(const approver *self, candidate *each)
{
    approval request = *self->request;
    request.dry_run = true;
    approve_candidate(self, &request, each);
    if (!each->entry.refusal)
        RELEASE(approval_entry, &each->entry);
}

// Gives portable paths to the goldens of the named results, before any of them is replaced. Those
// of a result that is refused stay where they are.
static bool move_goldens(approver *self, approval_report *report, pxi_error *error)
{
    golden_mover mover = {.store = &self->store, .dry_run = self->request->dry_run};
    FOR_EACH (candidate, each, self->candidates) {
        const char *name = each->result->name;
        if (!each->is_named || !goldens_need_moving(pxi_store_named(&self->store, name)))
            continue;
        rehearse(self, each);
        pxi_error obstacle;
        if (!each->entry.refusal && !move_image(&mover, name, &report->moved, &obstacle)) {
            each->selected = true;
            each->entry.refusal = must_copy(obstacle.message);
        }
    }
    golden_mover_release(&mover);
    return report->moved.count == 0 || list_goldens(self, error);
}

static bool check_none_refused(const approval_report *report, pxi_error *error)
{
    const approval_entry *first = report->refused.items;
    return !first || pxi_fail(error, "refused %s%s: %s", first->name,
                              report->refused.count > 1 ? " and others" : "", first->refusal);
}

static bool write_report(const approver *self, approval_report *report, pxi_error *error)
{
    report->was_tried = true;
    FOR_EACH (candidate, each, self->candidates) {
        approval_list *list = each->entry.refusal ? &report->refused : &report->approved;
        if (!each->selected)
            continue;
        each->entry.name = must_copy(each->result->name);
        each->entry.is_earlier = each->result->is_earlier;
        LIST_ADD(*list, each->entry);
    }
    return check_none_refused(report, error);
}

static bool check_run(const approver *self, pxi_error *error)
{
    const approval *request = self->request;
    if (request->run && strcmp(request->run, run_identify(&self->run).text) != 0)
        return pxi_fail(error,
                        "%s holds other images than the report that you looked at; reload the "
                        "report, or name its folder with --from",
                        request->results_folder);
    return self->run.kind != RUN_OF_TREES ||
           (!request->add && !request->known_wrong && !*variant_to_write(self, NULL)) ||
           pxi_fail(
               error,
               "two trees have no variants, alternatives or known-wrong pictures; a suite has");
}

bool approve_results(const approval *request, approval_report *report, pxi_error *error)
{
    approver self = {.request = request};
    if (!results_load_for_review(&self.run, request->results_folder, error))
        return false;
    char *suite_folder = path_parent(request->suite_file ? request->suite_file : ".");
    self.checkout = checkout_describe(suite_folder);
    free(suite_folder);
    store_lock lock = {0};
    bool ok = check_run(&self, error) && select_candidates(&self, error) &&
              (request->dry_run || store_lock_take(&lock, request->goldens_folder, error)) &&
              list_goldens(&self, error) &&
              (self.run.kind == RUN_OF_TREES ||
               pxi_store_check_variants(&self.store, variant_to_write(&self, NULL), error)) &&
              screen_candidates(&self, error) &&
              (self.run.kind == RUN_OF_TREES || move_goldens(&self, report, error));
    if (ok)
        pxi_parallel_for(self.candidates.count, 0, approve_candidate_at, &self);
    ok = ok && write_report(&self, report, error);
    store_lock_release(&lock);
    pxi_store_close(&self.store);
    string_map_release(&self.by_folded_file);
    FREE(checkout, self.checkout);
    free(self.candidates.items);
    RELEASE(run_results, &self.run);
    return ok;
}

bool approve_moves(const approval *request, approval_report *report, pxi_error *error)
{
    const char *folder = request->goldens_folder;
    store_lock lock = {0};
    pxi_store store = {0};
    golden_mover mover = {.store = &store, .dry_run = request->dry_run};
    report->was_tried =
        (access(folder, F_OK) == 0 || pxi_fail_errno(error, "%s: cannot open", folder)) &&
        (request->dry_run || store_lock_take(&lock, folder, error)) &&
        pxi_store_open(&store, folder, &(pxi_listing){0}, error);
    for (size_t index = 0; report->was_tried && index < store.count;) {
        const char *name = store.goldens[index].name;
        pxi_error obstacle;
        if (!move_image(&mover, name, &report->moved, &obstacle))
            LIST_ADD(report->refused, (approval_entry){.name = must_copy(name),
                                                       .refusal = must_copy(obstacle.message)});
        index += pxi_store_named(&store, name).count;
    }
    golden_mover_release(&mover);
    pxi_store_close(&store);
    store_lock_release(&lock);
    return report->was_tried && check_none_refused(report, error);
}
