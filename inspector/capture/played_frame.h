// Names a frame of a run with steps so that another run can find it, whatever its number there.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct frame_place {
    uint32_t waits; // how many had ended before the frame came
    uint32_t count; // of the frames since the last of those, with this one; 0 if there is no frame
    // It completed a `wait stable`, and so is known by that and not by its count.
    bool ends_stillness;
} frame_place;

typedef struct played_frame {
    frame_place place;
    uint32_t surface, index;
    uint64_t checksum; // of its size, and of the pixels outside masks and ignored rectangles
} played_frame;
