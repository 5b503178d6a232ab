#include "inspector/suite/run/runner.h"

#include "golden/portable.h"
#include "inspector/output/folder.h"
#include "inspector/results/earlier.h"
#include "inspector/suite/file/overrides.h"
#include "inspector/suite/file/selection.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/suite/run/batch.h"
#include "inspector/suite/run/kept_failures.h"
#include "inspector/suite/run/render_folder.h"
#include "inspector/suite/run/unclaimed.h"

static void describe_run(const batch *self, run_results *run)
{
    const run_options *options = self->options;
    run->variant = must_copy(options->suite.variant);
    run->shard = options->has_shard ? DUPLICATE(&options->part) : NULL;
    if (options->suite.was_named)
        string_list_add_all(&run->approve_options,
                            (char *[]){"-c", (char *)options->suite.file, NULL});
    if (options->suite.goldens)
        string_list_add_all(&run->approve_options,
                            (char *[]){"--goldens", self->whole.source.goldens, NULL});
}

static void describe_for_approval(const batch *self, run_results *run)
{
    run->file_stamp = must_copy(stamp_suite(&self->whole).text);
    run->checkout = checkout_describe(self->whole.source.folder);
    run->exact_rerun = must_copy(self->options->exact_rerun);
    FOR_EACH (char *const, file, self->whole.store.files)
        run->unportable_goldens += !pxi_is_portable_path(*file);
}

// One shard may have nothing to do, if another has.
static bool may_be_idle(const batch *self)
{
    return self->options->part.count > 1 && self->any_to_run;
}

static exit_status test_plan(batch *self, results_folder *folder, bool has_names, run_results *run,
                             pxi_error *error)
{
    const shard part = self->options->part;
    if (!batch_resolve(self, error))
        return EXIT_ERROR;
    *run = (run_results){.kind = RUN_OF_SUITE, .has_begun = true};
    stamp_run(&self->whole, part.count > 1, run);
    plan_select_shard(&self->whole, part);
    if (!batch_prepare(self, folder->path, error))
        return EXIT_ERROR;
    bool sees_all_goldens = !has_names && part.index == 1;
    if (folder->kept.earlier.count > 0) {
        kept_failures_narrow(&folder->kept, &self->whole, sees_all_goldens);
        if (!earlier_store(folder->path, &folder->kept, error))
            return EXIT_ERROR;
    }
    describe_run(self, run);
    describe_for_approval(self, run);
    batch_run(self, sees_all_goldens, run);
    overrides_check_images(&self->whole, run);
    if (sees_all_goldens)
        unclaimed_report(&self->whole, self->options, run);
    return folder_finish(folder, run, may_be_idle(self), self->options->jobs, error);
}

bool suite_select(plan *whole, const run_options *options, char *const *names, pxi_error *error)
{
    if (options->only_failed && options->has_shard)
        return pxi_fail(error, "--failed takes no --shard; name that shard's results with -o");
    return plan_select(whole, names, error) &&
           (!options->only_failed || kept_failures_select(whole, options->results_folder, error));
}

exit_status suite_run(const run_options *options, char *const *names, run_results *run,
                      pxi_error *error)
{
    batch self = {.options = options};
    results_folder folder = {.lock = -1};
    // The old results go even if the suite is broken, but never if the goldens are among them, and
    // not for a mistyped name or folder.
    pxi_error trouble;
    bool planned = plan_open_unlisted(&self.whole, options->suite, &trouble) &&
                   plan_list_goldens(&self.whole, &trouble);
    const char *inputs[] = {options->suite.file, self.whole.source.goldens, NULL};
    bool opened = (!planned || (plan_check_named_goldens(&self.whole, error) &&
                                suite_select(&self.whole, options, names, error))) &&
                  plan_check_results_folder(&self.whole, options->results_folder, error) &&
                  folder_open(&folder, options->results_folder, inputs,
                              names[0] || self.whole.filtered || (options->only_failed && !planned)
                                  ? KEEP_EARLIER
                                  : DISCARD_EARLIER,
                              error);
    if (!planned)
        *error = trouble;
    exit_status status =
        planned && opened ? test_plan(&self, &folder, names[0] != NULL, run, error) : EXIT_ERROR;
    folder_close(&folder);
    batch_release(&self);
    return status;
}

static exit_status render_plan(batch *self, run_results *run, pxi_error *error)
{
    double started = seconds_now();
    plan *whole = &self->whole;
    plan_select_shard(whole, self->options->part);
    if (!render_folder_clear(whole, error) || !batch_prepare(self, whole->store.folder, error))
        return EXIT_ERROR;
    *run = (run_results){.kind = RUN_OF_RENDER, .has_begun = true};
    for (size_t index = 0; index < whole->store.count; index++)
        run->older_images += whole->store.goldens[index].alternative != PXI_KNOWN_WRONG;
    describe_run(self, run);
    batch_run(self, false, run);
    // There is no results folder, so these went with the scratch folder.
    FOR_EACH (test_result, result, run->results)
        for (file_role role = 0; role < FILE_ROLE_COUNT; role++)
            text_set(&result->files[role], NULL);
    run->seconds = round(1000 * (seconds_now() - started)) / 1000;
    exit_status status = run_conclude(run, may_be_idle(self), error);
    schema_make_presentable(&run_results_schema, run);
    return status;
}

exit_status suite_render(const run_options *options, char *const *names, run_results *run,
                         pxi_error *error)
{
    batch self = {.options = options};
    int lock = -1;
    bool ready = plan_open_unlisted(&self.whole, options->suite, error) &&
                 plan_select(&self.whole, names, error) && batch_resolve(&self, error) &&
                 render_folder_claim(&self.whole.source, &lock, error) &&
                 plan_list_goldens(&self.whole, error);
    exit_status status = ready ? render_plan(&self, run, error) : EXIT_ERROR;
    if (lock >= 0)
        close(lock);
    batch_release(&self);
    return status;
}
