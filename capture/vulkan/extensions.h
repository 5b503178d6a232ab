/* Lists of extensions: the driver's, and those that the layer enables for its own use. */
#ifndef CAPTURE_VULKAN_EXTENSIONS_H
#define CAPTURE_VULKAN_EXTENSIONS_H

#include "capture/vulkan/layer.h"

/* The caller frees the list, which has room for one more. Gives NULL without memory. */
VkExtensionProperties *extensions_of_driver(VkPhysicalDevice physical, uint32_t *count);
bool extensions_driver_has(VkPhysicalDevice physical, const char *name);

/* Copies a create info's list, with those of `added` that it lacks, and updates its count. `added`
 * ends with NULL. The caller frees the copy. Gives NULL without memory. */
const char **extensions_extend(const char *const *names, uint32_t *count, const char *const *added);

#endif
