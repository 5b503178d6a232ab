#include "inspector/suite/file/recipe.h"

#include "inspector/options/audit_options.h"
#include "inspector/suite/file/conditions.h"
#include "inspector/suite/file/keys.h"
#include "inspector/suite/file/yaml.h"

// Applies each override whose conditions hold. If `forced` is given, applies that one alone.
static bool apply_overrides(recipe *self, layer from, const node *overrides, const node *forced,
                            pxi_error *error)
{
    bool ok = true;
    for (size_t index = 0; ok && overrides && index < overrides->count; index++) {
        from.keys = overrides->values[index];
        bool by_image = node_get(from.keys, "result")
                            ? override_image(from.keys, from.values->chosen) != NULL
                            : override_is_for_images(from.keys);
        self->varies_by_image |= by_image;
        unsigned mode;
        if (by_image && node_get(from.keys, "mode") &&
            name_find(mode_name, node_get(from.keys, "mode")->text, &mode))
            self->modes_of_images |= MODE_BIT(mode);
        if (forced ? from.keys == forced : override_applies(from.keys, from.values))
            ok = keys_apply(self, &from, error);
    }
    return ok;
}

static bool apply_with_overrides(recipe *self, layer from, const node *forced, pxi_error *error)
{
    return keys_apply(self, &from, error) &&
           apply_overrides(self, from, node_get(from.keys, "overrides"), forced, error);
}

static void apply_command_line(recipe *self, const settings *command_line)
{
    if (settings_has(command_line, OPTION_MODE)) {
        keys_forgive_other_modes(self);
        self->modes_of_images = 0;
    }
    if (settings_has(command_line, OPTION_WRAPPER))
        string_list_release(&self->written.wrapper);
    FOR_EACH (const option_value, value, *command_line)
        settings_unset(&self->given, value->id);
    FOR_EACH (const option_value, value, *command_line) {
        option_value copy = *value;
        copy.text = must_copy(value->text);
        copy.inherited = true;
        LIST_ADD(self->given, copy);
    }
}

// A faulty rule is blamed on the line of its option, if the test itself has that.
static bool resolve(recipe *self, const suite *source, pxi_error *error)
{
    const node *keys = self->values.chosen->test->keys;
    capture_options_resolve(&self->capture, &self->given);
    self->profile = profile_options_resolve(&self->given);
    self->audit_waivers = audit_waivers_resolve(&self->given);
    option_id culprit = OPTION_TOTAL;
    if (rule_resolve(&self->rule, &self->given, &culprit, error))
        return true;
    const node *key = culprit < OPTION_TOTAL ? node_key(keys, option_table[culprit].name) : NULL;
    return fail_at(source->tree, key ? key : keys, error, "%s", error->message);
}

static bool apply_layers(recipe *self, const suite *source, const settings *command_line,
                         const node *forced, pxi_error *error)
{
    const suite_test *test = self->values.chosen->test;
    const layer own = {source, &self->values, test->keys, false};
    const layer defaults = {source, &self->values, source->defaults, true};
    if (!keys_read_subject(self, &own, error) ||
        (defaults.keys && !apply_with_overrides(self, defaults, forced, error)) ||
        !apply_with_overrides(self, own, forced, error) ||
        !apply_overrides(self, own, source->overrides, forced, error))
        return false;
    self->has_auto_mode =
        text_equals(settings_text(&self->given, OPTION_MODE), mode_name(PXI_MODE_AUTO));
    if (command_line)
        apply_command_line(self, command_line);
    return !test_is_captured(test) || settings_has(&self->given, OPTION_FRAMES) ||
           settings_has(&self->given, OPTION_STEP) ||
           fail_at(source->tree, test->keys, error,
                   "'%s' must name its frames; for example: frames: [0, 30], or with boundary: "
                   "mark, frames: all; or give steps: [wait stable, shot start]",
                   test->name);
}

bool recipe_make(recipe *self, const suite *source, const placeholders *values,
                 const settings *command_line, pxi_error *error)
{
    *self = (recipe){.values = *values};
    return apply_layers(self, source, command_line, NULL, error) && resolve(self, source, error);
}

bool recipe_rehearse(const suite *source, const suite_test *test, const node *forced,
                     pxi_error *error)
{
    const test_case sample = {.test = test, .asset = node_get(test->keys, "each") ? "file" : NULL};
    recipe made = {.values = {.chosen = &sample,
                              .out = test->kind == KIND_RUN ? "out" : NULL,
                              .variant = "variant",
                              .rehearsal = true}};
    // An override that changes the mode may rely on a limit that another override sets.
    bool ok = apply_layers(&made, source, NULL, forced, error) &&
              (forced != test->keys || resolve(&made, source, error));
    recipe_release(&made);
    return ok;
}

void recipe_release(recipe *self)
{
    RELEASE(rule, &self->rule);
    capture_options_release(&self->capture);
    settings_release(&self->given);
    case_command_release(&self->written);
}
