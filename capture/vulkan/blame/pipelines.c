#include "capture/vulkan/blame/pipelines.h"

#include "capture/vulkan/blame/render_passes.h"

struct shader_module {
    struct object object;
    const uint32_t *words; // they last as long as the device
    size_t count;
};

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice handle,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreateShaderModule)(handle, info, allocator, created);
    if (result == VK_SUCCESS) {
        struct shader_module *module =
            object_add(device, OBJECT_SHADER_MODULE, (uint64_t)*created, sizeof *module);
        module->words = objects_keep(device, info->pCode, info->codeSize);
        module->count = info->codeSize / sizeof *module->words;
    }
    return result;
}

static void add_shader(struct blame_device *device, struct pipeline *pipeline,
                       const VkPipelineShaderStageCreateInfo *given, const struct spirv *code)
{
    if (!given->stage || given->stage >= 1 << MAX_STAGES)
        return;
    struct shader *shader = &pipeline->shaders[__builtin_ctz(given->stage)];
    shader->info = *given;
    own_VkPipelineShaderStageCreateInfo(&pipeline->object.arena, &shader->info);
    const struct shader_module *module = OBJECT_FIND(device, SHADER_MODULE, given->module);
    const VkShaderModuleCreateInfo *within =
        FIND_IN_CHAIN(&shader->info, SHADER_MODULE_CREATE_INFO);
    if (within)
        shader->code = (struct spirv){.words = within->pCode, .count = within->codeSize / 4};
    else if (code)
        shader->code = (struct spirv){.words = code->words, .count = code->count};
    else if (module)
        shader->code = (struct spirv){.words = module->words, .count = module->count};
}

static VkImageAspectFlags aspects_drawn(struct blame_device *device,
                                        const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineRenderingCreateInfo *formats =
        FIND_IN_CHAIN(info, PIPELINE_RENDERING_CREATE_INFO);
    if (info->renderPass)
        return render_pass_aspects(OBJECT_FIND(device, RENDER_PASS, info->renderPass),
                                   info->subpass);
    bool has_depth =
        !(pipeline_info_parts(info) &
          PIPELINE_PART_OUTPUT) || // it cannot know, and so must be valid
        (formats && (formats->depthAttachmentFormat || formats->stencilAttachmentFormat));
    return (has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
           (formats && formats->colorAttachmentCount ? VK_IMAGE_ASPECT_COLOR_BIT : 0);
}

// The pointers that Vulkan ignores may hold anything.
static VkGraphicsPipelineCreateInfo without_ignored(struct blame_device *device,
                                                    VkGraphicsPipelineCreateInfo info,
                                                    VkPipelineViewportStateCreateInfo *viewports)
{
#define IS_DYNAMIC(part) pipeline_info_is_dynamic(info.pDynamicState, VK_DYNAMIC_STATE_##part)
#define KEEP_IF(pointer, condition) ((pointer) = (condition) ? (pointer) : NULL)
    VkFlags parts = pipeline_info_parts(&info), stages = 0;
    if (!(parts & (PIPELINE_PART_GEOMETRY | PIPELINE_PART_FRAGMENTS)))
        info.stageCount = 0;
    for (uint32_t i = 0; i < info.stageCount; i++)
        stages |= info.pStages[i].stage;
    KEEP_IF(info.pRasterizationState, parts & PIPELINE_PART_GEOMETRY);
    bool rasterises = !info.pRasterizationState || IS_DYNAMIC(RASTERIZER_DISCARD_ENABLE) ||
                      !info.pRasterizationState->rasterizerDiscardEnable;
    bool has_vertices =
        parts & PIPELINE_PART_VERTEX_INPUT && !(stages & VK_SHADER_STAGE_MESH_BIT_NV);
    VkImageAspectFlags aspects =
        rasterises && parts & (PIPELINE_PART_FRAGMENTS | PIPELINE_PART_OUTPUT)
            ? aspects_drawn(device, &info)
            : 0;
    KEEP_IF(info.pVertexInputState, has_vertices && !IS_DYNAMIC(VERTEX_INPUT_EXT));
    KEEP_IF(info.pInputAssemblyState, has_vertices);
    KEEP_IF(info.pTessellationState, stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
    KEEP_IF(info.pViewportState, rasterises && parts & PIPELINE_PART_GEOMETRY);
    KEEP_IF(info.pMultisampleState, rasterises && parts & PIPELINE_PART_OUTPUT);
    KEEP_IF(info.pDepthStencilState,
            parts & PIPELINE_PART_FRAGMENTS && aspects & VK_IMAGE_ASPECT_DEPTH_BIT);
    KEEP_IF(info.pColorBlendState,
            parts & PIPELINE_PART_OUTPUT && aspects & VK_IMAGE_ASPECT_COLOR_BIT);
    if (info.pViewportState) {
        *viewports = *info.pViewportState;
        info.pViewportState = viewports;
        KEEP_IF(viewports->pViewports, !IS_DYNAMIC(VIEWPORT) && !IS_DYNAMIC(VIEWPORT_WITH_COUNT));
        KEEP_IF(viewports->pScissors, !IS_DYNAMIC(SCISSOR) && !IS_DYNAMIC(SCISSOR_WITH_COUNT));
    }
    return info;
}

// `info` is left pointing into the library, and into the pipeline's arena.
static void link_library(struct blame_device *device, struct pipeline *pipeline,
                         VkGraphicsPipelineCreateInfo *info, const struct pipeline *library)
{
    const VkGraphicsPipelineCreateInfo *part = &library->info;
#define TAKE(pointer) (info->pointer = part->pointer ? part->pointer : info->pointer)
    TAKE(pVertexInputState);
    TAKE(pInputAssemblyState);
    TAKE(pViewportState);
    TAKE(pRasterizationState);
    TAKE(pMultisampleState);
    TAKE(pDepthStencilState);
    TAKE(pColorBlendState);
    for (int i = 0; i < MAX_STAGES; i++)
        add_shader(device, pipeline, &library->shaders[i].info, &library->shaders[i].code);
    const VkPipelineDynamicStateCreateInfo *lists[] = {info->pDynamicState, part->pDynamicState};
    if (!lists[0] || !lists[1]) {
        TAKE(pDynamicState);
        return;
    }
    struct arena *arena = &pipeline->object.arena;
    VkPipelineDynamicStateCreateInfo *both = arena_copy(arena, lists[0], sizeof *both);
    VkDynamicState *states = arena_allocate(
        arena, (lists[0]->dynamicStateCount + lists[1]->dynamicStateCount) * sizeof *states);
    both->pDynamicStates = states;
    both->dynamicStateCount = 0;
    for (int list = 0; list < 2; list++)
        for (uint32_t i = 0; i < lists[list]->dynamicStateCount; i++)
            states[both->dynamicStateCount++] = lists[list]->pDynamicStates[i];
    info->pDynamicState = both;
}

static void add_graphics(struct blame_device *device, struct pipeline *pipeline,
                         const VkGraphicsPipelineCreateInfo *given)
{
    VkPipelineViewportStateCreateInfo viewports;
    VkGraphicsPipelineCreateInfo info = without_ignored(device, *given, &viewports);
    for (uint32_t i = 0; i < info.stageCount; i++)
        add_shader(device, pipeline, &info.pStages[i], NULL);
    info.stageCount = 0;
    const VkPipelineLibraryCreateInfoKHR *linked =
        FIND_IN_CHAIN(&info, PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        const struct pipeline *library = OBJECT_FIND(device, PIPELINE, linked->pLibraries[i]);
        if (library)
            link_library(device, pipeline, &info, library);
    }
    own_VkGraphicsPipelineCreateInfo(&pipeline->object.arena, &info);
    pipeline->info = info;
    pipeline->can_be_copied =
        pipeline_info_parts(given) == PIPELINE_ALL_PARTS && !pipeline->object.arena.lacks_something;
}

// Graphics pipelines have the numbers that `profile` gives them, and compute pipelines their own.
static struct pipeline *add_pipeline(struct blame_device *device, VkPipeline handle,
                                     VkPipelineBindPoint point)
{
    struct pipeline *pipeline =
        object_add(device, OBJECT_PIPELINE, (uint64_t)handle, sizeof *pipeline);
    pipeline->object.number = ++device->pipelines_created[point];
    pipeline->kind = point == VK_PIPELINE_BIND_POINT_COMPUTE ? "compute pipeline" : "pipeline";
    return pipeline;
}

// Those that could not be made are null, whatever the result.
static VKAPI_ATTR VkResult VKAPI_CALL create_graphics(VkDevice handle, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result =
        BELOW(device, CreateGraphicsPipelines)(handle, cache, count, infos, allocator, created);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++)
        if (created[i])
            add_graphics(device, add_pipeline(device, created[i], VK_PIPELINE_BIND_POINT_GRAPHICS),
                         &infos[i]);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice handle, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result =
        BELOW(device, CreateComputePipelines)(handle, cache, count, infos, allocator, created);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++)
        if (created[i])
            add_shader(device, add_pipeline(device, created[i], VK_PIPELINE_BIND_POINT_COMPUTE),
                       &infos[i].stage, NULL);
    return result;
}

struct pipeline *pipelines_find(struct blame_device *device, VkPipeline handle)
{
    // SPIR-V's execution model for each stage; the last two are those of VK_EXT_mesh_shader.
    static const uint32_t models[MAX_STAGES] = {0, 1, 2, 3, 4, 5, 5364, 5365};
    struct pipeline *pipeline = OBJECT_FIND(device, PIPELINE, handle);
    for (int i = 0; pipeline && !pipeline->is_reflected && i < MAX_STAGES; i++) {
        struct shader *shader = &pipeline->shaders[i];
        if (!shader->info.pName)
            continue;
        spirv_reflect(&shader->code, shader->info.pName, models[i], &pipeline->object.arena);
        shader->hash = blame_hash(0, shader->code.words, shader->code.count * sizeof(uint32_t));
        pipeline->can_be_copied &= shader->code.has_entry_point;
    }
    if (pipeline)
        pipeline->is_reflected = true;
    return pipeline;
}

static void forget_pipeline(struct blame_device *device, uint64_t key)
{
    const struct pipeline *pipeline = OBJECT_FIND(device, PIPELINE, key);
    for (int step = 0; pipeline && step < TRIAL_STEP_COUNT; step++)
        BELOW(device, DestroyPipeline)(device->handle, pipeline->trials[step], NULL);
    object_remove(device, OBJECT_PIPELINE, key);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline(VkDevice handle, VkPipeline doomed,
                                                   const VkAllocationCallbacks *allocator)
{
    struct blame_device *device = blame_device_of(handle);
    forget_pipeline(device, (uint64_t)doomed);
    BELOW(device, DestroyPipeline)(handle, doomed, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_layout(VkDevice handle,
                                                    const VkPipelineLayoutCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkPipelineLayout *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreatePipelineLayout)(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    struct pipeline_layout *layout =
        object_add(device, OBJECT_PIPELINE_LAYOUT, (uint64_t)*created, sizeof *layout);
    struct arena *arena = &layout->object.arena;
    layout->handle = *created;
    layout->allocator = arena_copy(arena, allocator, sizeof *allocator);
    layout->set_count = info->setLayoutCount;
    layout->sets = arena_allocate(arena, layout->set_count * sizeof(struct set_layout *));
    for (uint32_t i = 0; i < layout->set_count; i++)
        layout->sets[i] = descriptors_layout(device, info->pSetLayouts[i]);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_layout(VkDevice handle, VkPipelineLayout doomed,
                                                 const VkAllocationCallbacks *allocator)
{
    struct blame_device *device = blame_device_of(handle);
    struct pipeline_layout *layout = OBJECT_FIND(device, PIPELINE_LAYOUT, doomed);
    if (layout)
        layout->is_destroyed = true;
    else
        BELOW(device, DestroyPipelineLayout)(handle, doomed, allocator);
}

void pipelines_close(struct blame_device *device)
{
    for (const struct object *left; (left = table_any(&device->objects[OBJECT_PIPELINE]));)
        forget_pipeline(device, left->key);
    const struct pipeline_layout *layout;
    while ((layout = table_any(&device->objects[OBJECT_PIPELINE_LAYOUT]))) {
        if (layout->is_destroyed)
            BELOW(device, DestroyPipelineLayout)(device->handle, layout->handle, layout->allocator);
        object_remove(device, OBJECT_PIPELINE_LAYOUT, layout->object.key);
    }
}

DESTROY_HOOK(destroy_module, DestroyShaderModule, VkShaderModule, SHADER_MODULE)

const struct stage_hook stage_pipeline_hooks[] = {
    STAGE_HOOK(CreateShaderModule, create_module),
    STAGE_HOOK(DestroyShaderModule, destroy_module),
    STAGE_HOOK(CreateGraphicsPipelines, create_graphics),
    STAGE_HOOK(CreateComputePipelines, create_compute),
    STAGE_HOOK(DestroyPipeline, destroy_pipeline),
    STAGE_HOOK(CreatePipelineLayout, create_layout),
    STAGE_HOOK(DestroyPipelineLayout, destroy_layout),
    {0}};
