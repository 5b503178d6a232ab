/* Proves that validation is on, by making one mistake for each family of checks on a new device. */
#ifndef CAPTURE_VULKAN_PROOF_H
#define CAPTURE_VULKAN_PROOF_H

#include "capture/vulkan/layer.h"

/* Needs the device's queues. Reports a problem, and returns false, if a mistake goes unnoticed. */
bool proof_run(const struct layer_device *device);

/* Whether this thread is in proof_run. If so, a message is about our calls and not the program's.
 */
bool proof_is_running(void);
/* Takes such a message. Returns whether validation should keep the call from the driver. */
bool proof_hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity);

#endif
