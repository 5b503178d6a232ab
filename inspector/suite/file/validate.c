#include "inspector/suite/file/validate.h"

#include "inspector/suite/file/conditions.h"
#include "inspector/suite/file/expect.h"
#include "inspector/suite/file/keys.h"

#define OVERRIDE_EXAMPLE "overrides: [{when: {variant: softpipe}, tolerance: 2}]"
#define RESULT_EXAMPLE "overrides: [{result: gears/frame-000030, tolerance: 2}]"

static bool check_override(const suite *source, const node *entry, bool at_top, pxi_error *error)
{
    if (!expect_kind(source, entry, NODE_MAP, "an override", OVERRIDE_EXAMPLE, error) ||
        !validate_keys(source, entry, "when result", error))
        return false;
    const node *when = node_get(entry, "when"), *result = node_get(entry, "result");
    if (result && !expect_kind(source, result, NODE_TEXT, "result", RESULT_EXAMPLE, error))
        return false;
    if (at_top && !result)
        return fail_at(source->tree, entry, error,
                       "an override outside a test needs 'result'; for example: " RESULT_EXAMPLE);
    if (when ? when->kind != NODE_MAP || when->count == 0 : !result)
        return fail_at(source->tree, entry, error,
                       "an override needs 'when' or 'result'; for example: " OVERRIDE_EXAMPLE);
    for (size_t index = 0; when && index < when->count; index++)
        if (!expect_texts(source, when->values[index], "when", OVERRIDE_EXAMPLE, error))
            return false;
    for (size_t index = 0; override_is_for_images(entry) && index < entry->count; index++) {
        const node *key = entry->keys[index];
        option_id id = option_of_key(key->text);
        if (id < OPTION_TOTAL ? (option_table[id].groups & RUNNING_GROUPS) != 0
                              : words_contain("env budget", key->text))
            return fail_at(source->tree, key, error,
                           "'%s' is for a whole run, so it cannot depend on the image", key->text);
    }
    return true;
}

bool validate_keys(const suite *source, const node *keys, const char *extra, pxi_error *error)
{
    text_builder builder;
    fprintf(text_builder_open(&builder), "%s env skip expect-fail budget", extra);
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (option_table[id].suite_key)
            fprintf(builder.stream, " %s", option_key(&option_table[id]));
    char *known = text_builder_finish(&builder);
    bool ok = expect_keys(source, keys, known, error);
    free(known);
    return ok && validate_overrides(source, node_get(keys, "overrides"), false, error);
}

bool validate_overrides(const suite *source, const node *overrides, bool at_top, pxi_error *error)
{
    if (!overrides)
        return true;
    if (!expect_kind(source, overrides, NODE_LIST, "overrides", OVERRIDE_EXAMPLE, error))
        return false;
    if (overrides->count > YAML_MOST_OVERRIDES)
        return fail_at(source->tree, overrides, error, "more than %d overrides",
                       YAML_MOST_OVERRIDES);
    for (size_t index = 0; index < overrides->count; index++)
        if (!check_override(source, overrides->values[index], at_top, error))
            return false;
    return true;
}

// A condition that can never hold is a misspelling.
static bool check_when(const suite *source, const suite_test *test, const node *when,
                       bool in_defaults, pxi_error *error)
{
    for (size_t index = 0; when && index < when->count; index++) {
        const node *key = when->keys[index];
        const node *choices = in_defaults ? NULL : node_get(test->matrix, key->text);
        bool possible = words_contain("variant image", key->text) ||
                        (words_contain("file stem", key->text) &&
                         (in_defaults || node_get(test->keys, "each")));
        if (!possible && !choices)
            return fail_at(source->tree, key, error,
                           "when: '%s' is not variant, image, file or stem (which need 'each'), or "
                           "a key of the same test's matrix",
                           key->text);
        for (size_t which = 0; choices && which < node_item_count(when->values[index]); which++) {
            const node *pattern = node_item(when->values[index], which);
            possible = false;
            for (size_t choice = 0; choice < node_item_count(choices); choice++)
                possible |= condition_matches(pattern, node_item(choices, choice)->text);
            if (!possible)
                return fail_at(source->tree, key, error,
                               "when: the matrix has no such value of '%s' as '%s'", key->text,
                               pattern->text);
        }
    }
    return true;
}

bool validate_test(const suite *source, const suite_test *test, pxi_error *error)
{
    if (!recipe_rehearse(source, test, test->keys, error))
        return false;
    // Overrides outside the tests are shared by all of them, so only the first test checks those.
    const node *lists[] = {node_get(test->keys, "overrides"),
                           node_get(source->defaults, "overrides"), source->overrides};
    for (size_t list = 0; list < (test == source->tests ? PXI_COUNT(lists) : 1); list++) {
        for (size_t index = 0; lists[list] && index < lists[list]->count; index++) {
            const node *entry = lists[list]->values[index];
            if (!check_when(source, test, node_get(entry, "when"), list > 0, error) ||
                !recipe_rehearse(source, test, entry, error))
                return false;
        }
    }
    return true;
}
