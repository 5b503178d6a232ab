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
           pxi_fail(error, "expected swap, read, finish, flush, group:NAME or mark, not '%s'",
                    value);
}

bool capture_check_screen(const char *value, pxi_error *error)
{
    return matches_expression("^[1-9][0-9]{0,4}x[1-9][0-9]{0,4}(x(16|24|30))?$", value, 0) ||
           pxi_fail(error, "expected a size such as 3840x2160, then perhaps x16, x24 or x30");
}

// Gives a bit for each type in a list such as "error, performance". False if one is unknown.
static bool parse_message_types(const char *list, unsigned *types)
{
    *types = 0;
    if (strcmp(list, "none") == 0)
        return true;
    char *names = must_copy(list), *rest = names;
    bool known = true;
    for (unsigned type; known && rest; rest = rest ? rest + strspn(rest, " ") : NULL)
        if ((known = name_find(message_type_name, strsep(&rest, ","), &type)))
            *types |= MESSAGE_BIT(type);
    free(names);
    return known;
}

bool capture_check_fail_on(const char *value, pxi_error *error)
{
    return parse_message_types(value, &(unsigned){0}) ||
           pxi_fail(error,
                    "expected none, or any of error|performance|undefined|deprecated|portability|"
                    "warning|other joined by commas, not '%s'",
                    value);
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
// validation's warnings.
static unsigned failing_types(unsigned named)
{
    unsigned types = named;
    if (named & MESSAGE_BIT(CAPTURE_MESSAGE_ERROR))
        types |= MESSAGE_BIT(CAPTURE_MESSAGE_WARNING);
    for (message_type type = 0; type < CAPTURE_MESSAGE_TYPE_COUNT; type++)
        if (type > CAPTURE_MESSAGE_PERFORMANCE && named & MESSAGE_BIT(CAPTURE_MESSAGE_OTHER))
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
    unsigned named_types;
    parse_message_types(fail_on, &named_types);
    *self = (capture_options){
        .frames = settings_text(given, OPTION_FRAMES),
        .boundary_text = settings_text(given, OPTION_BOUNDARY),
        .boundary = capture_boundary_parse(settings_text(given, OPTION_BOUNDARY)),
        .readback = choice_or(given, OPTION_READBACK, READBACK_PBO),
        .record = settings_text(given, OPTION_RECORD),
        .require_renderer = settings_text(given, OPTION_REQUIRE_RENDERER),
        .process = settings_text(given, OPTION_PROCESS),
        .screen = settings_text(given, OPTION_SCREEN),
        .home = settings_text(given, OPTION_HOME),
        .seed = (uint32_t)settings_number(given, OPTION_SEED),
        .has_seed = settings_has(given, OPTION_SEED),
        .tracer = choice_or(given, OPTION_RECORD_API, TRACER_DETECTED),
        .xvfb = choice_or(given, OPTION_XVFB, XVFB_NOT_CHOSEN),
        .steps = steps_resolve(given),
        .wait_round = settings_number(given, OPTION_WAIT_ROUND),
        .fps = settings_number(given, OPTION_FPS),
        .timeout = settings_number(given, OPTION_TIMEOUT),
        .fail_on = failing_types(named_types),
        .fail_on_text = fail_on,
        .needs_debug_output = named_types & ~MESSAGE_BIT(CAPTURE_MESSAGE_ERROR),
        .has_timeout = settings_has(given, OPTION_TIMEOUT),
        .alpha = settings_flag(given, OPTION_ALPHA),
        .depth = settings_flag(given, OPTION_DEPTH),
        .until_exit = settings_flag(given, OPTION_UNTIL_EXIT),
        .no_api_checks = settings_flag(given, OPTION_NO_API_CHECKS),
        .fast_forward = settings_flag(given, OPTION_FAST_FORWARD),
        .real_time = settings_flag(given, OPTION_REAL_TIME),
    };
    FOR_EACH_VALUE (pattern, given, OPTION_ALLOW_MESSAGE)
        string_list_add(&self->allowed_messages, pattern->text);
    FOR_EACH_VALUE (area, given, OPTION_IGNORE)
        LIST_ADD(self->ignored, area->rectangle);
    FOR_EACH_VALUE (mask, given, OPTION_MASK)
        string_list_add(&self->masks, mask->text);
    if (settings_has(given, OPTION_WRAPPER))
        command_split(settings_text(given, OPTION_WRAPPER), &self->wrapper, NULL);
}

void capture_options_release(capture_options *self)
{
    string_list_release(&self->allowed_messages);
    string_list_release(&self->wrapper);
    string_list_release(&self->masks);
    free(self->ignored.items);
    steps_release(&self->steps);
}
