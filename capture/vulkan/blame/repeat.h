// Makes a draw again at one pixel, with a copy of its pipeline, and leaves the program's images
// alone.
#pragma once

#include "capture/vulkan/blame/call.h"

struct repeat {
    struct run *run;
    const struct call *call;
    struct pipeline *pipeline;
    struct fixed_state state;
    VkRect2D pixel;
    const uint8_t (*constants)[MAX_CONSTANTS]; // to push in place of the program's, or NULL
};

struct repeat repeat_prepare(struct run *run, const struct call *call, struct blame_point at);
// Why it cannot be repeated as far as that step, as words that follow "because". Or NULL.
const char *repeat_obstacle(const struct repeat *repeat, enum trial_step step);
// Whether a fragment gets through that step.
bool repeat_gets_through(const struct repeat *repeat, enum trial_step step);

struct outcome {
    size_t count; // 0 if the attachments cannot be replaced
    struct pixel values[MAX_COLOURS];
};
// For the steps that write: what the draw leaves in images of blame's own, which take the place of
// its colour attachments or of its depth.
struct outcome repeat_outcome(const struct repeat *repeat, enum trial_step step);
