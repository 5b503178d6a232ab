// The meaning of the option values that are more than a number or a word.
#include "inspector/capture/run.h"

#include "inspector/support/split.h"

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

// Plain text too, because messages and renderers' names are full of brackets and get pasted.
bool capture_pattern_matches(const char *pattern, const char *text)
{
    return strcasestr(text, pattern) || matches_expression(pattern, text, REG_ICASE);
}

bool capture_check_pattern(const char *value, pxi_error *error)
{
    return *value || pxi_fail(error, "must not be empty");
}

bool capture_check_frames(const char *value, pxi_error *error)
{
    struct capture_frames frames;
    return capture_frames_parse(value, &frames) ||
           pxi_fail(error,
                    "expected frames such as 0,10,30-32 or 5- or all (up to %d entries, and frame "
                    "%u), not '%s'",
                    CAPTURE_MAX_RANGES, CAPTURE_MAX_FRAME, value);
}

bool capture_check_boundary(const char *value, pxi_error *error)
{
    return (capture_boundary_parse(value) != CAPTURE_BOUNDARY_INVALID && strlen(value) < 256) ||
           pxi_fail(error, "expected swap, finish, flush, group:NAME or mark, not '%s'", value);
}

bool capture_check_screen(const char *value, pxi_error *error)
{
    return matches_expression("^[1-9][0-9]{0,4}x[1-9][0-9]{0,4}(x(16|24|30))?$", value, 0) ||
           pxi_fail(error, "expected a size such as 3840x2160, then perhaps x16, x24 or x30");
}

#define KINDS "error|performance|undefined|deprecated|portability|warning|other"

bool capture_check_fail_on(const char *value, pxi_error *error)
{
    return matches_expression("^(none|(" KINDS ")(, *(" KINDS "))*)$", value, 0) ||
           pxi_fail(error, "expected none, or any of " KINDS " joined by commas, not '%s'", value);
}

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

bool capture_check_wrapper(const char *value, pxi_error *error)
{
    string_list words = {0};
    bool valid = capture_split_words(value, &words, error);
    string_list_release(&words);
    return valid;
}
