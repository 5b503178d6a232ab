// The values given to options, on a command line or by a suite file, before they are resolved into
// a rule or into capture or run options. Only cli/ and suite/file/ make and read these.
#pragma once

#include "inspector/options/options.h"

typedef LIST_OF(option_value) settings;

// Checks the text and keeps a copy: after the earlier values if the option is repeatable, else in
// their place. The message does not name the option.
bool settings_set(settings *all, option_id id, const char *text, pxi_error *error);
void settings_unset(settings *all, option_id id);
void settings_release(settings *all);

// The option's first value after `previous`, which may be NULL; or NULL if there is none.
const option_value *settings_next(const settings *all, option_id id, const option_value *previous);
// NOLINTBEGIN(bugprone-macro-parentheses): `value` is being declared.
#define FOR_EACH_VALUE(value, all, id) \
    for (const option_value *value = NULL; (value = settings_next(all, id, value));)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool settings_has(const settings *all, option_id id)
{
    return settings_next(all, id, NULL) != NULL;
}

// These give the option's value, else the table's fallback, else zero or NULL.
option_value settings_value(const settings *all, option_id id);
const char *settings_text(const settings *all, option_id id);
double settings_number(const settings *all, option_id id);
bool settings_flag(const settings *all, option_id id);

// Appends the options of these groups as they were typed. `exactly` leaves out those that forgive
// a difference.
void settings_add_words(const settings *all, unsigned groups, bool exactly, string_list *words);
// The same as a shell command that begins with `start`. The caller frees it.
char *settings_as_command(const settings *all, const char *start, unsigned groups, bool exactly);
