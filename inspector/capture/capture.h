// Runs a program or an apitrace recording under the hook. Any number of threads may do so at once.
#pragma once

#include "image/pixels.h"
#include "inspector/capture/record.h"
#include "inspector/capture/result.h"
#include "inspector/process/process.h"
#include "inspector/process/symbols.h"

// A program that exits with this chose not to run, which a suite counts as a skip.
#define EXIT_CODE_SKIP 77

typedef struct capture_request {
    const capture_options *options;
    char *const *program;               // its words, or NULL for a recording
    const char *trace;                  // the recording, or NULL for a program
    const char *folder;                 // for the frames and capture.json; NULL reads no pixels
    const struct capture_range *frames; // in place of the options' frames, or NULL
    // With steps, `frames` and `warm_up` count from the end of the last one, and the extension is
    // told which frame is at `sought`, if that is not NULL.
    const frame_place *sought;

    // Checks API errors and crashes, and otherwise leaves the programs alone: they keep their
    // clock, run to their own end, need draw nothing, and get a display only if --xvfb is set.
    bool watch_only;
    // The frames are being timed, so none is held for the program's other threads.
    bool free_running;
    // If the program exits with EXIT_CODE_SKIP, that and any missing frames are no failure.
    bool may_skip;
    // The wrapper is not a debugger, so it does not get the terminal.
    bool unattended;
    // If not NULL, this gets each process that is known to have been killed.
    pid_list *killed;

    const char *name;         // of the test, which its home folder's path follows from; may be NULL
    const char *directory;    // where the program starts; no other path is relative to it
    char *const *environment; // changes, as for environment_with
    process_output output;
    const char *log_path;
    // If not NULL, the absolute path of a scratch folder. A socket is made there for programs that
    // run without the tool's network, and so cannot reach its usual one. Without it, the socket is
    // in a temporary folder.
    const char *scratch;

    // The capture_extension to switch on in the hook, and what receives its records, in order and
    // on the calling thread. Returning false ends the run with that error.
    const char *extension;
    const char *helper; // a library of ours that the extension needs in front of the hook, or NULL
    bool (*on_record)(void *context, record *received, symbolizer *symbols, pxi_error *error);
    // If not NULL, this is told how many frames had come when the last step ended.
    void (*on_steps_done)(void *context, uint32_t frames);
    // For a caller that watches steps being played. The first gets each frame of an open-ended
    // wait. The second is asked often, may look at the result so far, and stops the run.
    void (*on_played_frame)(void *context, const pxi_pixels *pixels, bool changed);
    bool (*has_seen_enough)(void *context);
    // If not NULL, this gives the path of the golden that a frame's file will be compared with, or
    // NULL. The capture frees the path.
    char *(*find_golden)(void *context, const char *file);
    void *context;
    // If not 0, each message's steady_count says how many came after this many frames.
    uint32_t warm_up;
} capture_request;

// Overwrites `result`, which the caller releases whatever this returns. Returns its status.
exit_status capture_run(const capture_request *request, capture_result *result, pxi_error *error);
