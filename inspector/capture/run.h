// The state of one capture, shared by the files in this folder.
#pragma once

#include "base/file.h"
#include "inspector/capture/capture.h"
#include "inspector/capture/output_folder.h"
#include "inspector/support/string_list.h"

#define CAPTURE_JSON "capture.json"

typedef struct surface_progress {
    uint32_t presented;    // how many frames
    uint32_t owed, saved;  // how many of them were wanted, and how many of those came
    uint32_t next_to_save; // frames come in order
} surface_progress;

typedef enum status_source {
    STATUS_UNKNOWN,
    STATUS_FROM_ITSELF, // a crash or a leak checker may have come after its word
    STATUS_FROM_KERNEL,
} status_source;

// One process of the run that has sent more than its exit.
typedef struct tested_program {
    pid_t pid;
    int pidfd; // -1 where the kernel has none, and once the status is known
    char name[32];
    json_t *context;    // the last that it announced
    json_t *messages;   // "TYPE.SLOT" to an entry of the run's messages
    bool uses_graphics; // it has made a GL context or a Vulkan instance
    bool ignored;       // it presented, but another process did first
    bool ending;        // the hook is ending it
    bool excused;       // it was still running when the run was over, so its end is our doing
    status_source source;
    int status; // as waitpid gives it
} tested_program;

// One connection.
typedef struct peer {
    int file;
    pid_t pid;
    record_reader reader;
    tested_program *program; // NULL until it has sent more than an exit
} peer;

typedef struct capture {
    const capture_request *request;
    const settings *options;
    pxi_error *error;
    bool broken; // the check cannot be made, and *error says why

    const char *frame_list;
    struct capture_frames wanted;
    uint32_t flags; // enum capture_flag
    string_list words, environment;
    bool wrapped, interactive;
    bool recorded;           // `recording` has been given its name
    pxi_error display_error; // why there is no display; empty if there is one or none is needed
    const char *tracer;      // the window system that --record follows
    pxi_output recording;
    output_folder folder;

    process_result result;
    tested_program **programs;
    size_t program_count;
    tested_program *owner; // the first that presented
    pid_t child;           // the process that was started
    bool timed_out, vulkan_user_failed;
    bool only_counting; // the last frame was not wanted, and nor is the next
    double last_progress;

    surface_progress *surfaces;
    uint32_t surface_count, named_count;
    json_t *context;            // of the frames, else the last one seen
    uint32_t checks, readbacks; // bit sets
    json_t *frames, *file_names, *messages, *message_index, *warnings;
    uint32_t message_counts[2][CAPTURE_MESSAGE_TYPE_COUNT]; // allowed ones are counted in [1]
    uint32_t overflow_entries;
    symbolizer *symbols;
} capture;

// Notes why the check cannot be made, unless a cause is known already. Gives false.
#define capture_break(run, ...) \
    ((void)((run)->broken || pxi_fail((run)->error, __VA_ARGS__)), (run)->broken = true, false)
void capture_warn(capture *run, const char *format, ...) PXI_PRINTF(2);

// Whether the hook has ended the program that drew the frames.
static inline bool capture_ended_early(const capture *run)
{
    return run->owner && run->owner->ending;
}

// command.c: the words and environment to start with.
bool capture_prepare_command(capture *run, bool replay_on_display);

// apitrace.c
bool apitrace_prepare_replay(capture *run, bool on_display);
bool apitrace_prepare_recording(capture *run);
// Puts the new recording in place of any earlier one, or breaks the run.
bool apitrace_keep_recording(capture *run);

// listen.c: starts the program and serves it to its end.
bool capture_listen(capture *run);

// programs.c
tested_program *programs_find(const capture *run, pid_t pid);
tested_program *programs_find_or_add(capture *run, const peer *from);
void programs_receive_exit(capture *run, pid_t sender, const struct capture_exit_body *body);
// The run is over, so the processes that still run are not judged. `except` may be NULL.
void programs_excuse_running(capture *run, const tested_program *except);
// Call once run->result is filled in.
void programs_collect_statuses(capture *run);
void programs_release(capture *run);

// receive.c
bool capture_receive(capture *run, peer *from, record *received);
// The frame that a surface must present for the capture to be complete.
uint32_t capture_last_needed(const capture *run);
bool capture_is_complete(const capture *run);

// save.c
bool capture_save_frame(capture *run, record *frame);

// messages.c
bool capture_add_message(capture *run, tested_program *from, const record *received);

// verdict.c
exit_status capture_conclude(capture *run, json_t *document);

// checks.c
bool capture_kind_is_listed(const char *list, const char *kind);
bool capture_needs_debug_output(const char *fail_on);
bool capture_split_words(const char *line, string_list *words, pxi_error *error);
