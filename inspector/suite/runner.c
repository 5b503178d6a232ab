#include "inspector/suite/runner.h"

#include "base/parallel.h"
#include "base/size.h"
#include "inspector/compare/rule.h"
#include "inspector/suite/case.h"
#include "inspector/suite/files.h"
#include "inspector/suite/folder.h"
#include "inspector/suite/names.h"
#include "inspector/suite/progress.h"
#include "inspector/support/memory.h"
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
                      .goldens_stamp = plan_stamp_goldens(&self->whole, chosen),
                      .scratch = must_format("%s/%zu", self->scratch, self->count)};
    recipe made;
    bool lists = chosen->as.test->kind == KIND_IMAGES;
    bool sound = plan_recipe(&self->whole, chosen, NULL, NULL, &made, error) &&
                 (made.skip || !lists ||
                  image_set_of_patterns(&run->images, &self->whole, chosen, &made, error));
    run->needs_machine = !made.skip && (made.budget || run->images.names.count > self->jobs);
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

// U+0300 to U+037F, which is how macOS writes the accents in the names of files.
static bool has_separate_accent(const char *name)
{
    return strpbrk(name, "\xcc\xcd") != NULL;
}

static json_t *results_for_unclaimed(const runner *self, bool with_images)
{
    const plan *whole = &self->whole;
    const judge judging = {self->folder.path, whole->store.folder, 1};
    char *prune = command_with_options("pixinspect prune", whole->given, "suite");
    char *reason = must_format("no test makes this golden; `%s --delete` deletes it", prune);
    bool *claimed = plan_claims(whole), accents = false;
    for (size_t index = 0; index < whole->count; index++)
        accents |= has_separate_accent(whole->cases[index].as.name);
    json_t *results = json_array();
    for (size_t index = 0; index < whole->store.count; index++) {
        if (claimed[index])
            continue;
        const char *file = whole->store.goldens[index].file;
        char *name = path_stem(file);
        json_t *result = result_new(name);
        result_fail(result, "missing");
        result_add_reason(result, reason);
        if (accents != has_separate_accent(file))
            result_add_reason(result, "if a test seems to have this name, its accents are encoded "
                                      "differently (NFC and NFD)");
        json_set_text(result, "rerun", self->rerun);
        if (name_check(file, NULL))
            json_set_text(result, "golden", file);
        if (with_images)
            judge_keep_images(&judging, result, NULL, whole->given);
        result_settle(result);
        json_array_append_new(results, result);
        free(name);
    }
    free(claimed);
    free(reason);
    free(prune);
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

static exit_status run_plan(runner *self, json_t *document, pxi_error *error)
{
    const settings *given = self->whole.given;
    shard part = shard_of(given);
    bool sharded = settings_has(given, OPTION_SHARD);
    bool may_be_idle = part.count > 1 && has_anything_to_run(&self->whole);
    json_t *fingerprint = plan_fingerprint(&self->whole);
    shard_select(&self->whole, part);
    if (!prepare(self, error)) {
        json_decref(fingerprint);
        return EXIT_ERROR;
    }
    json_set_text(document, "kind", "suite");
    json_object_set_new(document, "suite", fingerprint);
    json_set_text(document, "suite_file", plan_stamp_suite(&self->whole).text);
    json_set_text(document, "variant", self->whole.variant);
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
    if (!self->whole.filtered && part.index == 1) {
        json_t *unclaimed = results_for_unclaimed(self, part.count == 1);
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
    // The old results go even if the suite is broken, but never if the goldens are among them.
    pxi_error trouble;
    bool planned = plan_open(&self.whole, given, names, &trouble);
    const char *inputs[] = {settings_text(given, OPTION_CONFIG), self.whole.source.goldens, NULL};
    exit_status status = EXIT_ERROR;
    const char *output = settings_text(given, OPTION_RESULTS);
    bool opened = plan_check_results_folder(&self.whole, output, error) &&
                  folder_open(&self.folder, output, inputs, error);
    if (!planned)
        *error = trouble;
    else if (opened && check_request(&self.whole, error))
        status = run_plan(&self, document, error);
    for (size_t index = 0; index < self.count; index++) {
        json_decref(self.runs[index].results);
        image_set_release(&self.runs[index].images);
        pxi_paths_release(&self.runs[index].image_names);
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
    bool sound = plan_open(&whole, given, names, error);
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
