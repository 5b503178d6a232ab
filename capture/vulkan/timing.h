/* GPU times for `pixinspect profile`. Timestamps are written into the program's command buffers at
 * each label and render pass, and the layer's own commands around each submission reset and fetch
 * them. Unless the device is being profiled, all but the two submit functions do nothing. */
#ifndef CAPTURE_VULKAN_TIMING_H
#define CAPTURE_VULKAN_TIMING_H

#include "capture/vulkan/layer.h"

void timing_open(struct layer_device *device, const VkPhysicalDeviceProperties *properties);
void timing_close(struct layer_device *device);

/* The real clock, which the stepped one leaves alone in this library. */
int64_t timing_now(void);
/* Whether a command buffer that is recorded from now on gets a timestamp for each call. */
bool timing_wants_each_call(const struct layer_device *device, bool is_submitted_once);
/* Call it after a wait of the program's for that queue, or with NULL for all. `call` is a constant.
 */
void timing_stall(struct layer_device *device, struct layer_queue *queue, const char *call,
                  int64_t start_ns);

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
