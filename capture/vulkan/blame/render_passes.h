// The program's render pass objects, and compatible ones that stop and go on where blame needs it.
#pragma once

#include "capture/vulkan/blame/objects.h"

struct render_pass {
    struct object object;
    const VkRenderPassCreateInfo *first_form; // NULL if it was made with vkCreateRenderPass2
    VkRenderPassCreateInfo2 info;             // otherwise only its attachments and subpasses
    const char *why_whole; // why it cannot be split, as words that follow "because"; or NULL
};

// How an instance of a render pass differs from the program's. It stores every attachment, and
// leaves each in its final layout. All but the first expect each in the layout of its first use:
// the program's dependencies, which must stay as they are, may not order a load after a transition.
struct pass_variation {
    bool is_first; // it loads as the program's does; otherwise it goes on from an earlier one
    bool resolves; // it must; with several subpasses it always does
    uint64_t substituted; // a bit for each attachment that is blame's own, in the layout GENERAL
};

// For the caller to destroy.
VkRenderPass render_pass_vary(const struct blame_device *device, const struct render_pass *pass,
                              struct pass_variation variation);
// The layouts of an attachment's first use. It leaves them alone if no subpass uses it.
void render_pass_first_layouts(const struct render_pass *pass, uint32_t attachment,
                               VkImageLayout layouts[2]);
// STORE, except that STORE_OP_NONE stays for what is only read: storing would count as a write.
VkAttachmentStoreOp render_pass_store(VkAttachmentStoreOp given, VkImageLayout layout);
// Whether a subpass has colour attachments, and whether it has one for depth or stencil.
VkImageAspectFlags render_pass_aspects(const struct render_pass *pass, uint32_t index);
// Where a subpass resolves its depth and stencil to, or NULL.
const VkSubpassDescriptionDepthStencilResolve *
render_pass_depth_resolve(const VkSubpassDescription2 *subpass);
// Why nothing can be split that has this pNext chain, or NULL.
const char *render_pass_chain_obstacle(const void *chain);
