#include "capture/vulkan/pipelines.h"

#include "capture/vulkan/no_raster.h"
#include "capture/vulkan/pipeline_info.h"
#include "capture/vulkan/timeline.h"

#include <stdio.h>

/* An entry outlives its pipeline, until a new one has the same handle. */
struct known_pipeline {
    uint64_t key;
    bool sets_topology, sets_restart;
    struct assembly assembly;
    char name[EVENT_NAME_SIZE];
};

static struct known_pipeline *find(struct layer_device *device, VkPipeline pipeline)
{
    return device->timing ? table_find(&device->timing->pipelines, (uint64_t)pipeline) : NULL;
}

void pipelines_name(struct layer_device *device, VkPipeline pipeline, const char *name)
{
    struct known_pipeline *known = find(device, pipeline);
    if (known && name && *name)
        snprintf(known->name, sizeof known->name, "%s", name);
}

void pipelines_describe(struct layer_device *device, VkPipeline pipeline,
                        char text[EVENT_NAME_SIZE])
{
    const struct known_pipeline *known = find(device, pipeline);
    if (known)
        memcpy(text, known->name, EVENT_NAME_SIZE);
}

static bool has_assembly(const VkGraphicsPipelineCreateInfo *info)
{
    VkFlags parts = pipeline_info_parts(info);
    for (uint32_t i = 0; parts & PIPELINE_PART_GEOMETRY && i < info->stageCount; i++)
        if (info->pStages[i].stage == VK_SHADER_STAGE_MESH_BIT_NV)
            return false;
    bool all_dynamic =
        pipeline_info_is_dynamic(info->pDynamicState, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY) &&
        pipeline_info_is_dynamic(info->pDynamicState, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE);
    return parts & PIPELINE_PART_VERTEX_INPUT && !all_dynamic && info->pInputAssemblyState;
}

static bool has_fixed_scissors(const VkGraphicsPipelineCreateInfo *info)
{
    if (!(pipeline_info_parts(info) & PIPELINE_PART_GEOMETRY) ||
        pipeline_info_is_dynamic(info->pDynamicState, VK_DYNAMIC_STATE_SCISSOR) ||
        pipeline_info_is_dynamic(info->pDynamicState, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
        return false;
    return info->pViewportState &&
           (pipeline_info_is_dynamic(info->pDynamicState,
                                     VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) ||
            (info->pRasterizationState && !info->pRasterizationState->rasterizerDiscardEnable));
}

static void remember(struct layer_device *device, VkPipeline pipeline,
                     const VkGraphicsPipelineCreateInfo *info)
{
    struct known_pipeline *known =
        layer_remember(device, &device->timing->pipelines, (uint64_t)pipeline, sizeof *known);
    if (!known)
        return;
    if (has_assembly(info)) {
        known->sets_topology =
            !pipeline_info_is_dynamic(info->pDynamicState, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
        known->sets_restart = !pipeline_info_is_dynamic(info->pDynamicState,
                                                        VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE);
        known->assembly = (struct assembly){info->pInputAssemblyState->topology,
                                            info->pInputAssemblyState->primitiveRestartEnable};
    }
    const VkPipelineLibraryCreateInfoKHR *linked =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        const struct known_pipeline *library = find(device, linked->pLibraries[i]);
        if (library && (library->sets_topology || library->sets_restart))
            *known = (struct known_pipeline){known->key, library->sets_topology,
                                             library->sets_restart, .assembly = library->assembly};
    }
    snprintf(known->name, sizeof known->name, "pipeline %u", ++device->timing->pipelines_made);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice handle, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkGraphicsPipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkGraphicsPipelineCreateInfo *changed = calloc((size_t)count + 1, sizeof *changed);
    VkPipelineViewportStateCreateInfo *viewports = calloc((size_t)count + 1, sizeof *viewports);
    for (uint32_t i = 0; i < count; i++) {
        created[i] = VK_NULL_HANDLE;
        if (!changed || !viewports)
            continue;
        changed[i] = infos[i];
        if (no_raster(device) && has_fixed_scissors(&infos[i])) {
            viewports[i] = *infos[i].pViewportState;
            viewports[i].pScissors =
                no_raster_scissors(viewports[i].scissorCount, viewports[i].pScissors);
            changed[i].pViewportState = &viewports[i];
        }
    }
    VkResult result =
        changed && viewports
            ? device->CreateGraphicsPipelines(handle, cache, count, changed, allocator, created)
            : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        if (created[i])
            remember(device, created[i], &infos[i]);
    free(changed);
    free(viewports);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                                                VkPipeline pipeline)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    const struct known_pipeline *known =
        point == VK_PIPELINE_BIND_POINT_GRAPHICS ? find(device, pipeline) : NULL;
    if (recording && known) {
        recording->pipeline = pipeline;
        if (known->sets_topology)
            recording->assembly.topology = known->assembly.topology;
        if (known->sets_restart)
            recording->assembly.restarts = known->assembly.restarts;
    }
    device->CmdBindPipeline(commands, point, pipeline);
}

static VKAPI_ATTR void VKAPI_CALL bind_shaders(VkCommandBuffer commands, uint32_t count,
                                               const VkShaderStageFlagBits *stages,
                                               const void *shaders)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    for (uint32_t i = 0; recording && i < count; i++)
        if (stages[i] != VK_SHADER_STAGE_COMPUTE_BIT)
            recording->pipeline = VK_NULL_HANDLE;
    device->CmdBindShaders(commands, count, stages, shaders);
}

static VKAPI_ATTR void VKAPI_CALL set_topology(VkCommandBuffer commands,
                                               VkPrimitiveTopology topology)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    if (recording)
        recording->assembly.topology = topology;
    device->CmdSetPrimitiveTopology(commands, topology);
}

static VKAPI_ATTR void VKAPI_CALL set_restart(VkCommandBuffer commands, VkBool32 restarts)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    if (recording)
        recording->assembly.restarts = restarts;
    device->CmdSetPrimitiveRestartEnable(commands, restarts);
}

const struct layer_hook pipeline_hooks[] = {
    LAYER_HOOK(CreateGraphicsPipelines, create_pipelines),
    LAYER_HOOK(CmdBindPipeline, bind_pipeline),
    {"vkCmdBindShadersEXT", (PFN_vkVoidFunction)bind_shaders},
    LAYER_HOOK(CmdSetPrimitiveTopology, set_topology),
    LAYER_HOOK(CmdSetPrimitiveTopologyEXT, set_topology),
    LAYER_HOOK(CmdSetPrimitiveRestartEnable, set_restart),
    LAYER_HOOK(CmdSetPrimitiveRestartEnableEXT, set_restart),
    {0}};
