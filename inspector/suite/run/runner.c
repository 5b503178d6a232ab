#include "inspector/suite/run/runner.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/size.h"
#include "inspector/compare/rule.h"
#include "inspector/output/folder.h"
#include "inspector/results/checkout.h"
#include "inspector/results/earlier.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/suite/run/case.h"
#include "inspector/suite/run/commands.h"
#include "inspector/suite/run/unclaimed.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/progress.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct runner {
    plan whole;
    results_folder folder;
    unsigned jobs;
    char *scratch, *rerun;
    case_run *runs;
    size_t count;
    size_t steps; // of the progress line
} runner;

static bool suits_a_mode(const char *modes, const recipe *made)
{
    bool suits = !modes || words_contain(modes, settings_text(&made->options, OPTION_MODE));
    for (size_t index = 0; !suits && index < made->modes_of_images.count; index++)
        suits = words_contain(modes, made->modes_of_images.items[index]);
    return suits;
}

// An option on the command line that no selected test would use is a check that is silently off.
static bool check_request(const plan *whole, pxi_error *error)
{
    const settings *given = whole->given;
    bool any_kind[KIND_COUNT] = {false}, used[OPTION_TOTAL] = {false}, sound = true;
    for (size_t index = 0; sound && index < whole->count; index++) {
        if (!whole->cases[index].selected)
            continue;
        recipe made;
        sound = plan_recipe(whole, &whole->cases[index], NULL, NULL, &made, error);
        any_kind[whole->cases[index].as.test->kind] |= !made.skip;
        for (option_id id = 0; sound && id < OPTION_TOTAL; id++)
            used[id] |= settings_has(given, id) && suits_a_mode(option_table[id].modes, &made);
        recipe_release(&made);
    }
    for (option_id id = 0; sound && id < OPTION_TOTAL; id++)
        if (settings_has(given, id) && !used[id])
            return pxi_fail(error, "--%s has no effect in the modes of these tests (it is for: %s)",
                            option_table[id].name, option_table[id].modes);
    bool runs_programs = any_kind[KIND_CAPTURE] || any_kind[KIND_RUN];
    if (sound && settings_has(given, OPTION_MEMCHECK) && !runs_programs)
        return pxi_fail(error, "--memcheck needs a 'capture' or 'run' test, and none is to be run");
    if (sound && settings_has(given, OPTION_FAIL_ON) && !runs_programs && !any_kind[KIND_TRACE])
        return pxi_fail(error, "--fail-on needs a test that runs a program, and none is to be run");
    if (sound && settings_number(given, OPTION_REPEAT) > 1 && !runs_programs &&
        !any_kind[KIND_TRACE])
        return pxi_fail(error, "--repeat needs a test that runs a program, and none is to be run");
    return sound;
}

// Finds what can be wrong with a case before any has run.
static bool prepare_case(runner *self, const planned_case *chosen, pxi_error *error)
{
    case_run *run = &self->runs[self->count++];
    *run = (case_run){.whole = &self->whole,
                      .chosen = chosen,
                      .results_folder = self->folder.path,
                      .rerun = self->rerun,
                      .goldens_stamp = stamp_goldens(&self->whole, chosen),
                      .scratch = must_format("%s/%zu", self->scratch, self->count)};
    recipe made;
    bool lists = chosen->as.test->kind == KIND_IMAGES;
    bool sound = plan_recipe(&self->whole, chosen, NULL, NULL, &made, error) &&
                 (made.skip || !lists ||
                  image_set_of_patterns(&run->images, &self->whole, chosen, &made, error));
    run->needs_machine =
        !made.skip && (made.allowance.limits || run->images.names.count > self->jobs);
    self->steps += lists ? run->images.names.count : 1;
    recipe_release(&made);
    return sound;
}

static bool prepare(runner *self, pxi_error *error)
{
    char *absolute = realpath(self->folder.path, NULL);
    if (!absolute)
        return pxi_fail_errno(error, "%s: cannot open", self->folder.path);
    self->scratch = path_join(absolute, PXI_SCRATCH_FOLDER);
    free(absolute);
    self->rerun = command_with_options("pixinspect test", self->whole.given,
                                       "suite variant checks verdict launch");
    self->runs = must_allocate(self->whole.count, sizeof *self->runs);
    for (size_t index = 0; index < self->whole.count; index++)
        if (self->whole.cases[index].selected &&
            !prepare_case(self, &self->whole.cases[index], error))
            return false;
    return true;
}

static void run_case(case_run *run, unsigned threads)
{
    run->threads = threads;
    case_run_all(run);
    bool passed = true;
    size_t index;
    const json_t *result;
    json_array_foreach (run->results, index, result)
        passed &= json_get_flag(result, "passed");
    if (run->chosen->as.test->kind != KIND_IMAGES)
        progress_step(run->chosen->as.name, passed);
}

static void run_if_shared(void *context, size_t index)
{
    const runner *self = context;
    if (!self->runs[index].needs_machine)
        run_case(&self->runs[index], (unsigned)PXI_MAX(self->jobs / self->count, 1));
}

static json_t *run_all(runner *self)
{
    progress_begin(self->steps);
    pxi_parallel_for(self->count, self->jobs, run_if_shared, self);
    json_t *results = json_array();
    for (case_run *run = self->runs; run < self->runs + self->count; run++) {
        if (run->needs_machine)
            run_case(run, self->jobs);
        json_array_extend(results, run->results);
    }
    progress_end();
    remove_tree(self->scratch, NULL);
    return results;
}

static bool answers_to(const json_t *results, const char *wanted)
{
    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result) {
        const char *name = json_get_text(result, "name");
        bool stands_for_case = strcmp(name, json_get_text(result, "case")) == 0;
        if (name_within(name, wanted) || name_matches(name, wanted) ||
            (stands_for_case && name_within(wanted, name)))
            return true;
    }
    return false;
}

// Which images a program makes is known only now. A pattern's may all be in another shard.
static void check_names_answered(const runner *self, bool sharded, json_t *results)
{
    pxi_paths wanted = {0};
    for (const case_run *run = self->runs; run < self->runs + self->count; run++)
        for (size_t index = 0; index < run->chosen->only.count; index++)
            if (!sharded || name_within(run->chosen->only.items[index], run->chosen->as.name))
                must_add_path(&wanted, run->chosen->only.items[index]);
    pxi_paths_sort(&wanted);
    for (size_t index = 0; index < wanted.count; index++) {
        if (answers_to(results, wanted.items[index]))
            continue;
        json_t *result =
            result_new(pxi_is_inner_path(wanted.items[index]) ? wanted.items[index] : "?");
        result_break(result, "no image has the name that was asked for");
        json_array_append_new(results, result);
    }
    pxi_paths_release(&wanted);
}

static bool has_anything_to_run(const plan *whole)
{
    bool any = false;
    for (size_t index = 0; !any && index < whole->count; index++) {
        recipe made;
        any = plan_recipe(whole, &whole->cases[index], NULL, NULL, &made, &(pxi_error){""}) &&
              whole->cases[index].selected && !made.skip;
        recipe_release(&made);
    }
    return any;
}

// Whether the goldens of an earlier result are still those that it was judged by.
static bool has_same_goldens(const plan *whole, const json_t *result)
{
    const json_t *recorded = json_object_get(result, "goldens_sha256");
    pxi_goldens present = pxi_store_named(&whole->store, json_get_text(result, "name"));
    bool same = json_object_size(recorded) == present.count;
    for (size_t index = 0; same && index < present.count; index++)
        same = judge_golden_is_as_recorded(whole->store.folder, result, present.items[index].file);
    return same || !recorded;
}

// An earlier result stays until it is run again, approved or pruned.
static bool still_awaits_review(const runner *self, const json_t *result)
{
    const char *name = json_get_text(result, "name"), *own_case = json_get_text(result, "case");
    if (!*own_case)
        return paths_find(&self->whole.store.files, json_get_text(result, "golden")) != NULL;
    for (const case_run *run = self->runs; run < self->runs + self->count; run++)
        if (strcmp(run->chosen->as.name, own_case) == 0 &&
            (strcmp(name, own_case) == 0 || case_wants(run->chosen, name)))
            return false;
    return has_same_goldens(&self->whole, result);
}

static bool narrow_earlier(const runner *self, pxi_error *error)
{
    json_t *held = self->folder.held, *result;
    if (!held)
        return true;
    bool of_this_suite = strcmp(json_get_text(held, "kind"), "suite") == 0 &&
                         pxi_same_file(results_suite_file(held), self->whole.source.tree.file_name);
    json_t *kept = json_array();
    size_t index;
    json_array_foreach (json_object_get(held, "earlier"), index, result)
        if (of_this_suite && still_awaits_review(self, result))
            json_array_append(kept, result);
    json_object_set_new(held, "earlier", kept);
    return earlier_store(self->folder.path, held, error);
}

static void add_left_out(const runner *self, bool with_goldens, json_t *document)
{
    pxi_paths all = {0};
    if (with_goldens)
        paths_add_below(&all, self->whole.store.folder, &self->whole.left_out);
    for (const case_run *run = self->runs; run < self->runs + self->count; run++)
        paths_add_below(&all, "", &run->left_out);
    pxi_paths_sort(&all);
    document_add_left_out(document, all.count, &all);
    pxi_paths_release(&all);
}

static exit_status run_plan(runner *self, json_t *document, pxi_error *error)
{
    const settings *given = self->whole.given;
    shard part = shard_of(given);
    bool sharded = settings_has(given, OPTION_SHARD);
    bool may_be_idle = part.count > 1 && has_anything_to_run(&self->whole);
    json_set_text(document, "kind", "suite");
    stamp_run(&self->whole, part.count > 1, document);
    shard_select(&self->whole, part);
    if (!prepare(self, error) || !narrow_earlier(self, error))
        return EXIT_ERROR;
    json_set_text(document, "suite_file", stamp_suite(&self->whole).text);
    json_set_text(document, "variant", self->whole.variant);
    json_object_set_new(document, "checkout", checkout_describe(self->whole.source.folder));
    char *exact =
        command_without_tolerances("pixinspect test --mode pixel --tolerance 0 --max-pixels 0",
                                   given, "suite variant verdict launch");
    json_set_text(document, "exact_rerun", exact);
    free(exact);
    if (sharded)
        json_object_set_new(document, "shard",
                            json_pack("{s:i, s:i}", "index", part.index, "count", part.count));
    json_object_set_new(
        document, "approve_options",
        settings_has(given, OPTION_CONFIG)
            ? json_pack("[s, o]", "-c", json_text(settings_text(given, OPTION_CONFIG)))
            : json_array());
    json_t *results = run_all(self);
    check_names_answered(self, part.count > 1, results);
    json_t *undecided = case_check_overrides(&self->whole, self->runs, self->count, results);
    if (json_object_size(undecided) > 0)
        json_object_set(document, "unused_overrides", undecided);
    json_decref(undecided);
    json_object_set_new(document, "results", results);
    // No shard fails for these, but the first passes them on, so that the merged run does.
    bool sees_all_goldens = !self->whole.filtered && part.index == 1;
    add_left_out(self, sees_all_goldens, document);
    if (sees_all_goldens) {
        const judge judging = {self->folder.path, self->whole.store.folder, 1};
        json_t *unclaimed =
            unclaimed_results(&self->whole, &judging, self->rerun, part.count == 1, document);
        if (part.count > 1)
            json_object_set(document, "unclaimed", unclaimed);
        else
            json_array_extend(results, unclaimed);
        json_decref(unclaimed);
    }
    return folder_finish(&self->folder, document, may_be_idle, self->jobs, error);
}

exit_status suite_run(const settings *given, char *const *names, json_t *document, pxi_error *error)
{
    runner self = {.folder.lock = -1,
                   .jobs = pxi_thread_count((unsigned)settings_number(given, OPTION_JOBS))};
    // The old results go even if the suite is broken, but never if the goldens are among them, and
    // not for a mistyped name.
    pxi_error trouble;
    bool planned = plan_open(&self.whole, given, &trouble);
    const char *inputs[] = {settings_text(given, OPTION_CONFIG), self.whole.source.goldens, NULL};
    exit_status status = EXIT_ERROR;
    const char *output = settings_text(given, OPTION_RESULTS);
    bool opened =
        (!planned || plan_select(&self.whole, names, error)) &&
        plan_check_results_folder(&self.whole, output, error) &&
        folder_open(&self.folder, output, inputs, names[0] ? KEEP_EARLIER : DISCARD_EARLIER, error);
    if (!planned)
        *error = trouble;
    else if (opened && check_request(&self.whole, error))
        status = run_plan(&self, document, error);
    for (size_t index = 0; index < self.count; index++) {
        json_decref(self.runs[index].results);
        image_set_release(&self.runs[index].images);
        pxi_paths_release(&self.runs[index].image_names);
        pxi_paths_release(&self.runs[index].left_out);
        free(self.runs[index].scratch);
    }
    free(self.runs);
    free(self.rerun);
    free(self.scratch);
    folder_close(&self.folder);
    plan_release(&self.whole);
    return status;
}

exit_status suite_list(const settings *given, char *const *names, json_t *document,
                       pxi_error *error)
{
    plan whole;
    bool sound = plan_open(&whole, given, error) && plan_select(&whole, names, error);
    json_t *tests = json_array();
    if (sound)
        shard_select(&whole, shard_of(given));
    for (size_t index = 0; sound && index < whole.count; index++) {
        const planned_case *each = &whole.cases[index];
        if (!each->selected)
            continue;
        recipe made;
        sound = plan_recipe(&whole, each, NULL, NULL, &made, error);
        json_t *entry = json_pack("{s:s, s:s, s:s}", "name", each->as.name, "test",
                                  each->as.test->name, "kind", test_kind_keys[each->as.test->kind]);
        if (made.skip)
            json_set_text(entry, "skip", made.skip);
        json_array_append_new(tests, entry);
        recipe_release(&made);
    }
    if (sound)
        json_object_set(document, "tests", tests);
    json_decref(tests);
    plan_release(&whole);
    return sound ? EXIT_PASSED : EXIT_ERROR;
}
