#include "inspector/goldens/approve.h"

#include "base/parallel.h"
#include "inspector/goldens/approve_missing.h"
#include "inspector/goldens/candidates.h"
#include "inspector/goldens/origin.h"
#include "inspector/goldens/renderer_check.h"
#include "inspector/goldens/store_lock.h"
#include "inspector/results/earlier.h"
#include "inspector/results/failure_records.h"

typedef struct approver {
    const approval *request;
    run_results run;
    pxi_store store;
    string_map by_folded_file;
    candidate_list candidates;
} approver;

static const char *variant_to_write(const approver *self, const test_result *result)
{
    return self->request->variant ? self->request->variant : run_variant(&self->run, result);
}

static bool needs_no_image(const approver *self, const test_result *result)
{
    return result_matches(result) && !result->reference && !self->request->known_wrong &&
           !self->request->remove;
}

// A golden that was left over may be in use again, after a change of the suite or of the branch.
static bool check_still_unused(const approver *self, const origin_checker *checker,
                               const candidate *each, pxi_error *error)
{
    return (!each->is_of_old_branch &&
            text_equals(self->run.file_stamp, stamp_suite(&checker->whole).text)) ||
           pxi_fail(error, "the suite file or the branch has changed since the run; run it again");
}

static bool check_origin(const approver *self, origin_checker *checker, const candidate *each,
                         pxi_error *error)
{
    const test_result *result = each->result;
    if (self->request->remove)
        return check_still_unused(self, checker, each, error);
    return origin_check(checker, result, run_variant(&self->run, result), error) &&
           (!each->is_of_old_branch || origin_check_image(checker, result, error));
}

// Refuses the selected results that cannot be approved, or are not of the suite as it is now.
static bool screen_candidates(const approver *self, pxi_error *error)
{
    const char *suite_file = self->request->suite_file;
    origin_checker checker = {0};
    bool ok = !suite_file || origin_checker_open(&checker, suite_file, error);
    FOR_EACH (candidate, each, self->candidates) {
        pxi_error mismatch;
        if (!ok || !each->selected || needs_no_image(self, each->result))
            continue;
        text_set(&each->entry.refusal, approval_obstacle(self->request, each->result));
        // No run has printed the errors of unit tests' failures.
        if (self->run.kind == RUN_OF_ASSERTIONS && each->result->verdict.error)
            text_set(&each->entry.refusal, each->result->verdict.error);
        if (!each->entry.refusal && suite_file && !check_origin(self, &checker, each, &mismatch))
            each->entry.refusal = must_copy(mismatch.message);
    }
    origin_checker_release(&checker);
    return ok;
}

static image_approval task_for(const approver *self, const approval *request, candidate *each)
{
    return (image_approval){.request = request,
                            .store = &self->store,
                            .by_folded_file = &self->by_folded_file,
                            .result = each->result,
                            .variant = variant_to_write(self, each->result),
                            .in_tree = self->run.kind != RUN_OF_SUITE,
                            .entry = &each->entry};
}

static bool is_undecided(const candidate *each)
{
    return each->selected && !each->entry.refusal && !each->entry.has_action;
}

// Renames are settled before this, since they store no image and so may come from any renderer.
static void screen_renderers(const approver *self)
{
    string_map searched = {0};
    FOR_EACH (candidate, each, self->candidates) {
        const image_approval task = task_for(self, self->request, each);
        pxi_error error;
        if (is_undecided(each) && !needs_no_image(self, each->result) &&
            !approval_check_renderer(&task, &searched, &error))
            each->entry.refusal = must_copy(error.message);
    }
    string_map_release(&searched);
}

static void approve_candidate(const approver *self, const approval *request, candidate *each)
{
    if (!is_undecided(each))
        return;
    const image_approval task = task_for(self, request, each);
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

// A unit test's first golden for a variant was compared with the common one, so it is written
// before another failure can replace that.
static void approve_first_variants(const approver *self)
{
    FOR_EACH (candidate, each, self->candidates) {
        const named_texts *seen = &each->result->goldens_sha256;
        if (seen->count && !named_texts_find(seen, or_empty(each->result->golden)))
            approve_candidate(self, self->request, each);
    }
}

static bool list_goldens(approver *self, pxi_error *error)
{
    pxi_store_close(&self->store);
    string_map_release(&self->by_folded_file);
    // The failures of unit tests name their own files, so their project need not be searched.
    const char *const nowhere[] = {NULL};
    const pxi_listing listing = {.towards = self->run.kind == RUN_OF_ASSERTIONS ? nowhere : NULL};
    if (!pxi_store_open(&self->store, self->request->goldens_folder, &listing, error))
        return false;
    for (size_t index = 0; self->run.kind == RUN_OF_SUITE && index < self->store.count; index++) {
        char *folded = name_folded(self->store.goldens[index].file);
        string_map_add(&self->by_folded_file, folded)->pointer = &self->store.goldens[index];
        free(folded);
    }
    return true;
}

// Carries out the renames and removals, one at a time, since their files may be links to each
// other.
static bool settle_missing(approver *self, pxi_error *error)
{
    golden_mover mover = {.store = &self->store, .dry_run = self->request->dry_run};
    bool any = false;
    FOR_EACH (candidate, each, self->candidates) {
        const image_approval task = task_for(self, self->request, each);
        if (!is_undecided(each) ||
            !(self->request->remove ||
              (each->partner && rename_is_pending(&task, each->partner->result))))
            continue;
        pxi_error obstacle;
        each->entry.has_action =
            self->request->remove ? approve_removal(&task, &mover, &obstacle)
                                  : approve_rename(&task, each->partner->result, &mover, &obstacle);
        if (!each->entry.has_action)
            each->entry.refusal = must_copy(obstacle.message);
        any = true;
    }
    golden_mover_release(&mover);
    return !any || list_goldens(self, error);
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
        if (!each->is_named || each->entry.has_action ||
            !goldens_need_moving(pxi_store_named(&self->store, name)))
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

// A test may since have passed or drawn another picture, as when it runs again during a review.
static bool check_assertions(const approver *self, bool is_plain, pxi_error *error)
{
    const char *folder = self->request->results_folder;
    if (!text_equals(self->run.suite_stamp, failure_records_stamp(folder).text))
        return pxi_fail(error, "the failures in %s have changed; reload the report, and look again",
                        folder);
    return is_plain || pxi_fail(error, "a unit test chooses its own golden, so --add, --common, "
                                       "--variant and --known-wrong do not apply");
}

static bool check_run(const approver *self, pxi_error *error)
{
    const approval *request = self->request;
    if (self->run.kind == RUN_OF_CHANGES)
        return approval_refuse_changes(request->results_folder, error);
    if (request->run && strcmp(request->run, run_identify(&self->run).text) != 0)
        return pxi_fail(error,
                        "%s holds other images than the report that you looked at; reload the "
                        "report, or name its folder with --from",
                        request->results_folder);
    bool is_plain = !request->add && !request->known_wrong && !*variant_to_write(self, NULL);
    if (self->run.kind == RUN_OF_ASSERTIONS)
        return check_assertions(self, is_plain && !request->variant, error);
    return self->run.kind != RUN_OF_TREES || is_plain ||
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
    checkout *now = checkout_describe(suite_folder);
    free(suite_folder);
    store_lock lock = {0};
    bool ok = check_run(&self, error) &&
              candidates_choose(&self.candidates, request, &self.run, now, error) &&
              (request->dry_run ||
               (self.run.kind == RUN_OF_ASSERTIONS ? store_lock_take_only : store_lock_take)(
                   &lock, request->goldens_folder, error)) &&
              list_goldens(&self, error) &&
              (self.run.kind != RUN_OF_SUITE ||
               pxi_store_check_variants(&self.store, variant_to_write(&self, NULL), error)) &&
              screen_candidates(&self, error) && settle_missing(&self, error);
    if (ok)
        screen_renderers(&self);
    ok = ok && (self.run.kind != RUN_OF_SUITE || move_goldens(&self, report, error));
    if (ok && self.run.kind == RUN_OF_ASSERTIONS)
        approve_first_variants(&self);
    // The extra threads have work for the processors while others wait for the disk.
    if (ok)
        pxi_parallel_for(self.candidates.count, pxi_thread_count(0) + 2, approve_candidate_at,
                         &self);
    ok = ok && write_report(&self, report, error);
    store_lock_release(&lock);
    pxi_store_close(&self.store);
    string_map_release(&self.by_folded_file);
    FREE(checkout, now);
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
