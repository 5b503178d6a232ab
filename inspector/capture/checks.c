// The meaning of the option values that are more than a number or a word.
#include "inspector/capture/run.h"
#include "inspector/support/shell.h"

#include <regex.h>

static bool matches_expression(const char *expression, const char *text, int flags)
{
    regex_t compiled;
    if (regcomp(&compiled, expression, REG_EXTENDED | REG_NOSUB | flags) != 0)
        return false;
    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

#define KINDS "error|performance|undefined|deprecated|portability|warning|other"

// No kind's name is part of another's.
bool capture_kind_is_listed(const char *list, const char *kind)
{
    return strstr(list, kind) != NULL;
}

bool capture_needs_debug_output(const char *fail_on)
{
    return !matches_expression("^(none|error(, *error)*)$", fail_on, 0);
}

bool capture_split_words(const char *line, string_list *words, pxi_error *error)
{
    size_t before = words->count;
    return command_split(line, words, error) &&
           (words->count > before || pxi_fail(error, "must not be empty"));
}
