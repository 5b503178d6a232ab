// The state of one capture, shared by the files in this folder.
#pragma once

#include "inspector/launch/capture.h"
#include "inspector/launch/string_list.h"

#define CAPTURE_JSON "capture.json"

typedef struct surface_progress {
    uint32_t presented;    // how many frames
    uint32_t owed, saved;  // how many of them were wanted, and how many of those came
    uint32_t next_to_save; // frames come in order
} surface_progress;

// One connected process.
typedef struct peer {
    int file;
    pid_t pid;
    char name[32];
    record_reader reader;
    json_t *context;  // the last that it announced
    json_t *messages; // "TYPE.SLOT" to an entry of the run's messages
    bool ignored;     // it presented, but another process did first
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
    pxi_error display_error; // why there is no display; empty if there is one or none is needed
    const char *tracer;      // the window system that --record follows

    process_result result;
    pid_t child, owner; // the process that was started, and the first that presented
    char owner_name[32];
    bool owner_ending, owner_leaving, owner_gone, timed_out, gave_up_waiting;
    bool only_counting; // the last frame was not wanted, and nor is the next
    double first_complete, last_progress;

    surface_progress *surfaces;
    uint32_t surface_count, named_count;
    json_t *context;            // of the frames, else the last one seen
    uint32_t checks, readbacks; // bit sets
    json_t *frames, *file_names, *messages, *message_index, *warnings;
    uint32_t message_counts[CAPTURE_MESSAGE_TYPE_COUNT];
    symbolizer *symbols;
} capture;

// Notes why the check cannot be made, unless a cause is known already. Gives false.
#define capture_break(run, ...) \
    ((void)((run)->broken || pxi_fail((run)->error, __VA_ARGS__)), (run)->broken = true, false)
void capture_warn(capture *run, const char *format, ...) PXI_PRINTF(2);

// command.c: the words and environment to start with.
bool capture_prepare_command(capture *run, bool replay_on_display);

// apitrace.c
bool apitrace_prepare_replay(capture *run, bool on_display);
bool apitrace_prepare_recording(capture *run);
bool apitrace_check_recording(capture *run);
// Breaks the run if the replayed file was cut short.
void apitrace_check_whole(capture *run);

// folder.c: locks the folder and clears an earlier capture from it. Gives the lock, or -1.
int capture_claim_folder(const char *folder, pxi_error *error);

// listen.c: starts the program and serves it to its end.
bool capture_listen(capture *run);

// receive.c
bool capture_receive(capture *run, peer *from, record *received);
// The frame that a surface must present for the capture to be complete.
uint32_t capture_last_needed(const capture *run);
bool capture_is_complete(const capture *run);

// save.c
bool capture_save_frame(capture *run, record *frame);

// messages.c
bool capture_add_message(capture *run, peer *from, const record *received);

// verdict.c
exit_status capture_conclude(capture *run, json_t *document);

// checks.c
bool capture_kind_is_listed(const char *list, const char *kind);
bool capture_needs_debug_output(const char *fail_on);
bool capture_split_words(const char *line, string_list *words, pxi_error *error);
