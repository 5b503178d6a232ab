/* What a render pass draws into, as its views and framebuffer say. */
#ifndef CAPTURE_VULKAN_ATTACHMENTS_H
#define CAPTURE_VULKAN_ATTACHMENTS_H

#include "capture/vulkan/resources.h"

struct attachment {
    struct image_part part; /* its first layer; the image is null if it is not known */
    uint32_t layers;        /* a bit for each that is drawn, counted from the first */
    VkImageLayout layout, stencil_layout; /* in which the pass leaves it */
    bool is_colour, is_loaded;
    /* For a colour attachment, the indices of the depth attachment that goes with it, and of the
     * one that is resolved into it. Either may be VK_ATTACHMENT_UNUSED. */
    uint32_t depth, source;
};

/* Of one run of a render pass. Starts as all zeros. */
struct attachments {
    struct attachment *items;
    uint32_t count, capacity;
    VkRect2D area;
};

/* Both replace what `all` held. */
void attachments_of_pass(struct layer_device *device, const VkRenderPassBeginInfo *info,
                         struct attachments *all);
void attachments_of_rendering(struct layer_device *device, const VkRenderingInfo *info,
                              struct attachments *all);
/* Passes the command on: in its second form if there is a `subpass`, and else with `contents`. */
void attachments_begin_pass(VkCommandBuffer commands, VkRenderPassBeginInfo info,
                            const VkSubpassBeginInfo *subpass, VkSubpassContents contents);

/* From render_passes.c. Like a framebuffer's, the entry outlives its object, until a new one has
 * the same handle. */
struct known_pass {
    uint64_t key;
    uint32_t count;
    uint32_t view_mask; /* of all its subpasses together */
    bool clears_or_resolves;
    char name[EVENT_NAME_SIZE];
    struct attachment attachments[]; /* without images; `layers` is 0 unless it has a view mask */
};

#endif
