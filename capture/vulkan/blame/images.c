#include "capture/vulkan/blame/images.h"

#include "capture/vulkan/resources.h"

static _Atomic uint32_t window_width, window_height;

VkExtent2D images_window_size(void)
{
    return (VkExtent2D){window_width, window_height};
}

VkExtent3D image_extent(const struct image *image, uint32_t level)
{
    VkExtent3D full = image->extent;
    return (VkExtent3D){resources_at_level(full.width, level),
                        resources_at_level(full.height, level),
                        resources_at_level(full.depth, level)};
}

uint32_t image_layer_count(const struct image *image, uint32_t level)
{
    return image->is_volume ? image_extent(image, level).depth : image->layers;
}

// A transient image may be nothing but an attachment.
static VkImageUsageFlags readable_usage(VkImageUsageFlags usage)
{
    return (usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT) &
           ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
}

static VkImageCreateInfo readable_image(const struct blame_device *device,
                                        const VkImageCreateInfo *info)
{
    VkImageCreateInfo changed = *info;
    changed.usage = readable_usage(info->usage);
    bool was_alone = layer_acting_alone;
    layer_acting_alone = true;
    bool is_allowed = !FIND_IN_CHAIN(info, IMAGE_STENCIL_USAGE_CREATE_INFO) &&
                      !FIND_IN_CHAIN(info, IMAGE_SWAPCHAIN_CREATE_INFO_KHR) &&
                      resources_can_be_made_copyable(device->layer, &changed);
    layer_acting_alone = was_alone;
    return is_allowed ? changed : *info;
}

static struct image *add_image(struct blame_device *device, VkImage handle,
                               const VkImageCreateInfo *info)
{
    struct image *image = object_add(device, OBJECT_IMAGE, (uint64_t)handle, sizeof *image);
    image->format = info->format;
    image->extent = info->extent;
    image->levels = info->mipLevels;
    image->layers = info->arrayLayers;
    image->samples = info->samples;
    image->is_volume = info->imageType == VK_IMAGE_TYPE_3D;
    const VkImageStencilUsageCreateInfo *stencil =
        FIND_IN_CHAIN(info, IMAGE_STENCIL_USAGE_CREATE_INFO);
    image->readable = info->usage & (stencil ? stencil->stencilUsage : info->usage) &
                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT &&
                      !(info->flags & VK_IMAGE_CREATE_PROTECTED_BIT);
    return image;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice handle, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkImageCreateInfo changed = readable_image(device, info);
    VkResult result = BELOW(device, CreateImage)(handle, &changed, allocator, created);
    if (result == VK_SUCCESS)
        add_image(device, *created, &changed);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL ask_about_image(VkDevice handle,
                                                  const VkDeviceImageMemoryRequirements *question,
                                                  VkMemoryRequirements2 *needs)
{
    struct blame_device *device = blame_device_of(handle);
    VkImageCreateInfo info = readable_image(device, question->pCreateInfo);
    VkDeviceImageMemoryRequirements changed = *question;
    changed.pCreateInfo = &info;
    BELOW(device, GetDeviceImageMemoryRequirements)(handle, &changed, needs);
}

// The layer above has made its images readable, where the driver allows that.
static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice handle,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreateSwapchainKHR)(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    window_width = info->imageExtent.width;
    window_height = info->imageExtent.height;
    const VkImageCreateInfo as_image = {
        .format = info->imageFormat,
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = info->imageArrayLayers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = info->imageUsage};
    uint32_t count = 0;
    layer_acting_alone = true; // how many there are varies, so they get no numbers
    blame_require(BELOW(device, GetSwapchainImagesKHR)(handle, *created, &count, NULL));
    VkImage *images = blame_resize(NULL, count, sizeof(VkImage));
    blame_require(BELOW(device, GetSwapchainImagesKHR)(handle, *created, &count, images));
    for (uint32_t i = 0; i < count; i++)
        add_image(device, images[i], &as_image)->is_window = true;
    layer_acting_alone = false;
    free(images);
    return result;
}

// A view that limits its usage, and a framebuffer without images, must agree with the image.
static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle,
                                                  const VkImageViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkImageView *created)
{
    struct blame_device *device = blame_device_of(handle);
    const struct image *image = OBJECT_FIND(device, IMAGE, info->image);
    struct arena arena = {0};
    VkImageViewCreateInfo changed = *info;
    own_VkImageViewCreateInfo(&arena, &changed);
    VkImageViewUsageCreateInfo *limit =
        (VkImageViewUsageCreateInfo *)FIND_IN_CHAIN(&changed, IMAGE_VIEW_USAGE_CREATE_INFO);
    if (limit && image && image->readable)
        limit->usage = readable_usage(limit->usage);
    VkResult result = BELOW(device, CreateImageView)(
        handle, arena.lacks_something ? info : &changed, allocator, created);
    arena_release(&arena);
    if (result == VK_SUCCESS) {
        struct view *view = object_add(device, OBJECT_VIEW, (uint64_t)*created, sizeof *view);
        view->image = info->image;
        view->format = info->format;
        view->range = info->subresourceRange;
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_framebuffer(VkDevice handle,
                                                         const VkFramebufferCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkFramebuffer *created)
{
    struct blame_device *device = blame_device_of(handle);
    struct arena arena = {0};
    VkFramebufferCreateInfo changed = *info;
    if (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)
        changed.pAttachments = NULL;
    own_VkFramebufferCreateInfo(&arena, &changed);
    const VkFramebufferAttachmentsCreateInfo *expected =
        FIND_IN_CHAIN(&changed, FRAMEBUFFER_ATTACHMENTS_CREATE_INFO);
    for (uint32_t i = 0; expected && i < expected->attachmentImageInfoCount; i++) {
        VkFramebufferAttachmentImageInfo *image =
            (VkFramebufferAttachmentImageInfo *)&expected->pAttachmentImageInfos[i];
        image->usage = readable_usage(image->usage);
    }
    VkResult result = BELOW(device, CreateFramebuffer)(
        handle, arena.lacks_something ? info : &changed, allocator, created);
    if (result != VK_SUCCESS) {
        arena_release(&arena);
        return result;
    }
    struct framebuffer *framebuffer =
        object_add(device, OBJECT_FRAMEBUFFER, (uint64_t)*created, sizeof *framebuffer);
    framebuffer->object.arena = arena;
    framebuffer->size = (VkExtent3D){info->width, info->height, info->layers};
    framebuffer->views = changed.pAttachments;
    return result;
}

DESTROY_HOOK(destroy_image, DestroyImage, VkImage, IMAGE)
DESTROY_HOOK(destroy_view, DestroyImageView, VkImageView, VIEW)
DESTROY_HOOK(destroy_framebuffer, DestroyFramebuffer, VkFramebuffer, FRAMEBUFFER)

const struct stage_hook stage_image_hooks[] = {
    STAGE_HOOK(CreateImage, create_image),
    STAGE_HOOK(GetDeviceImageMemoryRequirements, ask_about_image),
    STAGE_HOOK(DestroyImage, destroy_image),
    STAGE_HOOK(CreateSwapchainKHR, create_swapchain),
    STAGE_HOOK(CreateImageView, create_view),
    STAGE_HOOK(DestroyImageView, destroy_view),
    STAGE_HOOK(CreateFramebuffer, create_framebuffer),
    STAGE_HOOK(DestroyFramebuffer, destroy_framebuffer),
    {0}};
