/* Devices, from creation to destruction. */
#include "capture/vulkan/accounts.h"
#include "capture/vulkan/blame/stage.h"
#include "capture/vulkan/depth_resolve.h"
#include "capture/vulkan/ending.h"
#include "capture/vulkan/extensions.h"
#include "capture/vulkan/frame_boundary.h"
#include "capture/vulkan/headless.h"
#include "capture/vulkan/mark.h"
#include "capture/vulkan/proof.h"
#include "capture/vulkan/recording.h"
#include "capture/vulkan/resources.h"
#include "capture/vulkan/swapchain.h"
#include "capture/vulkan/timing.h"

#include <stdio.h>

static VkLayerDeviceCreateInfo *find_loader_info(const VkDeviceCreateInfo *info,
                                                 VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *link = info->pNext;
    while ((link = layer_find_in_chain(link, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)) &&
           link->function != function)
        link = link->pNext;
    return (VkLayerDeviceCreateInfo *)link;
}

static VkQueue get_queue(const struct layer_device *device, const VkDeviceQueueCreateInfo *group,
                         uint32_t index)
{
    VkQueue handle = VK_NULL_HANDLE;
    VkDeviceQueueInfo2 which = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, group->flags,
                                group->queueFamilyIndex, index};
    if (group->flags)
        device->GetDeviceQueue2(device->handle, &which, &handle);
    else
        device->GetDeviceQueue(device->handle, group->queueFamilyIndex, index, &handle);
    if (handle)
        device->adopt(device->handle, handle);
    return handle;
}

static void list_queues(struct layer_device *device, const VkDeviceCreateInfo *info)
{
    VkQueueFamilyProperties families[LAYER_MAX_FAMILIES] = {0};
    uint32_t count = 0;
    device->instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, NULL);
    count = count < LAYER_MAX_FAMILIES ? count : LAYER_MAX_FAMILIES;
    device->instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *group = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < group->queueCount; index++)
            device->queues[device->queue_count++] = (struct layer_queue){
                .device = device,
                .handle = get_queue(device, group, index),
                .family = group->queueFamilyIndex,
                .abilities = families[group->queueFamilyIndex % LAYER_MAX_FAMILIES],
                .lock = PTHREAD_MUTEX_INITIALIZER};
    }
}

static void refuse_gl_options(const struct capture_host *host)
{
    enum capture_boundary boundary = host->config->boundary;
    if (boundary != CAPTURE_BOUNDARY_SWAP && boundary != CAPTURE_BOUNDARY_MARK &&
        boundary != CAPTURE_BOUNDARY_READ)
        host->problem("this --boundary covers GL only: for Vulkan, use swap, read or mark");
}

static void start_capturing(struct layer_device *device, const VkDeviceCreateInfo *info)
{
    const struct layer_instance *instance = device->instance;
    VkPhysicalDeviceProperties properties;
    instance->GetPhysicalDeviceProperties(device->physical, &properties);
    instance->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    list_queues(device, info);
    device->has_imageless_framebuffers =
        LAYER_ENABLES(info, imagelessFramebuffer, VkPhysicalDeviceImagelessFramebufferFeatures,
                      IMAGELESS_FRAMEBUFFER, VkPhysicalDeviceVulkan12Features, VULKAN_1_2);
    if (layer_takes_frames(device->host))
        recordings_open(device);
    bool validated = instance->validated && proof_run(device);
    const char *why_not = instance->validated ? "some of Vulkan validation's checks are off"
                                              : instance->why_unvalidated;
    device->host->announce(
        "vulkan", "", properties.deviceName, layer_version_text(properties.apiVersion).text,
        validated ? CAPTURE_CHECK_VULKAN_VALIDATION : 0, validated ? NULL : why_not);
    refuse_gl_options(device->host);
    timing_open(device, &properties);
    ending_watch_device(device);
}

/* An extension's command and the core one that it became are the same thing. */
static PFN_vkVoidFunction find_command(const struct layer_device *device, const char *name)
{
    static const char *const suffixes[] = {"KHR", "EXT", ""};
    PFN_vkVoidFunction found = NULL;
    for (size_t i = 0; !found && i < sizeof suffixes / sizeof *suffixes; i++) {
        char spelling[128];
        snprintf(spelling, sizeof spelling, "%s%s", name, suffixes[i]);
        found = layer_find_command(device, spelling);
    }
    return found;
}

static void find_commands(struct layer_device *device)
{
#define DEVICE_COMMAND(name) device->name = (PFN_vk##name)find_command(device, "vk" #name);
#include "capture/vulkan/commands.def"
    device->CmdEndRendering2 = (end_rendering_2_function)find_command(device, "vkCmdEndRendering2");
    device->CmdBindShaders = (bind_shaders_function)find_command(device, "vkCmdBindShaders");
    device->CopyImageToMemory =
        (copy_image_to_memory_function)find_command(device, "vkCopyImageToMemory");
}

/* The queues follow the device in one allocation. */
static struct layer_device *allocate_device(const VkDeviceCreateInfo *info)
{
    size_t queues = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        queues += info->pQueueCreateInfos[i].queueCount;
    struct layer_device *device = calloc(1, sizeof *device + queues * sizeof *device->queues);
    if (device) {
        device->queues = (struct layer_queue *)(device + 1);
        pthread_mutex_init(&device->frames_lock, NULL);
    }
    return device;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link = find_loader_info(info, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *callback = find_loader_info(info, VK_LOADER_DATA_CALLBACK);
    if (!link || !callback)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct layer_device *device = allocate_device(info);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    link->u.pLayerInfo = below->pNext;
    device->physical = physical;
    device->instance = layer_instance_of(physical);
    device->host = device->instance->host;
    device->adopt = callback->u.pfnSetDeviceLoaderData;
    device->GetDeviceProcAddr = below->pfnNextGetDeviceProcAddr;

    PFN_vkCreateDevice create = (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");
    VkDeviceCreateInfo extended = *info;
    const char **extensions =
        extensions_extend(info->ppEnabledExtensionNames, &extended.enabledExtensionCount,
                          depth_resolve_device_extensions(device, info));
    extended.ppEnabledExtensionNames = extensions;
    layer_set_creating(device->instance, true);
    VkResult result =
        extensions ? frame_boundary_create_device(device, create, &extended, allocator, handle)
                   : VK_ERROR_OUT_OF_HOST_MEMORY;
    layer_set_creating(device->instance, false);
    free((void *)extensions);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->handle = *handle;
    find_commands(device);
    layer_register(&device->entry, *handle);
    layer_acting_alone = true;
    if (device->host)
        start_capturing(device, info);
    layer_acting_alone = false;
    if (stage_open(device)) /* only now, so that it does not follow the proof's mistakes */
        find_commands(device);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle,
                                                 const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    ending_forget_device(device);
    headless_close(device);
    swapchains_close(device);
    mark_close(device);
    timing_close(device);
    recordings_close(device);
    accounts_close(device);
    for (const struct known_image *image; (image = table_any(&device->images));)
        resources_forget_image(device, (VkImage)image->key);
    struct table *tables[] = {&device->host_buffers, &device->host_memories, &device->views,
                              &device->framebuffers, &device->passes};
    for (size_t i = 0; i < sizeof tables / sizeof(struct table *); i++)
        table_release(tables[i]);
    stage_close(device);
    layer_unregister(&device->entry);
    device->DestroyDevice(handle, allocator);
    free(device);
}

const struct layer_hook device_lifetime_hooks[] = {
    LAYER_HOOK(CreateDevice, create_device), LAYER_HOOK(DestroyDevice, destroy_device), {0}};
