// Private to this folder.
// The state of one capture, which the files in this folder share.
#pragma once

#include "inspector/capture/capture.h"
#include "inspector/capture/frame_slots.h"
#include "inspector/capture/timekeeper.h"
#include "inspector/process/display.h"

#define MAX_WARNINGS 20

typedef struct surface_progress {
    uint32_t presented;     // how many frames
    uint32_t wanted, saved; // how many of them were asked for, and how many of those came
    uint32_t next_to_save;  // frames come in order
} surface_progress;

typedef enum exit_source {
    SOURCE_NONE,
    SOURCE_ITSELF, // the process said how it would exit, but may have crashed after that
    SOURCE_KERNEL,
} exit_source;

// A process of the run that has sent any record other than that of its exit.
typedef struct tested_program {
    pid_t pid;
    int pidfd; // -1 where the kernel has none, and once the status is known
    char name[32];
    graphics_context context; // the last that it announced
    string_map messages;      // from "TYPE.SLOT" to one of the run's messages
    bool uses_graphics;       // it has made a GL context or a Vulkan instance
    bool ignored;             // it presented, but another process did first
    bool replaced; // since its last frame it has called exec, and begun to use graphics again
    bool ended_by_hook;
    bool outlived_run; // the tool ends it, so its status is not judged
    exit_source source;
    int status; // as waitpid gives it
} tested_program;

// One connection from a process.
typedef struct peer {
    int file;
    pid_t pid;
    record_reader reader;
    tested_program *program; // NULL until it has sent more than an exit
} peer;

typedef struct player player;
typedef struct frame_job frame_job;
typedef struct fast_forward fast_forward;

// What apitrace must be told before it starts, and only a run can show. A run that finds one of
// them wrong ends before it has saved a frame, and is made again.
typedef struct apitrace_choices {
    const char *tracer; // the window system that --record follows, or NULL to guess it
    uint32_t samples;   // of the replayer's window, or 0
    bool were_wrong;
} apitrace_choices;

typedef struct capture {
    const capture_request *request;
    const capture_options *options;
    capture_result *result;
    pxi_error *error;
    bool broken; // the check cannot be made, and *error says why

    struct capture_frames wanted;
    uint32_t flags; // enum capture_flag
    string_list words, environment;
    bool wrapped, interactive;
    bool is_second_try;
    bool has_fed_extension;   // request->on_record has been called
    private_display *display; // NULL unless the run has taken one
    pxi_error display_error;  // why there is no display; empty if there is one or none is needed
    apitrace_choices choices;
    fast_forward *forward;              // which lasts from one try to the next
    char *trace_folder;                 // where each process's recording goes, or NULL
    LIST_OF(uint32_t) presenting_order; // under --record, the surface of each frame
    output_folder folder;
    frame_slots slots;
    LIST_OF(frame_job *) frame_jobs; // the files that are being made, oldest first
    private_folder private_folder;   // for --seed and --home

    shared_block shared;    // not made if the program has real time and no steps
    timekeeper *timekeeper; // nor is this
    player *player;         // NULL without steps
    process *running;       // the same as `child`, while it is listened to
    pid_t child;            // the process that was started
    process_result child_result;
    LIST_OF(tested_program *) programs;
    char *unhooked_library;     // the last that dlmopen has loaded, or NULL
    tested_program *presenter;  // the first to present a frame; only its frames count
    pid_list told_of_exit;      // the processes that reported their own, before any made a context
    bool hook_was_heard;        // in any process
    bool child_exited_unhooked; // a parent reported an exit that the process itself had not
    bool timed_out, vulkan_user_failed;
    bool only_counting; // the last frame was not wanted, and nor is the next
    double last_progress;

    LIST_OF(surface_progress) surfaces;
    uint32_t played_count; // of the frames that had come when the last step ended
    uint32_t named_count;
    string_map named_files;
    LIST_OF(api_message *) messages;
    string_map messages_by_text;
    uint32_t message_counts[2][CAPTURE_MESSAGE_TYPE_COUNT]; // allowed ones are counted in [1]
    uint32_t overflow_count; // of the entries at the end of `messages` that stand for many
    symbolizer *symbols;
} capture;

// Notes why the check cannot be made, unless a cause is known already. Gives false.
#define run_give_up(run, ...) \
    ((void)((run)->broken || pxi_fail((run)->error, __VA_ARGS__)), (run)->broken = true, false)
#define run_warn(run, ...)                                                                   \
    ((run)->result->warnings.count < MAX_WARNINGS ? capture_warn((run)->result, __VA_ARGS__) \
                                                  : (void)0)

static inline bool run_steps_clock(const capture *run)
{
    return !run->options->real_time && !run->request->trace && !run->request->watch_only;
}

static inline bool run_has_context(const capture *run)
{
    return run->result->context.api != NULL;
}

// Whether the hook has ended the program that drew the frames.
static inline bool run_ended_early(const capture *run)
{
    return run->presenter && run->presenter->ended_by_hook;
}
