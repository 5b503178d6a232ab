#include "inspector/capture/result.h"

const char *capture_check_name(unsigned bit)
{
    return NAME_AT(bit, "gl-debug-output", "gl-get-error", "vulkan-validation");
}

const char *capture_readback_name(unsigned bit)
{
    return NAME_AT(bit, "sync", "pbo", "staging");
}

static json_t *write_set(const uint32_t *bits, const char *(*name_of)(unsigned bit))
{
    json_t *names = json_array();
    for (unsigned bit = 0; name_of(bit); bit++)
        if (*bits >> bit & 1)
            json_array_append_new(names, json_string(name_of(bit)));
    return names;
}

static json_t *write_checks(const void *bits)
{
    return write_set(bits, capture_check_name);
}

static json_t *write_readbacks(const void *bits)
{
    return write_set(bits, capture_readback_name);
}

static json_t *write_status(const void *value)
{
    const capture_result *result = value;
    return json_string(result->error            ? status_name(STATUS_ERROR)
                       : result->failures.count ? status_name(result->failures.items[0])
                                                : "captured");
}

static const schema status_of_result = {.write = write_status};
const schema check_set_schema = {sizeof(check_set), .write = write_checks},
             readback_set_schema = {sizeof(readback_set), .write = write_readbacks};

SCHEMA(graphics_context, {"api", VALUE(graphics_context, api)},
       {"window_system", VALUE(graphics_context, window_system), IF_SET},
       {"renderer", VALUE(graphics_context, renderer)},
       {"version", VALUE(graphics_context, version), IF_SET});

SCHEMA(captured_frame, {"index", VALUE(captured_frame, index)},
       {"file", VALUE(captured_frame, file)}, {"width", VALUE(captured_frame, width)},
       {"height", VALUE(captured_frame, height)},
       {"surface", VALUE(captured_frame, surface), IF_SET},
       {"name", VALUE(captured_frame, name), IF_SET},
       {"depth_file", VALUE(captured_frame, depth_file), IF_SET});

static SCHEMA(program_ending, {"ended_early", VALUE(program_ending, ended_early)},
              {"exit_code", VALUE(program_ending, exit_code),
               ONLY_IF(program_ending, has_exit_code)},
              {"signal", VALUE(program_ending, signal), IF_SET},
              {"process_id", VALUE(program_ending, process_id), IF_SET},
              {"frames", VALUE(program_ending, frames)},
              {"seconds", VALUE(program_ending, seconds)},
              {"output", VALUE(program_ending, output), IF_SET});

const schema capture_outcome_schema = {FIELDS(
    {"status", .type = &status_of_result},
    {"failures", LIST(capture_result, failures, result_status)},
    {"reasons", LIST(capture_result, reasons, string)}, {"api", VALUE(capture_result, context.api)},
    {"renderer", VALUE(capture_result, context.renderer)},
    {"checks", NESTED(capture_result, checks, check_set)},
    {"messages", LIST(capture_result, messages, api_message)},
    {"warnings", LIST(capture_result, warnings, string)},
    {NESTED(capture_result, threads, thread_report)},
    {"steps", LIST(capture_result, steps, played_step), IF_SET},
    {"program", NESTED(capture_result, program, program_ending),
     ONLY_IF(capture_result, was_started)})};

SCHEMA(capture_result, {.type = &capture_outcome_schema},
       {"error", VALUE(capture_result, error), IF_SET},
       {"window_system", VALUE(capture_result, context.window_system), IF_SET},
       {"version", VALUE(capture_result, context.version), IF_SET},
       {"readback", NESTED(capture_result, readbacks, readback_set)},
       {"frames", LIST(capture_result, frames, captured_frame)},
       {"variation", NESTED(capture_result, variation, variation_set), IF_SET},
       {"last_picture", VALUE(capture_result, last_picture), IF_SET},
       {"still_changing", VALUE(capture_result, still_changing), IF_SET},
       {"fast_forward", POINTER(capture_result, fast_forward, forward_report), IF_SET},
       {"recording", VALUE(capture_result, recording), IF_SET},
       {"owned_files", MAP(capture_result, owned_files, named_text),
        ONLY_IF(capture_result, has_folder)});

exit_status capture_status(const capture_result *result)
{
    return result->error ? EXIT_ERROR : result->failures.count ? EXIT_FAILED : EXIT_PASSED;
}

void capture_fail(capture_result *result, result_status failure, char *reason)
{
    LIST_ADD(result->failures, failure);
    string_list_take(&result->reasons, reason);
}

void capture_warn(capture_result *result, const char *format, ...)
{
    char text[sizeof(pxi_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    string_list_add(&result->warnings, text);
}

void capture_print_findings(capture_result *result, bool passed, FILE *stream)
{
    schema_make_presentable(&capture_outcome_schema, result);
    FOR_EACH (string, warning, result->warnings)
        terminal_warn("%s", *warning);
    messages_print(stream, &result->messages, passed);
    threads_print(stream, &result->threads);
    for (size_t i = 0; i < result->failures.count; i++)
        fprintf(stream, "%sFAIL%s %s: %s\n", terminal_style(stream, STYLE_BAD),
                terminal_style(stream, STYLE_PLAIN), status_name(result->failures.items[i]),
                result->reasons.items[i]);
}
