/* The Vulkan part of the pixinspect capture library: lets a program without a swapchain hand an
 * image to `pixinspect capture` or `pixinspect test` as a named frame. It needs no linking, and
 * does nothing when the program runs on its own. */
#ifndef PIXINSPECT_CAPTURE_VULKAN_H
#define PIXINSPECT_CAPTURE_VULKAN_H

#include <stddef.h>
#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pxi_vulkan_frame {
    size_t size;      /* sizeof(pxi_vulkan_frame), so that fields can be added */
    const char *name; /* the file's name, without an extension */
    /* Owns the image and can transfer. The copy follows everything submitted to it so far. No
     * other thread may use it during the call. */
    VkQueue queue;
    /* A 2D colour image with one sample and VK_IMAGE_USAGE_TRANSFER_SRC_BIT. */
    VkImage image;
    VkImageLayout layout; /* the one it is in, and is left in */
    VkFormat format;
    VkExtent2D extent; /* of the level */
    uint32_t mip_level, array_layer;
} pxi_vulkan_frame;

#define PXI_VULKAN_MARK_COMMAND "vkMarkFramePIXINSPECT"
typedef VkResult(VKAPI_PTR *pxi_vulkan_mark_command)(VkDevice, const pxi_vulkan_frame *);

/* Returns when the image has been copied, so it may be reused or destroyed at once. Pass your own
 * vkGetDeviceProcAddr. Gives VK_SUCCESS also when nothing is capturing, and an error when the frame
 * could not be saved, which then fails the capture too. */
static inline VkResult pxi_capture_vulkan_frame(PFN_vkGetDeviceProcAddr get_device_proc_addr,
                                                VkDevice device, const pxi_vulkan_frame *frame)
{
    if (!get_device_proc_addr || !device)
        return VK_ERROR_VALIDATION_FAILED_EXT;
    PFN_vkVoidFunction found = get_device_proc_addr(device, PXI_VULKAN_MARK_COMMAND);
#ifdef __cplusplus
    pxi_vulkan_mark_command mark = reinterpret_cast<pxi_vulkan_mark_command>(found);
#else
    pxi_vulkan_mark_command mark = (pxi_vulkan_mark_command)found;
#endif
    return mark ? mark(device, frame) : VK_SUCCESS;
}

#ifdef __cplusplus
}
#endif

#endif
