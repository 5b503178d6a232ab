#include "inspector/goldens/origin.h"

bool origin_checker_open(origin_checker *self, const char *suite_file, pxi_error *error)
{
    *self = (origin_checker){0};
    return suite_load(&self->whole.source, suite_file, error);
}

static bool find_test(origin_checker *self, const char *name, pxi_error *error)
{
    if (self->test && strcmp(self->test->name, name) == 0)
        return true;
    const suite_test *test = suite_find_test(&self->whole.source, name);
    self->variant = NULL;
    self->test = test && plan_only_test(&self->whole, test, error) ? test : NULL;
    return test ? self->test != NULL
                : pxi_fail(error, "%s has no test '%s' now", self->whole.source.file, name);
}

// Results come in the order of their cases, so the search starts where the last one ended.
static bool find_case(origin_checker *self, const test_result *result, pxi_error *error)
{
    const char *name = or_empty(result->case_name);
    for (size_t tried = 0; name_within(result->name, name) && tried < self->whole.cases.count;
         tried++) {
        size_t place = (self->place + tried) % self->whole.cases.count;
        if (strcmp(self->whole.cases.items[place].as.name, name) != 0)
            continue;
        self->variant = place == self->place ? self->variant : NULL;
        self->place = place;
        return true;
    }
    return pxi_fail(error, "%s has no run '%s' now: its asset or its matrix value is gone",
                    self->whole.source.file, name);
}

static bool stamp_case(origin_checker *self, const char *variant, pxi_error *error)
{
    if (self->variant && strcmp(self->variant, variant) == 0)
        return true;
    image_set_release(&self->images);
    const test_case *chosen = &self->whole.cases.items[self->place].as;
    self->test_stamp = stamp_test(&self->whole.source, chosen, variant);
    bool read = stamp_assets(&self->whole.source, chosen, variant, &self->assets_stamp, error);
    self->variant = read ? variant : NULL;
    return read;
}

// A result that was stored without a stamp goes by its name alone.
static bool is_as_recorded(const char *recorded, digest present)
{
    return !recorded || strcmp(recorded, present.text) == 0;
}

bool origin_check(origin_checker *self, const test_result *result, const char *variant,
                  pxi_error *error)
{
    if (!find_test(self, or_empty(result->test), error) || !find_case(self, result, error) ||
        !stamp_case(self, variant, error))
        return false;
    if (!is_as_recorded(result->test_sha256, self->test_stamp))
        return pxi_fail(error, "the test '%s' in %s is not the one that ran; run it again",
                        self->test->name, self->whole.source.file);
    const char *asset = self->whole.cases.items[self->place].as.asset;
    return is_as_recorded(result->asset_sha256, self->assets_stamp) ||
           pxi_fail(error, "%s has other bytes than the file that ran; run it again",
                    asset ? asset : test_subject_text(self->test));
}

bool origin_check_image(origin_checker *self, const test_result *result, pxi_error *error)
{
    const planned_case *chosen = &self->whole.cases.items[self->place];
    if (self->test->kind != KIND_IMAGES)
        return true;
    bool listed = self->images.names.count > 0;
    if (!listed) {
        recipe made;
        listed = plan_recipe(&self->whole, chosen, self->variant, NULL, &made, error) &&
                 image_set_of_patterns(&self->images, &self->whole.source, &made, error);
        recipe_release(&made);
    }
    if (!listed) {
        image_set_release(&self->images);
        return false;
    }
    const char *image = pxi_path_below(result->name, chosen->as.name);
    const char *path = image ? image_set_find(&self->images, image) : NULL;
    digest sum;
    return (path && file_digest(path, &sum, NULL) && is_as_recorded(result->actual_sha256, sum)) ||
           pxi_fail(error, "it is of another branch, and this one %s; run it again",
                    path ? "has another image" : "has no such image");
}

void origin_checker_release(origin_checker *self)
{
    image_set_release(&self->images);
    plan_release(&self->whole);
}
