#include "inspector/suite/case.h"

#include "base/parallel.h"
#include "base/size.h"
#include "inspector/launch/capture/run.h"
#include "inspector/suite/names.h"
#include "inspector/suite/progress.h"
#include "inspector/support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// An image that was made, has a golden, or both.
typedef struct item {
    const char *image; // the name below the case
    const char *path;  // NULL if it was not made
    recipe *own;       // NULL if the case's serves
    json_t *result;
} item;

typedef struct trial {
    case_run *run;
    judge judging;
    recipe made;
    execution first; // empty for an `images` test
    const image_set *images;
    json_t *skips;
    pxi_paths names;
    item *items;
    size_t count;
    json_t *log; // where the log was copied to
} trial;

static json_t *new_result(const trial *self, const char *image)
{
    const test_case *as = &self->run->chosen->as;
    char *name = must_format("%s%s%s", as->name, image ? "/" : "", image ? image : "");
    json_t *result = result_new(name);
    free(name);
    json_set_text(result, "test", as->test->name);
    json_set_text(result, "case", as->name);
    if (as->asset)
        json_set_text(result, "asset", as->asset);
    const node *matrix = as->test->matrix;
    if (matrix)
        json_object_set_new(result, "matrix", json_object());
    for (size_t key = 0; matrix && key < matrix->count; key++)
        json_set_text(json_object_get(result, "matrix"), matrix->keys[key]->text,
                      matrix_value(as->test, as->combination, key));
    return result;
}

static void mark_skipped(json_t *result, const char *reason)
{
    json_set_text(result, "status", "skipped");
    result_add_reason(result, reason);
}

static bool was_cut_short(const json_t *outcome)
{
    return result_has(outcome, "crashed") || result_has(outcome, "timed-out") ||
           result_has(outcome, "error");
}

// A golden counts if it is the common one or this variant's.
static void list_items(trial *self)
{
    const case_run *run = self->run;
    for (size_t index = 0; index < self->images->names.count; index++)
        must_add_path(&self->names, self->images->names.items[index]);
    const char *image;
    json_t *reason;
    json_object_foreach (self->skips, image, reason)
        must_add_path(&self->names, image);
    pxi_goldens goldens = plan_goldens(run->whole, run->chosen);
    for (size_t index = 0; index < goldens.count && !was_cut_short(self->first.outcome); index++) {
        const pxi_golden *golden = &goldens.items[index];
        if (!*golden->variant || strcmp(golden->variant, run->whole->variant) == 0)
            must_add_path(&self->names, pxi_path_below(golden->name, run->chosen->as.name));
    }
    pxi_paths_sort(&self->names);
    self->items = must_allocate(self->names.count + 1, sizeof *self->items);
    for (size_t index = 0; index < self->names.count; index++) {
        image = self->names.items[index];
        json_t *result = new_result(self, image);
        if (case_wants(run->chosen, json_get_text(result, "name")))
            self->items[self->count++] =
                (item){image, image_set_find(self->images, image), NULL, json_incref(result)};
        json_decref(result);
    }
}

static const recipe *recipe_of(const trial *self, const item *each)
{
    return each->own ? each->own : &self->made;
}

// The hook sees to this for the programs that it is in.
static void check_renderer(const trial *self, json_t *result)
{
    const char *pattern = settings_text(&self->made.options, OPTION_REQUIRE_RENDERER);
    const char *renderer = json_get_text(result, "renderer");
    if (!pattern || self->run->chosen->as.test->kind <= KIND_TRACE ||
        (*renderer && capture_pattern_matches(pattern, renderer)))
        return;
    pxi_error error;
    pxi_error_set(&error, "the renderer must match '%s', but the image names %s", pattern,
                  *renderer ? renderer : "none");
    result_break(result, error.message);
}

static void judge_item(void *context, size_t index)
{
    const trial *self = context;
    const plan *whole = self->run->whole;
    item *each = &self->items[index];
    json_t *result = each->result;
    pxi_goldens accepted =
        pxi_store_lookup(&whole->store, json_get_text(result, "name"), whole->variant);
    pxi_error error;
    if (self->made.varies_by_image)
        each->own = must_allocate(1, sizeof *each->own);
    if ((each->own &&
         !plan_recipe(whole, self->run->chosen, NULL, each->image, each->own, &error)) ||
        !pxi_goldens_check(&whole->store, accepted, &error)) {
        result_break(result, error.message);
    } else if (recipe_of(self, each)->skip) {
        mark_skipped(result, recipe_of(self, each)->skip);
        each->path = NULL;
    } else if (each->path) {
        judge_image(&self->judging, result, each->path, accepted, &recipe_of(self, each)->options);
        check_renderer(self, result);
    } else if (json_object_get(self->skips, each->image)) {
        mark_skipped(result, json_get_text(self->skips, each->image));
    } else {
        result_fail(result, "missing");
        if (accepted.count && name_check(accepted.items[0].file, NULL))
            json_set_text(result, "golden", accepted.items[0].file);
    }
    if (!self->first.outcome)
        progress_step(json_get_text(result, "name"),
                      json_array_size(json_object_get(result, "failures")) == 0);
}

// A "missing" frame is not held against the frames that came.
static void take_outcome(json_t *result, json_t *outcome, bool with_missing)
{
    size_t index, taken = 0;
    json_t *value;
    json_array_foreach (json_object_get(outcome, "failures"), index, value) {
        if (with_missing || strcmp(json_string_value(value), "missing") != 0) {
            result_fail(result, json_string_value(value));
            taken++;
        }
    }
    const char *key;
    json_object_foreach (outcome, key, value) {
        if (strcmp(key, "reason") == 0 && taken)
            result_add_reason(result, json_string_value(value));
        else if (strcmp(key, "warnings") == 0)
            result_add_warnings(result, value);
        else if (strcmp(key, "reason") != 0 && !json_object_get(result, key))
            json_object_set(result, key, value);
    }
}

// The outcome of a repeat that failed stands for the case, with its log.
static void adopt_failure(trial *self, execution *again, unsigned run)
{
    char *reason = must_format("in run %u", run);
    result_add_reason(again->outcome, reason);
    free(reason);
    if (again->skipped)
        result_fail(again->outcome, "unstable");
    take_outcome(again->outcome, self->first.outcome, true);
    if (result_has(again->outcome, "missing"))
        result_fail(again->outcome, "unstable");
    result_forgive(again->outcome, "missing");
    json_decref(self->first.outcome);
    self->first.outcome = json_incref(again->outcome);
    rename(again->log, self->first.log);
}

static void compare_runs(trial *self, const execution *again, unsigned run)
{
    for (item *each = self->items; each < self->items + self->count; each++) {
        const char *path = image_set_find(&again->images, each->image);
        if (each->path && path && !result_has(each->result, "unstable"))
            judge_repeat(&self->judging, each->result, each->path, path, run,
                         &recipe_of(self, each)->options);
    }
    const pxi_paths *before = &self->images->names, *after = &again->images.names;
    bool same = before->count == after->count;
    for (size_t index = 0; same && index < before->count; index++)
        same = strcmp(before->items[index], after->items[index]) == 0;
    if (same)
        return;
    char *reason = must_format("run %u did not make the same set of images as the first", run);
    result_fail(self->first.outcome, "unstable");
    result_add_reason(self->first.outcome, reason);
    free(reason);
}

// An image is compared until it first changes, so its first run is also its previous one.
static void repeat(trial *self)
{
    const case_run *run = self->run;
    unsigned runs = (unsigned)settings_number(run->whole->given, OPTION_REPEAT);
    char *folder = must_format("%s.again", run->scratch);
    for (unsigned number = 2; number <= runs && !was_cut_short(self->first.outcome); number++) {
        execution again;
        execution_run(&again, run->whole, run->chosen, folder);
        json_t *failures = json_object_get(again.outcome, "failures");
        if (again.skipped ||
            (json_array_size(failures) > 0 &&
             !json_equal(failures, json_object_get(self->first.outcome, "failures"))))
            adopt_failure(self, &again, number);
        if (!again.skipped && !was_cut_short(again.outcome))
            compare_runs(self, &again, number);
        execution_release(&again);
    }
    free(folder);
}

// A test with several images is expected to get at least one wrong, not all. An expectation that
// an override gives to an image is that image's alone.
static void apply_expectations(const trial *self)
{
    bool any_differs = self->run->chosen->only.count > 0;
    for (const item *each = self->items; each < self->items + self->count; each++)
        any_differs |= result_differs(each->result) &&
                       recipe_of(self, each)->expect_fail == self->made.expect_fail;
    for (const item *each = self->items; each < self->items + self->count; each++) {
        const char *reason = recipe_of(self, each)->expect_fail;
        if (!reason || !json_object_get(each->result, "compared_pixels"))
            continue;
        if (result_differs(each->result)) {
            result_forgive(each->result, "different");
            result_forgive(each->result, "size-mismatch");
            json_set_text(each->result, "status", "expected-failure");
        } else if (!any_differs || reason != self->made.expect_fail) {
            result_fail(each->result, "unexpected-pass");
        } else {
            continue;
        }
        result_add_reason(each->result, reason);
    }
}

static void keep_log(trial *self, json_t *result)
{
    if (!self->first.log || !json_object_get(result, "command"))
        return;
    if (self->log && json_object_get(result, "files")) {
        json_object_set(json_object_get(result, "files"), "log", self->log);
    } else if (self->log) {
        json_object_set_new(result, "files", json_pack("{s:O}", "log", self->log));
    } else if (access(self->first.log, F_OK) == 0) {
        judge_keep_file(&self->judging, result, "log", self->run->chosen->as.name, self->first.log);
        self->log = json_object_get(json_object_get(result, "files"), "log");
    }
}

static bool needs_review(const json_t *result)
{
    return !json_get_flag(result, "passed") ||
           strcmp(json_get_text(result, "status"), "expected-failure") == 0;
}

static void keep_evidence(void *context, size_t index)
{
    const trial *self = context;
    const plan *whole = self->run->whole;
    const item *each = &self->items[index];
    json_t *result = each->result;
    const char *name = json_get_text(result, "name");
    if (!needs_review(result))
        return;
    judge_keep_images(&self->judging, result, each->path, &recipe_of(self, each)->options);
    judge_record_goldens(&self->judging, result, pxi_store_find(&whole->store, name, ""));
    if (*whole->variant)
        judge_record_goldens(&self->judging, result,
                             pxi_store_find(&whole->store, name, whole->variant));
}

static void publish(trial *self, json_t *result)
{
    const case_run *run = self->run;
    result_settle(result);
    if (needs_review(result)) {
        keep_log(self, result);
        char *line = command_line_for(
            run->rerun, self->first.outcome ? run->chosen->as.name : json_get_text(result, "name"));
        json_set_text(result, "rerun", line);
        free(line);
        result_settle(result);
    } else {
        json_object_del(result, "output");
    }
    json_array_append_new(run->results, result);
}

// Whatever the run failed on must show in some result, if need be one for the case itself.
static json_t *result_for_case(const trial *self)
{
    json_t *outcome = self->first.outcome, *failure;
    bool all_shown = !self->first.skipped && !self->made.skip;
    size_t index;
    json_array_foreach (json_object_get(outcome, "failures"), index, failure) {
        bool shown = false;
        for (const item *each = self->items; each < self->items + self->count; each++)
            shown |= result_has(each->result, json_string_value(failure));
        all_shown &= shown;
    }
    if (all_shown)
        return NULL;
    json_t *result = new_result(self, NULL);
    take_outcome(result, outcome, true);
    if (self->first.skipped || self->made.skip)
        mark_skipped(result, self->made.skip ? self->made.skip : json_get_text(outcome, "reason"));
    return result;
}

static void produce(trial *self)
{
    case_run *run = self->run;
    self->images = &run->images;
    if (run->chosen->as.test->kind == KIND_IMAGES)
        return;
    execution_run(&self->first, run->whole, run->chosen, run->scratch);
    self->images = &self->first.images;
    json_t *outcome = self->first.outcome;
    if (self->first.skipped || was_cut_short(outcome))
        return;
    execution_read_skips(&self->first, self->skips);
    if (self->images->names.count + json_object_size(self->skips) == 0 &&
        !result_has(outcome, "missing")) {
        result_fail(outcome, "missing");
        result_add_reason(outcome, "the program wrote no image into {out}");
    }
}

static void judge_items(trial *self)
{
    const case_run *run = self->run;
    list_items(self);
    self->judging.threads = (unsigned)PXI_MAX(run->threads / PXI_MAX(self->count, 1), 1);
    pxi_parallel_for(self->count, run->threads, judge_item, self);
    if (self->first.outcome)
        repeat(self);
    if (self->made.budget && !was_cut_short(self->first.outcome))
        case_measure_budget(run, &self->made, self->first.outcome);
    apply_expectations(self);
    for (item *each = self->items; each < self->items + self->count; each++) {
        if (each->path || result_has(each->result, "missing"))
            take_outcome(each->result, self->first.outcome, !each->path);
        result_settle(each->result);
    }
    pxi_parallel_for(self->count, run->threads, keep_evidence, self);
}

void case_run_all(case_run *self)
{
    trial steps = {.run = self,
                   .judging = {self->results_folder, self->whole->store.folder, 1},
                   .skips = json_object()};
    self->results = json_array();
    pxi_error error;
    if (!plan_recipe(self->whole, self->chosen, NULL, NULL, &steps.made, &error)) {
        steps.first.outcome = result_new(self->chosen->as.name);
        result_break(steps.first.outcome, error.message);
    } else if (!steps.made.skip) {
        produce(&steps);
        if (!steps.first.skipped)
            judge_items(&steps);
    }
    json_t *own = result_for_case(&steps);
    if (own)
        publish(&steps, own);
    for (item *each = steps.items; each && each < steps.items + steps.count; each++) {
        case_explain(self, &steps.made, &steps.first, each->path, each->result);
        publish(&steps, each->result);
        if (each->own)
            recipe_release(each->own);
        free(each->own);
    }
    free(steps.items);
    pxi_paths_release(&steps.names);
    json_decref(steps.skips);
    execution_release(&steps.first);
    recipe_release(&steps.made);
}
