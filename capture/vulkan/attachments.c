#include "capture/vulkan/attachments.h"

#include "capture/vulkan/chain.h"
#include "capture/vulkan/depth.h"
#include "capture/vulkan/depth_resolve.h"

struct known_view {
    uint64_t key;
    struct image_part part;
    VkImageView twin; /* takes its place in render pass objects; see make_twin */
};

struct known_framebuffer {
    uint64_t key;
    uint32_t count, layers;
    VkImageView views[];
};

static bool make_room(const struct layer_device *device, struct attachments *all, uint32_t count,
                      VkRect2D area)
{
    *all = (struct attachments){all->items, .capacity = all->capacity, .area = area};
    if (count <= all->capacity)
        return true;
    struct attachment *items = reallocarray(all->items, count, sizeof *items);
    if (!items) {
        device->host->problem(LAYER_NO_MEMORY);
        return false;
    }
    all->items = items;
    all->capacity = count;
    return true;
}

/* Returns its index. */
static uint32_t add(struct layer_device *device, struct attachments *all, VkImageView handle,
                    uint32_t layer_count, struct attachment added)
{
    const struct known_view *view = table_find(&device->views, (uint64_t)handle);
    if (view)
        added.part = view->part;
    if (!added.layers)
        added.layers = layer_count < 32 ? (1u << layer_count) - 1 : UINT32_MAX;
    all->items[all->count] = added;
    return all->count++;
}

void attachments_of_pass(struct layer_device *device, const VkRenderPassBeginInfo *info,
                         struct attachments *all)
{
    const struct known_pass *pass = table_find(&device->passes, (uint64_t)info->renderPass);
    const struct known_framebuffer *framebuffer =
        table_find(&device->framebuffers, (uint64_t)info->framebuffer);
    if (!make_room(device, all, pass ? pass->count : 0, info->renderArea) || !pass || !framebuffer)
        return;
    const VkRenderPassAttachmentBeginInfo *given =
        framebuffer->count
            ? NULL
            : layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = given ? given->pAttachments : framebuffer->views;
    uint32_t count = given ? given->attachmentCount : framebuffer->count;
    for (uint32_t i = 0; count == pass->count && i < count; i++)
        add(device, all, views[i], framebuffer->layers, pass->attachments[i]);
}

static bool is_attached(const VkRenderingAttachmentInfo *given)
{
    return given && given->imageView;
}

void attachments_of_rendering(struct layer_device *device, const VkRenderingInfo *info,
                              struct attachments *all)
{
    if (!make_room(device, all, 2 * info->colorAttachmentCount + 1, info->renderArea))
        return;
    bool has_stencil = is_attached(info->pStencilAttachment);
    uint32_t depth = VK_ATTACHMENT_UNUSED;
    if (is_attached(info->pDepthAttachment))
        depth = add(device, all, info->pDepthAttachment->imageView, info->layerCount,
                    (struct attachment){.layers = info->viewMask,
                                        .layout = info->pDepthAttachment->imageLayout,
                                        .stencil_layout =
                                            has_stencil ? info->pStencilAttachment->imageLayout
                                                        : VK_IMAGE_LAYOUT_UNDEFINED});
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++) {
        const VkRenderingAttachmentInfo *given = &info->pColorAttachments[i];
        if (!is_attached(given))
            continue;
        struct attachment colour = {.layers = info->viewMask,
                                    .layout = given->imageLayout,
                                    .is_colour = true,
                                    .is_loaded = given->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD,
                                    .depth = depth,
                                    .source = VK_ATTACHMENT_UNUSED};
        colour.source = add(device, all, given->imageView, info->layerCount, colour);
        colour.layout = given->resolveImageLayout;
        if (given->resolveMode)
            add(device, all, given->resolveImageView, info->layerCount, colour);
    }
}

/* A framebuffer without images takes only views with the usage that the program told it. So a view
 * does not inherit what the layer has added to its image. */
static struct chain_cut restore_usage(struct layer_device *device, VkImageViewCreateInfo *info,
                                      VkImageViewUsageCreateInfo *usage)
{
    const struct known_image *image = resources_image(device, info->image);
    if (!device->has_imageless_framebuffers || !image || image->usage == image->asked_usage)
        return (struct chain_cut){0};
    const VkImageViewUsageCreateInfo *own = layer_find_in_chain(info->pNext, usage->sType);
    usage->usage = (own ? own->usage : image->asked_usage) & image->usage;
    struct chain_cut cut = chain_cut(&info->pNext, usage->sType);
    usage->pNext = info->pNext;
    if (!layer_find_in_chain(info->pNext, usage->sType))
        info->pNext = usage;
    return cut;
}

static bool reads_depth(const struct layer_device *device)
{
    return depth_is_wanted(device) || device->blame;
}

/* A render pass changes the layout of both depth and stencil, whichever its view names. Validation
 * 1.3.239 follows only the view's, and would then take the barriers for depth as mistakes. */
static VkImageView make_twin(struct layer_device *device, VkImageViewCreateInfo info)
{
    const VkImageAspectFlags both = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    if (!reads_depth(device) || depth_aspects(info.format) != both ||
        info.subresourceRange.aspectMask == both)
        return VK_NULL_HANDLE;
    info.subresourceRange.aspectMask = both;
    VkImageView twin;
    layer_acting_alone = true;
    VkResult result = device->CreateImageView(device->handle, &info, NULL, &twin);
    layer_acting_alone = false;
    return result == VK_SUCCESS ? twin : VK_NULL_HANDLE;
}

/* The caller frees the list. Gives NULL without memory. */
static VkImageView *with_twins(struct layer_device *device, const VkImageView *given,
                               uint32_t count)
{
    VkImageView *views = calloc((size_t)count + 1, sizeof(VkImageView));
    for (uint32_t i = 0; views && i < count; i++) {
        const struct known_view *view = table_find(&device->views, (uint64_t)given[i]);
        views[i] = view && view->twin ? view->twin : given[i];
    }
    return views;
}

void attachments_begin_pass(VkCommandBuffer commands, VkRenderPassBeginInfo info,
                            const VkSubpassBeginInfo *subpass, VkSubpassContents contents)
{
    struct layer_device *device = layer_device_of(commands);
    const VkRenderPassAttachmentBeginInfo *given =
        layer_find_in_chain(info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    VkImageView *views = given && reads_depth(device)
                             ? with_twins(device, given->pAttachments, given->attachmentCount)
                             : NULL;
    struct chain_cut cut = views ? chain_cut(&info.pNext, given->sType) : (struct chain_cut){0};
    VkRenderPassAttachmentBeginInfo changed;
    if (views && !layer_find_in_chain(info.pNext, given->sType)) {
        changed = (VkRenderPassAttachmentBeginInfo){given->sType, info.pNext,
                                                    given->attachmentCount, views};
        info.pNext = &changed;
    }
    if (subpass)
        device->CmdBeginRenderPass2(commands, &info, subpass);
    else
        device->CmdBeginRenderPass(commands, &info, contents);
    chain_mend(cut);
    free((void *)views);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle,
                                                  const VkImageViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkImageView *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkImageViewCreateInfo changed = *info;
    VkImageViewUsageCreateInfo usage = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO};
    struct chain_cut cut = restore_usage(device, &changed, &usage);
    VkResult result = device->CreateImageView(handle, &changed, allocator, created);
    struct known_view *view =
        result == VK_SUCCESS
            ? layer_remember(device, &device->views, (uint64_t)*created, sizeof *view)
            : NULL;
    if (view) {
        view->part = (struct image_part){info->image, info->subresourceRange.baseMipLevel,
                                         info->subresourceRange.baseArrayLayer};
        view->twin = make_twin(device, changed);
    }
    chain_mend(cut);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_view(VkDevice handle, VkImageView doomed,
                                               const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    const struct known_view *view = table_find(&device->views, (uint64_t)doomed);
    if (view && view->twin)
        device->DestroyImageView(handle, view->twin, NULL);
    table_delete(&device->views, (uint64_t)doomed);
    device->DestroyImageView(handle, doomed, allocator);
}

/* Depth images are no longer transient, so an imageless framebuffer must not expect that. */
static VkResult create_for_depth(const struct layer_device *device, VkFramebufferCreateInfo info,
                                 const VkFramebufferAttachmentsCreateInfo *given,
                                 const VkAllocationCallbacks *allocator, VkFramebuffer *created)
{
    VkFramebufferAttachmentImageInfo *images =
        calloc((size_t)given->attachmentImageInfoCount + 1, sizeof *images);
    if (!images)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < given->attachmentImageInfoCount; i++) {
        images[i] = given->pAttachmentImageInfos[i];
        if (images[i].usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
            images[i].usage &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    }
    struct chain_cut cut = chain_cut(&info.pNext, given->sType);
    VkFramebufferAttachmentsCreateInfo changed = {given->sType, info.pNext,
                                                  given->attachmentImageInfoCount, images};
    info.pNext = &changed;
    VkResult result = device->CreateFramebuffer(device->handle, &info, allocator, created);
    chain_mend(cut);
    free(images);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_framebuffer(VkDevice handle,
                                                         const VkFramebufferCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkFramebuffer *created)
{
    struct layer_device *device = layer_device_of(handle);
    bool imageless = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT;
    const VkFramebufferAttachmentsCreateInfo *images =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO);
    uint32_t count = imageless || !info->pAttachments ? 0 : info->attachmentCount;
    VkImageView *views = with_twins(device, info->pAttachments, count);
    if (!views)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkFramebufferCreateInfo changed = *info;
    changed.pAttachments = count ? views : info->pAttachments;
    VkResult result = imageless && images && depth_is_wanted(device)
                          ? create_for_depth(device, changed, images, allocator, created)
                          : device->CreateFramebuffer(handle, &changed, allocator, created);
    free((void *)views);
    if (result != VK_SUCCESS)
        return result;
    struct known_framebuffer *known =
        layer_remember(device, &device->framebuffers, (uint64_t)*created,
                       sizeof *known + count * sizeof(VkImageView));
    if (known)
        known->layers = info->layers;
    for (uint32_t i = 0; known && i < count; i++)
        known->views[known->count++] = info->pAttachments[i];
    return result;
}

const struct layer_hook attachment_hooks[] = {LAYER_HOOK(CreateImageView, create_view),
                                              LAYER_HOOK(DestroyImageView, destroy_view),
                                              LAYER_HOOK(CreateFramebuffer, create_framebuffer),
                                              {0}};
