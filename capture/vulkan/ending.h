/* Delivers the frames and times that are still on their way when a program ends without destroying
 * its device. */
#ifndef CAPTURE_VULKAN_ENDING_H
#define CAPTURE_VULKAN_ENDING_H

#include "capture/vulkan/layer.h"

void ending_watch_device(struct layer_device *device);
void ending_forget_device(struct layer_device *device);
/* Call this on each thread that ends a frame. */
void ending_watch_thread(void);

#endif
