// The hook's part in a replay. apitrace's replayer knows nothing of the program's window: it starts
// with 32x32 pixels and grows to take in each viewport. The program's window is the bottom left
// part of that. Its size comes from the notes of recording.h, or else is inferred from the calls.
#pragma once

#include "capture/gl/readback.h"
#include "capture/preload/recording.h"

// What a context keeps while it replays.
struct replayed_window {
    struct window_format noted; // zeros in a recording without notes
    // The inferred size holds while the replayer's window keeps the size that it had then.
    struct inferred_size {
        int width, height;
        int replayers_width, replayers_height;
    } inferred;
};

// None of these does anything outside a replay.
bool replaying_watches(enum gl_call_id id);
void replaying_before(struct hook_context *context, struct gl_call *call);
// Takes the replayer's size from `source`, and adds the program's if that is known.
void replaying_add_size(const struct hook_context *context, struct gl_source *source);
// The replayer's window always has alpha. If the program's had none, this gives an opaque copy of
// the frame's pixels, which the caller frees. Otherwise it gives NULL.
void *replaying_make_opaque(const struct hook_context *context, const struct gl_frame *frame);
