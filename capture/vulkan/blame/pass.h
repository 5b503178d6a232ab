// The render pass that a script is in, whether it has an object or is dynamic, and what it draws
// to.
#pragma once

#include "capture/vulkan/blame/fixed_state.h"
#include "capture/vulkan/blame/planes.h"
#include "capture/vulkan/blame/render_passes.h"

struct run;

// The arrays of layouts are as in a site.
struct attachment_image {
    const struct view *view;                    // or NULL
    VkImageLayout first_layouts[2], layouts[2]; // before the pass, and between its pieces
};

// One aspect of what a subpass draws to.
struct attachment {
    char slot[16];
    uint32_t colour_index;
    VkImageAspectFlags aspect;
    struct attachment_image drawn, resolved;
    VkAttachmentLoadOp load;
    VkClearValue clear;
};

struct attachments {
    struct attachment items[MAX_COLOURS + 2];
    size_t count;
};

struct pass {
    bool is_active;
    bool is_open;          // a piece has been begun in the command buffer
    const char *why_whole; // why it is not split, or NULL
    VkRect2D area;
    uint32_t subpass;

    const VkRenderingInfo *rendering; // or else the next four
    const VkRenderPassBeginInfo *begin;
    const struct render_pass *object;
    const struct framebuffer *framebuffer;
    const VkImageView *views;
};

// Takes note of a command that begins a pass, and gives false for any other.
bool pass_start(struct run *run, const struct command *command);
uint32_t pass_subpass_count(const struct pass *pass);
// One attachment of a render pass object, by its index there.
struct attachment_image pass_image(const struct run *run, uint32_t index);
struct attachments pass_attachments(const struct run *run, uint32_t subpass);
uint32_t pass_view_mask(const struct pass *pass, uint32_t subpass);
// Whether it draws to that layer of its views, and how many it may draw to.
bool pass_has_layer(const struct pass *pass, uint32_t subpass, uint32_t layer);
uint32_t pass_layer_count(const struct pass *pass, uint32_t subpass);
// Between pieces an attachment is not in the layout that a descriptor gives. This corrects it.
void pass_correct_layouts(const struct run *run, struct site *site);
