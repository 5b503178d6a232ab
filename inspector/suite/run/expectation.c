#include "inspector/suite/run/expectation.h"

// Finds an image's known-wrong picture: the variant's own, or else the common one.
static pxi_goldens known_wrong_of(const plan *whole, const char *name)
{
    pxi_goldens own = pxi_store_find_known_wrong(&whole->store, name, whole->choice.variant);
    return own.count ? own : pxi_store_find_known_wrong(&whole->store, name, "");
}

// Whether any image of the case is pinned, including those that this run was not asked for.
static bool case_is_pinned(const running_case *self)
{
    const plan *whole = self->run->whole;
    const planned_case *chosen = self->run->chosen;
    pxi_goldens all = plan_goldens(whole, chosen);
    bool pinned = false;
    FOR_EACH (const pxi_golden, golden, all) {
        if (pinned || golden->alternative != PXI_KNOWN_WRONG ||
            known_wrong_of(whole, golden->name).count == 0)
            continue;
        recipe own;
        pinned =
            !plan_recipe(whole, chosen, whole->choice.variant,
                         pxi_path_below(golden->name, chosen->as.name), &own, &(pxi_error){""}) ||
            own.expect_fail == self->made->expect_fail;
        recipe_release(&own);
    }
    return pinned;
}

// Whether an image that differs from its golden is wrong in the way that was foreseen.
static bool is_wrong_as_expected(const running_case *self, case_image *image,
                                 bool others_are_pinned)
{
    const plan *whole = self->run->whole;
    pxi_goldens pinned = known_wrong_of(whole, image->result.name);
    pxi_error error;
    if (!pxi_goldens_check(&whole->store, pinned, &error)) {
        verdict_add_error(&image->result.verdict, error.message);
        return false;
    }
    if (pinned.count)
        return judge_known_wrong(&self->judging, &image->result, image->path, pinned.items,
                                 &image->made->rule);
    if (others_are_pinned)
        verdict_add_reason(&image->result.verdict,
                           "it is not among this test's known-wrong pictures");
    return !others_are_pinned;
}

// `render` stores the picture of an expect-fail test both as its golden and as known to be wrong.
// To match such a golden is to be wrong in the same way as before.
static bool note_if_golden_is_wrong(const plan *whole, test_result *result)
{
    pxi_goldens pinned = known_wrong_of(whole, result->name);
    if (!result->golden || pinned.count == 0)
        return false;
    const char *files[] = {result->golden, pinned.items->file};
    digest sums[2];
    bool same = true;
    for (size_t side = 0; same && side < 2; side++) {
        char *path = path_join(whole->store.folder, files[side]);
        same = file_digest(path, &sums[side], NULL);
        free(path);
    }
    same = same && strcmp(sums[0].text, sums[1].text) == 0;
    text_set(&result->known_wrong, same ? pinned.items->file : NULL);
    return same;
}

// A test with several images is expected to get at least one wrong, not all. An expectation that
// an override gives to an image is that image's alone.
void case_apply_expectations(const running_case *self)
{
    const char *of_case = self->made->expect_fail;
    bool any_differs =
        self->images.count < self->names.count; // it may be one that was not asked for
    FOR_EACH (const case_image, image, self->images)
        any_differs |= result_differs(&image->result) && image->made->expect_fail == of_case;
    bool pinned = of_case && case_is_pinned(self);
    FOR_EACH (case_image, image, self->images) {
        const char *reason = image->made->expect_fail;
        test_result *result = &image->result;
        if (!reason || !result->compared)
            continue;
        if (result_differs(result)) {
            result->expected_wrong = true;
            if (!is_wrong_as_expected(self, image, pinned && reason == of_case))
                continue;
            result->verdict.failures &= ~DIFFERENCES;
            verdict_add(&result->verdict, STATUS_EXPECTED_FAILURE);
        } else if (note_if_golden_is_wrong(self->run->whole, result)) {
            verdict_add(&result->verdict, STATUS_EXPECTED_FAILURE);
        } else if (!any_differs || reason != of_case) {
            verdict_add(&result->verdict, STATUS_UNEXPECTED_PASS);
        } else {
            continue;
        }
        verdict_add_reason(&result->verdict, "%s", reason);
    }
}
