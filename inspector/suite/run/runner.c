#include "inspector/suite/run/runner.h"

#include "base/parallel.h"
#include "golden/portable.h"
#include "inspector/output/folder.h"
#include "inspector/results/earlier.h"
#include "inspector/suite/file/overrides.h"
#include "inspector/suite/file/selection.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/suite/run/case.h"
#include "inspector/suite/run/kept_failures.h"
#include "inspector/suite/run/unclaimed.h"
#include "inspector/support/progress.h"

typedef struct runner {
    const run_options *options;
    plan whole;
    results_folder folder;
    char *scratch;
    LIST_OF(case_run) runs;
    size_t progress_steps;
} runner;

// An option that none of the selected tests would use is a check that is silently off. Also finds
// whether any of them is not skipped.
static bool check_request(const runner *self, bool *any_to_run, pxi_error *error)
{
    bool kinds[KIND_COUNT] = {false};
    FOR_EACH (const planned_case, each, self->whole.cases)
        kinds[each->as.test->kind] |= each->selected && !each->made->skip;
    bool runs_users_code = kinds[KIND_CAPTURE] || kinds[KIND_RUN],
         runs_programs = runs_users_code || kinds[KIND_TRACE];
    *any_to_run = runs_programs || kinds[KIND_IMAGES];
    if (self->options->memcheck != MEMCHECK_NONE && !runs_users_code)
        return pxi_fail(error, "--memcheck needs a 'capture' or 'run' test, and none is to be run");
    return runs_programs || (!self->options->has_fail_on && self->options->repeat == 1) ||
           pxi_fail(error, "--%s needs a test that runs a program, and none is to be run",
                    self->options->has_fail_on ? "fail-on" : "repeat");
}

// Finds what can be wrong with a case before any has run.
static bool prepare_case(runner *self, planned_case *chosen, pxi_error *error)
{
    case_run run = {.whole = &self->whole,
                    .options = self->options,
                    .chosen = chosen,
                    .goldens_stamp = stamp_goldens(&self->whole, chosen),
                    .scratch = must_format("%s/%zu", self->scratch, self->runs.count + 1)};
    const recipe *made = chosen->made;
    bool has_files = chosen->as.test->kind == KIND_IMAGES;
    bool ok = made->skip || !has_files ||
              image_set_of_patterns(&run.images, &self->whole.source, made, error);
    run.runs_alone =
        !made->skip && (made->budget.limits || run.images.names.count > self->options->jobs);
    self->progress_steps += has_files ? run.images.names.count : 1;
    LIST_ADD(self->runs, run);
    return ok;
}

static bool prepare(runner *self, pxi_error *error)
{
    char *absolute = realpath(self->folder.path, NULL);
    if (!absolute)
        return pxi_fail_errno(error, "%s: cannot open", self->folder.path);
    self->scratch = path_join(absolute, PXI_SCRATCH_FOLDER);
    free(absolute);
    FOR_EACH (planned_case, each, self->whole.cases)
        if (each->selected && !prepare_case(self, each, error))
            return false;
    if (self->folder.kept.earlier.count == 0)
        return true;
    kept_failures_narrow(&self->folder.kept, &self->whole);
    return earlier_store(self->folder.path, &self->folder.kept, error);
}

static void run_case(case_run *run, unsigned threads)
{
    run->threads = threads;
    case_run_all(run);
    bool passed = true;
    FOR_EACH (const test_result, result, run->results)
        passed &= result_passes(result);
    if (run->chosen->as.test->kind != KIND_IMAGES)
        progress_step(run->chosen->as.name, passed);
}

static void run_beside_others(void *context, size_t index)
{
    const runner *self = context;
    if (!self->runs.items[index].runs_alone)
        run_case(&self->runs.items[index],
                 (unsigned)PXI_MAX(self->options->jobs / self->runs.count, 1));
}

static void run_all(runner *self, result_list *results)
{
    progress_begin(self->progress_steps);
    pxi_parallel_for(self->runs.count, self->options->jobs, run_beside_others, self);
    FOR_EACH (case_run, run, self->runs) {
        if (run->runs_alone)
            run_case(run, self->options->jobs);
        results_move(results, &run->results);
    }
    progress_end();
    remove_tree(self->scratch, NULL);
}

static bool has_result_named(const result_list *results, const char *wanted)
{
    FOR_EACH (const test_result, result, *results)
        if (name_within(result->name, wanted) || name_matches(result->name, wanted) ||
            (text_equals(result->name, result->case_name) && name_within(wanted, result->name)))
            return true;
    return false;
}

// Checks that each image named on the command line was made, which is known only after the run. A
// shard leaves patterns unchecked, since their images may all be in another shard.
static void check_names_found(const runner *self, result_list *results)
{
    pxi_paths wanted = {0};
    FOR_EACH (const case_run, run, self->runs)
        FOR_EACH (char *const, name, run->chosen->only)
            if (self->options->part.count == 1 || name_within(*name, run->chosen->as.name))
                must_add_path(&wanted, *name);
    pxi_paths_sort(&wanted);
    FOR_EACH (char *const, name, wanted) {
        if (has_result_named(results, *name))
            continue;
        test_result result = result_new(pxi_is_inner_path(*name) ? *name : "?");
        verdict_add_error(&result.verdict, "no image has the name that was asked for");
        LIST_ADD(*results, result);
    }
    pxi_paths_release(&wanted);
}

static void add_left_out(const runner *self, bool with_goldens, run_results *results)
{
    pxi_paths all = {0};
    if (with_goldens)
        paths_add_below(&all, self->whole.store.folder, &self->whole.left_out);
    FOR_EACH (const case_run, run, self->runs)
        paths_add_below(&all, "", &run->left_out);
    pxi_paths_sort(&all);
    run_set_left_out(results, all.count, &all);
    pxi_paths_release(&all);
}

static void describe_run(const runner *self, run_results *run)
{
    const run_options *options = self->options;
    run->file_stamp = must_copy(stamp_suite(&self->whole).text);
    run->variant = must_copy(options->suite.variant);
    run->checkout = checkout_describe(self->whole.source.folder);
    run->exact_rerun = must_copy(options->exact_rerun);
    run->shard = options->has_shard ? DUPLICATE(&options->part) : NULL;
    FOR_EACH (char *const, file, self->whole.store.files)
        run->unportable_goldens += !pxi_is_portable_path(*file);
    if (options->suite.was_named)
        string_list_add_all(&run->approve_options,
                            (char *[]){"-c", (char *)options->suite.file, NULL});
}

static exit_status run_plan(runner *self, run_results *run, pxi_error *error)
{
    const shard part = self->options->part;
    bool any_to_run;
    if (!plan_resolve(&self->whole, error) || !check_request(self, &any_to_run, error))
        return EXIT_ERROR;
    *run = (run_results){.kind = RUN_OF_SUITE, .has_begun = true};
    stamp_run(&self->whole, part.count > 1, run);
    plan_select_shard(&self->whole, part);
    if (!prepare(self, error))
        return EXIT_ERROR;
    describe_run(self, run);
    run_all(self, &run->results);
    check_names_found(self, &run->results);
    overrides_check_images(&self->whole, run);
    bool sees_all_goldens = !self->whole.filtered && part.index == 1;
    add_left_out(self, sees_all_goldens, run);
    if (sees_all_goldens)
        unclaimed_report(&self->whole, self->options, run);
    // One shard may have nothing to compare, if another has.
    return folder_finish(&self->folder, run, part.count > 1 && any_to_run, self->options->jobs,
                         error);
}

exit_status suite_run(const run_options *options, char *const *names, run_results *run,
                      pxi_error *error)
{
    runner self = {.options = options, .folder.lock = -1};
    // The old results go even if the suite is broken, but never if the goldens are among them, and
    // not for a mistyped name.
    pxi_error trouble;
    bool planned = plan_open(&self.whole, options->suite, &trouble);
    const char *inputs[] = {options->suite.file, self.whole.source.goldens, NULL};
    bool opened = (!planned || plan_select(&self.whole, names, error)) &&
                  plan_check_results_folder(&self.whole, options->results_folder, error) &&
                  folder_open(&self.folder, options->results_folder, inputs,
                              names[0] ? KEEP_EARLIER : DISCARD_EARLIER, error);
    if (!planned)
        *error = trouble;
    exit_status status = planned && opened ? run_plan(&self, run, error) : EXIT_ERROR;
    FOR_EACH (case_run, each, self.runs) {
        image_set_release(&each->images);
        pxi_paths_release(&each->left_out);
        free(each->scratch);
    }
    free(self.runs.items);
    free(self.scratch);
    folder_close(&self.folder);
    plan_release(&self.whole);
    return status;
}
