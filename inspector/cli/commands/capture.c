#include "inspector/capture/capture.h"

#include "inspector/support/terminal.h"

enum {
    FILES_SHOWN = 6
};

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *options = &call->options;
    capture_request request = {.folder = settings_text(options, OPTION_CAPTURE_OUTPUT)};
    if (!request.folder || !*request.folder)
        return cannot_check(error, "name the folder for the frames with -o DIR");
    if (settings_flag(options, OPTION_REAL_TIME) && settings_has(options, OPTION_FPS))
        return cannot_check(error, "--fps steps the clock that --real-time leaves alone");
    if (settings_flag(options, OPTION_NO_API_CHECKS) && settings_has(options, OPTION_FAIL_ON))
        return cannot_check(error, "--fail-on needs the checks that --no-api-checks turns off");
    if (!capture_request_from(&request, call, error))
        return EXIT_ERROR;
    return capture_run(&request, document, error);
}

static void print_frames(const char *folder, const json_t *frames)
{
    size_t count = json_array_size(frames);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(frames, i);
        if (count > FILES_SHOWN && i == FILES_SHOWN - 2) {
            printf("  ... %zu more\n", count - 1 - i);
            i = count - 2;
            continue;
        }
        printf("  %s/%s  %.0fx%.0f%s\n", folder, json_get_text(frame, "file"),
               json_get_number(frame, "width"), json_get_number(frame, "height"),
               json_object_get(frame, "depth_file") ? ", with depth" : "");
    }
}

static void print(const invocation *call, const json_t *document)
{
    const json_t *frames = json_object_get(document, "frames");
    size_t count = json_array_size(frames);
    if (count > 0) {
        printf("%zu frame%s from %s (%s)\n", count, count == 1 ? "" : "s",
               json_get_text(document, "renderer"), json_get_text(document, "api"));
        print_frames(settings_text(&call->options, OPTION_CAPTURE_OUTPUT), frames);
    }
    capture_print_findings(document, stdout);
    if (!json_get_flag(document, "passed"))
        return;
    bool checked = json_array_size(json_object_get(document, "checks")) > 0;
    bool quiet = json_array_size(json_object_get(document, "messages")) == 0;
    printf("%sPASS%s captured, %s\n", terminal_style(stdout, STYLE_GOOD),
           terminal_style(stdout, STYLE_PLAIN),
           !checked ? "without API checks"
           : quiet  ? "with no API errors"
                    : "with no failing API message");
}

const command capture_command = {
    .name = "capture",
    .summary = "save frames of an unmodified program or a recording, and check its API errors",
    .usage = "-o DIR [OPTIONS] -- PROGRAM [ARGS]\n-o DIR [OPTIONS] FILE.trace",
    .example = "pixinspect capture -o out --frames 30 -- glxgears\n"
               "pixinspect capture -o out --frames 0,100-102 --depth level1.trace",
    .option_groups = "capture launch",
    .rank = 30,
    .takes_program = true,
    .run = run,
    .print = print,
};
