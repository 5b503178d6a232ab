/* What `profile` knows of graphics pipelines: their names, and the primitives that they make. */
#ifndef CAPTURE_VULKAN_PIPELINES_H
#define CAPTURE_VULKAN_PIPELINES_H

#include "capture/vulkan/recording.h"

void pipelines_name(struct layer_device *device, VkPipeline pipeline, const char *name);
/* Gives its name, or else its place in the order of creation. Leaves `text` alone for no pipeline.
 */
void pipelines_describe(struct layer_device *device, VkPipeline pipeline,
                        char text[EVENT_NAME_SIZE]);

#endif
