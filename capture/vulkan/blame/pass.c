#include "capture/vulkan/blame/pass.h"

#include "capture/vulkan/blame/run.h"

static void start_with_object(struct run *run, const VkRenderPassBeginInfo *begin)
{
    const VkRenderPassAttachmentBeginInfo *given =
        FIND_IN_CHAIN(begin, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    struct pass *pass = &run->pass;
    *pass = (struct pass){.is_active = true,
                          .area = begin->renderArea,
                          .begin = begin,
                          .object = OBJECT_FIND(run->device, RENDER_PASS, begin->renderPass),
                          .framebuffer = OBJECT_FIND(run->device, FRAMEBUFFER, begin->framebuffer)};
    if (!pass->object || !pass->framebuffer) {
        hook_problem("blame cannot follow a render pass that has been destroyed");
        hook_end_program(NULL);
    }
    pass->views = given && given->pAttachments ? given->pAttachments : pass->framebuffer->views;
    pass->why_whole = pass->object->why_whole;
}

bool pass_start(struct run *run, const struct command *command)
{
    if (run->pass.is_active)
        return false;
    WHEN (command, CmdBeginRenderPass, it)
        start_with_object(run, it->pRenderPassBegin);
    WHEN (command, CmdBeginRenderPass2, it)
        start_with_object(run, it->pRenderPassBegin);
    WHEN (command, CmdBeginRendering, it)
        run->pass =
            (struct pass){.is_active = true,
                          .why_whole = render_pass_chain_obstacle(it->pRenderingInfo->pNext),
                          .area = it->pRenderingInfo->renderArea,
                          .rendering = it->pRenderingInfo};
    return run->pass.is_active;
}

uint32_t pass_subpass_count(const struct pass *pass)
{
    return pass->object ? pass->object->info.subpassCount : 1;
}

uint32_t pass_view_mask(const struct pass *pass, uint32_t subpass)
{
    return pass->object ? pass->object->info.pSubpasses[subpass].viewMask
                        : pass->rendering->viewMask;
}

uint32_t pass_layer_count(const struct pass *pass, uint32_t subpass)
{
    uint32_t views = pass_view_mask(pass, subpass);
    return views          ? 32 - (uint32_t)__builtin_clz(views)
           : pass->object ? pass->framebuffer->size.depth
                          : pass->rendering->layerCount;
}

bool pass_has_layer(const struct pass *pass, uint32_t subpass, uint32_t layer)
{
    return !pass_view_mask(pass, subpass) || pass_view_mask(pass, subpass) >> layer & 1;
}

struct attachment_image pass_image(const struct run *run, uint32_t index)
{
    const struct pass *pass = &run->pass;
    if (index >= pass->object->info.attachmentCount || !pass->views)
        return (struct attachment_image){0};
    const VkAttachmentDescription2 *given = &pass->object->info.pAttachments[index];
    const VkAttachmentDescriptionStencilLayout *stencil =
        FIND_IN_CHAIN(given, ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    return (struct attachment_image){
        OBJECT_FIND(run->device, VIEW, pass->views[index]),
        {given->initialLayout, stencil ? stencil->stencilInitialLayout : given->initialLayout},
        {given->finalLayout, stencil ? stencil->stencilFinalLayout : given->finalLayout}};
}

static void add_attachment(struct attachments *list, struct attachment added)
{
    if (!added.drawn.view || !(format_aspects(added.drawn.view->format) & added.aspect))
        return;
    if (added.aspect == VK_IMAGE_ASPECT_COLOR_BIT)
        snprintf(added.slot, sizeof added.slot, "color%u", added.colour_index);
    else
        strcpy(added.slot, added.aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? "depth" : "stencil");
    list->items[list->count++] = added;
}

static void add_by_reference(const struct run *run, struct attachments *list,
                             struct attachment added, const VkAttachmentReference2 *drawn,
                             const VkAttachmentReference2 *resolved)
{
    const struct pass *pass = &run->pass;
    added.drawn = pass_image(run, drawn ? drawn->attachment : VK_ATTACHMENT_UNUSED);
    if (!drawn || !added.drawn.view)
        return;
    const VkAttachmentDescription2 *given = &pass->object->info.pAttachments[drawn->attachment];
    added.load = added.aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? given->stencilLoadOp : given->loadOp;
    if (drawn->attachment < pass->begin->clearValueCount && pass->begin->pClearValues)
        added.clear = pass->begin->pClearValues[drawn->attachment];
    if (resolved)
        added.resolved = pass_image(run, resolved->attachment);
    add_attachment(list, added);
}

static void list_of_subpass(const struct run *run, const VkSubpassDescription2 *subpass,
                            struct attachments *list)
{
    for (uint32_t i = 0; i < subpass->colorAttachmentCount && i < MAX_COLOURS; i++)
        add_by_reference(
            run, list, (struct attachment){.colour_index = i, .aspect = VK_IMAGE_ASPECT_COLOR_BIT},
            &subpass->pColorAttachments[i],
            subpass->pResolveAttachments ? &subpass->pResolveAttachments[i] : NULL);
    const VkSubpassDescriptionDepthStencilResolve *resolve = render_pass_depth_resolve(subpass);
    for (int i = 0; i < 2; i++) {
        bool resolves = resolve && (i ? resolve->stencilResolveMode : resolve->depthResolveMode);
        add_by_reference(run, list, (struct attachment){.aspect = VK_IMAGE_ASPECT_DEPTH_BIT << i},
                         subpass->pDepthStencilAttachment,
                         resolves ? resolve->pDepthStencilResolveAttachment : NULL);
    }
}

// A stencil's layout is UNDEFINED where the rendering says nothing of it, and so is a depth's.
static struct attachment_image image_of_rendering(const struct run *run,
                                                  const VkRenderingAttachmentInfo *const given[2],
                                                  int own, bool resolved)
{
    struct attachment_image image = {0};
    for (int i = 0; i < 2; i++) {
        VkImageView view = !given[i]               ? VK_NULL_HANDLE
                           : !resolved             ? given[i]->imageView
                           : given[i]->resolveMode ? given[i]->resolveImageView
                                                   : VK_NULL_HANDLE;
        if (view)
            image.layouts[i] = resolved ? given[i]->resolveImageLayout : given[i]->imageLayout;
        if (i == own)
            image.view = OBJECT_FIND(run->device, VIEW, view);
    }
    if (!run->device->layer->separates_depth_layouts)
        image.layouts[!own] = image.layouts[own];
    memcpy(image.first_layouts, image.layouts, sizeof image.layouts);
    return image;
}

static void add_of_rendering(const struct run *run, struct attachments *list,
                             struct attachment added,
                             const VkRenderingAttachmentInfo *const given[2])
{
    VkRenderingFlags flags = run->pass.rendering->flags;
    int own = added.aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    if (!given[own])
        return;
    added.drawn = image_of_rendering(run, given, own, false);
    if (!(flags & VK_RENDERING_SUSPENDING_BIT))
        added.resolved = image_of_rendering(run, given, own, true);
    added.load =
        flags & VK_RENDERING_RESUMING_BIT ? VK_ATTACHMENT_LOAD_OP_LOAD : given[own]->loadOp;
    added.clear = given[own]->clearValue;
    add_attachment(list, added);
}

struct attachments pass_attachments(const struct run *run, uint32_t subpass)
{
    struct attachments list = {.count = 0};
    const VkRenderingInfo *info = run->pass.rendering;
    if (!info) {
        list_of_subpass(run, &run->pass.object->info.pSubpasses[subpass], &list);
        return list;
    }
    for (uint32_t i = 0; i < info->colorAttachmentCount && i < MAX_COLOURS; i++)
        add_of_rendering(
            run, &list, (struct attachment){.colour_index = i, .aspect = VK_IMAGE_ASPECT_COLOR_BIT},
            (const VkRenderingAttachmentInfo *[]){&info->pColorAttachments[i], NULL});
    const VkRenderingAttachmentInfo *const both[] = {info->pDepthAttachment,
                                                     info->pStencilAttachment};
    for (int i = 0; i < 2; i++)
        add_of_rendering(run, &list, (struct attachment){.aspect = VK_IMAGE_ASPECT_DEPTH_BIT << i},
                         both);
    return list;
}

void pass_correct_layouts(const struct run *run, struct site *site)
{
    const struct pass *pass = &run->pass;
    const struct plane *plane = site->plane;
    for (uint32_t i = 0; pass->object && i < pass->object->info.attachmentCount; i++) {
        struct attachment_image image = pass_image(run, i);
        if (!image.view)
            continue;
        VkImageSubresourceRange range = image.view->range;
        range.aspectMask = plane->aspect; // an attachment has them all, whatever its view says
        if (plane_is_within(plane, image.view->image, &range))
            memcpy(site->layouts, image.layouts, sizeof site->layouts);
    }
}
