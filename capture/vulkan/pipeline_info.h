/* Which parts of its state a graphics pipeline takes from its create info. */
#ifndef CAPTURE_VULKAN_PIPELINE_INFO_H
#define CAPTURE_VULKAN_PIPELINE_INFO_H

#include "capture/vulkan/layer.h"

/* The PIPELINE_PART flags of what it describes itself. A pointer to other state may point anywhere.
 */
VkFlags pipeline_info_parts(const VkGraphicsPipelineCreateInfo *info);
/* The list may be NULL. */
bool pipeline_info_is_dynamic(const VkPipelineDynamicStateCreateInfo *list, VkDynamicState part);

#endif
