#include "capture/vulkan/swapchain.h"

#include "capture/vulkan/pacing.h"
#include "capture/vulkan/resources.h"

struct swapchain *swapchain_find(const struct layer_device *device, VkSwapchainKHR handle)
{
    struct swapchain *swapchain = handle ? device->swapchains : NULL;
    while (swapchain && swapchain->handle != handle)
        swapchain = swapchain->next;
    return swapchain;
}

static const char *why_unreadable(const struct layer_device *device,
                                  const VkSwapchainCreateInfoKHR *info)
{
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        return "its images are protected";
    VkSurfaceCapabilitiesKHR surface;
    VkResult result = device->instance->GetPhysicalDeviceSurfaceCapabilitiesKHR(
        device->physical, info->surface, &surface);
    if (result != VK_SUCCESS || !(surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return "the driver does not allow copies from its images";
    return NULL;
}

/* A queue that cannot transfer cannot record an ownership transfer either, so a program that
 * presents on one shares its images between families, and any of those may copy. */
static struct layer_queue *find_spare_queue(const struct layer_device *device,
                                            const VkSwapchainCreateInfoKHR *info)
{
    bool shared = info->imageSharingMode == VK_SHARING_MODE_CONCURRENT;
    for (uint32_t i = 0; shared && i < info->queueFamilyIndexCount; i++)
        for (uint32_t k = 0; k < device->queue_count; k++)
            if (device->queues[k].family == info->pQueueFamilyIndices[i] &&
                layer_queue_can_copy(&device->queues[k]))
                return &device->queues[k];
    return NULL;
}

static struct swapchain *allocate_with_images(const struct layer_device *device,
                                              VkSwapchainKHR handle)
{
    uint32_t count = 0;
    if (device->GetSwapchainImagesKHR(device->handle, handle, &count, NULL) != VK_SUCCESS)
        return NULL;
    VkImage *images = calloc(count, sizeof(VkImage));
    struct swapchain *swapchain = NULL;
    if (images &&
        device->GetSwapchainImagesKHR(device->handle, handle, &count, images) == VK_SUCCESS)
        swapchain = calloc(1, sizeof *swapchain + count * sizeof *swapchain->images);
    for (uint32_t i = 0; swapchain && i < count; i++)
        swapchain->images[swapchain->image_count++].handle = images[i];
    free(images);
    return swapchain;
}

static void describe(struct swapchain *swapchain, const struct layer_device *device,
                     const VkSwapchainCreateInfoKHR *info)
{
    bool shared = layer_mode_is_shared(info->presentMode);
    swapchain->surface = (uintptr_t)info->surface;
    swapchain->format = info->imageFormat;
    swapchain->extent = info->imageExtent;
    swapchain->layout =
        shared ? VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR : VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    swapchain->spare_queue = find_spare_queue(device, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice handle,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *created)
{
    struct layer_device *device = layer_device_of(handle);
    layer_acting_alone = true;
    const char *unreadable = why_unreadable(device, info);
    VkSwapchainCreateInfoKHR changed = *info;
    if (!unreadable && device->host->config->flags & CAPTURE_READS_PIXELS)
        changed.imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    /* Clipping leaves covered pixels undefined, also for a program that saves its own picture. */
    changed.clipped = VK_FALSE;
    swapchains_deliver(device); /* the old swapchain's frames come first */
    struct chain_cut cut = pacing_free_swapchain(device, &changed);
    layer_acting_alone = false;
    VkResult result = device->CreateSwapchainKHR(handle, &changed, allocator, created);
    chain_mend(cut);
    if (result != VK_SUCCESS)
        return result;
    struct swapchain *swapchain = allocate_with_images(device, *created);
    if (!swapchain) {
        device->DestroySwapchainKHR(handle, *created, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    describe(swapchain, device, info);
    VkImageCreateInfo as_image = {.format = info->imageFormat,
                                  .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                                  .arrayLayers = info->imageArrayLayers,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = info->imageUsage};
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        resources_add_image(device, swapchain->images[i].handle, &as_image, changed.imageUsage);
    swapchain->handle = *created;
    swapchain->unreadable = unreadable;
    pthread_mutex_lock(&device->frames_lock);
    swapchain->next = device->swapchains;
    device->swapchains = swapchain;
    pthread_mutex_unlock(&device->frames_lock);
    if (device->host->config->boundary == CAPTURE_BOUNDARY_SWAP)
        device->host->surface_expect(swapchain->surface);
    return VK_SUCCESS;
}

/* Nothing tells when a presentation has finished with a semaphore, so those wait for the device's
 * own end. */
static VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice handle, VkSwapchainKHR doomed,
                                                    const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    pthread_mutex_lock(&device->frames_lock);
    struct swapchain *swapchain = swapchain_find(device, doomed);
    if (swapchain) {
        readback_release(&swapchain->readback, device);
        for (uint32_t i = 0; i < swapchain->image_count; i++)
            resources_forget_image(device, swapchain->images[i].handle);
        swapchain->handle = VK_NULL_HANDLE;
    }
    pthread_mutex_unlock(&device->frames_lock);
    device->DestroySwapchainKHR(handle, doomed, allocator);
}

void swapchains_deliver(struct layer_device *device)
{
    pthread_mutex_lock(&device->frames_lock);
    for (struct swapchain *swapchain = device->swapchains; swapchain; swapchain = swapchain->next)
        readback_collect(&swapchain->readback, device, true);
    pthread_mutex_unlock(&device->frames_lock);
}

void swapchains_close(struct layer_device *device)
{
    while (device->swapchains) {
        struct swapchain *swapchain = device->swapchains;
        device->swapchains = swapchain->next;
        readback_release(&swapchain->readback, device);
        for (uint32_t i = 0; i < swapchain->image_count; i++)
            device->DestroySemaphore(device->handle, swapchain->images[i].copied, NULL);
        free(swapchain);
    }
}

const struct layer_hook swapchain_hooks[] = {LAYER_HOOK(CreateSwapchainKHR, create_swapchain),
                                             LAYER_HOOK(DestroySwapchainKHR, destroy_swapchain),
                                             {0}};
