#include "inspector/suite/run/reference.h"

void reference_keep(running_case *self)
{
    case_run *run = self->run;
    execution *made = &self->first;
    if (!made->folder)
        return;
    COPY(verdict, &run->outcome, &made->outcome.verdict);
    COPY_LIST(named_text, &run->skips, &made->skips);
    if (made->skipped) {
        verdict_add(&run->outcome, STATUS_SKIPPED);
        return;
    }
    run->images = made->images;
    made->images = (image_set){0};
    text_set(&made->folder, NULL); // so that the folder is not removed with the execution
}

bool reference_has_failed(const case_run *reference)
{
    return reference->outcome.failures & (CUT_SHORT | STATUS_BIT(STATUS_MISSING));
}

void reference_explain_failure(const case_run *reference, test_result *result)
{
    const verdict *outcome = &reference->outcome;
    const char *name = reference->chosen->as.name;
    char *why = must_format("its reference %s failed: %s", name,
                            outcome->error ? outcome->error : or_empty(outcome->reason));
    if (outcome->error) {
        verdict_add_error(&result->verdict, why);
    } else {
        verdict_add(&result->verdict, STATUS_NOT_RUN);
        verdict_add_reason(&result->verdict, "%s", why);
    }
    free(why);
    result->reference = must_copy(name);
    result->rerun = command_line_for(reference->options->rerun, name);
    command_line_add(&result->rerun, result->name);
}

// Skips the result if the reference has no right picture to offer, and has a reason for that.
static bool skip_with_reference(const case_run *reference, const case_image *image,
                                const recipe *made, test_result *result)
{
    const char *skip = made->skip ? made->skip
                       : reference->outcome.unless_failed == STATUS_SKIPPED
                           ? reference->outcome.reason
                       : image->reference_path ? NULL
                                               : named_texts_find(&reference->skips, image->name);
    if (!skip && !made->expect_fail)
        return false;
    verdict_add(&result->verdict, STATUS_SKIPPED);
    verdict_add_reason(&result->verdict, "its reference %s %s: %s", result->reference,
                       skip ? "was skipped" : "is expected to be wrong",
                       skip ? skip : made->expect_fail);
    return true;
}

static void compare(const running_case *self, case_image *image)
{
    test_result *result = &image->result;
    const char *other = image->reference_path;
    if (!image->path) {
        verdict_add(&result->verdict, STATUS_MISSING);
        verdict_add_reason(&result->verdict, "only its reference made this image, as %s",
                           result->reference);
    } else if (other && pxi_same_file(image->path, other)) {
        verdict_add_error(
            &result->verdict,
            "the image and its reference are one file; use the matrix key in its path");
    } else {
        const judge by_path = {self->judging.results_folder, "", self->judging.threads};
        judge_image(&by_path, result, image->path, other ? &(pxi_golden){.file = other} : NULL,
                    &image->made->rule);
        text_set(&result->golden, NULL);
        if (!other)
            verdict_add_reason(&result->verdict, "its reference made no %s", result->reference);
    }
}

void reference_judge(const running_case *self, case_image *image)
{
    const case_run *reference = self->run->reference;
    const planned_case *chosen = reference->chosen;
    test_result *result = &image->result;
    result->reference = must_format("%s/%s", chosen->as.name, image->name);
    image->reference_path = image_set_find(&reference->images, image->name);
    recipe own = {0};
    pxi_error error;
    bool varies = chosen->made->varies_by_image;
    if (varies && !plan_recipe(reference->whole, chosen, reference->whole->choice.variant,
                               image->name, &own, &error))
        verdict_add_error(&result->verdict, error.message);
    else if (!skip_with_reference(reference, image, varies ? &own : chosen->made, result))
        compare(self, image);
    recipe_release(&own);
}
