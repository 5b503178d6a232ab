#include "inspector/options/settings.h"

#include "inspector/support/memory.h"

#include <stdlib.h>

static void append(setting *target, option_value value, const char *text)
{
    value.text = must_copy(text);
    target->values = must_resize(target->values, target->count + 1, sizeof value);
    target->values[target->count++] = value;
}

bool settings_set(settings *all, option_id id, const char *text, pxi_error *error)
{
    option_value value;
    if (!option_parse(id, text, &value, error))
        return false;
    if (!option_table[id].repeatable)
        settings_unset(all, id);
    append(&all->of[id], value, text);
    all->of[id].inherited = false;
    return true;
}

void settings_unset(settings *all, option_id id)
{
    for (size_t index = 0; index < all->of[id].count; index++)
        free(all->of[id].values[index].text);
    free(all->of[id].values);
    all->of[id] = (setting){0};
}

void settings_inherit(settings *all, const settings *defaults)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const setting *source = &defaults->of[id];
        if (settings_has(all, id) || source->count == 0)
            continue;
        for (size_t index = 0; index < source->count; index++)
            append(&all->of[id], source->values[index], source->values[index].text);
        all->of[id].inherited = true;
    }
}

void settings_release(settings *all)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        settings_unset(all, id);
}

option_value settings_value(const settings *all, option_id id)
{
    if (settings_has(all, id))
        return all->of[id].values[all->of[id].count - 1];
    option_value value = {0};
    if (option_table[id].fallback)
        option_parse(id, option_table[id].fallback, &value, NULL);
    return value;
}

const char *settings_text(const settings *all, option_id id)
{
    return settings_has(all, id) ? settings_value(all, id).text : option_table[id].fallback;
}

double settings_number(const settings *all, option_id id)
{
    return settings_value(all, id).number;
}

bool settings_flag(const settings *all, option_id id)
{
    return settings_number(all, id) != 0;
}
