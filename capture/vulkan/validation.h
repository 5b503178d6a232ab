/* Listens to Khronos validation, and turns its findings into messages. */
#ifndef CAPTURE_VULKAN_VALIDATION_H
#define CAPTURE_VULKAN_VALIDATION_H

#include "capture/vulkan/layer.h"

/* The program's create info with our changes. It points into itself, so it must not be moved. */
struct validation_request {
    VkInstanceCreateInfo info;
    VkDebugUtilsMessengerCreateInfoEXT messenger;
    const char **extensions;
    struct settings_chain chain;
};

/* Changes request->info, and sets the instance's `settings`, and its `validated` or
 * `why_unvalidated`. `layers` are the ones below ours. */
void validation_prepare(struct layer_instance *instance, const VkLayerInstanceLink *layers,
                        struct validation_request *request);
void validation_request_release(struct validation_request *request);
/* Starts listening, once the instance exists. */
void validation_start(struct layer_instance *instance);
void validation_stop(struct layer_instance *instance);

#endif
