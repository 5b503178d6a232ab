#include "inspector/suite/file/overrides.h"

#include "inspector/suite/file/conditions.h"
#include "inspector/suite/file/yaml.h"

typedef enum use {
    MAYBE_USED,
    UNUSED_IN_THIS_SHARD,
    UNUSED
} use;

// The overrides of one test, or those outside the tests.
typedef struct override_scope {
    const plan *whole;
    const suite_test *test; // or NULL
    run_results *run;
} override_scope;

// Goldens count too, since an image may be made only under another variant.
static bool has_image(const plan *whole, const planned_case *chosen, const node *pattern)
{
    FOR_EACH (char *const, name, chosen->image_names)
        if (condition_matches(pattern, *name))
            return true;
    pxi_goldens goldens = plan_goldens(whole, chosen);
    FOR_EACH (const pxi_golden, golden, goldens)
        if (condition_matches(pattern, pxi_path_below(golden->name, chosen->as.name)))
            return true;
    return false;
}

// A pattern is unused only if every case that the other conditions choose has shown all its images.
static use find_use(const override_scope *self, const node *when, const node *pattern)
{
    bool any = false, elsewhere = false;
    FOR_EACH (const planned_case, each, self->whole->cases) {
        // Passing the pattern as the image's name makes that condition hold, so this tests the
        // others.
        const placeholders values = {
            .chosen = &each->as, .variant = self->whole->choice.variant, .image = pattern->text};
        if ((self->test && each->as.test != self->test) || !conditions_hold(when, &values))
            continue;
        if (!each->in_another_shard &&
            (each->image_names.count == 0 || has_image(self->whole, each, pattern)))
            return MAYBE_USED;
        elsewhere |= each->in_another_shard;
        any = true;
    }
    return !any ? MAYBE_USED : elsewhere ? UNUSED_IN_THIS_SHARD : UNUSED;
}

static test_result describe_unused(const override_scope *self, const node *name, bool is_result)
{
    pxi_error error;
    yaml_tree_error(self->whole->source.tree, name->line, &error,
                    is_result
                        ? "result: its test has no image '%s', so the override is not applied"
                        : "when: no image matches '%s', so the override is not applied to it; an "
                          "image is named without its test, asset, matrix values or extension",
                    name->text);
    test_result result = result_new(self->test  ? self->test->name
                                    : is_result ? "overrides"
                                                : "defaults");
    text_set(&result.test, self->test ? self->test->name : NULL);
    verdict_add_error(&result.verdict, error.message);
    return result;
}

// Whether the one case that could make this result has shown all its images, and it was not there.
static bool lacks_result(const plan *whole, const char *name)
{
    FOR_EACH (const planned_case, each, whole->cases) {
        const char *image = pxi_path_below(name, each->as.name);
        if (image)
            return each->image_names.count > 0 && !paths_find(&each->image_names, image) &&
                   pxi_store_named(&whole->store, name).count == 0;
    }
    return false;
}

static void report_unused(const override_scope *self, const node *overrides)
{
    for (size_t index = 0; overrides && index < overrides->count; index++) {
        const node *named = node_get(overrides->values[index], "result");
        if (named && lacks_result(self->whole, named->text)) {
            LIST_ADD(self->run->results, describe_unused(self, named, true));
            return;
        }
        const node *when = node_get(overrides->values[index], "when");
        const node *patterns = node_get(when, "image");
        for (size_t which = 0; patterns && which < node_item_count(patterns); which++) {
            use found = find_use(self, when, node_item(patterns, which));
            if (found == MAYBE_USED)
                continue;
            test_result result = describe_unused(self, node_item(patterns, which), false);
            if (found == UNUSED) {
                LIST_ADD(self->run->results, result);
                return;
            }
            char *place = must_format("%zu/%zu/%s", index, which, or_empty(result.test));
            LIST_ADD(self->run->unused_overrides, (unused_override){place, result});
        }
    }
}

// `key` is "file" or "stem". A NULL test stands for the defaults.
static bool check_names_asset(const plan *whole, const suite_test *test, const char *key,
                              const node *pattern, pxi_error *error)
{
    char *example = NULL;
    bool found = false;
    FOR_EACH (const planned_case, each, whole->cases) {
        if (found || !each->as.asset || (test && each->as.test != test))
            continue;
        free(example);
        example = placeholder_value(&(placeholders){.chosen = &each->as}, key);
        found = condition_matches(pattern, example);
    }
    found = found ||
            fail_at(whole->source.tree, pattern, error, "when: no %s from 'each' matches '%s'%s%s",
                    key, pattern->text, example ? "; one is " : "", or_empty(example));
    free(example);
    return found;
}

static bool check_names_case(const plan *whole, const suite_test *test, const node *result,
                             pxi_error *error)
{
    FOR_EACH (const planned_case, each, whole->cases)
        if ((!test || each->as.test == test) && pxi_path_below(result->text, each->as.name))
            return true;
    return fail_at(whole->source.tree, result, error,
                   "result: '%s' is no image of %s; give its whole name, as the results show it",
                   result->text, test ? "this test" : "any test");
}

static bool check_overrides(const plan *whole, const suite_test *test, const node *overrides,
                            pxi_error *error)
{
    bool ok = true;
    for (size_t index = 0; ok && overrides && index < overrides->count; index++) {
        const node *when = node_get(overrides->values[index], "when"),
                   *result = node_get(overrides->values[index], "result");
        ok = !result || check_names_case(whole, test, result, error);
        for (size_t key = 0; when && key < when->count; key++)
            for (size_t which = 0; ok && words_contain("file stem", when->keys[key]->text) &&
                                   which < node_item_count(when->values[key]);
                 which++)
                ok = check_names_asset(whole, test, when->keys[key]->text,
                                       node_item(when->values[key], which), error);
    }
    return ok;
}

bool overrides_check_cases(const plan *whole, pxi_error *error)
{
    const suite *source = &whole->source;
    bool ok = check_overrides(whole, NULL, node_get(source->defaults, "overrides"), error) &&
              check_overrides(whole, NULL, source->overrides, error);
    for (const suite_test *test = source->tests; ok && test < source->tests + source->test_count;
         test++)
        ok = check_overrides(whole, test, node_get(test->keys, "overrides"), error);
    return ok;
}

void overrides_check_images(const plan *whole, run_results *run)
{
    const suite *source = &whole->source;
    report_unused(&(override_scope){whole, NULL, run}, node_get(source->defaults, "overrides"));
    report_unused(&(override_scope){whole, NULL, run}, source->overrides);
    for (const suite_test *test = source->tests; test < source->tests + source->test_count; test++)
        report_unused(&(override_scope){whole, test, run}, node_get(test->keys, "overrides"));
}
