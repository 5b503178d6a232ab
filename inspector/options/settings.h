// The values given to options, on a command line or by one test of a suite file.
#pragma once

#include "inspector/options/options.h"
#include "inspector/support/string_list.h"

typedef struct setting {
    option_value *values;
    size_t count;
    bool inherited; // from a suite's defaults, so not an error where it does not apply
} setting;

// Zero is empty.
typedef struct settings {
    setting of[OPTION_TOTAL];
} settings;

// Checks the text and keeps a copy: after the earlier values if the option is repeatable, else in
// their place. The message does not name the option.
bool settings_set(settings *all, option_id id, const char *text, pxi_error *error);
void settings_unset(settings *all, option_id id);
// Copies each option that `all` lacks from `defaults`, marked as inherited.
void settings_inherit(settings *all, const settings *defaults);
void settings_release(settings *all);

static inline bool settings_has(const settings *all, option_id id)
{
    return all->of[id].count > 0;
}

// Declares `value` as a pointer to each of an option's values in turn.
#define FOR_EACH_VALUE(value, all, id)                     \
    for (const option_value *value = (all)->of[id].values; \
         value && value < (all)->of[id].values + (all)->of[id].count; value++)

// These give the last value, else the table's fallback, else zero or NULL.
option_value settings_value(const settings *all, option_id id);
const char *settings_text(const settings *all, option_id id);
double settings_number(const settings *all, option_id id);
bool settings_flag(const settings *all, option_id id);
