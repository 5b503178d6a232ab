/* GPU times for `pixinspect profile`. Timestamps are written into the program's command buffers at
 * each label and render pass, and the layer's own commands around each submission reset and fetch
 * them. Unless the device is being profiled, all but the two submit functions do nothing. */
#ifndef CAPTURE_VULKAN_TIMING_H
#define CAPTURE_VULKAN_TIMING_H

#include "capture/vulkan/layer.h"

void timing_open(struct layer_device *device, const VkDeviceCreateInfo *info,
                 const VkPhysicalDeviceProperties *properties);
void timing_close(struct layer_device *device);

/* These three need the queue's lock. */
VkResult timing_submit(struct layer_queue *queue, uint32_t count, const VkSubmitInfo *batches,
                       VkFence fence);
VkResult timing_submit_2(struct layer_queue *queue, uint32_t count, const VkSubmitInfo2 *batches,
                         VkFence fence);
/* Opens a label on the queue, or with NULL closes one. */
void timing_queue_label(struct layer_queue *queue, const char *name);

void timing_begin_present(struct layer_device *device);
void timing_end_frame(struct layer_device *device, const struct capture_ticket *ticket);
/* Waits for the frames that have ended, and reports them. */
void timing_deliver(struct layer_device *device);

#endif
