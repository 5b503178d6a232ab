#include "inspector/suite/run/case.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/size.h"
#include "inspector/capture/capture.h"
#include "inspector/suite/run/trial.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/progress.h"

#include <stdlib.h>
#include <string.h>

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
        if (golden->alternative != PXI_KNOWN_WRONG &&
            (!*golden->variant || strcmp(golden->variant, run->whole->variant) == 0))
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
        !pxi_goldens_check(&whole->store, accepted, &error) ||
        (!recipe_of(self, each)->skip &&
         !judge_check_apart(&self->judging, each->path, accepted, &error))) {
        result_break(result, error.message);
    } else if (recipe_of(self, each)->skip) {
        mark_skipped(result, recipe_of(self, each)->skip);
        each->path = NULL;
    } else if (each->path) {
        judge_image_among(&self->judging, result, each->path, accepted,
                          pxi_store_find(&whole->store, json_get_text(result, "name"), ""),
                          &recipe_of(self, each)->options);
        check_renderer(self, result);
    } else if (json_object_get(self->skips, each->image)) {
        mark_skipped(result, json_get_text(self->skips, each->image));
    } else {
        judge_missing(&self->judging, result, accepted.items[0].file);
    }
    if (!self->first.outcome)
        progress_step(json_get_text(result, "name"),
                      json_array_size(json_object_get(result, "failures")) == 0);
}

// Whatever the run failed on must show in some result, if need be one for the case itself.
static json_t *result_for_case(const trial *self)
{
    json_t *outcome = self->first.outcome, *failure;
    bool all_shown = !self->first.skipped && !self->made.skip;
    size_t index;
    json_array_foreach (json_object_get(outcome, "failures"), index, failure) {
        bool shown = false;
        for (size_t place = 0; place < self->count; place++)
            shown |= result_has(self->items[place].result, json_string_value(failure));
        all_shown &= shown;
    }
    if (all_shown)
        return NULL;
    json_t *result = new_result(self, NULL);
    result_take_outcome(result, outcome, true);
    if (self->first.skipped || self->made.skip)
        mark_skipped(result, self->made.skip ? self->made.skip : json_get_text(outcome, "reason"));
    return result;
}

// The scratch folder is gone after the run, so its files are named by their case.
static void note_left_out(const trial *self)
{
    const pxi_paths *others = &self->images->left_out;
    for (size_t index = 0; index < others->count; index++) {
        const char *path = others->items[index], *dot = strrchr(path, '.');
        const char *below = self->first.out ? pxi_path_below(path, self->first.out) : NULL;
        if (below && (self->run->chosen->as.test->kind != KIND_RUN ||
                      (dot && strcmp(dot, SKIP_EXTENSION) == 0)))
            continue;
        char *shown =
            below ? must_format("%s/{out}/%s", self->run->chosen->as.name, below) : must_copy(path);
        must_add_path(&self->run->left_out, shown);
        free(shown);
    }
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

// A program that updates its own goldens would always match them.
static void check_goldens_untouched(const trial *self)
{
    const case_run *run = self->run;
    if (strcmp(stamp_goldens(run->whole, run->chosen).text, run->goldens_stamp.text) == 0)
        return;
    for (item *each = self->items; each < self->items + self->count; each++)
        result_break(each->result, "a golden of this test changed during the run");
}

static void judge_items(trial *self)
{
    const case_run *run = self->run;
    list_items(self);
    self->judging.threads = (unsigned)PXI_MAX(run->threads / PXI_MAX(self->count, 1), 1);
    pxi_parallel_for(self->count, run->threads, judge_item, self);
    if (self->first.outcome)
        trial_repeat(self);
    if (self->made.allowance.limits && !was_cut_short(self->first.outcome))
        case_measure_budget(run, &self->made, self->first.outcome);
    trial_apply_expectations(self);
    check_goldens_untouched(self);
    for (item *each = self->items; each < self->items + self->count; each++) {
        if (each->path || result_has(each->result, "missing"))
            result_take_outcome(each->result, self->first.outcome, !each->path);
        result_settle(each->result);
    }
    pxi_parallel_for(self->count, run->threads, trial_keep_evidence, self);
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
        note_left_out(&steps);
        if (!steps.first.skipped)
            judge_items(&steps);
    }
    json_t *own = result_for_case(&steps);
    if (own)
        trial_publish(&steps, own);
    for (item *each = steps.items; each && each < steps.items + steps.count; each++) {
        case_explain(self, &steps.made, &steps.first, each->path, each->result);
        trial_publish(&steps, each->result);
        if (each->own)
            recipe_release(each->own);
        free(each->own);
    }
    free(steps.items);
    if (was_cut_short(steps.first.outcome) || result_has(steps.first.outcome, "missing"))
        pxi_paths_release(&steps.names);
    self->image_names = steps.names;
    json_decref(steps.skips);
    execution_release(&steps.first);
    recipe_release(&steps.made);
}
