#include "inspector/suite/file/origin.h"

#include "inspector/support/names.h"

#include <string.h>

origin origin_of(const plan *whole, const planned_case *chosen)
{
    origin found = {.test = stamp_test(&whole->source, &chosen->as, whole->variant)};
    stamp_assets(&whole->source, &chosen->as, whole->variant, &found.assets, &(pxi_error){""});
    return found;
}

void origin_record(const origin *self, json_t *result)
{
    json_set_text(result, "test_sha256", self->test.text);
    if (*self->assets.text)
        json_set_text(result, "asset_sha256", self->assets.text);
}

bool origin_checker_open(origin_checker *self, const char *suite_file, pxi_error *error)
{
    *self = (origin_checker){0};
    return suite_load(&self->whole.source, suite_file, error);
}

static bool find_test(origin_checker *self, const char *name, pxi_error *error)
{
    if (self->test && strcmp(self->test->name, name) == 0)
        return true;
    const suite *source = &self->whole.source;
    self->test = NULL;
    self->variant = NULL;
    for (const suite_test *test = source->tests; test < source->tests + source->test_count;
         test++) {
        if (strcmp(test->name, name) != 0)
            continue;
        self->test = plan_only_test(&self->whole, test, error) ? test : NULL;
        return self->test != NULL;
    }
    return pxi_fail(error, "%s has no test '%s' now", source->tree.file_name, name);
}

// Results come in the order of their cases, so the search starts where the last one ended.
static bool find_case(origin_checker *self, const json_t *result, pxi_error *error)
{
    const char *name = json_get_text(result, "case");
    for (size_t step = 0;
         name_within(json_get_text(result, "name"), name) && step < self->whole.count; step++) {
        size_t place = (self->place + step) % self->whole.count;
        if (strcmp(self->whole.cases[place].as.name, name) != 0)
            continue;
        self->variant = place == self->place ? self->variant : NULL;
        self->place = place;
        return true;
    }
    return pxi_fail(error, "%s has no run '%s' now: its asset or its matrix value is gone",
                    self->whole.source.tree.file_name, name);
}

static bool stamp_case(origin_checker *self, const char *variant, pxi_error *error)
{
    if (self->variant && strcmp(self->variant, variant) == 0)
        return true;
    image_set_release(&self->images);
    const test_case *chosen = &self->whole.cases[self->place].as;
    self->present.test = stamp_test(&self->whole.source, chosen, variant);
    bool read = stamp_assets(&self->whole.source, chosen, variant, &self->present.assets, error);
    self->variant = read ? variant : NULL;
    return read;
}

static bool is_as_recorded(const json_t *result, const char *key, digest present)
{
    return !json_object_get(result, key) || strcmp(json_get_text(result, key), present.text) == 0;
}

bool origin_check(origin_checker *self, const json_t *result, const char *variant, pxi_error *error)
{
    if (!find_test(self, json_get_text(result, "test"), error) || !find_case(self, result, error) ||
        !stamp_case(self, variant, error))
        return false;
    if (!is_as_recorded(result, "test_sha256", self->present.test))
        return pxi_fail(error, "the test '%s' in %s is not the one that ran; run it again",
                        self->test->name, self->whole.source.tree.file_name);
    const char *asset = self->whole.cases[self->place].as.asset;
    return is_as_recorded(result, "asset_sha256", self->present.assets) ||
           pxi_fail(error, "%s has other bytes than the file that ran; run it again",
                    asset ? asset : self->test->subject->text);
}

bool origin_check_image(origin_checker *self, const json_t *result, pxi_error *error)
{
    const planned_case *chosen = &self->whole.cases[self->place];
    if (self->test->kind != KIND_IMAGES)
        return true;
    bool listed = self->images.names.count > 0;
    if (!listed) {
        recipe made;
        self->whole.variant = self->variant;
        listed = plan_recipe(&self->whole, chosen, NULL, NULL, &made, error) &&
                 image_set_of_patterns(&self->images, &self->whole, chosen, &made, error);
        recipe_release(&made);
    }
    if (!listed) {
        image_set_release(&self->images);
        return false;
    }
    const char *image = pxi_path_below(json_get_text(result, "name"), chosen->as.name);
    const char *path = image ? image_set_find(&self->images, image) : NULL;
    digest sum;
    return (path && file_digest(path, &sum, NULL) &&
            is_as_recorded(result, "actual_sha256", sum)) ||
           pxi_fail(error, "it is of another branch, and this one %s; run it again",
                    path ? "has another image" : "has no such image");
}

void origin_checker_release(origin_checker *self)
{
    image_set_release(&self->images);
    plan_release(&self->whole);
}
