// `expect-fail`, and the known-wrong pictures that pin it.
#include "inspector/suite/run/trial.h"

#include "inspector/support/memory.h"
#include "inspector/support/names.h"

#include <stdlib.h>

// The variant's own, or else the common one.
static pxi_goldens known_wrong_of(const plan *whole, const char *name)
{
    pxi_goldens own = pxi_store_find_known_wrong(&whole->store, name, whole->variant);
    return own.count ? own : pxi_store_find_known_wrong(&whole->store, name, "");
}

// Whether any image of the case is pinned, including those that this run was not asked for.
static bool case_is_pinned(const trial *self)
{
    const plan *whole = self->run->whole;
    pxi_goldens all = plan_goldens(whole, self->run->chosen);
    bool pinned = false;
    for (const pxi_golden *each = all.items; !pinned && each < all.items + all.count; each++) {
        if (each->alternative != PXI_KNOWN_WRONG || known_wrong_of(whole, each->name).count == 0)
            continue;
        recipe own;
        const char *image = pxi_path_below(each->name, self->run->chosen->as.name);
        pinned = !plan_recipe(whole, self->run->chosen, NULL, image, &own, &(pxi_error){""}) ||
                 own.expect_fail == self->made.expect_fail;
        recipe_release(&own);
    }
    return pinned;
}

// Whether an image that differs from its golden is wrong in the way that was foreseen.
static bool is_wrong_as_expected(const trial *self, const item *each, bool others_are_pinned)
{
    const plan *whole = self->run->whole;
    pxi_goldens pinned = known_wrong_of(whole, json_get_text(each->result, "name"));
    pxi_error error;
    if (!pxi_goldens_check(&whole->store, pinned, &error)) {
        result_break(each->result, error.message);
        return false;
    }
    if (pinned.count)
        return judge_known_wrong(&self->judging, each->result, each->path, pinned.items,
                                 &recipe_of(self, each)->options);
    if (others_are_pinned)
        result_add_reason(each->result, "it is not among this test's known-wrong pictures");
    return !others_are_pinned;
}

// A test with several images is expected to get at least one wrong, not all. An expectation that
// an override gives to an image is that image's alone.
void trial_apply_expectations(const trial *self)
{
    bool any_differs = self->count < self->names.count; // it may be one that was not asked for
    for (const item *each = self->items; each < self->items + self->count; each++)
        any_differs |= result_differs(each->result) &&
                       recipe_of(self, each)->expect_fail == self->made.expect_fail;
    bool pinned = self->made.expect_fail && case_is_pinned(self);
    for (const item *each = self->items; each < self->items + self->count; each++) {
        const char *reason = recipe_of(self, each)->expect_fail;
        bool is_of_case = reason == self->made.expect_fail;
        if (!reason || !json_object_get(each->result, "compared_pixels"))
            continue;
        if (result_differs(each->result)) {
            json_object_set_new(each->result, "expected_wrong", json_true());
            if (!is_wrong_as_expected(self, each, pinned && is_of_case))
                continue;
            result_forgive(each->result, "different");
            result_forgive(each->result, "size-mismatch");
            json_set_text(each->result, "status", "expected-failure");
        } else if (!any_differs || !is_of_case) {
            result_fail(each->result, "unexpected-pass");
        } else {
            continue;
        }
        result_add_reason(each->result, reason);
    }
}
