#include "capture/vulkan/pacing.h"

enum {
    MAX_MODES = 32
};

/* Returns FIFO for a surface that always waits. */
static VkPresentModeKHR fastest_mode(const struct layer_device *device, VkSurfaceKHR surface)
{
    const struct layer_instance *instance = device->instance;
    VkPresentModeKHR modes[MAX_MODES], fastest = VK_PRESENT_MODE_FIFO_KHR;
    uint32_t count = 0;
    instance->GetPhysicalDeviceSurfacePresentModesKHR(device->physical, surface, &count, NULL);
    count = count < MAX_MODES ? count : MAX_MODES;
    if (instance->GetPhysicalDeviceSurfacePresentModesKHR(device->physical, surface, &count,
                                                          modes) < 0)
        return fastest;
    for (uint32_t i = 0; i < count && fastest != VK_PRESENT_MODE_IMMEDIATE_KHR; i++)
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            fastest = modes[i];
    return fastest;
}

struct chain_cut pacing_free_swapchain(const struct layer_device *device,
                                       VkSwapchainCreateInfoKHR *info)
{
    if (!device->timing || layer_mode_is_shared(info->presentMode))
        return (struct chain_cut){0};
    VkPresentModeKHR fastest = fastest_mode(device, info->surface);
    VkSurfaceCapabilitiesKHR surface;
    if (fastest == VK_PRESENT_MODE_FIFO_KHR ||
        device->instance->GetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, info->surface,
                                                                  &surface) != VK_SUCCESS)
        return (struct chain_cut){0};
    /* This lists the modes that the program may switch between, and ours need not be one. */
    struct chain_cut cut = chain_cut(&info->pNext, TYPE_SWAPCHAIN_PRESENT_MODES);
    if (layer_find_in_chain(info->pNext, (VkStructureType)TYPE_SWAPCHAIN_PRESENT_MODES))
        return cut;
    if (info->presentMode != VK_PRESENT_MODE_IMMEDIATE_KHR &&
        info->presentMode != VK_PRESENT_MODE_MAILBOX_KHR)
        info->presentMode = fastest;
    /* The program may have asked for the smaller minimum of its own mode. */
    if (info->minImageCount < surface.minImageCount)
        info->minImageCount = surface.minImageCount;
    return cut;
}

struct chain_cut pacing_free_presentation(const struct layer_device *device, VkPresentInfoKHR *info)
{
    return device->timing ? chain_cut(&info->pNext, TYPE_SWAPCHAIN_PRESENT_MODE)
                          : (struct chain_cut){0};
}
