#include "capture/vulkan/blame/bindings.h"

static void bind_sets(struct bindings *bound, struct blame_device *device,
                      const CmdBindDescriptorSets_arguments *it)
{
    uint32_t offsets_taken = 0;
    for (uint32_t i = 0; it->pipelineBindPoint <= VK_PIPELINE_BIND_POINT_COMPUTE &&
                         i < it->descriptorSetCount && it->firstSet + i < MAX_SETS;
         i++) {
        const struct set *set = OBJECT_FIND(device, SET, it->pDescriptorSets[i]);
        uint32_t needed = set && set->layout ? set->layout->dynamic_count : 0;
        bool has_offsets = needed && offsets_taken + needed <= it->dynamicOffsetCount;
        bound->sets[it->pipelineBindPoint][it->firstSet + i] =
            (struct bound_set){set, has_offsets ? it->pDynamicOffsets + offsets_taken : NULL};
        offsets_taken += needed;
    }
}

// Each push makes a new set, so that a copy of the bindings stays as it was.
static void push_set(struct bindings *bound, struct blame_device *device,
                     const CmdPushDescriptorSetKHR_arguments *it, struct arena *arena)
{
    const struct pipeline_layout *layout = OBJECT_FIND(device, PIPELINE_LAYOUT, it->layout);
    if (it->pipelineBindPoint > VK_PIPELINE_BIND_POINT_COMPUTE || it->set >= MAX_SETS || !layout ||
        it->set >= layout->set_count || !layout->sets[it->set])
        return;
    struct bound_set *place = &bound->sets[it->pipelineBindPoint][it->set];
    struct set *pushed = arena_allocate(arena, sizeof *pushed);
    pushed->layout = layout->sets[it->set];
    size_t size = pushed->layout->descriptor_count * sizeof *pushed->descriptors;
    pushed->descriptors = arena_allocate(arena, size);
    if (place->set && place->set->layout == pushed->layout)
        memcpy(pushed->descriptors, place->set->descriptors, size);
    for (uint32_t i = 0; i < it->descriptorWriteCount; i++)
        descriptors_write(pushed, &it->pDescriptorWrites[i]);
    *place = (struct bound_set){pushed, NULL};
}

static void push_constants(struct bindings *bound, const CmdPushConstants_arguments *it)
{
    for (int stage = 0; stage < MAX_STAGES && it->pValues; stage++)
        if (it->stageFlags >> stage & 1 && (uint64_t)it->offset + it->size <= MAX_CONSTANTS)
            memcpy(bound->constants[stage] + it->offset, it->pValues, it->size);
}

static void bind_vertices(struct bindings *bound, const CmdBindVertexBuffers2_arguments *it)
{
    for (uint32_t i = 0; i < it->bindingCount && it->firstBinding + i < MAX_VERTEX_BUFFERS; i++)
        bound->vertices[it->firstBinding + i] = (struct bound_buffer){
            it->pBuffers[i], it->pOffsets[i], it->pStrides ? it->pStrides[i] : 0};
}

#ifdef VK_KHR_maintenance6
// These commands name stages where the older ones name a bind point.
static void apply_by_stages(struct bindings *bound, struct blame_device *device,
                            const struct command *command, struct arena *arena)
{
    const VkShaderStageFlags stages[] = {
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_MESH_BIT_NV | VK_SHADER_STAGE_TASK_BIT_NV,
        VK_SHADER_STAGE_COMPUTE_BIT};
    for (VkPipelineBindPoint point = 0; point <= VK_PIPELINE_BIND_POINT_COMPUTE; point++) {
        WHEN (command, CmdBindDescriptorSets2KHR, it) {
            const VkBindDescriptorSetsInfoKHR *info = it->pBindDescriptorSetsInfo;
            if (info->stageFlags & stages[point])
                bind_sets(bound, device,
                          &(CmdBindDescriptorSets_arguments){
                              point, info->layout, info->firstSet, info->descriptorSetCount,
                              info->pDescriptorSets, info->dynamicOffsetCount,
                              info->pDynamicOffsets});
        }
        WHEN (command, CmdPushDescriptorSet2KHR, it) {
            const VkPushDescriptorSetInfoKHR *info = it->pPushDescriptorSetInfo;
            if (info->stageFlags & stages[point])
                push_set(bound, device,
                         &(CmdPushDescriptorSetKHR_arguments){point, info->layout, info->set,
                                                              info->descriptorWriteCount,
                                                              info->pDescriptorWrites},
                         arena);
        }
    }
    WHEN (command, CmdPushConstants2KHR, it) {
        const VkPushConstantsInfoKHR *info = it->pPushConstantsInfo;
        push_constants(bound,
                       &(CmdPushConstants_arguments){info->layout, info->stageFlags, info->offset,
                                                     info->size, info->pValues});
    }
}
#endif

void bindings_apply(struct bindings *bound, struct blame_device *device,
                    const struct command *command, struct arena *arena)
{
    fixed_state_apply(&bound->commanded, command);
    WHEN (command, CmdBindPipeline, it)
        if (it->pipelineBindPoint <= VK_PIPELINE_BIND_POINT_COMPUTE)
            bound->pipelines[it->pipelineBindPoint] = pipelines_find(device, it->pipeline);
    WHEN (command, CmdBindDescriptorSets, it)
        bind_sets(bound, device, it);
    WHEN (command, CmdPushDescriptorSetKHR, it)
        push_set(bound, device, it, arena);
    WHEN (command, CmdPushConstants, it)
        push_constants(bound, it);
    WHEN (command, CmdBindVertexBuffers, it)
        bind_vertices(bound,
                      &(CmdBindVertexBuffers2_arguments){it->firstBinding, it->bindingCount,
                                                         it->pBuffers, it->pOffsets, NULL, NULL});
    WHEN (command, CmdBindVertexBuffers2, it)
        bind_vertices(bound, it);
    WHEN (command, CmdBindIndexBuffer, it) {
        bound->indices = (struct bound_buffer){it->buffer, it->offset, 0};
        bound->index_type = it->indexType;
    }
    WHEN (command, CmdSetVertexInputEXT, it)
        bound->vertex_input = it;
#ifdef VK_KHR_maintenance5
    WHEN (command, CmdBindIndexBuffer2KHR, it) {
        bound->indices = (struct bound_buffer){it->buffer, it->offset, 0};
        bound->index_type = it->indexType;
    }
#endif
#ifdef VK_KHR_maintenance6
    apply_by_stages(bound, device, command, arena);
#endif
#ifdef VK_EXT_shader_object
    // Blame knows nothing of shader objects, but the pipeline that they replace is not to blame.
    WHEN (command, CmdBindShadersEXT, it)
        for (uint32_t i = 0; i < it->stageCount; i++)
            bound->pipelines[it->pStages[i] == VK_SHADER_STAGE_COMPUTE_BIT] = NULL;
#endif
}

struct fixed_state bindings_fixed_state(const struct bindings *bound)
{
    const struct pipeline *pipeline = bound->pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS];
    if (!pipeline)
        return bound->commanded;
    struct fixed_state state = fixed_state_of(&pipeline->info);
    fixed_state_override(&state, &bound->commanded, pipeline->info.pDynamicState);
    return state;
}
