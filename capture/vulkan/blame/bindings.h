// What the commands of a script have bound and set so far.
#pragma once

#include "capture/vulkan/blame/pipelines.h"

enum {
    MAX_SETS = 32,
    MAX_VERTEX_BUFFERS = 32,
    MAX_CONSTANTS = 256 // bytes
};

struct bound_buffer {
    VkBuffer buffer;
    VkDeviceSize offset, stride; // the stride is 0 unless a command gave it
};

// The arrays of two are for graphics and for compute.
struct bindings {
    struct pipeline *pipelines[2];
    struct bound_set {
        const struct set *set;
        const uint32_t *offsets; // dynamic ones
    } sets[2][MAX_SETS];
    uint8_t constants[MAX_STAGES][MAX_CONSTANTS];
    struct bound_buffer vertices[MAX_VERTEX_BUFFERS], indices;
    VkIndexType index_type;
    const CmdSetVertexInputEXT_arguments *vertex_input;
    struct fixed_state commanded;
};

// Pushed descriptors are kept in `arena`.
void bindings_apply(struct bindings *bound, struct blame_device *device,
                    const struct command *command, struct arena *arena);
// As the next draw will have it.
struct fixed_state bindings_fixed_state(const struct bindings *bound);
