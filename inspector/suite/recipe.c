#include "inspector/suite/recipe.h"

#include "inspector/compare/rule.h"
#include "inspector/suite/names.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

#define OVERRIDE_EXAMPLE "overrides: [{when: {variant: softpipe}, tolerance: 2}]"

enum {
    MOST_OVERRIDES = 1000
};

static bool check_override(const suite *source, const node *entry, pxi_error *error)
{
    if (!expect_kind(source, entry, NODE_MAP, "an override", OVERRIDE_EXAMPLE, error) ||
        !recipe_check_keys(source, entry, "when", error))
        return false;
    const node *when = node_get(entry, "when");
    if (!when || when->kind != NODE_MAP || when->count == 0)
        return fail_at(&source->tree, entry, error,
                       "an override needs 'when'; for example: " OVERRIDE_EXAMPLE);
    for (size_t index = 0; index < when->count; index++)
        if (!expect_texts(source, when->values[index], "when", OVERRIDE_EXAMPLE, error))
            return false;
    for (size_t index = 0; node_get(when, "image") && index < entry->count; index++) {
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
    if (!expect_keys(source, keys, known, error))
        return false;
    const node *overrides = node_get(keys, "overrides");
    if (overrides &&
        !expect_kind(source, overrides, NODE_LIST, "overrides", OVERRIDE_EXAMPLE, error))
        return false;
    if (overrides && overrides->count > MOST_OVERRIDES)
        return fail_at(&source->tree, overrides, error, "more than %d overrides", MOST_OVERRIDES);
    for (size_t index = 0; overrides && index < overrides->count; index++)
        if (!check_override(source, overrides->values[index], error))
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
    for (size_t index = 0; all && index < when->count; index++) {
        const char *key = when->keys[index]->text;
        char *value = strcmp(key, "image") != 0 ? placeholder_value(values, key)
                      : values->image           ? must_copy(values->image)
                                                : NULL;
        all = value && condition_matches(when->values[index], value);
        free(value);
    }
    return all;
}

// With `forced`, that override applies and no other does.
static bool apply_with_overrides(recipe *self, layer from, const node *forced, pxi_error *error)
{
    if (!from.keys)
        return true;
    const node *overrides = node_get(from.keys, "overrides");
    bool sound = recipe_apply(self, &from, error);
    for (size_t index = 0; sound && overrides && index < overrides->count; index++) {
        from.keys = overrides->values[index];
        const node *when = node_get(from.keys, "when");
        self->varies_by_image |= node_get(when, "image") != NULL;
        if (node_get(when, "image") && node_get(from.keys, "mode"))
            string_list_add(&self->modes_of_images, node_get(from.keys, "mode")->text);
        if (forced ? from.keys == forced : conditions_hold(when, from.values))
            sound = recipe_apply(self, &from, error);
    }
    return sound;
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
        !apply_with_overrides(self, own, forced, error))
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
    json_decref(self->budget);
}

// A condition that can never hold is a misspelling.
static bool check_when(const suite *source, const suite_test *test, const node *when,
                       bool in_defaults, pxi_error *error)
{
    for (size_t index = 0; index < when->count; index++) {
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
    // Those of the defaults read the same for every test.
    for (int in_defaults = 0; in_defaults <= (test == source->tests); in_defaults++) {
        const node *overrides = node_get(in_defaults ? source->defaults : test->keys, "overrides");
        for (size_t index = 0; overrides && index < overrides->count; index++) {
            const node *entry = overrides->values[index];
            if (!check_when(source, test, node_get(entry, "when"), in_defaults, error) ||
                !rehearse(source, test, entry, error))
                return false;
        }
    }
    return true;
}
