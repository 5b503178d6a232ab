/* Render pass objects in both their forms. When depth is wanted, they are made to store it. */
#include "capture/vulkan/attachments.h"
#include "capture/vulkan/depth.h"

static struct known_pass *new_pass(uint32_t count)
{
    struct known_pass *pass = calloc(1, sizeof *pass + count * sizeof *pass->attachments);
    for (uint32_t i = 0; pass && i < count; i++)
        pass->attachments[pass->count++] =
            (struct attachment){.depth = VK_ATTACHMENT_UNUSED, .source = VK_ATTACHMENT_UNUSED};
    return pass;
}

static void note_attachment(struct known_pass *pass, uint32_t index, VkAttachmentLoadOp load,
                            VkImageLayout layout, VkImageLayout stencil_layout)
{
    pass->attachments[index].is_loaded = load == VK_ATTACHMENT_LOAD_OP_LOAD;
    pass->attachments[index].layout = layout;
    pass->attachments[index].stencil_layout = stencil_layout;
    pass->clears_or_resolves |= load == VK_ATTACHMENT_LOAD_OP_CLEAR;
}

/* A later subpass's depth attachment takes the place of an earlier one's. */
static void note_colour(struct known_pass *pass, uint32_t index, uint32_t source, uint32_t depth,
                        uint32_t view_mask)
{
    if (index >= pass->count)
        return;
    struct attachment *colour = &pass->attachments[index];
    colour->is_colour = true;
    colour->layers |= view_mask;
    if (depth < pass->count)
        colour->depth = depth;
    if (source < pass->count) {
        colour->source = source;
        pass->clears_or_resolves = true;
    }
}

/* A deferred renderer composes its picture in a subpass without depth. If the pass has only one
 * depth attachment, that is the picture's. */
static void share_sole_depth(struct known_pass *pass)
{
    uint32_t sole = VK_ATTACHMENT_UNUSED;
    for (uint32_t i = 0; i < pass->count; i++) {
        uint32_t depth = pass->attachments[i].depth;
        if (depth != VK_ATTACHMENT_UNUSED && sole != VK_ATTACHMENT_UNUSED && depth != sole)
            return;
        sole = depth < sole ? depth : sole;
    }
    for (uint32_t i = 0; i < pass->count; i++)
        pass->attachments[i].depth = sole;
}

/* Frees `described`. */
static VkResult keep(struct layer_device *device, VkResult result, const VkRenderPass *created,
                     struct known_pass *described)
{
    size_t size = sizeof *described + described->count * sizeof *described->attachments;
    struct known_pass *pass =
        result == VK_SUCCESS ? layer_remember(device, &device->passes, (uint64_t)*created, size)
                             : NULL;
    if (pass) {
        share_sole_depth(described);
        described->key = pass->key;
        memcpy(pass, described, size);
    }
    free(described);
    return result;
}

/* The two forms of a subpass have members of the same names, but of different types. */
#define NOTE_SUBPASS(device, pass, subpass, mask, descriptions)                                \
    do {                                                                                       \
        (pass)->view_mask |= (mask);                                                           \
        uint32_t depth = (subpass)->pDepthStencilAttachment                                    \
                             ? (subpass)->pDepthStencilAttachment->attachment                  \
                             : VK_ATTACHMENT_UNUSED;                                           \
        if (depth < (pass)->count)                                                             \
            depth_keep_stored(device, &(descriptions)[depth].storeOp,                          \
                              (subpass)->pDepthStencilAttachment->layout);                     \
        for (uint32_t k = 0; k < (subpass)->colorAttachmentCount; k++) {                       \
            uint32_t colour = (subpass)->pColorAttachments[k].attachment;                      \
            note_colour(pass, colour, VK_ATTACHMENT_UNUSED, depth, mask);                      \
            if ((subpass)->pResolveAttachments)                                                \
                note_colour(pass, (subpass)->pResolveAttachments[k].attachment, colour, depth, \
                            mask);                                                             \
        }                                                                                      \
    } while (0)

static VKAPI_ATTR VkResult VKAPI_CALL create_pass(VkDevice handle,
                                                  const VkRenderPassCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkRenderPass *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkAttachmentDescription *all = calloc((size_t)info->attachmentCount + 1, sizeof *all);
    struct known_pass *pass = all ? new_pass(info->attachmentCount) : NULL;
    for (uint32_t i = 0; pass && i < pass->count; i++) {
        all[i] = info->pAttachments[i];
        note_attachment(pass, i, all[i].loadOp, all[i].finalLayout, all[i].finalLayout);
    }
    const VkRenderPassMultiviewCreateInfo *views =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; pass && i < info->subpassCount; i++) {
        uint32_t view_mask = views && i < views->subpassCount ? views->pViewMasks[i] : 0;
        NOTE_SUBPASS(device, pass, &info->pSubpasses[i], view_mask, all);
    }
    VkRenderPassCreateInfo changed = *info;
    changed.pAttachments = all;
    VkResult result =
        pass ? keep(device, device->CreateRenderPass(handle, &changed, allocator, created), created,
                    pass)
             : VK_ERROR_OUT_OF_HOST_MEMORY;
    free(all);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pass_2(VkDevice handle,
                                                    const VkRenderPassCreateInfo2 *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkRenderPass *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkAttachmentDescription2 *all = calloc((size_t)info->attachmentCount + 1, sizeof *all);
    struct known_pass *pass = all ? new_pass(info->attachmentCount) : NULL;
    for (uint32_t i = 0; pass && i < pass->count; i++) {
        all[i] = info->pAttachments[i];
        const VkAttachmentDescriptionStencilLayout *stencil = layer_find_in_chain(
            all[i].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        note_attachment(pass, i, all[i].loadOp, all[i].finalLayout,
                        stencil ? stencil->stencilFinalLayout : all[i].finalLayout);
    }
    for (uint32_t i = 0; pass && i < info->subpassCount; i++)
        NOTE_SUBPASS(device, pass, &info->pSubpasses[i], info->pSubpasses[i].viewMask, all);
    VkRenderPassCreateInfo2 changed = *info;
    changed.pAttachments = all;
    VkResult result =
        pass ? keep(device, device->CreateRenderPass2(handle, &changed, allocator, created),
                    created, pass)
             : VK_ERROR_OUT_OF_HOST_MEMORY;
    free(all);
    return result;
}

const struct layer_hook render_pass_hooks[] = {LAYER_HOOK(CreateRenderPass, create_pass),
                                               LAYER_HOOK(CreateRenderPass2, create_pass_2),
                                               LAYER_HOOK(CreateRenderPass2KHR, create_pass_2),
                                               {0}};
