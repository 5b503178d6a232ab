#include "inspector/compare/rule.h"

#include "diff/modes.h"
#include "inspector/compare/masks.h"
#include "inspector/compare/metrics.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

static bool find_mode(const char *name, pxi_mode *mode, pxi_error *error)
{
    char known[128] = "";
    for (*mode = 0; pxi_mode_at(*mode); ++*mode) {
        if (strcmp(pxi_mode_at(*mode)->name, name) == 0)
            return true;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? "|" : "",
                 pxi_mode_at(*mode)->name);
    }
    return pxi_fail(error, "expected one of %s, not '%s'", known, name);
}

bool rule_check_mode(const char *value, pxi_error *error)
{
    pxi_mode mode;
    return find_mode(value, &mode, error);
}

static bool applies(const settings *given, option_id id)
{
    const char *modes = option_table[id].modes;
    return settings_has(given, id) &&
           (!modes || words_contain(modes, settings_text(given, OPTION_MODE)) ||
            metrics_use_option(given, id));
}

static option_value applied(const settings *given, option_id id)
{
    return applies(given, id) ? settings_value(given, id) : (option_value){0};
}

bool rule_check(const settings *given, pxi_error *error)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (settings_has(given, id) && !applies(given, id) && !given->of[id].inherited)
            return pxi_fail(error, "%s has no effect in %s mode (it is for: %s)",
                            option_table[id].name, settings_text(given, OPTION_MODE),
                            option_table[id].modes);
    return metrics_check(given, error);
}

bool rule_lists_option(const settings *given, option_id id)
{
    return id == OPTION_MASK ? given->of[id].count > 1 : option_table[id].repeatable;
}

static json_t *describe(const settings *given)
{
    json_t *description = json_object();
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        if (!applies(given, id) || !option_in_groups(id, "verdict") || id == OPTION_NO_CAUSES)
            continue;
        json_t *values = json_array();
        for (size_t index = 0; index < given->of[id].count; index++)
            json_array_append_new(values, json_text(given->of[id].values[index].text));
        json_object_set(description, option_table[id].name,
                        rule_lists_option(given, id) ? values : json_array_get(values, 0));
        json_decref(values);
    }
    return description;
}

bool rule_open(rule *self, const settings *given, pxi_error *error)
{
    const setting *ignored = &given->of[OPTION_IGNORE];
    option_value allowance = applied(given, OPTION_MAX_PIXELS);
    *self = (rule){
        .options = PXI_OPTIONS(.tolerance = applied(given, OPTION_TOLERANCE).number,
                               .max_pixels = allowance.percent ? 0 : (uint64_t)allowance.number,
                               .max_pixels_percent = allowance.percent ? allowance.number : 0,
                               .hard_limit = settings_number(given, OPTION_HARD_LIMIT),
                               .has_hard_limit = settings_has(given, OPTION_HARD_LIMIT),
                               .ignore_hidden = settings_flag(given, OPTION_IGNORE_HIDDEN),
                               .ignore_metadata = settings_flag(given, OPTION_IGNORE_METADATA),
                               .no_causes = settings_flag(given, OPTION_NO_CAUSES),
                               .ignore_count = ignored->count),
        .rectangles = must_allocate(ignored->count, sizeof *self->rectangles),
        .given = given,
        .description = describe(given),
    };
    for (size_t index = 0; index < ignored->count; index++)
        self->rectangles[index] = ignored->values[index].rectangle;
    self->options.ignore = self->rectangles;
    metrics_set_options(given, &self->options);
    return rule_check(given, error) &&
           find_mode(settings_text(given, OPTION_MODE), &self->options.mode, error) &&
           masks_open(self, error);
}

pxi_image *rule_open_image(const rule *self, const char *path, pxi_error *error)
{
    return pxi_image_open_layer(path, settings_text(self->given, OPTION_LAYER), error);
}

void rule_close(rule *self)
{
    json_decref(self->description);
    pxi_image_close(self->mask);
    free(self->joined_masks.data);
    free(self->rectangles);
}
