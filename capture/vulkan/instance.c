/* Instances and their surfaces. */
#include "capture/vulkan/depth_resolve.h"
#include "capture/vulkan/extensions.h"
#include "capture/vulkan/listeners.h"
#include "capture/vulkan/validation.h"

#include <X11/Xlib.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

static VkLayerInstanceCreateInfo *find_link_info(const VkInstanceCreateInfo *info)
{
    const VkLayerInstanceCreateInfo *link = info->pNext;
    while ((link = layer_find_in_chain(link, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)) &&
           link->function != VK_LAYER_LINK_INFO)
        link = link->pNext;
    return (VkLayerInstanceCreateInfo *)link; /* each layer advances it: the loader's rule */
}

/* Zink is a GL driver. The GL hook captures those programs, and what zink does is not theirs. */
static bool is_a_gl_driver(const VkApplicationInfo *application)
{
    return application && application->pEngineName &&
           strcmp(application->pEngineName, "mesa zink") == 0;
}

/* A program can misuse an instance without ever making a device. */
static void announce(const struct layer_instance *instance)
{
    instance->host->graphics_started();
    if (instance->why_unvalidated)
        layer_problem(instance->host, CAPTURE_UNCHECKED_FORMAT, instance->why_unvalidated);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link = find_link_info(info);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct layer_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkLayerInstanceLink *below = link->u.pLayerInfo;
    link->u.pLayerInfo = below->pNext;
    instance->GetInstanceProcAddr = below->pfnNextGetInstanceProcAddr;
    instance->hook = capture_host_find("pixinspect_layer_host");
    instance->host = is_a_gl_driver(info->pApplicationInfo) ? NULL : instance->hook;
    instance->program_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;

    struct validation_request request = {.info = *info};
    if (instance->hook && instance->hook->config->flags & CAPTURE_WANT_API_CHECKS)
        validation_prepare(instance, below, &request);
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->GetInstanceProcAddr(NULL, "vkCreateInstance");
    const char **extensions =
        extensions_extend(request.info.ppEnabledExtensionNames, &request.info.enabledExtensionCount,
                          depth_resolve_instance_extensions(instance));
    request.info.ppEnabledExtensionNames = extensions;
    layer_set_creating(instance, true);
    VkResult result =
        extensions ? create(&request.info, allocator, handle) : VK_ERROR_OUT_OF_HOST_MEMORY;
    layer_set_creating(instance, false);
    free((void *)extensions);
    validation_request_release(&request);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }
    instance->handle = *handle;
#define INSTANCE_COMMAND(name) \
    instance->name = (PFN_vk##name)instance->GetInstanceProcAddr(*handle, "vk" #name);
#include "capture/vulkan/commands.def"
    instance->create_xcb_surface = instance->GetInstanceProcAddr(*handle, "vkCreateXcbSurfaceKHR");
    instance->create_xlib_surface =
        instance->GetInstanceProcAddr(*handle, "vkCreateXlibSurfaceKHR");
    layer_register(&instance->entry, *handle);
    validation_start(instance);
    if (instance->host)
        announce(instance);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle,
                                                   const VkAllocationCallbacks *allocator)
{
    struct layer_instance *instance = layer_instance_of(handle);
    validation_stop(instance);
    layer_unregister(&instance->entry);
    instance->DestroyInstance(handle, allocator);
    listeners_release(instance->listeners);
    free(instance);
}

/* A program may ask a driver about newer structures before it makes a device. */
static VKAPI_ATTR VkResult VKAPI_CALL enumerate_devices(VkInstance handle, uint32_t *count,
                                                        VkPhysicalDevice *devices)
{
    struct layer_instance *instance = layer_instance_of(handle);
    VkResult result = instance->EnumeratePhysicalDevices(handle, count, devices);
    for (uint32_t i = 0; instance->validated && result >= 0 && devices && i < *count; i++) {
        VkPhysicalDeviceProperties properties;
        layer_acting_alone = true;
        instance->GetPhysicalDeviceProperties(devices[i], &properties);
        layer_acting_alone = false;
        if (properties.apiVersion > instance->driver_version)
            instance->driver_version = properties.apiVersion;
    }
    return result;
}

static VkResult note_window(const struct layer_instance *instance, VkResult result,
                            const VkSurfaceKHR *surface, uintptr_t window)
{
    if (instance->host && result == VK_SUCCESS)
        instance->host->surface_note_window((uintptr_t)*surface, window);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_xcb_surface(VkInstance handle,
                                                         const VkXcbSurfaceCreateInfoKHR *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSurfaceKHR *surface)
{
    const struct layer_instance *instance = layer_instance_of(handle);
    PFN_vkCreateXcbSurfaceKHR create = (PFN_vkCreateXcbSurfaceKHR)instance->create_xcb_surface;
    return note_window(instance, create(handle, info, allocator, surface), surface, info->window);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_xlib_surface(VkInstance handle,
                                                          const VkXlibSurfaceCreateInfoKHR *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkSurfaceKHR *surface)
{
    const struct layer_instance *instance = layer_instance_of(handle);
    PFN_vkCreateXlibSurfaceKHR create = (PFN_vkCreateXlibSurfaceKHR)instance->create_xlib_surface;
    return note_window(instance, create(handle, info, allocator, surface), surface, info->window);
}

const struct layer_hook x_surface_hooks[] = {LAYER_HOOK(CreateXcbSurfaceKHR, create_xcb_surface),
                                             LAYER_HOOK(CreateXlibSurfaceKHR, create_xlib_surface),
                                             {0}};

static VKAPI_ATTR void VKAPI_CALL destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                                  const VkAllocationCallbacks *allocator)
{
    struct layer_instance *instance = layer_instance_of(handle);
    if (instance->host)
        instance->host->surface_forget_window((uintptr_t)surface);
    instance->DestroySurfaceKHR(handle, surface, allocator);
    if (instance->host && surface)
        instance->host->surface_retire((uintptr_t)surface);
}

const struct layer_hook instance_hooks[] = {LAYER_HOOK(CreateInstance, create_instance),
                                            LAYER_HOOK(DestroyInstance, destroy_instance),
                                            LAYER_HOOK(DestroySurfaceKHR, destroy_surface),
                                            LAYER_HOOK(EnumeratePhysicalDevices, enumerate_devices),
                                            {0}};
