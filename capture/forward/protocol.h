// What the tool and the hook say to each other under --fast-forward.
#pragma once

#include "capture/protocol.h"

#define FORWARD_EXTENSION "fast-forward"
// The images that must be drawn in every frame, as a `forward_set` in decimal.
#define FORWARD_ENV_KEPT "PIXINSPECT_FORWARD_KEPT"

// A bit for each texture, renderbuffer and window buffer, in the order in which the program first
// draws to them. Several may share one. A wrong set costs time, but never changes a picture.
typedef uint64_t forward_set;
#define FORWARD_EVERYTHING UINT64_MAX

// Each has a forward_body. Its one string says why something must be drawn, or is empty.
enum forward_record_type {
    FORWARD_RECORD_FRAME = CAPTURE_RECORD_EXTENSION,
    // Something that was dropped is needed after all. The process ends itself after this.
    FORWARD_RECORD_TOO_LATE,
};

struct forward_body {
    uint64_t dropped; // calls, in the frame that has just ended
    forward_set kept; // what another run must not drop
};
