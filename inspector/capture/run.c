#include "inspector/capture/run.h"

#include "inspector/process/interrupt.h"
#include "inspector/support/memory.h"

#include <stdarg.h>

enum {
    MAX_WARNINGS = 20
};

void capture_warn(capture *run, const char *format, ...)
{
    char text[sizeof(pxi_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (json_array_size(run->warnings) < MAX_WARNINGS)
        json_array_append_new(run->warnings, json_text(text));
}

static capture *capture_create(const capture_request *request, pxi_error *error)
{
    capture *run = must_allocate(1, sizeof *run);
    run->request = request;
    run->options = request->options;
    run->error = error;
    run->frames = json_array();
    run->file_names = json_object();
    run->messages = json_array();
    run->message_index = json_object();
    run->warnings = json_array();
    run->symbols = symbolizer_create();
    return run;
}

static void capture_free(capture *run)
{
    string_list_release(&run->words);
    string_list_release(&run->environment);
    process_result_release(&run->result);
    programs_release(run);
    if (run->recording.stream)
        interrupt_remove(NULL);
    pxi_output_discard(&run->recording);
    output_folder_release(&run->folder);
    free(run->surfaces);
    json_decref(run->context);
    json_decref(run->frames);
    json_decref(run->file_names);
    json_decref(run->messages);
    json_decref(run->message_index);
    json_decref(run->warnings);
    symbolizer_free(run->symbols);
    free(run);
}

static bool choose_frames(capture *run)
{
    const char *boundary = settings_text(run->options, OPTION_BOUNDARY);
    run->frame_list = run->request->frames;
    if (!run->frame_list)
        run->frame_list = settings_text(run->options, OPTION_FRAMES);
    if (!run->frame_list)
        run->frame_list = capture_boundary_parse(boundary) == CAPTURE_BOUNDARY_MARK ? "all" : "0";
    return capture_check_frames(run->frame_list, run->error) &&
           capture_frames_parse(run->frame_list, &run->wanted);
}

// Not every driver and every build of apitrace can replay without a display.
static bool execute(capture *run)
{
    const char *platform = getenv("WAFFLE_PLATFORM");
    bool on_display = (platform && strcmp(platform, "surfaceless_egl") != 0) ||
                      strcmp(settings_text(run->options, OPTION_XVFB), "always") == 0;
    if (!capture_prepare_command(run, on_display) || !capture_listen(run))
        return false;
    if (!run->request->trace || run->context || run->owner || run->timed_out || on_display ||
        platform)
        return true;
    programs_release(run);
    return capture_prepare_command(run, true) && capture_listen(run);
}

static exit_status save_document(capture *run, json_t *document, exit_status status)
{
    if (output_folder_save_listing(&run->folder, document,
                                   status == EXIT_ERROR ? NULL : run->error))
        return status;
    json_object_set_new(document, "passed", json_false());
    json_set_text(document, "status", "error");
    json_set_text(document, "error", run->error->message);
    return EXIT_ERROR;
}

exit_status capture_run(const capture_request *request, json_t *document, pxi_error *error)
{
    static const listing_format listing = {CAPTURE_JSON, "frames", "readback"};
    capture *run = capture_create(request, error);
    if ((request->folder && !output_folder_claim(&run->folder, request->folder, &listing, error)) ||
        !choose_frames(run) || !execute(run))
        run->broken = true;
    exit_status status = capture_conclude(run, document);
    if (run->folder.path)
        status = save_document(run, document, status);
    capture_free(run);
    return status;
}

bool capture_request_from(capture_request *request, const invocation *call, pxi_error *error)
{
    bool has_program = call->program && call->program[0];
    request->options = &call->options;
    request->output =
        settings_flag(&call->options, OPTION_JSON) ? OUTPUT_TO_STDERR : OUTPUT_INHERITED;
    if (has_program && call->operand_count > 0)
        return pxi_fail(error, "give a recording or a program, not both ('%s' is before the --)",
                        call->operands[0]);
    if (!has_program && call->operand_count != 1)
        return pxi_fail(error, "give one FILE.trace, or a program after --");
    request->program = has_program ? call->program : NULL;
    request->trace = has_program ? NULL : call->operands[0];
    if (request->trace)
        request->output = OUTPUT_TO_STDERR; // the replayer's chatter is no result
    return true;
}
