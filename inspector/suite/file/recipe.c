#include "inspector/suite/file/recipe.h"

#include "base/size.h"
#include "inspector/compare/rule.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

#define OVERRIDE_EXAMPLE "overrides: [{when: {variant: softpipe}, tolerance: 2}]"

#define RESULT_EXAMPLE "overrides: [{result: gears/frame-000030, tolerance: 2}]"

static bool is_for_images(const node *entry)
{
    return node_get(entry, "result") || node_get(node_get(entry, "when"), "image");
}

static bool check_override(const suite *source, const node *entry, bool at_top, pxi_error *error)
{
    if (!expect_kind(source, entry, NODE_MAP, "an override", OVERRIDE_EXAMPLE, error) ||
        !recipe_check_keys(source, entry, "when result", error))
        return false;
    const node *when = node_get(entry, "when"), *result = node_get(entry, "result");
    if (result && !expect_kind(source, result, NODE_TEXT, "result", RESULT_EXAMPLE, error))
        return false;
    if (at_top && !result)
        return fail_at(&source->tree, entry, error,
                       "an override outside a test needs 'result'; for example: " RESULT_EXAMPLE);
    if (when ? when->kind != NODE_MAP || when->count == 0 : !result)
        return fail_at(&source->tree, entry, error,
                       "an override needs 'when' or 'result'; for example: " OVERRIDE_EXAMPLE);
    for (size_t index = 0; when && index < when->count; index++)
        if (!expect_texts(source, when->values[index], "when", OVERRIDE_EXAMPLE, error))
            return false;
    for (size_t index = 0; is_for_images(entry) && index < entry->count; index++) {
        const node *key = entry->keys[index];
        option_id id = option_of_key(key->text);
        if (id < OPTION_TOTAL ? option_in_groups(id, RUNNING_GROUPS)
                              : words_contain("env budget", key->text))
            return fail_at(&source->tree, key, error,
                           "'%s' is for a whole run, so it cannot depend on the image", key->text);
    }
    return true;
}

bool recipe_check_keys(const suite *source, const node *keys, const char *extra, pxi_error *error)
{
    char known[4096];
    size_t used = (size_t)snprintf(known, sizeof known, "%s env skip expect-fail budget", extra);
    for (option_id id = 0; id < OPTION_TOTAL && used < sizeof known; id++)
        if (option_table[id].suite_key)
            used +=
                (size_t)snprintf(known + used, sizeof known - used, " %s", option_table[id].name);
    return expect_keys(source, keys, known, error) &&
           recipe_check_overrides(source, node_get(keys, "overrides"), false, error);
}

bool recipe_check_overrides(const suite *source, const node *overrides, bool at_top,
                            pxi_error *error)
{
    if (!overrides)
        return true;
    if (!expect_kind(source, overrides, NODE_LIST, "overrides", OVERRIDE_EXAMPLE, error))
        return false;
    if (overrides->count > YAML_MOST_OVERRIDES)
        return fail_at(&source->tree, overrides, error, "more than %d overrides",
                       YAML_MOST_OVERRIDES);
    for (size_t index = 0; index < overrides->count; index++)
        if (!check_override(source, overrides->values[index], at_top, error))
            return false;
    return true;
}

bool condition_matches(const node *patterns, const char *value)
{
    for (size_t index = 0; index < node_item_count(patterns); index++) {
        const char *pattern = node_item(patterns, index)->text;
        if (strcmp(value, pattern) == 0 || (*pattern && name_matches(value, pattern)))
            return true;
    }
    return false;
}

bool conditions_hold(const node *when, const placeholders *values)
{
    bool all = true;
    for (size_t index = 0; all && when && index < when->count; index++) {
        const char *key = when->keys[index]->text;
        char *value = strcmp(key, "image") != 0 ? placeholder_value(values, key)
                      : values->image           ? must_copy(values->image)
                                                : NULL;
        all = value && condition_matches(when->values[index], value);
        free(value);
    }
    return all;
}

// The image that an override's `result` names in this case, or NULL.
static const char *image_of_result(const node *entry, const test_case *chosen)
{
    const node *result = node_get(entry, "result");
    return result && chosen->name ? pxi_path_below(result->text, chosen->name) : NULL;
}

bool override_applies(const node *entry, const placeholders *values)
{
    const char *image = image_of_result(entry, values->chosen);
    return (!node_get(entry, "result") ||
            (image && values->image && strcmp(image, values->image) == 0)) &&
           conditions_hold(node_get(entry, "when"), values);
}

// With `forced`, that override applies and no other does.
static bool apply_overrides(recipe *self, layer from, const node *overrides, const node *forced,
                            pxi_error *error)
{
    bool sound = true;
    for (size_t index = 0; sound && overrides && index < overrides->count; index++) {
        from.keys = overrides->values[index];
        bool by_image = node_get(from.keys, "result")
                            ? image_of_result(from.keys, from.values->chosen) != NULL
                            : is_for_images(from.keys);
        self->varies_by_image |= by_image;
        if (by_image && node_get(from.keys, "mode"))
            string_list_add(&self->modes_of_images, node_get(from.keys, "mode")->text);
        if (forced ? from.keys == forced : override_applies(from.keys, from.values))
            sound = recipe_apply(self, &from, error);
    }
    return sound;
}

static bool apply_with_overrides(recipe *self, layer from, const node *forced, pxi_error *error)
{
    return !from.keys ||
           (recipe_apply(self, &from, error) &&
            apply_overrides(self, from, node_get(from.keys, "overrides"), forced, error));
}

static void apply_command_line(recipe *self, const settings *given)
{
    if (settings_has(given, OPTION_MODE)) {
        recipe_forgive_other_modes(self);
        string_list_release(&self->modes_of_images);
    }
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (settings_has(given, id) && option_table[id].suite_key)
            settings_unset(&self->options, id);
    settings_inherit(&self->options, given);
}

// Blames the line of the option that the message starts with, or else the test's.
static bool fail_rule(const suite *source, const node *keys, pxi_error *error)
{
    const node *place = keys;
    for (size_t index = 0; index < keys->count; index++) {
        size_t length = strlen(keys->keys[index]->text);
        if (strncmp(error->message, keys->keys[index]->text, length) == 0 &&
            error->message[length] == ' ')
            place = keys->keys[index];
    }
    return fail_at(&source->tree, place, error, "%s", error->message);
}

static bool make(recipe *self, const suite *source, const placeholders *values,
                 const settings *given, const node *forced, pxi_error *error)
{
    *self = (recipe){0};
    const suite_test *test = values->chosen->test;
    const layer own = {source, values, test->keys, false};
    if (!recipe_read_subject(self, &own, error) ||
        !apply_with_overrides(self, (layer){source, values, source->defaults, true}, forced,
                              error) ||
        !apply_with_overrides(self, own, forced, error) ||
        !apply_overrides(self, own, source->overrides, forced, error))
        return false;
    if (given)
        apply_command_line(self, given);
    if (test->kind <= KIND_TRACE && !settings_has(&self->options, OPTION_FRAMES))
        return fail_at(&source->tree, test->keys, error,
                       "'%s' must name its frames; for example: frames: [0, 30], or with boundary: "
                       "mark, frames: all",
                       test->name);
    // An override that changes the mode may rely on a limit that another override sets.
    return (forced && forced != test->keys) || rule_check(&self->options, error) ||
           fail_rule(source, test->keys, error);
}

bool recipe_make(recipe *self, const suite *source, const placeholders *values,
                 const settings *given, pxi_error *error)
{
    return make(self, source, values, given, NULL, error);
}

void recipe_release(recipe *self)
{
    settings_release(&self->options);
    string_list_release(&self->subject);
    string_list_release(&self->environment);
    string_list_release(&self->modes_of_images);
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
            return fail_at(&source->tree, key, error,
                           "when: '%s' is not variant, image, file or stem (which need 'each'), or "
                           "a key of the same test's matrix",
                           key->text);
        for (size_t which = 0; choices && which < node_item_count(when->values[index]); which++) {
            const node *pattern = node_item(when->values[index], which);
            possible = false;
            for (size_t choice = 0; choice < node_item_count(choices); choice++)
                possible |= condition_matches(pattern, node_item(choices, choice)->text);
            if (!possible)
                return fail_at(&source->tree, key, error,
                               "when: the matrix has no such value of '%s' as '%s'", key->text,
                               pattern->text);
        }
    }
    return true;
}

static bool rehearse(const suite *source, const suite_test *test, const node *forced,
                     pxi_error *error)
{
    const test_case sample = {.test = test, .asset = node_get(test->keys, "each") ? "file" : NULL};
    const placeholders values = {.chosen = &sample,
                                 .out = test->kind == KIND_RUN ? "out" : NULL,
                                 .variant = "variant",
                                 .rehearsal = true};
    recipe trial;
    bool sound = make(&trial, source, &values, NULL, forced, error);
    recipe_release(&trial);
    return sound;
}

bool recipe_check(const suite *source, const suite_test *test, pxi_error *error)
{
    if (!rehearse(source, test, test->keys, error))
        return false;
    // Those outside the tests read the same for every test.
    const node *lists[] = {node_get(test->keys, "overrides"),
                           node_get(source->defaults, "overrides"), source->overrides};
    for (size_t list = 0; list < (test == source->tests ? PXI_COUNT(lists) : 1); list++) {
        for (size_t index = 0; lists[list] && index < lists[list]->count; index++) {
            const node *entry = lists[list]->values[index];
            if (!check_when(source, test, node_get(entry, "when"), list > 0, error) ||
                !rehearse(source, test, entry, error))
                return false;
        }
    }
    return true;
}
