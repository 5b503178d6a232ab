/* The pipelines and passes of draws.c. What they make lasts until `support_close`. */
#ifndef TESTS_VULKAN_DRAWS_SUPPORT_H
#define TESTS_VULKAN_DRAWS_SUPPORT_H

#include "tests/scenes/vulkan/gpu.h"

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

enum {
    SIDE = 256,
    /* The first three vertices make a triangle over the whole target. The others are one point. */
    VERTICES = 3000
};
static const VkRect2D whole = {.extent = {SIDE, SIDE}};

extern gpu open_gpu;

typedef struct {
    VkPrimitiveTopology topology;
    bool restarts;
    VkDynamicState dynamic; /* one kind of state, or 0 for none */
    bool in_library;        /* ignored if the headers have no pipeline libraries */
    const char *name;
} pipeline_request;

void support_open(void);
void support_close(void);
gpu_image new_target(VkSampleCountFlagBits samples);
gpu_buffer new_buffer(VkDeviceSize size);
/* Each makes a pipeline and binds it. The first also binds the vertices, and indices from 0 up. */
void use_pipeline(VkCommandBuffer commands, pipeline_request request);
void use_compute_pipeline(VkCommandBuffer commands);

typedef struct {
    gpu_image target, resolved; /* in the layout GENERAL; the second is optional */
    bool clears;
    VkRenderingFlags flags;
} pass_request;

void begin_pass(VkCommandBuffer commands, pass_request request);
/* A secondary command buffer for such a pass, or for one with views and no attachment. */
VkCommandBuffer begin_secondary(uint32_t view_mask);

#endif
