/* Devices, from creation to destruction or the end of the process. */
#include "capture/vulkan/mark.h"
#include "capture/vulkan/swapchain.h"
#include "capture/vulkan/timing.h"

#include <stdio.h>
#include <unistd.h>

enum {
    MAX_FAMILIES = 64,
    MAX_WATCHED_DEVICES = 16
};

/* The devices that may hold undelivered frames when the program calls exit. */
static _Atomic(struct layer_device *) watched[MAX_WATCHED_DEVICES];
static pid_t watcher;

static void deliver_at_exit(void)
{
    for (int i = 0; i < MAX_WATCHED_DEVICES && getpid() == watcher; i++) {
        struct layer_device *device = atomic_exchange(&watched[i], NULL);
        if (!device)
            continue;
        swapchains_deliver(device);
        timing_deliver(device);
    }
}

/* Registered after the driver's and the validation layer's own handlers, so it runs before them. */
static void start_watching(void)
{
    watcher = getpid();
    atexit(deliver_at_exit);
}

static void replace_watched(struct layer_device *old, struct layer_device *replacement)
{
    for (int i = 0; i < MAX_WATCHED_DEVICES; i++) {
        struct layer_device *expected = old;
        if (atomic_compare_exchange_strong(&watched[i], &expected, replacement))
            return;
    }
}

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
    VkQueueFamilyProperties families[MAX_FAMILIES] = {0};
    uint32_t count = 0;
    device->instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, NULL);
    count = count < MAX_FAMILIES ? count : MAX_FAMILIES;
    device->instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *group = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < group->queueCount; index++)
            device->queues[device->queue_count++] =
                (struct layer_queue){.device = device,
                                     .handle = get_queue(device, group, index),
                                     .family = group->queueFamilyIndex,
                                     .abilities = families[group->queueFamilyIndex % MAX_FAMILIES],
                                     .lock = PTHREAD_MUTEX_INITIALIZER};
    }
}

static void refuse_gl_options(const struct capture_host *host)
{
    enum capture_boundary boundary = host->config->boundary;
    if (host->config->flags & CAPTURE_WANT_DEPTH)
        host->problem("--depth covers GL only: a Vulkan swapchain has no depth buffer");
    if (boundary != CAPTURE_BOUNDARY_SWAP && boundary != CAPTURE_BOUNDARY_MARK)
        host->problem("this --boundary covers GL only: a Vulkan frame ends when it is presented, "
                      "or where the program calls pxi_capture_vulkan_frame");
}

static void start_capturing(struct layer_device *device, const VkDeviceCreateInfo *info)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct layer_instance *instance = device->instance;
    VkPhysicalDeviceProperties properties;
    instance->GetPhysicalDeviceProperties(device->physical, &properties);
    char version[32];
    snprintf(version, sizeof version, "%u.%u.%u", VK_API_VERSION_MAJOR(properties.apiVersion),
             VK_API_VERSION_MINOR(properties.apiVersion),
             VK_API_VERSION_PATCH(properties.apiVersion));
    device->host->announce("vulkan", "", properties.deviceName, version,
                           instance->validated ? CAPTURE_CHECK_VULKAN_VALIDATION : 0,
                           instance->why_unvalidated);
    refuse_gl_options(device->host);
    list_queues(device, info);
    timing_open(device, info, &properties);
    pthread_once(&once, start_watching);
    replace_watched(NULL, device);
}

/* An extension's command and the core one that it became are the same thing. */
static PFN_vkVoidFunction find_command(const struct layer_device *device, const char *name,
                                       const char *extension_name)
{
    PFN_vkVoidFunction found = device->GetDeviceProcAddr(device->handle, extension_name);
    if (!found)
        found = device->GetDeviceProcAddr(device->handle, name);
    if (!found && strstr(name, "DebugUtils"))
        found = device->instance->GetInstanceProcAddr(device->instance->handle, name);
    return found;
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
    VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->handle = *handle;
#define DEVICE_COMMAND(name) \
    device->name = (PFN_vk##name)find_command(device, "vk" #name, "vk" #name "KHR");
#include "capture/vulkan/commands.def"
    layer_register(&device->entry, *handle);
    if (device->host)
        start_capturing(device, info);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle,
                                                 const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    replace_watched(device, NULL);
    swapchains_close(device);
    mark_close(device);
    timing_close(device);
    layer_unregister(&device->entry);
    device->DestroyDevice(handle, allocator);
    free(device);
}

const struct layer_hook device_lifetime_hooks[] = {
    LAYER_HOOK(CreateDevice, create_device), LAYER_HOOK(DestroyDevice, destroy_device), {0}};
