// Finds the overrides that name no image, which only a run can tell. Their rules would be off.
#include "inspector/suite/case.h"

typedef struct survey {
    const plan *whole;
    const case_run *runs;
    size_t count;
    const suite_test *test; // whose overrides these are; NULL for the defaults'
} survey;

// Goldens count too, since an image may be made only under another variant.
static bool has_image(const case_run *run, const node *pattern)
{
    bool found = false;
    for (size_t index = 0; !found && index < run->image_names.count; index++)
        found = condition_matches(pattern, run->image_names.items[index]);
    pxi_goldens goldens = plan_goldens(run->whole, run->chosen);
    for (size_t index = 0; !found && index < goldens.count; index++)
        found = condition_matches(pattern,
                                  pxi_path_below(goldens.items[index].name, run->chosen->as.name));
    return found;
}

// True only if every case that the other conditions choose showed all its images.
static bool is_unused(const survey *self, const node *when, const node *pattern)
{
    const plan *whole = self->whole;
    size_t next = 0;
    bool any = false;
    for (const planned_case *each = whole->cases; each < whole->cases + whole->count; each++) {
        bool ran = next < self->count && self->runs[next].chosen == each;
        next += ran;
        // A pattern matches its own text, which leaves the other conditions to decide.
        const placeholders values = {
            .chosen = &each->as, .variant = whole->variant, .image = pattern->text};
        if ((self->test && each->as.test != self->test) || !conditions_hold(when, &values))
            continue;
        if (!ran || self->runs[next - 1].image_names.count == 0 ||
            has_image(&self->runs[next - 1], pattern))
            return false;
        any = true;
    }
    return any;
}

static const node *find_unused(const survey *self, const node *keys)
{
    const node *overrides = node_get(keys, "overrides");
    for (size_t index = 0; overrides && index < overrides->count; index++) {
        const node *when = node_get(overrides->values[index], "when");
        const node *patterns = node_get(when, "image");
        for (size_t which = 0; patterns && which < node_item_count(patterns); which++)
            if (is_unused(self, when, node_item(patterns, which)))
                return node_item(patterns, which);
    }
    return NULL;
}

static void report_unused(const survey *self, json_t *results)
{
    const suite *source = &self->whole->source;
    const node *pattern = find_unused(self, self->test ? self->test->keys : source->defaults);
    if (!pattern)
        return;
    pxi_error error;
    fail_at(&source->tree, pattern, &error,
            "when: no image matches '%s', so the override is not applied to it; an image is named "
            "without its test, asset, matrix values or extension",
            pattern->text);
    json_t *result = result_new(self->test ? self->test->name : "defaults");
    if (self->test)
        json_set_text(result, "test", self->test->name);
    result_break(result, error.message);
    result_settle(result);
    json_array_append_new(results, result);
}

void case_check_overrides(const plan *whole, const case_run *runs, size_t count, json_t *results)
{
    report_unused(&(survey){whole, runs, count, NULL}, results);
    for (size_t index = 0; index < whole->source.test_count; index++)
        report_unused(&(survey){whole, runs, count, &whole->source.tests[index]}, results);
}
