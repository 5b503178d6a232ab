// Finds the overrides that name no file, or no image, which only a run can tell. Their rules would
// be off.
#include "inspector/suite/run/case.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/words.h"

#include <stdlib.h>

typedef enum use {
    MAYBE_USED,
    UNUSED_IN_THIS_SHARD,
    UNUSED
} use;

typedef struct survey {
    const plan *whole;
    const case_run *runs;
    size_t count;
    const suite_test *test; // whose overrides these are; NULL for those outside the tests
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

// It is unused only if every case that the other conditions choose showed all its images.
static use find_use(const survey *self, const node *when, const node *pattern)
{
    const plan *whole = self->whole;
    size_t next = 0;
    bool any = false, elsewhere = false;
    for (const planned_case *each = whole->cases; each < whole->cases + whole->count; each++) {
        bool ran = next < self->count && self->runs[next].chosen == each;
        next += ran;
        // A pattern matches its own text, which leaves the other conditions to decide.
        const placeholders values = {
            .chosen = &each->as, .variant = whole->variant, .image = pattern->text};
        if ((self->test && each->as.test != self->test) || !conditions_hold(when, &values))
            continue;
        if (each->in_another_shard)
            elsewhere = true;
        else if (!ran || self->runs[next - 1].image_names.count == 0 ||
                 has_image(&self->runs[next - 1], pattern))
            return MAYBE_USED;
        any = true;
    }
    return !any ? MAYBE_USED : elsewhere ? UNUSED_IN_THIS_SHARD : UNUSED;
}

static json_t *describe_unused(const survey *self, const node *name, bool is_result)
{
    pxi_error error;
    if (is_result)
        fail_at(&self->whole->source.tree, name, &error,
                "result: its test has no image '%s', so the override is not applied", name->text);
    else
        fail_at(
            &self->whole->source.tree, name, &error,
            "when: no image matches '%s', so the override is not applied to it; an image is named "
            "without its test, asset, matrix values or extension",
            name->text);
    json_t *result = result_new(self->test  ? self->test->name
                                : is_result ? "overrides"
                                            : "defaults");
    if (self->test)
        json_set_text(result, "test", self->test->name);
    result_break(result, error.message);
    result_settle(result);
    return result;
}

// Whether the one case that could make this result has shown all its images, and it was not there.
static bool lacks_result(const survey *self, const char *name)
{
    for (const case_run *run = self->runs; run < self->runs + self->count; run++) {
        const char *image = pxi_path_below(name, run->chosen->as.name);
        if (image)
            return run->image_names.count > 0 && !paths_find(&run->image_names, image) &&
                   pxi_store_named(&self->whole->store, name).count == 0;
    }
    return false;
}

static void report_unused(const survey *self, const node *overrides, json_t *results,
                          json_t *undecided)
{
    for (size_t index = 0; overrides && index < overrides->count; index++) {
        const node *named = node_get(overrides->values[index], "result");
        if (named && lacks_result(self, named->text)) {
            json_array_append_new(results, describe_unused(self, named, true));
            return;
        }
        const node *when = node_get(overrides->values[index], "when");
        const node *patterns = node_get(when, "image");
        for (size_t which = 0; patterns && which < node_item_count(patterns); which++) {
            use found = find_use(self, when, node_item(patterns, which));
            if (found == MAYBE_USED)
                continue;
            json_t *result = describe_unused(self, node_item(patterns, which), false);
            if (found == UNUSED) {
                json_array_append_new(results, result);
                return;
            }
            char *place = must_format("%zu/%zu/%s", index, which, json_get_text(result, "test"));
            json_object_set_new(undecided, place, result);
            free(place);
        }
    }
}

// `key` is "file" or "stem". A NULL test stands for the defaults.
static bool check_names_asset(const plan *whole, const suite_test *test, const char *key,
                              const node *pattern, pxi_error *error)
{
    char *example = NULL;
    bool found = false;
    for (const planned_case *each = whole->cases; !found && each < whole->cases + whole->count;
         each++) {
        if (!each->as.asset || (test && each->as.test != test))
            continue;
        free(example);
        example = placeholder_value(&(placeholders){.chosen = &each->as}, key);
        found = condition_matches(pattern, example);
    }
    found = found ||
            fail_at(&whole->source.tree, pattern, error, "when: no %s from 'each' matches '%s'%s%s",
                    key, pattern->text, example ? "; one is " : "", example ? example : "");
    free(example);
    return found;
}

static bool check_names_case(const plan *whole, const suite_test *test, const node *result,
                             pxi_error *error)
{
    for (const planned_case *each = whole->cases; each < whole->cases + whole->count; each++)
        if ((!test || each->as.test == test) && pxi_path_below(result->text, each->as.name))
            return true;
    return fail_at(&whole->source.tree, result, error,
                   "result: '%s' is no image of %s; give its whole name, as the results show it",
                   result->text, test ? "this test" : "any test");
}

static bool check_overrides(const plan *whole, const suite_test *test, const node *overrides,
                            pxi_error *error)
{
    bool sound = true;
    for (size_t index = 0; sound && overrides && index < overrides->count; index++) {
        const node *when = node_get(overrides->values[index], "when"),
                   *result = node_get(overrides->values[index], "result");
        sound = !result || check_names_case(whole, test, result, error);
        for (size_t key = 0; when && key < when->count; key++)
            for (size_t which = 0; sound && words_contain("file stem", when->keys[key]->text) &&
                                   which < node_item_count(when->values[key]);
                 which++)
                sound = check_names_asset(whole, test, when->keys[key]->text,
                                          node_item(when->values[key], which), error);
    }
    return sound;
}

bool plan_check_overrides(const plan *whole, pxi_error *error)
{
    const suite *source = &whole->source;
    bool sound = check_overrides(whole, NULL, node_get(source->defaults, "overrides"), error) &&
                 check_overrides(whole, NULL, source->overrides, error);
    for (const suite_test *test = source->tests; sound && test < source->tests + source->test_count;
         test++)
        sound = check_overrides(whole, test, node_get(test->keys, "overrides"), error);
    return sound;
}

json_t *case_check_overrides(const plan *whole, const case_run *runs, size_t count, json_t *results)
{
    const suite *source = &whole->source;
    json_t *undecided = json_object();
    const survey of_any_test = {whole, runs, count, NULL};
    report_unused(&of_any_test, node_get(source->defaults, "overrides"), results, undecided);
    report_unused(&of_any_test, source->overrides, results, undecided);
    for (const suite_test *test = source->tests; test < source->tests + source->test_count; test++)
        report_unused(&(survey){whole, runs, count, test}, node_get(test->keys, "overrides"),
                      results, undecided);
    return undecided;
}
