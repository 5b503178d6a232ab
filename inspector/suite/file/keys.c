#include "inspector/suite/file/keys.h"

#include "inspector/suite/file/expect.h"

#include <ctype.h>

#define YES "true True TRUE yes Yes YES on On ON y Y 1"
#define NO "false False FALSE no No NO off Off OFF n N 0"

// Puts the place and the key before the message that is already in `error`.
static bool fail_in(const layer *from, const node *place, const char *key, pxi_error *error)
{
    return fail_at(from->source->tree, place, error, "%s: %s", key, error->message);
}

// Placeholders are filled in when the command is needed. This checks that they can be.
static bool check_placeholders(const layer *from, const char *text, pxi_error *error)
{
    char *filled = placeholders_fill(from->values, text, error);
    bool known = filled != NULL;
    free(filled);
    return known;
}

static bool check_words(const layer *from, const string_list *words, pxi_error *error)
{
    FOR_EACH (char *const, word, *words)
        if (!check_placeholders(from, *word, error))
            return false;
    return true;
}

// [10, 20, 30, 40] stands for "10,20,30,40".
static char *join_items(const node *value)
{
    size_t size = 1;
    for (size_t index = 0; index < node_item_count(value); index++)
        size += strlen(node_item(value, index)->text) + 1;
    char *joined = must_allocate(size, 1), *end = joined;
    for (size_t index = 0; index < node_item_count(value); index++)
        end = stpcpy(stpcpy(end, index ? "," : ""), node_item(value, index)->text);
    return joined;
}

static bool is_path(const option *row, const char *text)
{
    return row->type == TYPE_PATH && *text && !text_equals(text, row->keyword);
}

static char *spell_value(const layer *from, const option *row, const node *value, pxi_error *error)
{
    char *joined = join_items(value);
    char *text = placeholders_fill(from->values, joined, error);
    free(joined);
    if (!text)
        return NULL;
    bool is_flag = row->type == TYPE_FLAG;
    char *spelt = is_path(row, text)                    ? path_join(from->source->folder, text)
                  : is_flag && words_contain(YES, text) ? must_copy("true")
                  : is_flag && words_contain(NO, text)  ? must_copy("false")
                                                        : must_copy(text);
    free(text);
    return spelt;
}

// Splitting comes first, so that a placeholder's value stays inside its word.
static bool read_wrapper(recipe *self, const layer *from, const node *value, pxi_error *error)
{
    string_list *words = &self->written.wrapper;
    string_list_release(words);
    return command_split(value->text, words, error) && check_words(from, words, error) &&
           (words->count || pxi_fail(error, "the value is empty"));
}

static bool set_value(recipe *self, const layer *from, option_id id, const node *value,
                      pxi_error *error)
{
    const option *row = &option_table[id];
    bool joins = row->type == TYPE_RECTANGLE || row->type == TYPE_POINT || id == OPTION_FRAMES ||
                 id == OPTION_FAIL_ON;
    const char *key = option_key(row);
    char example[128];
    snprintf(example, sizeof example, "%s: %s", key, row->value_name ? row->value_name : "true");
    if (joins ? !expect_texts(from->source, value, key, example, error)
              : !expect_kind(from->source, value, NODE_TEXT, key, example, error))
        return false;
    if (id == OPTION_WRAPPER)
        return read_wrapper(self, from, value, error) || fail_in(from, value, key, error);
    char *text = spell_value(from, row, value, error);
    // Among the goldens, a file would be taken for one of them, and pruned.
    bool misplaced = text && is_path(row, text) &&
                     (pxi_path_below(text, from->source->goldens) ||
                      path_is_inside(text, from->source->goldens));
    if (misplaced)
        pxi_error_set(error, "keep %s outside the folder of goldens", text);
    bool set = text && !misplaced &&
               (settings_set(&self->given, id, text, error) ||
                (from->values->rehearsal && strstr(value->text, "{env:")));
    free(text);
    return set || fail_in(from, value, key, error);
}

static bool suits_kind(option_id id, test_kind kind)
{
    if (id == OPTION_STEP)
        return kind == KIND_CAPTURE;
    if (!(option_table[id].groups & RUNNING_GROUPS) || kind == KIND_CAPTURE || kind == KIND_TRACE)
        return true;
    return words_contain(kind == KIND_RUN ? "timeout require-renderer wrapper xvfb screen "
                                            "no-api-checks fail-on allow-message seed home"
                                          : "timeout require-renderer",
                         option_table[id].name);
}

static bool fail_for_kind(const layer *from, const node *key, pxi_error *error)
{
    test_kind kind = from->values->chosen->test->kind;
    return fail_at(from->source->tree, key, error,
                   "'%s' has no effect on a test with '%s'; remove it, or use 'capture'", key->text,
                   test_kind_keys[kind]);
}

static bool read_option(recipe *self, const layer *from, option_id id, const node *value,
                        pxi_error *error)
{
    const option *row = &option_table[id];
    // Four plain numbers are one rectangle; anything else in a list is a value of its own.
    bool several = row->repeatable && value->kind == NODE_LIST &&
                   !(row->type == TYPE_RECTANGLE && value->count &&
                     value->values[0]->kind == NODE_TEXT && !strchr(value->values[0]->text, ','));
    settings_unset(&self->given, id);
    for (size_t index = 0; index < (several ? value->count : 1); index++)
        if (!set_value(self, from, id, several ? value->values[index] : value, error))
            return false;
    FOR_EACH (option_value, each, self->given)
        each->inherited |= each->id == id && from->inherited;
    return true;
}

// Between [ and ], YAML ends an item at each comma that is not in quotes. This tells whether a
// faulty step looks like one half of a line that was cut so.
static bool was_cut_at_comma(const node *steps, size_t index)
{
    const node *faulty = node_item(steps, index);
    const node *next = index + 1 < node_item_count(steps) ? node_item(steps, index + 1) : NULL;
    const node *previous = index ? node_item(steps, index - 1) : NULL;
    return (next && next->line == faulty->line && isdigit((unsigned char)*next->text)) ||
           (previous && previous->line == faulty->line &&
            (text_starts_with(previous->text, "type ") ||
             text_starts_with(previous->text, "wait output ")));
}

static bool read_steps(recipe *self, const layer *from, const node *lines, pxi_error *error)
{
    static const char example[] = "steps: [wait stable, \"click 320,200\", wait 10, shot menu]";
    if (!expect_texts(from->source, lines, "steps", example, error))
        return false;
    settings_unset(&self->given, OPTION_STEP);
    for (size_t index = 0; index < node_item_count(lines); index++)
        if (!set_value(self, from, OPTION_STEP, node_item(lines, index), error))
            return was_cut_at_comma(lines, index) &&
                   pxi_fail(error,
                            "%s (YAML splits a list in [ ] at each comma, so put a step that has "
                            "one in quotes, as in \"click 320,200\")",
                            error->message);
    step_list steps = steps_resolve(&self->given);
    size_t culprit = 0;
    // A rehearsal leaves out the steps that depend on variables which are not set.
    bool valid = steps.count < node_item_count(lines) ||
                 steps_check(&steps, true, &culprit, error) ||
                 fail_in(from, node_item(lines, culprit), "steps", error);
    steps_release(&steps);
    return valid;
}

static bool read_environment(recipe *self, const layer *from, const node *map, pxi_error *error)
{
    static const char example[] = "env: {GALLIUM_DRIVER: softpipe}";
    if (!expect_kind(from->source, map, NODE_MAP, "env", example, error))
        return false;
    for (size_t index = 0; index < map->count; index++) {
        const node *key = map->keys[index], *value = map->values[index];
        if (!*key->text || strchr(key->text, '='))
            return fail_at(from->source->tree, key, error,
                           "env: '%s' cannot name a variable; for example: %s", key->text, example);
        if (value->kind == NODE_EMPTY) {
            string_list_add(&self->written.environment, key->text);
            continue;
        }
        if (!expect_kind(from->source, value, NODE_TEXT, key->text, example, error))
            return false;
        if (!check_placeholders(from, value->text, error))
            return fail_in(from, value, key->text, error);
        string_list_take(&self->written.environment, must_format("%s=%s", key->text, value->text));
    }
    return true;
}

static bool read_budget(recipe *self, const layer *from, const node *map, pxi_error *error)
{
    static const char example[] = "budget: {mean-gpu-ms: 14}";
    if (!expect_kind(from->source, map, NODE_MAP, "budget", example, error))
        return false;
    // A layer's budget replaces the one before it, and an empty one lifts it.
    self->budget = (budget){0};
    for (size_t index = 0; index < map->count; index++) {
        const node *key = map->keys[index], *value = map->values[index];
        if (!expect_kind(from->source, value, NODE_TEXT, key->text, example, error))
            return false;
        if (!budget_set(&self->budget, key->text, value->text, error))
            return fail_in(from, key, "budget", error);
    }
    return true;
}

static bool read_reason(const char **reason, const layer *from, const node *key, const node *value,
                        pxi_error *error)
{
    if (!expect_kind(from->source, value, NODE_TEXT, key->text, "the reason, or true", error))
        return false;
    // A user who writes `skip: {env:X}` means a condition, but as a reason it would always skip.
    if (*value->text == '{' && value->text[strlen(value->text) - 1] == '}')
        return fail_at(from->source->tree, value, error,
                       "%s: placeholders do not work here; for a condition, use 'overrides'",
                       key->text);
    *reason = !*value->text || words_contain(NO, value->text) ? NULL
              : words_contain(YES, value->text)               ? "the suite file says so"
                                                              : value->text;
    return true;
}

static bool read_key(recipe *self, const layer *from, const node *key, const node *value,
                     pxi_error *error)
{
    test_kind kind = from->values->chosen->test->kind;
    option_id id = option_of_key(key->text);
    bool is_budget = strcmp(key->text, "budget") == 0, is_env = strcmp(key->text, "env") == 0;
    bool suits = id < OPTION_TOTAL ? suits_kind(id, kind)
                 : is_budget       ? kind == KIND_CAPTURE || kind == KIND_TRACE
                                   : !is_env || kind != KIND_IMAGES;
    if (!suits)
        return from->inherited || fail_for_kind(from, key, error);
    if (id == OPTION_STEP && node_get(from->keys, "frames"))
        return fail_at(from->source->tree, key, error,
                       "'steps' takes the place of 'frames'; remove one of them");
    if (id == OPTION_STEP || id == OPTION_FRAMES)
        settings_unset(&self->given, id == OPTION_STEP ? OPTION_FRAMES : OPTION_STEP);
    if (id == OPTION_STEP)
        return read_steps(self, from, value, error);
    if (id < OPTION_TOTAL)
        return read_option(self, from, id, value, error);
    if (is_budget)
        return read_budget(self, from, value, error);
    if (is_env)
        return read_environment(self, from, value, error);
    if (strcmp(key->text, "skip") == 0)
        return read_reason(&self->skip, from, key, value, error);
    return strcmp(key->text, "expect-fail") != 0 ||
           read_reason(&self->expect_fail, from, key, value, error);
}

void keys_forgive_other_modes(recipe *self)
{
    FOR_EACH (option_value, value, self->given)
        value->inherited = true;
}

bool keys_apply(recipe *self, const layer *from, pxi_error *error)
{
    if (node_get(from->keys, "mode"))
        keys_forgive_other_modes(self);
    for (size_t index = 0; index < from->keys->count; index++)
        if (!read_key(self, from, from->keys->keys[index], from->keys->values[index], error))
            return false;
    return true;
}

bool keys_read_subject(recipe *self, const layer *from, pxi_error *error)
{
    static const char *const examples[KIND_COUNT] = {
        "capture: glxgears -geometry 300x300", "trace: traces/level1.trace",
        "run: [./render, \"{out}/image.png\"]", "images: build/shots/*.png"};
    const suite_test *test = from->values->chosen->test;
    const node *value = test->subject;
    const char *key = test_kind_keys[test->kind], *example = examples[test->kind];
    if (test->kind == KIND_TRACE ? !expect_kind(from->source, value, NODE_TEXT, key, example, error)
                                 : !expect_texts(from->source, value, key, example, error))
        return false;
    string_list *words = &self->written.subject;
    bool splits =
        value->kind == NODE_TEXT && (test->kind == KIND_CAPTURE || test->kind == KIND_RUN);
    bool ok = !splits || command_split(value->text, words, error);
    for (size_t index = 0; !splits && index < node_item_count(value); index++)
        string_list_add(words, node_item(value, index)->text);
    if (ok && (words->count == 0 || !*words->items[0]))
        ok = pxi_fail(error, "it is empty; for example: %s", example);
    return (ok && check_words(from, words, error)) || fail_in(from, value, key, error);
}
