#include "inspector/cli/capture_request.h"

enum {
    FILES_SHOWN = 6
};

static void print_frames(const char *folder, const frame_list *frames)
{
    for (size_t i = 0; i < frames->count; i++) {
        if (frames->count > FILES_SHOWN && i == FILES_SHOWN - 2) {
            printf("  ... %zu more\n", frames->count - 1 - i);
            i = frames->count - 1;
        }
        const captured_frame *frame = &frames->items[i];
        printf("  %s/%s  %ux%u%s\n", folder, frame->file, frame->width, frame->height,
               frame->depth_file ? ", with depth" : "");
    }
}

static void print(capture_result *result, const char *folder, bool passed)
{
    size_t count = result->frames.count;
    if (count > 0)
        printf("%zu frame%s from %s (%s)\n", count, plural(count), result->context.renderer,
               result->context.api);
    print_frames(folder, &result->frames);
    capture_print_findings(result, passed, stdout);
    if (passed)
        printf("%sPASS%s captured, %s\n", terminal_style(stdout, STYLE_GOOD),
               terminal_style(stdout, STYLE_PLAIN),
               !result->checks               ? "without API checks"
               : result->messages.count == 0 ? "with no API errors"
                                             : "with no failing API message");
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    capture_options options;
    capture_request request = {&options, .folder = settings_text(given, OPTION_CAPTURE_OUTPUT)};
    if (!request.folder || !*request.folder)
        return cannot_check(error, "name the folder for the frames with -o DIR");
    if (settings_flag(given, OPTION_REAL_TIME) && settings_has(given, OPTION_FPS))
        return cannot_check(error, "--fps steps the clock that --real-time leaves alone");
    if (settings_flag(given, OPTION_NO_API_CHECKS) && settings_has(given, OPTION_FAIL_ON))
        return cannot_check(error, "--fail-on needs the checks that --no-api-checks turns off");
    if (!capture_request_from(&request, call, error))
        return EXIT_ERROR;
    capture_options_resolve(&options, given);
    capture_result result;
    exit_status status = capture_run(&request, &result, error);
    if (command_present(call, &capture_result_schema, &result, document))
        print(&result, request.folder, status == EXIT_PASSED);
    RELEASE(capture_result, &result);
    capture_options_release(&options);
    return status;
}

const command capture_command = {
    .name = "capture",
    .summary = "save frames of an unmodified program or a recording, and check its API errors",
    .usage = "-o DIR [OPTIONS] -- PROGRAM [ARGS]\n-o DIR [OPTIONS] FILE.trace",
    .example = "pixinspect capture -o out --frames 30 -- glxgears\n"
               "pixinspect capture -o out --frames 0,100-102 --depth level1.trace",
    .option_groups = GROUP_CAPTURE | GROUP_LAUNCH | GROUP_WAITS,
    .rank = 30,
    .takes_program = true,
    .run = run,
};
