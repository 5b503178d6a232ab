#include "capture/vulkan/pipeline_info.h"

VkFlags pipeline_info_parts(const VkGraphicsPipelineCreateInfo *info)
{
    const struct pipeline_parts *parts =
        layer_find_in_chain(info->pNext, (VkStructureType)TYPE_PIPELINE_PARTS);
    const VkPipelineLibraryCreateInfoKHR *linked =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    bool is_partial =
        info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (linked && linked->libraryCount);
    return parts ? parts->flags : is_partial ? 0 : PIPELINE_ALL_PARTS;
}

bool pipeline_info_is_dynamic(const VkPipelineDynamicStateCreateInfo *list, VkDynamicState part)
{
    for (uint32_t i = 0; list && i < list->dynamicStateCount; i++)
        if (list->pDynamicStates[i] == part)
            return true;
    return false;
}
