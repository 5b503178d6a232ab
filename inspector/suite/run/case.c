#include "inspector/suite/run/case.h"

#include "base/parallel.h"
#include "inspector/suite/file/selection.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/suite/run/expectation.h"
#include "inspector/suite/run/follow_up.h"
#include "inspector/suite/run/publish.h"
#include "inspector/suite/run/reference.h"
#include "inspector/suite/run/render_folder.h"
#include "inspector/suite/run/repeat.h"
#include "inspector/support/progress.h"

// `image` is NULL for the result that stands for the whole case.
static test_result new_result(const running_case *self, const char *image)
{
    const test_case *as = &self->run->chosen->as;
    char *name = must_format("%s%s%s", as->name, image ? "/" : "", or_empty(image));
    test_result result = result_new(name);
    free(name);
    result.test = must_copy(as->test->name);
    result.case_name = must_copy(as->name);
    text_set(&result.asset, as->asset);
    for (size_t key = 0; matrix_key(as->test, key); key++)
        named_texts_add(&result.matrix, matrix_key(as->test, key),
                        matrix_value(as->test, as->combination, key));
    return result;
}

static void mark_skipped(test_result *result, const char *reason)
{
    verdict_add(&result->verdict, STATUS_SKIPPED);
    verdict_add_reason(&result->verdict, "%s", reason);
}

static void run_program(running_case *self)
{
    execution *first = &self->first;
    const case_run *run = self->run;
    execution_run(first, run->whole, run->chosen,
                  run->chosen->selected ? run->options->memcheck : MEMCHECK_NONE,
                  case_is_held_to_goldens(run), run->scratch);
    self->files = &first->images;
    if (first->skipped || execution_was_cut_short(first))
        return;
    execution_read_skips(first);
    verdict *outcome = &first->outcome.verdict;
    if (first->images.names.count + first->skips.count == 0 &&
        !verdict_has(outcome, STATUS_MISSING)) {
        verdict_add(outcome, STATUS_MISSING);
        verdict_add_reason(outcome, "the program wrote no image into {out}");
    }
}

// The scratch folder is gone after the run, so its files are named by their case.
static void note_left_out(const running_case *self)
{
    const test_case *as = &self->run->chosen->as;
    FOR_EACH (char *const, path, self->files->left_out) {
        const char *below = self->first.out ? pxi_path_below(*path, self->first.out) : NULL;
        if (below &&
            (as->test->kind != KIND_RUN || text_equals(strrchr(*path, '.'), SKIP_EXTENSION)))
            continue;
        char *shown = below ? must_format("%s/{out}/%s", as->name, below) : must_copy(*path);
        must_add_path(&self->run->left_out, shown);
        free(shown);
    }
}

static int by_name_and_number(const void *first, const void *second)
{
    return strverscmp(((const case_image *)first)->name, ((const case_image *)second)->name);
}

// The images are those that were made or skipped, and those that the reference made or that have a
// common golden or one of this variant. If a program was cut short, the goldens that it never
// reached do not count.
static void list_images(running_case *self)
{
    const case_run *run = self->run;
    paths_add_below(&self->names, "", &self->files->names);
    FOR_EACH (const named_text, skip, self->first.skips) {
        must_add_path(&self->names, skip->name);
        string_map_add(&self->skip_reasons, skip->name)->pointer = skip->text;
    }
    bool ended = !execution_was_cut_short(&self->first);
    if (ended && run->reference)
        paths_add_below(&self->names, "", &run->reference->images.names);
    pxi_goldens goldens = ended && case_is_held_to_goldens(run)
                              ? plan_goldens(run->whole, run->chosen)
                              : (pxi_goldens){0};
    FOR_EACH (const pxi_golden, golden, goldens)
        if (golden->alternative != PXI_KNOWN_WRONG &&
            (!*golden->variant || strcmp(golden->variant, run->whole->choice.variant) == 0))
            must_add_path(&self->names, pxi_path_below(golden->name, run->chosen->as.name));
    pxi_paths_sort(&self->names);
    FOR_EACH (char *const, name, self->names) {
        test_result result = new_result(self, *name);
        if (case_wants(run->chosen, result.name))
            LIST_ADD(self->images, (case_image){*name, image_set_find(self->files, *name),
                                                self->made, .result = result});
        else
            RELEASE(test_result, &result);
    }
    if (self->images.items)
        qsort(self->images.items, self->images.count, sizeof(case_image), by_name_and_number);
}

// Applies `require-renderer` to images that a test writes itself. A capture does its own check.
static void check_renderer(const running_case *self, test_result *result)
{
    const char *pattern = self->made->capture.require_renderer, *renderer = result_renderer(result);
    if (!pattern || test_is_captured(self->run->chosen->as.test) ||
        (*renderer && capture_pattern_matches(pattern, renderer)))
        return;
    pxi_error error;
    pxi_error_set(&error, "the renderer must match '%s', but the image names %s", pattern,
                  *renderer ? renderer : "none");
    verdict_add_error(&result->verdict, error.message);
}

// An image that needs no golden has still been decoded, so a damaged one is an error.
static void excuse_if_new(const case_run *run, test_result *result)
{
    const suite_test *test = run->chosen->as.test;
    if (!result_has(result, STATUS_NEW))
        return;
    // A folder that was named in order to be compared with must have every image.
    if (run->options->renders || (test->golden_is_optional && !run->options->suite.goldens)) {
        result->verdict.failures &= ~STATUS_BIT(STATUS_NEW);
        verdict_add(&result->verdict, STATUS_RENDERED);
        if (!run->options->renders && result->uncompared->is_blank)
            string_list_add(&result->verdict.warnings, "this reference is all one colour");
    } else if (test->reference && !test->golden_is_optional) {
        verdict_add_reason(&result->verdict,
                           "a reference needs a golden, unless its test has 'golden: optional'");
    }
}

static void judge_one_image(void *context, size_t index)
{
    const running_case *self = context;
    const plan *whole = self->run->whole;
    case_image *image = &self->images.items[index];
    test_result *result = &image->result;
    // The result's name has been mended if the golden's is not fit to be shown.
    char *name = must_format("%s/%s", self->run->chosen->as.name, image->name);
    pxi_goldens accepted = pxi_store_lookup(&whole->store, name, whole->choice.variant);
    accepted.count = case_is_held_to_goldens(self->run) ? accepted.count : 0;
    free(name);
    const map_entry *declined = string_map_find(&self->skip_reasons, image->name);
    pxi_error error;
    bool has_own_recipe = self->made->varies_by_image;
    if (has_own_recipe)
        image->made = image->own = must_allocate(1, sizeof *image->own);
    if ((has_own_recipe && !plan_recipe(whole, self->run->chosen, whole->choice.variant,
                                        image->name, image->own, &error)) ||
        !pxi_goldens_check(&whole->store, accepted, &error) ||
        (!image->made->skip && !judge_check_apart(&self->judging, image->path, accepted, &error))) {
        verdict_add_error(&result->verdict, error.message);
    } else if (image->made->skip) {
        mark_skipped(result, image->made->skip);
        image->path = NULL;
    } else if (declined && !image->path) {
        mark_skipped(result, declined->pointer);
    } else if (self->run->reference) {
        reference_judge(self, image);
    } else if (image->path) {
        judge_image_among(&self->judging, result, image->path, accepted,
                          pxi_store_find(&whole->store, result->name, ""), &image->made->rule);
        excuse_if_new(self->run, result);
    } else {
        judge_missing(&self->judging, result, accepted.items[0].file);
    }
    // A captured frame has its golden's bytes only after the two were compared, pixel by pixel.
    if (result->compared && test_is_captured(self->run->chosen->as.test))
        result->compared->identical_files = false;
    if (result->compared || result->uncompared) {
        check_renderer(self, result);
        result->has_auto_mode |= image->made->has_auto_mode;
    }
    if (self->run->chosen->as.test->kind == KIND_IMAGES)
        progress_step(result->name, result_passes(result));
}

static void judge_images(running_case *self)
{
    const case_run *run = self->run;
    list_images(self);
    self->judging.threads = (unsigned)PXI_MAX(run->threads / PXI_MAX(self->images.count, 1), 1);
    pxi_parallel_for(self->images.count, run->threads, judge_one_image, self);
    if (run->chosen->as.test->kind != KIND_IMAGES)
        case_repeat(self);
    if (self->made->budget.limits && !run->options->renders &&
        !execution_was_cut_short(&self->first))
        case_measure_budget(self);
    case_apply_expectations(self);
    // A program that updates its own goldens would always match them.
    bool untouched =
        strcmp(stamp_goldens(run->whole, run->chosen).text, run->goldens_stamp.text) == 0;
    FOR_EACH (case_image, image, self->images) {
        if (!untouched)
            verdict_add_error(&image->result.verdict,
                              "a golden of this test changed during the run");
        // The frames that did come are not failed for one that never came.
        if (image->path || result_has(&image->result, STATUS_MISSING))
            result_adopt_outcome(&image->result, &self->first.outcome,
                                 image->path ? STATUS_BIT(STATUS_MISSING) : 0);
    }
    pxi_parallel_for(self->images.count, run->threads,
                     run->options->renders ? render_folder_add : case_keep_evidence, self);
    if (!run->options->renders)
        case_keep_passing_pictures(self);
}

// A skip, a wait that never ended, or a failure that none of the images shows, needs a result for
// the case itself.
static void publish_result_for_case(running_case *self)
{
    const run_outcome *outcome = &self->first.outcome;
    unsigned unshown = outcome->verdict.failures;
    FOR_EACH (const case_image, image, self->images)
        unshown &= ~image->result.verdict.failures;
    const char *skip = self->first.skipped ? outcome->verdict.reason : self->made->skip;
    if (!unshown && !skip && !self->first.last_picture)
        return;
    test_result result = new_result(self, NULL);
    result_adopt_outcome(&result, outcome, 0);
    if (skip)
        mark_skipped(&result, skip);
    case_keep_last_pictures(self, &result);
    case_publish(self, &result);
}

static void judge_case(running_case *self)
{
    note_left_out(self);
    if (!self->made->skip && !self->first.skipped)
        judge_images(self);
    publish_result_for_case(self);
    FOR_EACH (case_image, image, self->images) {
        if (self->run->options->explain)
            case_explain(self, image);
        case_publish(self, &image->result);
        if (image->own)
            recipe_release(image->own);
        free(image->own);
    }
    free(self->images.items);
    if (self->first.outcome.verdict.failures & (CUT_SHORT | STATUS_BIT(STATUS_MISSING)))
        pxi_paths_release(&self->names);
    self->run->chosen->image_names = self->names;
    string_map_release(&self->skip_reasons);
    free(self->kept_log);
}

void case_leave_out(case_run *self)
{
    if (self->chosen->selected) {
        test_result result = new_result(&(running_case){.run = self}, NULL);
        verdict_add(&result.verdict, STATUS_NOT_RUN);
        LIST_ADD(self->results, result);
    }
}

void case_run_all(case_run *self)
{
    running_case state = {.run = self,
                          .made = self->chosen->made,
                          .files = &self->images,
                          .judging = {self->results_folder, self->whole->store.folder, 1}};
    if (!state.made->skip && self->reference && reference_has_failed(self->reference)) {
        test_result result = new_result(&state, NULL);
        reference_explain_failure(self->reference, &result);
        LIST_ADD(self->results, result);
        return;
    }
    if (!state.made->skip && self->chosen->as.test->kind != KIND_IMAGES)
        run_program(&state);
    if (self->chosen->selected)
        judge_case(&state);
    if (self->is_reference)
        reference_keep(&state);
    execution_release(&state.first);
}
