/* Counts and times the commands that draw, clear, blit and dispatch, for `pixinspect profile`. */
#ifndef CAPTURE_VULKAN_COUNTING_H
#define CAPTURE_VULKAN_COUNTING_H

#include "capture/vulkan/recording.h"

/* A command that is being recorded. */
struct counted_call {
    struct layer_device *device;
    VkCommandBuffer commands;
    struct recording *recording; /* NULL if the command is not counted */
    int64_t start_ns;
};

/* These two go around the call down the chain. Unless the device is being profiled, the first only
 * finds the device and the second does nothing. `name` must be a constant. */
struct counted_call counting_begin(VkCommandBuffer commands);
void counting_end_painting(const struct counted_call *call, const char *name);

/* Gives a profiled device its `counted` commands, which its owner frees. False without memory. */
bool counting_open(struct layer_device *device);

#endif
