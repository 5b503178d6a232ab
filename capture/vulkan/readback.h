/* Copies images through two alternating staging buffers, so that the copy of one frame overlaps
 * the drawing of the next. Frames are delivered in order. Callers hold the device's frames_lock. */
#ifndef CAPTURE_VULKAN_READBACK_H
#define CAPTURE_VULKAN_READBACK_H

#include "capture/vulkan/effects.h"

/* Starts as all zeros. */
struct readback {
    struct readback_slot {
        struct picture picture;
        bool pending;
        struct capture_ticket ticket;
        const char *name;
    } slots[2];
    int next; /* the slot to use next, and so the older one */
};

struct readback_request {
    struct layer_queue *queue;
    VkImage image;
    VkImageLayout layout;
    VkFormat format;
    VkOffset3D offset;
    VkExtent2D extent;
    uint32_t mip_level, array_layer;
    uint32_t more_layers, more_slices; /* each comes below the one before in the frame */
    uint32_t wait_count, signal_count;
    const VkSemaphore *waits, *signals;
    struct capture_ticket ticket;
    const char *name; /* optional; must last until the frame is delivered */
};

/* CAPTURE_FORMAT_NONE if images of that format cannot be captured. */
enum capture_format readback_format(VkFormat format);
VkBufferImageCopy readback_region(const struct readback_request *request);

/* These three need no lock, and report their failures as problems. */
VkResult readback_describe(const struct layer_device *device,
                           const struct readback_request *request, struct capture_image *image);
/* Adds a copy to one of the program's command buffers. */
void readback_record(struct layer_device *device, VkCommandBuffer commands,
                     const struct readback_request *request, struct picture *picture);
VkResult readback_submit(const struct readback_request *request, struct picture *picture);

/* On failure, which is reported as a problem, no semaphore has been touched. */
VkResult readback_start(struct readback *readback, const struct readback_request *request);
/* Delivers pending frames: all of them, or without `wait` those that have arrived. */
VkResult readback_collect(struct readback *readback, const struct layer_device *device, bool wait);
/* Delivers pending frames and frees the buffers. */
void readback_release(struct readback *readback, const struct layer_device *device);

#endif
