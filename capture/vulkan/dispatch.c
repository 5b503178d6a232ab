/* What the Vulkan loader sees of the layer. */
#include "capture/vulkan/blame/stage.h"
#include "capture/vulkan/depth.h"
#include "capture/vulkan/mark.h"
#include "capture/vulkan/no_raster.h"

static PFN_vkVoidFunction find_hook(const struct layer_hook *hooks, const char *name)
{
    while (hooks->name && strcmp(hooks->name, name) != 0)
        hooks++;
    return hooks->function;
}

/* Without a device, it gives the hooks of one that takes frames. */
static PFN_vkVoidFunction find_device_hook(const char *name, const struct layer_device *device)
{
    bool captured = !device || device->host, takes_frames = !device || device->recordings;
    bool profiled = device && device->timing;
    bool follows_barriers =
        profiled || (device && (device->has_frame_boundaries || depth_is_wanted(device)));
    /* The list ends at the first kind of hook that the device does not need. */
    const struct layer_hook *const lists[] = {device_lifetime_hooks,
                                              captured ? queue_hooks : NULL,
                                              submit_hooks,
                                              swapchain_hooks,
                                              present_hooks,
                                              takes_frames ? recording_hooks : NULL,
                                              pass_hooks,
                                              resource_hooks,
                                              copy_hooks,
                                              headless_hooks,
                                              attachment_hooks,
                                              render_pass_hooks,
                                              transfer_hooks,
                                              follows_barriers ? layout_hooks : NULL,
                                              profiled ? counting_hooks : NULL,
                                              pipeline_hooks,
                                              profiled && no_raster(device) ? no_raster_hooks
                                                                            : NULL,
                                              NULL};
    PFN_vkVoidFunction hook = NULL;
    for (size_t i = 0; lists[i] && !hook; i++)
        hook = find_hook(lists[i], name);
    return hook;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle,
                                                                     const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    const struct layer_device *device = layer_device_of(handle);
    if (strcmp(name, PXI_VULKAN_MARK_COMMAND) == 0)
        return layer_takes_frames(device->host) ? (PFN_vkVoidFunction)mark_frame : NULL;
    /* A command that the driver lacks must stay absent. */
    PFN_vkVoidFunction next = stage_wrap(device, name, device->GetDeviceProcAddr(handle, name));
    PFN_vkVoidFunction hook = next ? find_device_hook(name, device) : NULL;
    return hook ? hook : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle,
                                                                       const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_instance_proc_addr;
    PFN_vkVoidFunction hook = find_hook(instance_hooks, name);
    if (!hook)
        hook = find_hook(device_lifetime_hooks, name);
    if (hook || !handle)
        return hook;
    const struct layer_instance *instance = layer_instance_of(handle);
    PFN_vkVoidFunction next = instance->GetInstanceProcAddr(handle, name);
    if (next && instance->validated && (hook = find_hook(listener_hooks, name)))
        return hook;
    if (next && (hook = find_hook(x_surface_hooks, name)))
        return hook;
    if (next && (hook = find_hook(frame_boundary_hooks, name)))
        return hook;
    /* These device commands belong to an instance extension, so the loader asks for them here. */
    if (next && instance->host && strstr(name, "DebugUtils"))
        hook = find_device_hook(name, NULL);
    return hook ? hook : next;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
