// Finds the calls that wrote one pixel. Any number of threads may do so at once.
#pragma once

#include "inspector/capture/capture.h"

typedef struct blame_request {
    // What to run and how. Its folder, frames, extension and callback are ignored.
    capture_request launch;
    uint32_t frame, surface; // unless there are steps
    // With steps: the shot to explain, or NULL for the last one, or else for the end of the steps.
    const char *shot;
    played_frame picture; // that an earlier run got there, or zero
    uint32_t x, y;        // from the top left
    const char *image;    // the name of the image that the pixel is in, or NULL for the frame

    const capture_request *against; // a known-good program or recording, or NULL
    const char *folder;             // for the frame as it was drawn and for the dump, or NULL
    bool dump;                      // saves the targets and inputs of call `dump_call`
    bool dump_only;                 // there is no pixel to explain
    uint32_t dump_call;
} blame_request;

// Runs the program, more than once if the pixel leads to other places in off-screen targets, and
// adds the keys that docs/blame.md lists to `document`. EXIT_FAILED says that the program failed as
// it would under `capture`, or differs from `against`; there may be "writes" all the same.
// `outcome` is overwritten with what the last run came to, and the caller releases it.
exit_status blame_run(const blame_request *request, capture_result *outcome, json_t *document,
                      pxi_error *error);

// For a failing test: a new blame document, or {"error": why there is none}. Never NULL.
json_t *blame_explain(const blame_request *request);
