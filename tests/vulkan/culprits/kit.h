/* What the scenes are built from. Words on the command line choose the form of each part. */
#ifndef TESTS_VULKAN_CULPRITS_KIT_H
#define TESTS_VULKAN_CULPRITS_KIT_H

#include "tests/scenes/scene.h"
#include "tests/scenes/vulkan/gpu.h"

#define FORMAT VK_FORMAT_B8G8R8A8_UNORM
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT_S8_UINT
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define COLOUR_USAGE                                                         \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | \
     VK_IMAGE_USAGE_TRANSFER_DST_BIT)

enum {
    WIDTH = 64,
    HEIGHT = 48
};
static const VkRect2D whole = {.extent = {WIDTH, HEIGHT}};

extern gpu open_gpu;
extern VkCommandBuffer commands; /* that the scene records into */

bool has(const char *word);
/* The object is destroyed at the end of the program. `name` may be NULL. */
void keep(VkObjectType type, uint64_t handle, const char *name);
/* It is in the layout GENERAL, unless it is for depth. */
gpu_image new_image(const char *name, VkFormat format, VkExtent2D size, VkImageUsageFlags usage,
                    VkSampleCountFlagBits samples);
gpu_buffer new_buffer(const char *name, const void *data, VkDeviceSize size,
                      VkBufferUsageFlags usage);
void begin_label(const char *name);
void end_label(void);

/* passes.c. A pass clears its colour to grey 0.2, its depth to 1 and its stencil to 0. */

typedef struct {
    const char *name;
    gpu_image target;
    gpu_image albedo; /* if set, a first subpass draws here and a second reads it */
    bool unresolved;  /* the target is multisampled itself */
    bool uncleared;   /* the target's contents are thrown away instead */
} pass;

extern struct open_pass {
    VkRenderPass object;
    uint32_t subpass;
    VkSampleCountFlagBits samples;
} open_pass;

void begin_pass(pass what);
void next_subpass(void);
/* With the word `suspended`, dynamic rendering is suspended and resumed here. */
void interrupt_pass(void);
void end_pass(void);

/* draws.c */

typedef struct {
    const char *name;
    float tint[4], z;
    float area[4];     /* two corners, from 0 to 1; all of the target if they are 0 */
    VkCompareOp depth; /* LESS if it is 0 */
    uint32_t stencil_writes, stencil_needs;
    VkCullModeFlags cull;
    VkRect2D scissor;
    VkColorComponentFlags masked; /* the channels that it leaves alone */
    bool blended, no_samples;
    float gain;  /* 1 if it is 0 */
    float spare; /* is added to a uniform that the shader does not read */
    gpu_image sampled, albedo;
    bool layered; /* it samples layer 1 of an array */
    int repeats;
} quad;

void draw(quad what);
void paint(gpu_image canvas);

/* scenes.c. The target is in the layout GENERAL, and stays so. */
void draw_scene(gpu_image target);
/* Prints what the scene's queries counted. */
void finish_scene(void);

#endif
