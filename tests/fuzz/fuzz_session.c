// What a sequence of records means: the frames that are saved, the messages and the verdict.
#include "inspector/capture/run.h"
#include "inspector/support/files.h"
#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    run->result.output_tail = strdup("");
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

static void check_pass(const json_t *document)
{
    bool has_wanted_frame = false;
    size_t index;
    const json_t *frame;
    json_array_foreach (json_object_get(document, "frames"), index, frame) {
        char path[512];
        snprintf(path, sizeof path, "%s/%s", folder, json_get_text(frame, "file"));
        REQUIRE(!strchr(json_get_text(frame, "file"), '/') && access(path, F_OK) == 0);
        has_wanted_frame |= json_get_number(frame, "index") == 1;
    }
    REQUIRE(has_wanted_frame && !heard_an_error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static invocation call;
    pxi_error error = {""};
    if (!call.program) {
        static char *words[] = {"-o", folder, "--frames", "1", "--", "program", NULL};
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
        REQUIRE(invocation_parse(&call, command_find("capture", &error), words, &error));
    }
    records = fuzz_file(data, size);
    heard_an_error = false;
    capture_request request = {.options = &call.options, .program = call.program, .folder = folder};
    json_t *document = json_object();
    exit_status status = capture_run(&request, document, &error);
    REQUIRE(status != EXIT_ERROR || *error.message);
    if (status == EXIT_PASSED)
        check_pass(document);
    json_decref(document);
    remove_folder();
    return 0;
}
