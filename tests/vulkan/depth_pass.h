/* The render passes of the scenes in depth.c, each in the form that its scene's name asks for. */
#ifndef TESTS_VULKAN_DEPTH_PASS_H
#define TESTS_VULKAN_DEPTH_PASS_H

#include "tests/scenes/vulkan/gpu.h"

#define FORMAT VK_FORMAT_B8G8R8A8_UNORM
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define ATTACHED VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
#define DEPTH_USAGE \
    (VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)
#define COLOUR_USAGE                                                         \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | \
     VK_IMAGE_USAGE_TRANSFER_DST_BIT)

enum {
    WIDTH = 33,
    HEIGHT = 20,
    MOST_OBJECTS = 8
};
static const VkRect2D whole = {.extent = {WIDTH, HEIGHT}};

extern gpu open_gpu;

/* What lasts for one scene. */
extern struct scene_objects {
    const char *name;
    bool presents;
    VkCommandBuffer commands;
    VkFormat depth_format;
    VkSampleCountFlagBits samples;
    gpu_image images[MOST_OBJECTS];
    VkRenderPass passes[MOST_OBJECTS];
    VkFramebuffer framebuffers[MOST_OBJECTS];
    int image_count, pass_count;
} current;

/* The depth and the resolve target are optional. */
typedef struct {
    gpu_image colour, depth, resolved;
    VkRect2D area;
    bool loads;
    float background, patch;
} pass;

/* Whether the scene's name has that word. */
bool has(const char *word);
/* It lasts for the scene. A colour image is in the layout GENERAL, as it is after each pass. */
gpu_image new_image(VkFormat format, VkImageUsageFlags usage, VkSampleCountFlagBits samples);
void render(pass what);

#endif
