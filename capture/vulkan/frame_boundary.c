#include "capture/vulkan/frame_boundary.h"

#include "capture/vulkan/extensions.h"
#include "capture/vulkan/headless.h"
#include "capture/vulkan/readback.h"
#include "capture/vulkan/resources.h"

/* A program that is only watched for errors sees the driver as it is. */
static bool layer_provides_it(VkPhysicalDevice physical)
{
    return layer_takes_frames(layer_instance_of(physical)->host) &&
           !extensions_driver_has(physical, FRAME_BOUNDARY_EXTENSION);
}

static VKAPI_ATTR VkResult VKAPI_CALL enumerate_extensions(VkPhysicalDevice physical,
                                                           const char *layer, uint32_t *count,
                                                           VkExtensionProperties *properties)
{
    if ((layer && *layer) || !layer_provides_it(physical))
        return layer_instance_of(physical)->EnumerateDeviceExtensionProperties(physical, layer,
                                                                               count, properties);
    uint32_t known;
    VkExtensionProperties *list = extensions_of_driver(physical, &known);
    if (!list)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    list[known++] = (VkExtensionProperties){FRAME_BOUNDARY_EXTENSION, 1};
    *count = properties && *count < known ? *count : known;
    if (properties)
        memcpy(properties, list, *count * sizeof *list);
    free(list);
    return *count < known ? VK_INCOMPLETE : VK_SUCCESS;
}

static void get_features_with(PFN_vkGetPhysicalDeviceFeatures2 get, VkPhysicalDevice physical,
                              VkPhysicalDeviceFeatures2 *features)
{
    VkBaseOutStructure *before = (VkBaseOutStructure *)features;
    while (before->pNext && before->pNext->sType != (VkStructureType)TYPE_FRAME_BOUNDARY_FEATURES)
        before = before->pNext;
    VkBaseOutStructure *ours = before->pNext && layer_provides_it(physical) ? before->pNext : NULL;
    if (ours)
        before->pNext = ours->pNext;
    get(physical, features);
    if (ours) {
        before->pNext = ours;
        ((struct frame_boundary_features *)ours)->supported = VK_TRUE;
    }
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice physical,
                                               VkPhysicalDeviceFeatures2 *features)
{
    get_features_with(layer_instance_of(physical)->GetPhysicalDeviceFeatures2, physical, features);
}

static VKAPI_ATTR void VKAPI_CALL get_features_khr(VkPhysicalDevice physical,
                                                   VkPhysicalDeviceFeatures2 *features)
{
    get_features_with(layer_instance_of(physical)->GetPhysicalDeviceFeatures2KHR, physical,
                      features);
}

const struct layer_hook frame_boundary_hooks[] = {
    LAYER_HOOK(EnumerateDeviceExtensionProperties, enumerate_extensions),
    LAYER_HOOK(GetPhysicalDeviceFeatures2, get_features),
    LAYER_HOOK(GetPhysicalDeviceFeatures2KHR, get_features_khr),
    {0}};

VkResult frame_boundary_create_device(struct layer_device *device, PFN_vkCreateDevice create,
                                      const VkDeviceCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const char **others = calloc((size_t)info->enabledExtensionCount + 1, sizeof *others);
    if (!others)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkDeviceCreateInfo without = *info;
    without.ppEnabledExtensionNames = others;
    without.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], FRAME_BOUNDARY_EXTENSION) != 0)
            others[without.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    device->has_frame_boundaries = layer_takes_frames(device->host) &&
                                   without.enabledExtensionCount < info->enabledExtensionCount;
    /* A program may hand back every feature that it was shown, and enable fewer extensions. */
    bool layer_hides = layer_provides_it(device->physical);
    device->hides_frame_boundaries = device->has_frame_boundaries && layer_hides;
    struct chain_cut cut = {0};
    if (layer_hides) {
        cut = chain_cut(&without.pNext, TYPE_FRAME_BOUNDARY_FEATURES);
        info = &without;
    }
    VkResult result = create(device->physical, info, allocator, handle);
    chain_mend(cut);
    free((void *)others);
    return result;
}

struct chain_cut frame_boundary_hide(const struct layer_device *device, const void **chain)
{
    return device->hides_frame_boundaries ? chain_cut(chain, TYPE_FRAME_BOUNDARY)
                                          : (struct chain_cut){0};
}

/* A program that presents has its swapchain's frames, unless the boundary is `read`. */
static bool is_honoured(const struct layer_device *device)
{
    enum capture_boundary boundary = device->host->config->boundary;
    return boundary == CAPTURE_BOUNDARY_READ ||
           (boundary == CAPTURE_BOUNDARY_SWAP && !device->swapchains);
}

/* Any batch of a frame may name its images. The frame is the first of them that holds colours. */
bool frame_boundary_note(struct layer_device *device, const void *chain)
{
    const struct frame_boundary *boundary =
        layer_find_in_chain(chain, (VkStructureType)TYPE_FRAME_BOUNDARY);
    if (!boundary || !device->has_frame_boundaries)
        return false;
    bool ends = boundary->flags & FRAME_BOUNDARY_END;
    if (ends)
        device->host->activity(CAPTURE_ACTIVITY_FRAME_END, NULL);
    pthread_mutex_lock(&device->frames_lock);
    for (uint32_t i = boundary->image_count; is_honoured(device) && i-- > 0;) {
        const struct known_image *image = resources_image(device, boundary->images[i]);
        if (image && readback_format(image->format) != CAPTURE_FORMAT_NONE) {
            device->named_image = boundary->images[i];
            device->names_its_frames = true;
        }
    }
    ends &= device->named_image != VK_NULL_HANDLE;
    pthread_mutex_unlock(&device->frames_lock);
    return ends;
}

static const char *why_unreadable(const struct layer_queue *queue, const struct known_image *image)
{
    if (!image)
        return "it has been destroyed";
    if (!image->copyable)
        return "it is multisampled, or cannot be the source of a copy";
    if (image->layout == VK_IMAGE_LAYOUT_UNDEFINED)
        return "no barrier or render pass has given it a layout";
    return layer_queue_can_copy(queue) ? NULL : "its queue cannot copy";
}

void frame_boundary_add_frame(struct layer_queue *queue)
{
    struct layer_device *device = queue->device;
    pthread_mutex_lock(&device->frames_lock);
    VkImage handle = device->named_image;
    device->named_image = VK_NULL_HANDLE;
    pthread_mutex_unlock(&device->frames_lock);
    if (!(device->host->config->flags & CAPTURE_READS_PIXELS)) {
        headless_add_frame(queue, NULL);
        return;
    }
    const struct known_image *image = resources_image(device, handle);
    const char *obstacle = why_unreadable(queue, image);
    if (obstacle) {
        layer_problem(device->host, "the image of a frame boundary cannot be captured: %s",
                      obstacle);
        return;
    }
    struct readback_request request = {.queue = queue,
                                       .image = handle,
                                       .layout = image->layout,
                                       .format = image->format,
                                       .extent = {image->extent.width, image->extent.height}};
    struct picture *picture = picture_create(device);
    if (picture && readback_submit(&request, picture) == VK_SUCCESS)
        headless_add_frame(queue, picture);
    picture_drop(picture, device);
}
