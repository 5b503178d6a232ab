// What `blame` and its part of the hook say to each other. The strings of a record are JSON, and
// their coordinates are GL's, from the bottom left.
#pragma once

#include "capture/protocol.h"

#define BLAME_EXTENSION "blame"
// "FRAME SURFACE X Y WIDTH HEIGHT DUMP DETAIL COMPARING", then "IMAGE X Y" for each further probe.
// The first X and Y count from the top left. The frame's size is 0 0 until a run has shown it.
// DUMP and DETAIL are the indices of calls, or -1.
#define BLAME_ENV_PLAN "PIXINSPECT_BLAME_PLAN"
// As FRAME, this stands for the one that the tool points out while it plays steps.
#define BLAME_SOUGHT_FRAME (-1L)

enum {
    BLAME_MAX_PROBES = 256
};

enum blame_record_type {
    // A colour, depth or stencil image that the frame uses. They are numbered as they come, which
    // holds from run to run where GL's names may not.
    BLAME_RECORD_IMAGE = CAPTURE_RECORD_EXTENSION,
    BLAME_RECORD_CALL,   // the call, its state, then its callers' code addresses
    BLAME_RECORD_UNSEEN, // a probed pixel changed between two calls
    BLAME_RECORD_FRAME,  // the end: the frame's image and size, and the pixel's value there
    BLAME_RECORD_DUMP,   // one thing to save; then pixels, or a second string of plain text
};
