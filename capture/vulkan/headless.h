/* Frames that are not presented: images that are copied to the host, and those that
 * VK_EXT_frame_boundary names.
 *
 * Such a frame ends in the call that submits it, which waits for its pixels. But a submission may
 * wait for a timeline semaphore that the program signals only afterwards. Frames behind one of
 * those stay in a backlog, and end once nothing holds them up. */
#ifndef CAPTURE_VULKAN_HEADLESS_H
#define CAPTURE_VULKAN_HEADLESS_H

#include "capture/vulkan/effects.h"

/* Whether the next four are needed. */
bool headless_may_have_frames(const struct layer_device *device);
/* In the order in which they are submitted: a wait before its batch is, the others afterwards. */
void headless_add_wait(struct layer_device *device, VkSemaphore semaphore, uint64_t value);
void headless_add_signal(struct layer_device *device, VkSemaphore semaphore, uint64_t value);
/* The picture is NULL if no pixels are wanted. Call it without the queue's lock. */
void headless_add_frame(struct layer_queue *queue, struct picture *picture);
/* Ends every frame that can be waited for. */
void headless_collect(struct layer_device *device);

bool headless_copies_end_frames(const struct layer_device *device);
/* For pixels that the host has already, which are NULL if they are not wanted. */
void headless_end_frame(struct layer_device *device, const struct capture_image *image,
                        void *pixels);
void headless_close(struct layer_device *device);

#endif
