#include "inspector/blame/blame.h"
#include "inspector/blame/text.h"
#include "inspector/cli/capture_request.h"

// GOOD is a recording, a program's path, or a command line.
static bool choose_reference(const char *good, capture_request *launch, string_list *words,
                             pxi_error *error)
{
    struct stat status;
    bool is_file = stat(good, &status) == 0 && S_ISREG(status.st_mode);
    const char *extension = strrchr(good, '.');
    bool named_so = extension && strcmp(extension, ".trace") == 0;
    bool recording = is_file ? named_so || access(good, X_OK) != 0 : named_so && !strchr(good, ' ');
    if (is_file)
        string_list_add(words, good);
    else if (!command_split(good, words, error))
        return false;
    launch->trace = recording ? good : NULL;
    launch->program = recording ? NULL : words->items;
    return words->count > 0 || pxi_fail(error, "must not be empty");
}

// Steps choose the frame themselves, but cannot do so in a recording.
static bool check_choice_of_frame(const blame_request *request, const settings *given,
                                  pxi_error *error)
{
    const step_list *steps = &request->launch.options->steps;
    if (request->shot && !steps_find_shot(steps, request->shot))
        return pxi_fail(error, "--shot: no step is 'shot %s'", request->shot);
    if (steps->count == 0)
        return true;
    if (request->against && request->against->trace)
        return settings_has(given, OPTION_BLAME_FRAME) ||
               pxi_fail(error, "a recording plays no steps; name its frame with --frame N");
    return !(settings_has(given, OPTION_BLAME_FRAME) ||
             settings_has(given, OPTION_BLAME_SURFACE)) ||
           pxi_fail(error, "--step takes the place of --frame and --surface; choose a picture "
                           "with --shot NAME");
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *options = &call->options;
    pxi_rectangle at = settings_value(options, OPTION_AT).rectangle;
    const char *good = settings_text(options, OPTION_BLAME_AGAINST);
    blame_request request = {
        .frame = (uint32_t)settings_number(options, OPTION_BLAME_FRAME),
        .surface = (uint32_t)settings_number(options, OPTION_BLAME_SURFACE),
        .shot = settings_text(options, OPTION_BLAME_SHOT),
        .x = at.x,
        .y = at.y,
        .image = settings_text(options, OPTION_BLAME_IMAGE),
        .folder = settings_text(options, OPTION_BLAME_OUTPUT),
        .dump = settings_has(options, OPTION_BLAME_DUMP_CALL),
        .dump_only = !settings_has(options, OPTION_AT),
        .dump_call = (uint32_t)settings_number(options, OPTION_BLAME_DUMP_CALL),
    };
    if (request.dump_only && (!request.dump || good || request.image))
        return cannot_check(error, "name the pixel with --at X,Y");
    if (request.folder && !*request.folder)
        return cannot_check(error, "-o needs the name of a folder");
    if (request.dump && !request.folder)
        request.folder = "pixinspect-blame";
    if (!capture_request_from(&request.launch, call, error))
        return EXIT_ERROR;
    capture_options launch_options;
    capture_options_resolve(&launch_options, options);
    request.launch.options = &launch_options;
    request.launch.output = OUTPUT_TO_STDERR; // the program is often ended in the middle of a line
    capture_request reference = request.launch;
    string_list words = {0};
    request.against = good ? &reference : NULL;
    capture_result outcome = {0};
    exit_status status = (!good || choose_reference(good, &reference, &words, error)) &&
                                 check_choice_of_frame(&request, options, error)
                             ? blame_run(&request, &outcome, document, error)
                             : EXIT_ERROR;
    if (!call->json) {
        blame_print(document, stdout, "", false);
        capture_print_findings(&outcome, status == EXIT_PASSED, stdout);
    }
    RELEASE(capture_result, &outcome);
    capture_options_release(&launch_options);
    string_list_release(&words);
    return status;
}

const command blame_command = {
    .name = "blame",
    .summary = "list the calls that wrote a pixel",
    .usage = "--frame N --at X,Y [OPTION...] -- PROGRAM [ARGS]\n"
             "--step LINE... --at X,Y [OPTION...] -- PROGRAM [ARGS]\n"
             "--frame N --at X,Y [OPTION...] FILE.trace",
    .example = "pixinspect blame --frame 30 --at 100,200 -- glxgears\n"
               "pixinspect blame --frame 120 --at 319,237 --against good.trace -- ./game\n"
               "pixinspect blame --frame 120 --dump-call 14 -o dump level1.trace",
    .option_groups = GROUP_AT | GROUP_BLAME | GROUP_LAUNCH | GROUP_WAITS,
    .rank = 70,
    .takes_program = true,
    .run = run,
};
