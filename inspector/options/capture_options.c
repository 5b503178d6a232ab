#include "inspector/options/capture_options.h"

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

bool capture_check_wrapper(const char *value, pxi_error *error)
{
    string_list words = {0};
    bool valid = command_split(value, &words, error) &&
                 (words.count || pxi_fail(error, "must not be empty"));
    string_list_release(&words);
    return valid;
}

const char *message_type_name(unsigned type)
{
    return NAME_AT(type, "error", "performance", "undefined", "deprecated", "portability",
                   "warning", "other");
}

// "other" stands for all but errors and performance warnings, and "error" takes in Vulkan
// validation's warnings. No name is part of another.
static unsigned failing_types(const char *list)
{
    unsigned types = 0;
    for (message_type type = 0; type < CAPTURE_MESSAGE_TYPE_COUNT; type++)
        if (strstr(list, message_type_name(type)) ||
            (type > CAPTURE_MESSAGE_PERFORMANCE && strstr(list, "other")) ||
            (type == CAPTURE_MESSAGE_WARNING && strstr(list, "error")))
            types |= MESSAGE_BIT(type);
    return types;
}

static unsigned choice_or(const settings *given, option_id id, unsigned otherwise)
{
    return settings_has(given, id) ? (unsigned)settings_number(given, id) : otherwise;
}

void capture_options_resolve(capture_options *self, const settings *given)
{
    const char *fail_on = settings_text(given, OPTION_FAIL_ON);
    *self = (capture_options){
        .frames = settings_text(given, OPTION_FRAMES),
        .boundary_text = settings_text(given, OPTION_BOUNDARY),
        .boundary = capture_boundary_parse(settings_text(given, OPTION_BOUNDARY)),
        .readback = choice_or(given, OPTION_READBACK, READBACK_PBO),
        .record = settings_text(given, OPTION_RECORD),
        .require_renderer = settings_text(given, OPTION_REQUIRE_RENDERER),
        .process = settings_text(given, OPTION_PROCESS),
        .screen = settings_text(given, OPTION_SCREEN),
        .tracer = choice_or(given, OPTION_RECORD_API, TRACER_DETECTED),
        .xvfb = choice_or(given, OPTION_XVFB, XVFB_NOT_CHOSEN),
        .fps = settings_number(given, OPTION_FPS),
        .timeout = settings_number(given, OPTION_TIMEOUT),
        .fail_on = failing_types(fail_on),
        .fail_on_text = fail_on,
        .needs_debug_output = !matches_expression("^(none|error(, *error)*)$", fail_on, 0),
        .has_timeout = settings_has(given, OPTION_TIMEOUT),
        .alpha = settings_flag(given, OPTION_ALPHA),
        .depth = settings_flag(given, OPTION_DEPTH),
        .until_exit = settings_flag(given, OPTION_UNTIL_EXIT),
        .no_api_checks = settings_flag(given, OPTION_NO_API_CHECKS),
        .real_time = settings_flag(given, OPTION_REAL_TIME),
    };
    FOR_EACH_VALUE (pattern, given, OPTION_ALLOW_MESSAGE)
        string_list_add(&self->allowed_messages, pattern->text);
    if (settings_has(given, OPTION_WRAPPER))
        command_split(settings_text(given, OPTION_WRAPPER), &self->wrapper, NULL);
}

void capture_options_release(capture_options *self)
{
    string_list_release(&self->allowed_messages);
    string_list_release(&self->wrapper);
}
