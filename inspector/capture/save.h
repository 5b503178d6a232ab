// Private to this folder.
// Writes frames into the run's folder.
#pragma once

#include "image/pixels.h"
#include "inspector/capture/run.h"

// The colour or the depth of one frame.
typedef struct frame_picture {
    pxi_pixels pixels;
    const char *name; // empty for a numbered frame
    uint32_t surface, index;
    bool is_depth;
} frame_picture;

// Also lists it in the result. `holder` is as for frame_files_add().
bool capture_save_frame(capture *run, const frame_picture *frame, record *holder);
// Saves a picture that only explains a failure, as "frame-INDEX.ROLE.png". Gives the file's name,
// or NULL with a warning.
char *capture_save_aside(capture *run, const pxi_pixels *pixels, uint32_t index, const char *role);
