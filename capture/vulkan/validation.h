/* Turns Khronos validation's findings into messages, and keeps the program from muting them. */
#ifndef CAPTURE_VULKAN_VALIDATION_H
#define CAPTURE_VULKAN_VALIDATION_H

#include "capture/vulkan/layer.h"

enum {
    VALIDATION_MAX_LINKS = 32
};

/* The program's create info with our changes. It points into itself, so it must not be moved. */
struct validation_request {
    VkInstanceCreateInfo info;
    VkDebugUtilsMessengerCreateInfoEXT messenger;
    const char **extensions;
    union validation_link {
        VkBaseOutStructure base;
        VkLayerInstanceCreateInfo loader;
        VkDebugUtilsMessengerCreateInfoEXT messenger;
        VkDebugReportCallbackCreateInfoEXT report;
        VkValidationFeaturesEXT features;
    } links[VALIDATION_MAX_LINKS];
};

/* Whether the validation layer is among `layers`, the ones below ours. */
bool validation_is_loaded(const VkLayerInstanceLink *layers);

/* Changes request->info, and sets the instance's `validated` or `why_unvalidated`. The caller frees
 * request->extensions. */
void validation_prepare(struct layer_instance *instance, struct validation_request *request);
/* Starts listening, once the instance exists. */
void validation_start(struct layer_instance *instance);
void validation_stop(struct layer_instance *instance);

#endif
