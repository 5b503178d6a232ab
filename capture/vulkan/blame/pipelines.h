// The program's pipelines, with all that they were made from.
#pragma once

#include "capture/vulkan/blame/descriptors.h"
#include "capture/vulkan/blame/fixed_state.h"
#include "capture/vulkan/blame/spirv.h"

enum {
    FRAGMENT_STAGE = 4,
    MAX_STAGES = 8 // a stage's index is that of its bit
};

// A copy of the pipeline, which draws up to this step. All but the last three write nothing.
enum trial_step {
    TRIAL_COVERAGE,
    TRIAL_CULLING,
    TRIAL_SHADING,
    TRIAL_STENCIL,
    TRIAL_DEPTH,
    TRIAL_COLOURING,          // as TRIAL_SHADING, but the shader's colours are written
    TRIAL_MEASURING,          // the same for the depth that comes closest to passing
    TRIAL_MEASURING_REVERSED, // and where greater depths win
    TRIAL_STEP_COUNT
};

struct shader {
    VkPipelineShaderStageCreateInfo info; // its stage is 0 if the pipeline lacks it
    struct spirv code;
    uint64_t hash;
};

struct pipeline {
    struct object object;
    const char *kind;                  // as the records name it
    VkGraphicsPipelineCreateInfo info; // all zeros for compute. What it does not use is NULL
    struct shader shaders[MAX_STAGES];
    bool is_reflected;
    bool can_be_copied;
    VkPipeline trials[TRIAL_STEP_COUNT];
};

struct pipeline_layout {
    struct object object;
    VkPipelineLayout handle;
    uint32_t set_count;
    const struct set_layout **sets;
    // A command buffer can outlive its layouts, but a script needs them. So they go with the
    // device.
    bool is_destroyed;
    const VkAllocationCallbacks *allocator;
};

// NULL for an unknown handle. The pipeline's shaders have been reflected.
struct pipeline *pipelines_find(struct blame_device *device, VkPipeline handle);
void pipelines_close(struct blame_device *device);
