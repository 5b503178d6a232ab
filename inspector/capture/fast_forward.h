// Private to this folder.
// The tool's side of --fast-forward. When the hook finds that it has dropped something that is
// needed, the run is abandoned and made again with less dropped, and in the end with nothing.
#pragma once

#include "capture/forward/protocol.h"
#include "inspector/capture/run.h"

// Zero before the first try.
struct fast_forward {
    bool is_on, was_abandoned; // in this try
    uint64_t dropped_calls;    // likewise
    uint32_t frames;           // in which they were
    uint32_t reruns;
    forward_set kept;
    char reason[200]; // why something is kept, or empty
};

// Switches the hook's extension on, if the run has a use for it.
void fast_forward_prepare(capture *run);
bool fast_forward_receive(capture *run, const tested_program *from, const record *received);
// Call after each try. Gives whether it was abandoned.
bool fast_forward_starts_again(fast_forward *self);
// Puts what was dropped into the result, with a warning that says so.
void fast_forward_conclude(capture *run);
