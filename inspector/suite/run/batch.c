#include "inspector/suite/run/batch.h"

#include "base/parallel.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/suite/run/case.h"
#include "inspector/support/progress.h"

// An option that none of the selected tests would use is a check that is silently off.
bool batch_resolve(batch *self, pxi_error *error)
{
    if (!plan_resolve(&self->whole, error))
        return false;
    bool kinds[KIND_COUNT] = {false};
    FOR_EACH (const planned_case, each, self->whole.cases)
        kinds[each->as.test->kind] |= each->selected && !each->made->skip;
    bool runs_users_code = kinds[KIND_CAPTURE] || kinds[KIND_RUN],
         runs_programs = runs_users_code || kinds[KIND_TRACE];
    self->any_to_run = runs_programs || kinds[KIND_IMAGES];
    if (self->options->memcheck != MEMCHECK_NONE && !runs_users_code)
        return pxi_fail(error, "--memcheck needs a 'capture' or 'run' test, and none is to be run");
    return runs_programs || (!self->options->has_fail_on && self->options->repeat == 1) ||
           pxi_fail(error, "--%s needs a test that runs a program, and none is to be run",
                    self->options->has_fail_on ? "fail-on" : "repeat");
}

static bool prepare_case(batch *self, planned_case *chosen, const char *folder, pxi_error *error)
{
    const run_options *options = self->options;
    case_run run = {.whole = &self->whole,
                    .options = options,
                    .chosen = chosen,
                    .goldens_stamp = stamp_goldens(&self->whole, chosen),
                    .results_folder = options->renders ? self->scratch : folder,
                    .scratch = must_format("%s/%zu", self->scratch, self->runs.count + 1)};
    const recipe *made = chosen->made;
    bool has_files = chosen->as.test->kind == KIND_IMAGES;
    bool ok = made->skip || !has_files ||
              image_set_of_patterns(&run.images, &self->whole.source, made, error);
    run.runs_alone = !made->skip && ((made->budget.limits && !options->renders) ||
                                     run.images.names.count > options->jobs);
    self->progress_steps += !chosen->selected ? 0 : has_files ? run.images.names.count : 1;
    LIST_ADD(self->runs, run);
    return ok;
}

// The case that must run before this one, or NULL.
static const planned_case *needed_reference(const batch *self, const planned_case *chosen)
{
    return chosen->selected && !chosen->made->skip && !self->options->renders
               ? plan_reference(&self->whole, chosen)
               : NULL;
}

bool batch_prepare(batch *self, const char *folder, pxi_error *error)
{
    char *absolute = realpath(folder, NULL);
    if (!absolute)
        return pxi_fail_errno(error, "%s: cannot open", folder);
    self->scratch = path_join(absolute, PXI_SCRATCH_FOLDER);
    free(absolute);
    string_map references = {0}; // the place of each among the runs, by its name
    FOR_EACH (const planned_case, each, self->whole.cases) {
        const planned_case *reference = needed_reference(self, each);
        if (reference)
            string_map_add(&references, reference->as.name);
    }
    bool ok = remove_tree(self->scratch, error);
    FOR_EACH (planned_case, each, self->whole.cases) {
        map_entry *as_reference = string_map_find(&references, each->as.name);
        if (as_reference)
            as_reference->number = self->runs.count;
        ok = ok && (!(each->selected || as_reference) || prepare_case(self, each, folder, error));
    }
    FOR_EACH (case_run, run, self->runs) {
        const planned_case *reference = needed_reference(self, run->chosen);
        run->is_reference = string_map_find(&references, run->chosen->as.name) != NULL;
        if (ok && reference)
            run->reference =
                &self->runs.items[string_map_add(&references, reference->as.name)->number];
    }
    string_map_release(&references);
    return ok;
}

static void run_case(batch *self, case_run *run, unsigned threads)
{
    if (self->options->fail_fast && self->has_failure) {
        case_leave_out(run);
        return;
    }
    run->threads = threads;
    case_run_all(run);
    bool passed = true;
    FOR_EACH (const test_result, result, run->results)
        passed &= result_passes(result);
    if (!passed)
        self->has_failure = true;
    if (run->chosen->selected && run->chosen->as.test->kind != KIND_IMAGES)
        progress_step(run->chosen->as.name, passed);
}

// The cases that are held to a reference have the second round, and all others the first.
typedef struct round_of_cases {
    batch *all;
    bool is_second;
} round_of_cases;

static bool is_in_round(const case_run *run, const round_of_cases *current)
{
    return (run->reference != NULL) == current->is_second;
}

static void run_beside_others(void *context, size_t index)
{
    batch *self = ((const round_of_cases *)context)->all;
    case_run *run = &self->runs.items[index];
    if (is_in_round(run, context) && !run->runs_alone)
        run_case(self, run, (unsigned)PXI_MAX(self->options->jobs / self->runs.count, 1));
}

static void run_round(batch *self, bool is_second)
{
    round_of_cases current = {self, is_second};
    pxi_parallel_for(self->runs.count, self->options->jobs, run_beside_others, &current);
    FOR_EACH (case_run, run, self->runs)
        if (is_in_round(run, &current) && run->runs_alone)
            run_case(self, run, self->options->jobs);
}

static bool has_result_named(const result_list *results, const char *wanted)
{
    FOR_EACH (const test_result, result, *results)
        if (name_within(result->name, wanted) || name_matches(result->name, wanted) ||
            (text_equals(result->name, result->case_name) && name_within(wanted, result->name)))
            return true;
    return false;
}

static test_result describe_unknown_image(const batch *self, const char *typed)
{
    near_names near = {.typed = typed};
    FOR_EACH (const case_run, run, self->runs) {
        FOR_EACH (char *const, image, run->chosen->image_names) {
            char *name = must_format("%s/%s", run->chosen->as.name, *image);
            near_names_offer(&near, name);
            free(name);
        }
    }
    char *question = near_names_finish(&near);
    char *message = must_format("no image has the name that was asked for%s%s",
                                question ? "; " : "", or_empty(question));
    test_result result = result_new(pxi_is_inner_path(typed) ? typed : "?");
    verdict_add_error(&result.verdict, message);
    free(message);
    free(question);
    return result;
}

// Checks that each image named on the command line was made, which is known only after the run. A
// pattern is left unchecked if its images may all be in another shard, or in a case that never ran.
static void check_names_found(const batch *self, result_list *results)
{
    bool sees_all = self->options->part.count == 1;
    FOR_EACH (const test_result, result, *results)
        sees_all &= !result_has(result, STATUS_NOT_RUN);
    pxi_paths wanted = {0};
    FOR_EACH (const case_run, run, self->runs)
        FOR_EACH (char *const, name, run->chosen->only)
            if (run->chosen->selected && (sees_all || name_within(*name, run->chosen->as.name)))
                must_add_path(&wanted, *name);
    pxi_paths_sort(&wanted);
    FOR_EACH (char *const, name, wanted)
        if (!has_result_named(results, *name))
            LIST_ADD(*results, describe_unknown_image(self, *name));
    pxi_paths_release(&wanted);
}

void batch_run(batch *self, bool goldens_too, run_results *run)
{
    progress_begin(self->progress_steps);
    run_round(self, false);
    run_round(self, true);
    progress_end();
    remove_tree(self->scratch, NULL);
    pxi_paths left_out = {0};
    if (goldens_too)
        paths_add_below(&left_out, self->whole.store.folder, &self->whole.left_out);
    FOR_EACH (case_run, each, self->runs) {
        results_move(&run->results, &each->results);
        paths_add_below(&left_out, "", &each->left_out);
    }
    pxi_paths_sort(&left_out);
    run_set_left_out(run, left_out.count, &left_out);
    pxi_paths_release(&left_out);
    check_names_found(self, &run->results);
}

void batch_release(batch *self)
{
    FOR_EACH (case_run, each, self->runs) {
        image_set_release(&each->images);
        pxi_paths_release(&each->left_out);
        RELEASE_LIST(named_text, &each->skips);
        RELEASE(verdict, &each->outcome);
        free(each->scratch);
    }
    free(self->runs.items);
    free(self->scratch);
    plan_release(&self->whole);
}
