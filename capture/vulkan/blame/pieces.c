#include "capture/vulkan/blame/pieces.h"

// Null if it has none.
static VkImageView substitute_for(const struct piece *piece, VkImageView view)
{
    for (size_t i = 0; i < piece->substitute_count; i++)
        if (piece->substitutes[i].replaced->object.key == (uint64_t)view)
            return piece->substitutes[i].view;
    return VK_NULL_HANDLE;
}

static VkFramebuffer frame_with_substitutes(struct run *run, struct scratch *owner,
                                            const struct piece *piece)
{
    uint32_t count = run->pass.object->info.attachmentCount;
    VkImageView *views = arena_copy(&run->arena, run->pass.views, count * sizeof(VkImageView));
    for (uint32_t i = 0; i < count; i++)
        if (substitute_for(piece, views[i]))
            views[i] = substitute_for(piece, views[i]);
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = owner->pass,
        .attachmentCount = count,
        .pAttachments = views,
        .width = (uint32_t)piece->area->offset.x + piece->area->extent.width,
        .height = (uint32_t)piece->area->offset.y + piece->area->extent.height,
        .layers = 1};
    blame_require(BELOW(run->device, CreateFramebuffer)(run->device->handle, &info, NULL,
                                                        &owner->framebuffer));
    return owner->framebuffer;
}

static void prepare_layouts(struct run *run, uint32_t index)
{
    struct attachment_image attached = pass_image(run, index);
    const struct image *image =
        attached.view ? OBJECT_FIND(run->device, IMAGE, attached.view->image) : NULL;
    if (!image)
        return;
    VkImageLayout wanted[2] = {attached.layouts[0], attached.layouts[1]};
    render_pass_first_layouts(run->pass.object, index, wanted);
    VkImageSubresourceRange range = attached.view->range;
    if (image->is_volume) {
        range.baseArrayLayer = 0;
        range.layerCount = 1;
    }
    VkImageAspectFlags all = format_aspects(image->format);
    VkImageAspectFlags apart =
        run->device->layer->separates_depth_layouts ? all & VK_IMAGE_ASPECT_STENCIL_BIT : 0;
    for (int i = 0; i < 2; i++) {
        range.aspectMask = i ? apart : all & ~apart;
        if (range.aspectMask && wanted[i] != attached.layouts[i])
            run_transition(run, attached.view->image, range, attached.layouts[i], wanted[i]);
    }
}

static void open_with_object(struct run *run, const struct piece *piece)
{
    const struct pass *pass = &run->pass;
    struct pass_variation variation = {piece->is_first, piece->resolves, 0};
    for (uint32_t i = 0; !piece->is_first && i < pass->object->info.attachmentCount; i++) {
        if (piece->substitute_count && substitute_for(piece, pass->views[i]))
            variation.substituted |= UINT64_C(1) << i;
        else
            prepare_layouts(run, i);
    }
    VkRenderPassBeginInfo begin = *pass->begin;
    begin.renderArea = *piece->area;
    if (!pass->why_whole) {
        struct scratch *owner = run_add_scratch(run);
        begin.renderPass = owner->pass = render_pass_vary(run->device, pass->object, variation);
        if (variation.substituted) {
            begin.pNext = NULL;
            begin.framebuffer = frame_with_substitutes(run, owner, piece);
        }
    }
    if (!piece->is_first)
        begin.clearValueCount = 0;
    BELOW(run->device, CmdBeginRenderPass)(run->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    for (uint32_t i = 0; i < pass->subpass; i++)
        BELOW(run->device, CmdNextSubpass)(run->commands, VK_SUBPASS_CONTENTS_INLINE);
}

static const VkRenderingAttachmentInfo *vary_attachments(struct run *run, const struct piece *piece,
                                                         const VkRenderingAttachmentInfo *given,
                                                         uint32_t count)
{
    VkRenderingFlags flags = run->pass.rendering->flags;
    VkRenderingAttachmentInfo *varied = arena_copy(&run->arena, given, count * sizeof *given);
    for (uint32_t i = 0; varied && i < count; i++) {
        if (!piece->is_first || flags & VK_RENDERING_RESUMING_BIT)
            varied[i].loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        if (!piece->resolves || flags & VK_RENDERING_SUSPENDING_BIT)
            varied[i].resolveMode = VK_RESOLVE_MODE_NONE;
        if (substitute_for(piece, varied[i].imageView)) {
            varied[i].imageView = substitute_for(piece, varied[i].imageView);
            varied[i].imageLayout = VK_IMAGE_LAYOUT_GENERAL;
        }
        varied[i].storeOp = render_pass_store(varied[i].storeOp, varied[i].imageLayout);
    }
    return varied;
}

// The parts of a suspended pass become passes of their own, and secondary buffers are played
// inline.
static void open_rendering(struct run *run, const struct piece *piece)
{
    VkRenderingInfo info = *run->pass.rendering;
    info.flags &= ~(VkRenderingFlags)(VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT |
                                      VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT);
    info.renderArea = *piece->area;
    info.pColorAttachments =
        vary_attachments(run, piece, info.pColorAttachments, info.colorAttachmentCount);
    info.pDepthAttachment = vary_attachments(run, piece, info.pDepthAttachment, 1);
    info.pStencilAttachment = vary_attachments(run, piece, info.pStencilAttachment, 1);
    BELOW(run->device, CmdBeginRendering)(run->commands, &info);
}

void piece_open(struct run *run, struct piece piece)
{
    if (run->pass.is_open || run->only_looks)
        return;
    if (!piece.area)
        piece.area = &run->pass.area;
    run_barrier(run);
    if (run->pass.object)
        open_with_object(run, &piece);
    else
        open_rendering(run, &piece);
    run->pass.is_open = true;
    run->settings_given = 0; // a pass with several views forgets them
}

void pieces_advance(struct run *run)
{
    if (run->pass.subpass + 1 == pass_subpass_count(&run->pass))
        return;
    run->pass.subpass++;
    if (run->pass.is_open)
        BELOW(run->device, CmdNextSubpass)(run->commands, VK_SUBPASS_CONTENTS_INLINE);
}

void piece_close(struct run *run)
{
    struct pass *pass = &run->pass;
    if (!pass->is_open)
        return;
    for (uint32_t i = pass->subpass + 1; i < pass_subpass_count(pass); i++)
        BELOW(run->device, CmdNextSubpass)(run->commands, VK_SUBPASS_CONTENTS_INLINE);
    if (pass->object)
        BELOW(run->device, CmdEndRenderPass)(run->commands);
    else
        BELOW(run->device, CmdEndRendering)(run->commands);
    pass->is_open = false;
    run_barrier(run);
}
