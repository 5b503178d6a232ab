// What a sequence of records means: the frames that are saved, the messages and the verdict.
#include "inspector/capture/command.h"
#include "inspector/capture/listen.h"
#include "inspector/capture/receive.h"
#include "inspector/support/files.h"
#include "tests/fuzz/support.h"

#include "inspector/support/paths.h"
#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/pixinspect-fuzz-XXXXXX";
static int records;
static bool heard_an_error;

// These two take the place of the tool's own, so that no program is started.
bool capture_prepare_command(capture *run, bool replay_on_display)
{
    (void)replay_on_display;
    run->flags = CAPTURE_WANT_PIXELS | CAPTURE_WANT_API_CHECKS;
    return true;
}

bool capture_listen(capture *run)
{
    peer from = {.file = -1, .pid = run->child = 1};
    record *received = &from.reader.current;
    while (!run->broken && record_read(&from.reader, records, run->error) == RECORD_READY) {
        if (received->type == CAPTURE_RECORD_MESSAGE) {
            const struct capture_message_body *body = received->body;
            heard_an_error |= body->type == CAPTURE_MESSAGE_ERROR;
            received->string_count = 3; // a backtrace names files to open
        }
        run->broken = !capture_receive(run, &from, received);
    }
    record_reader_release(&from.reader);
    return !run->broken;
}

static void remove_folder(void)
{
    remove_tree(folder, NULL);
}

static void check_pass(const capture_result *result)
{
    bool has_wanted_frame = false;
    FOR_EACH (const captured_frame, frame, result->frames) {
        REQUIRE(!strchr(frame->file, '/') && path_exists(folder, frame->file));
        has_wanted_frame |= frame->index == 1;
    }
    REQUIRE(has_wanted_frame && !heard_an_error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static capture_options options;
    pxi_error error = {""};
    if (!options.frames) {
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
        capture_options_resolve(&options, &(settings){0});
        options.frames = "1";
    }
    records = fuzz_file(data, size);
    heard_an_error = false;
    capture_request request = {&options, (char *[]){"program", NULL}, .folder = folder};
    capture_result result;
    exit_status status = capture_run(&request, &result, &error);
    REQUIRE(status != EXIT_ERROR || *error.message);
    if (status == EXIT_PASSED)
        check_pass(&result);
    RELEASE(capture_result, &result);
    remove_folder();
    return 0;
}
