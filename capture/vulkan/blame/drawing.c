#include "capture/vulkan/blame/drawing.h"

#include "capture/vulkan/blame/pieces.h"

// The layer is counted within the view. The plane is NULL if the subpass does not draw there.
static struct target target_in(struct run *run, uint32_t subpass,
                               const struct attachment *attachment,
                               const struct attachment_image *image, uint32_t layer)
{
    struct target target = {
        .is_attached = true, .colour_index = attachment->colour_index, .clear = attachment->clear};
    const struct view *view = image->view;
    if (view && pass_has_layer(&run->pass, subpass, layer))
        target.site.plane =
            plane_find(run->device, view->image, attachment->aspect, view->range.baseMipLevel,
                       view->range.baseArrayLayer + layer);
    memcpy(target.slot, attachment->slot, sizeof target.slot);
    memcpy(target.site.layouts, image->layouts, sizeof image->layouts);
    target.before = target.site;
    return target;
}

static void add_region(struct call *call, struct target target, VkRect2D box, struct site source)
{
    if (!target.site.plane)
        return;
    call_add_target(call, target);
    struct region *region = LIST_APPEND(call->regions);
    *region = (struct region){.target = target.site.plane,
                              .to = {{box.offset.x, box.offset.x + (int)box.extent.width},
                                     {box.offset.y, box.offset.y + (int)box.extent.height}},
                              .source = source};
    memcpy(region->from, region->to, sizeof region->to);
}

// Runs the statement for each layer of each attachment of a subpass.
#define EACH_ATTACHED(attachment, layer, run, subpass, list)         \
    for (const struct attachment *(attachment) = (list).items;       \
         (attachment) < (list).items + (list).count; (attachment)++) \
        for (uint32_t(layer) = 0; (layer) < pass_layer_count(&(run)->pass, subpass); (layer)++)

void drawing_add_targets(struct run *run, struct call *call)
{
    uint32_t subpass = run->pass.subpass;
    struct attachments list = pass_attachments(run, subpass);
    EACH_ATTACHED (attachment, layer, run, subpass, list)
        call_add_target(call, target_in(run, subpass, attachment, &attachment->drawn, layer));
}

static bool is_named_by(const struct attachment *attachment, const VkClearAttachment *clear)
{
    return attachment->aspect & clear->aspectMask &&
           (attachment->aspect != VK_IMAGE_ASPECT_COLOR_BIT ||
            attachment->colour_index == clear->colorAttachment);
}

void drawing_add_clears(struct run *run, struct call *call, const CmdClearAttachments_arguments *it)
{
    uint32_t subpass = run->pass.subpass;
    struct attachments list = pass_attachments(run, subpass);
    bool has_views = pass_view_mask(&run->pass, subpass); // then every view is cleared
    EACH_ATTACHED (attachment, layer, run, subpass, list) {
        for (uint32_t i = 0; i < it->attachmentCount; i++) {
            struct target target = target_in(run, subpass, attachment, &attachment->drawn, layer);
            target.is_cleared = true;
            target.clear = it->pAttachments[i].clearValue;
            for (uint32_t k = 0; is_named_by(attachment, &it->pAttachments[i]) && k < it->rectCount;
                 k++)
                if (has_views || layer - it->pRects[k].baseArrayLayer < it->pRects[k].layerCount)
                    add_region(call, target, it->pRects[k].rect, (struct site){0});
        }
    }
}

// The first piece goes through every subpass, and so it makes the clears of them all.
static void add_loads(struct run *run, struct call *call, uint32_t subpass)
{
    struct attachments list = pass_attachments(run, subpass);
    EACH_ATTACHED (attachment, layer, run, subpass, list) {
        int own = attachment->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
        struct target target = target_in(run, subpass, attachment, &attachment->drawn, layer);
        struct plane *resolved =
            target_in(run, subpass, attachment, &attachment->resolved, layer).site.plane;
        if (resolved && !attachment->resolved.first_layouts[own])
            plane_discard(resolved);
        if (!target.site.plane)
            continue;
        if (!attachment->drawn.first_layouts[own] ||
            attachment->load == VK_ATTACHMENT_LOAD_OP_DONT_CARE)
            plane_discard(target.site.plane);
        if (attachment->load != VK_ATTACHMENT_LOAD_OP_CLEAR)
            continue;
        memcpy(target.before.layouts, attachment->drawn.first_layouts,
               sizeof target.before.layouts);
        target.is_cleared = true;
        if (subpass > 0 && attachment->aspect == VK_IMAGE_ASPECT_COLOR_BIT)
            snprintf(target.slot, sizeof target.slot, "color%u.%u", attachment->colour_index % 100,
                     subpass % 1000);
        add_region(call, target, run->pass.area, (struct site){0});
    }
}

void drawing_begin_pass(struct run *run, const struct command *command)
{
    struct pass *pass = &run->pass;
    if (run->why_blind)
        pass->why_whole = run->why_blind;
    run->why_blind = pass->why_whole;
    struct call call = {0};
    for (uint32_t subpass = 0; subpass < pass_subpass_count(pass); subpass++)
        add_loads(run, &call, subpass);
    if (call.targets.count)
        call_number(run, &call, command, "clear");
    call_begin(run, &call);
    piece_open(run, (struct piece){.is_first = true, .resolves = pass->why_whole});
    if (!pass->why_whole)
        piece_close(run);
    if (call.targets.count)
        call_end(run, &call);
}

void drawing_end_subpass(struct run *run, const struct command *command, bool is_last)
{
    struct pass *pass = &run->pass;
    if (!pass->why_whole)
        piece_close(run);
    struct call call = {.resolves = true};
    struct attachments list = pass_attachments(run, pass->subpass);
    EACH_ATTACHED (attachment, layer, run, pass->subpass, list)
        add_region(&call, target_in(run, pass->subpass, attachment, &attachment->resolved, layer),
                   pass->area,
                   target_in(run, pass->subpass, attachment, &attachment->drawn, layer).site);
    if (call.targets.count) {
        call_number(run, &call, command, "copy");
        call_begin(run, &call);
        piece_open(run, (struct piece){.resolves = true});
        if (!pass->why_whole)
            piece_close(run);
        call_end(run, &call);
    }
    if (is_last)
        piece_close(run);
    else
        pieces_advance(run);
    pass->is_active = !is_last;
}
