#include "capture/vulkan/pacing.h"

#include <sys/uio.h>
#include <unistd.h>

enum {
    MAX_MODES = 32
};

/* Fails on read-only memory, where an assignment would crash the program. */
static bool try_to_store(const void **place, const void *value)
{
    return process_vm_writev(getpid(), &(struct iovec){(void *)&value, sizeof value}, 1,
                             &(struct iovec){(void *)place, sizeof value}, 1, 0) == sizeof value;
}

/* The structures before it may be newer than we are, so they cannot be copied. `head` is ours. */
static struct chain_cut cut_from_chain(const void **head, int type)
{
    const VkBaseInStructure *link = layer_find_in_chain(*head, (VkStructureType)type);
    const void **place = head;
    while (link && *place != link)
        place = (const void **)&((VkBaseOutStructure *)*place)->pNext;
    if (link && place == head)
        *head = link->pNext;
    else if (link && try_to_store(place, link->pNext))
        return (struct chain_cut){place, link};
    return (struct chain_cut){0};
}

void pacing_mend(struct chain_cut cut)
{
    if (cut.place)
        *cut.place = cut.removed;
}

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
    struct chain_cut cut = cut_from_chain(&info->pNext, TYPE_SWAPCHAIN_PRESENT_MODES);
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
    return device->timing ? cut_from_chain(&info->pNext, TYPE_SWAPCHAIN_PRESENT_MODE)
                          : (struct chain_cut){0};
}
