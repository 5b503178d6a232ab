#include "capture/vulkan/blame/trial_pipeline.h"

enum {
    ALL_CHANNELS = 0xF
};

static bool measures(enum trial_step step)
{
    return step >= TRIAL_MEASURING;
}

// Whether the trial's pipeline fixes this part of the state, whatever a command has set.
static bool is_overridden(VkDynamicState part, enum trial_step step)
{
    switch (part) {
    case VK_DYNAMIC_STATE_CULL_MODE:
        return step == TRIAL_COVERAGE;
    case VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE:
        return step != TRIAL_STENCIL && step != TRIAL_DEPTH;
    case VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE:
    case VK_DYNAMIC_STATE_DEPTH_COMPARE_OP:
    case VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE:
        return step != TRIAL_DEPTH;
#ifdef VK_EXT_extended_dynamic_state3
    case VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT:
    case VK_DYNAMIC_STATE_SAMPLE_MASK_EXT:
        return step < TRIAL_SHADING;
    case VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT:
    case VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT:
#endif
    case VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE:
    case VK_DYNAMIC_STATE_STENCIL_WRITE_MASK:
    case VK_DYNAMIC_STATE_SCISSOR: // it is added again
        return true;
    default:
        return false;
    }
}

static const VkPipelineDynamicStateCreateInfo *
vary_dynamic(struct arena *arena, const VkPipelineDynamicStateCreateInfo *given,
             enum trial_step step)
{
    uint32_t given_count = given ? given->dynamicStateCount : 0, count = 0;
    VkDynamicState *parts = arena_allocate(arena, (given_count + 1) * sizeof *parts);
    for (uint32_t i = 0; i < given_count; i++)
        if (!is_overridden(given->pDynamicStates[i], step))
            parts[count++] = given->pDynamicStates[i];
    if (!pipeline_info_is_dynamic(given, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
        parts[count++] = VK_DYNAMIC_STATE_SCISSOR;
    const VkPipelineDynamicStateCreateInfo varied = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = count,
        .pDynamicStates = parts};
    return arena_copy(arena, &varied, sizeof varied);
}

static void vary_tests(VkPipelineDepthStencilStateCreateInfo *tests, enum trial_step step)
{
    tests->depthWriteEnable = measures(step);
    tests->front.writeMask = tests->back.writeMask = 0;
    tests->stencilTestEnable &= step == TRIAL_STENCIL || step == TRIAL_DEPTH;
    if (step == TRIAL_DEPTH)
        return;
    tests->depthBoundsTestEnable = false;
    tests->depthTestEnable = measures(step);
    tests->depthCompareOp = step == TRIAL_MEASURING_REVERSED ? VK_COMPARE_OP_GREATER_OR_EQUAL
                                                             : VK_COMPARE_OP_LESS_OR_EQUAL;
}

// `info` owns all that it points to.
static void vary_state(VkGraphicsPipelineCreateInfo *info, enum trial_step step)
{
    const VkPipelineColorBlendStateCreateInfo *blending = info->pColorBlendState;
    for (uint32_t i = 0; blending && blending->pAttachments && i < blending->attachmentCount; i++)
        ((VkPipelineColorBlendAttachmentState *)blending->pAttachments)[i] =
            (VkPipelineColorBlendAttachmentState){.colorWriteMask =
                                                      step == TRIAL_COLOURING ? ALL_CHANNELS : 0};
    if (info->pDepthStencilState)
        vary_tests((VkPipelineDepthStencilStateCreateInfo *)info->pDepthStencilState, step);
    if (step == TRIAL_COVERAGE)
        ((VkPipelineRasterizationStateCreateInfo *)info->pRasterizationState)->cullMode = 0;
    VkPipelineMultisampleStateCreateInfo *samples = (void *)info->pMultisampleState;
    if (step < TRIAL_SHADING && samples) {
        samples->alphaToCoverageEnable = false;
        samples->pSampleMask = NULL;
    }
}

VkPipeline trial_pipeline_make(struct run *run, const struct pipeline *pipeline,
                               enum trial_step step)
{
    const struct blame_device *device = run->device;
    struct arena arena = {0};
    VkGraphicsPipelineCreateInfo info = pipeline->info;
    own_VkGraphicsPipelineCreateInfo(&arena, &info);
    vary_state(&info, step);
    info.pDynamicState = vary_dynamic(&arena, info.pDynamicState, step);
    info.flags &=
        ~(VkPipelineCreateFlags)(VK_PIPELINE_CREATE_DERIVATIVE_BIT |
                                 VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    info.renderPass = run->pass.begin ? run->pass.begin->renderPass : VK_NULL_HANDLE;
    VkPipelineCreationFeedbackCreateInfo *feedback =
        (void *)FIND_IN_CHAIN(&info, PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    info.pStages = stages;
    for (int i = 0; i < MAX_STAGES; i++) {
        const struct shader *shader = &pipeline->shaders[i];
        if (!shader->info.stage || (i == FRAGMENT_STAGE && step < TRIAL_SHADING))
            continue;
        VkPipelineShaderStageCreateInfo *stage = &stages[info.stageCount++];
        *stage = shader->info;
        VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = shader->code.count * sizeof(uint32_t),
                                         .pCode = shader->code.words};
        if (stage->module) // the program's may be gone
            blame_require(
                BELOW(device, CreateShaderModule)(device->handle, &code, NULL, &stage->module));
    }
    if (feedback && feedback->pipelineStageCreationFeedbackCount)
        feedback->pipelineStageCreationFeedbackCount = info.stageCount;
    VkPipeline made;
    blame_require(BELOW(device, CreateGraphicsPipelines)(device->handle, VK_NULL_HANDLE, 1, &info,
                                                         NULL, &made));
    for (uint32_t i = 0; i < info.stageCount; i++)
        BELOW(device, DestroyShaderModule)(device->handle, stages[i].module, NULL);
    arena_release(&arena);
    return made;
}
