/* What the layer knows of each swapchain. All of it is guarded by the device's frames_lock. */
#ifndef CAPTURE_VULKAN_SWAPCHAIN_H
#define CAPTURE_VULKAN_SWAPCHAIN_H

#include "capture/vulkan/readback.h"

struct swapchain {
    struct swapchain *next;
    VkSwapchainKHR handle; /* null once destroyed, while its semaphores live on */
    uintptr_t surface;     /* frames are counted per surface, across swapchains */
    VkFormat format;
    VkExtent2D extent;
    VkImageLayout layout;            /* at presentation */
    const char *unreadable;          /* why its images cannot be copied, or NULL */
    struct layer_queue *spare_queue; /* for copies that the present queue cannot make; or NULL */
    struct readback readback;
    uint32_t image_count;
    struct swapchain_image {
        VkImage handle;
        /* Links the copy to a presentation that has no semaphore of the program's. It is free again
         * once the program has acquired this image anew. */
        VkSemaphore copied;
    } images[];
};

struct swapchain *swapchain_find(const struct layer_device *device, VkSwapchainKHR handle);

/* Takes the lock itself. */
void swapchains_deliver(struct layer_device *device);
/* At the end of the device, when no other thread may use it. */
void swapchains_close(struct layer_device *device);

#endif
