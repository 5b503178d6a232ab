#include "capture/vulkan/blame/trial.h"

#include "capture/vulkan/blame/inputs.h"
#include "capture/vulkan/blame/pieces.h"

enum {
    FRAGMENT_STAGE = 4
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
        return step < TRIAL_SHADING;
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
    if (!fixed_state_is_dynamic(given, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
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
            (VkPipelineColorBlendAttachmentState){0};
    if (info->pDepthStencilState)
        vary_tests((VkPipelineDepthStencilStateCreateInfo *)info->pDepthStencilState, step);
    if (step == TRIAL_COVERAGE)
        ((VkPipelineRasterizationStateCreateInfo *)info->pRasterizationState)->cullMode = 0;
    if (step < TRIAL_SHADING && info->pMultisampleState)
        ((VkPipelineMultisampleStateCreateInfo *)info->pMultisampleState)->alphaToCoverageEnable =
            0;
}

static VkPipeline make_pipeline(struct run *run, const struct pipeline *pipeline,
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

struct trial {
    struct run *run;
    const struct call *call;
    struct pipeline *pipeline;
    struct fixed_state state;
    VkRect2D pixel;
};

static void draw(const struct trial *trial, enum trial_step step)
{
    struct run *run = trial->run;
    struct pipeline *pipeline = trial->pipeline;
    if (!pipeline->trials[step])
        pipeline->trials[step] = make_pipeline(run, pipeline, step);
    run_give_settings(run);
    BELOW(run->device, CmdBindPipeline)
    (run->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->trials[step]);
    if (fixed_state_is_dynamic(pipeline->info.pDynamicState, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
        BELOW(run->device, CmdSetScissorWithCount)(run->commands, 1, &trial->pixel);
    else
        BELOW(run->device, CmdSetScissor)(run->commands, 0, 1, &trial->pixel);
    run_replay(run, trial->call->command);
}

static bool gets_through(const struct trial *trial, enum trial_step step)
{
    struct run *run = trial->run;
    const struct blame_device *device = run->device;
    BELOW(device, CmdResetQueryPool)(run_commands(run), run->query, 0, 1);
    piece_open(run, (struct piece){.area = &trial->pixel});
    BELOW(device, CmdBeginQuery)(run->commands, run->query, 0, 0);
    draw(trial, step);
    BELOW(device, CmdEndQuery)(run->commands, run->query, 0);
    piece_close(run);
    run_flush(run);
    uint64_t samples = 0;
    blame_require(BELOW(device, GetQueryPoolResults)(
        device->handle, run->query, 0, 1, sizeof samples, &samples, sizeof samples,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return samples > 0;
}

// A pass that reads its depth attachment, or resolves it for a later subpass, needs the real one.
// Blame's own has one layout for both aspects.
static bool depth_can_be_replaced(const struct trial *trial, const struct plane *depth)
{
    const struct render_pass *object = trial->run->pass.object;
    for (uint32_t i = 0; object && object->info.subpassCount > 1 && i < object->info.subpassCount;
         i++)
        if (render_pass_depth_resolve(&object->info.pSubpasses[i]))
            return false;
    for (uint32_t i = 0; object && i < object->info.attachmentCount; i++)
        if (FIND_IN_CHAIN(&object->info.pAttachments[i], ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT))
            return false;
    for (size_t i = 0; i < trial->call->inputs.count; i++) {
        const struct input *input = &trial->call->inputs.items[i];
        if (input->binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT && input->view &&
            input->view->image == depth->handle)
            return false;
    }
    return true;
}

// The draw writes its depth into an image of blame's own.
static struct pixel measure_depth(const struct trial *trial, const struct plane *depth)
{
    struct run *run = trial->run;
    if (!depth || !depth_can_be_replaced(trial, depth))
        return (struct pixel){0};
    bool reversed = trial->state.depth_compare == VK_COMPARE_OP_GREATER ||
                    trial->state.depth_compare == VK_COMPARE_OP_GREATER_OR_EQUAL;
    struct blame_point at = {trial->pixel.offset.x, trial->pixel.offset.y};
    struct plane own = {.image = depth->image,
                        .aspect = VK_IMAGE_ASPECT_DEPTH_BIT,
                        .size = {(uint32_t)at.x + 1, (uint32_t)at.y + 1}};
    struct scratch made =
        run_make_image(run, own.image.format, own.size, own.image.samples,
                       VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                           VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    own.handle = made.image;
    own.image.readable = true;
    BELOW(run->device, CmdClearDepthStencilImage)
    (run->commands, made.image, VK_IMAGE_LAYOUT_GENERAL,
     &(VkClearDepthStencilValue){reversed ? 0 : 1, 0}, 1,
     &(VkImageSubresourceRange){format_aspects(own.image.format), 0, 1, 0, 1});
    piece_open(run, (struct piece){.area = &trial->pixel, .private_depth = made.view});
    draw(trial, reversed ? TRIAL_MEASURING_REVERSED : TRIAL_MEASURING);
    piece_close(run);
    struct reading reading = reading_request(
        run, &(struct site){&own, {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL}}, at);
    run_flush(run);
    run_forget_resolves(run); // one of them may be for the image that is now gone
    return reading_result(run, &reading);
}

static const char *why_untried(const struct trial *trial)
{
    const struct pass *pass = &trial->run->pass;
    const struct pipeline *pipeline = trial->pipeline;
    if (trial->call->untried)
        return trial->call->untried;
    if (!pipeline || !pipeline->can_be_copied || !pipeline->info.pRasterizationState)
        return "blame cannot make a copy of its pipeline";
    if (pass_layer_count(pass, pass->subpass) > 1 || pass_view_mask(pass, pass->subpass) ||
        trial->state.viewport_count > 1)
        return "it draws to several layers or viewports";
    const VkPipelineColorBlendStateCreateInfo *blending = pipeline->info.pColorBlendState;
    if (blending && blending->attachmentCount && !blending->pAttachments)
        return "its pipeline leaves all of blending to commands";
    for (int i = 0; i < MAX_STAGES; i++)
        if (i != FRAGMENT_STAGE && pipeline->shaders[i].code.writes_memory)
            return "its shaders may write to memory";
    return NULL;
}

static bool is_within(VkRect2D box, struct blame_point at)
{
    return (uint32_t)(at.x - box.offset.x) < box.extent.width &&
           (uint32_t)(at.y - box.offset.y) < box.extent.height;
}

// What the samples of one point say about the call's attachments.
struct attachments_at {
    bool fit, have_colour, any_changed, colour_changed, have_stencil;
    const struct plane *depth;
};

static struct attachments_at look_at(const struct trial *trial, const struct sample *samples)
{
    const struct framebuffer *framebuffer = trial->run->pass.framebuffer;
    struct attachments_at seen = {
        .fit = !framebuffer ||
               is_within((VkRect2D){.extent = {framebuffer->size.width, framebuffer->size.height}},
                         samples->at)};
    for (size_t i = 0; i < trial->call->targets.count; i++) {
        const struct plane *plane = samples[i].target->site.plane;
        bool is_colour = plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        seen.fit &= plane_contains(plane, samples->at);
        seen.have_colour |= is_colour;
        seen.have_stencil |= plane->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
        seen.any_changed |= sample_is_changed(&samples[i]);
        seen.colour_changed |= is_colour && sample_is_changed(&samples[i]);
        if (plane->aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
            seen.depth = plane;
    }
    return seen;
}

static struct verdict judge_fragment(const struct trial *trial, const struct attachments_at *seen)
{
    const struct fixed_state *state = &trial->state;
    const struct spirv *shader = &trial->pipeline->shaders[FRAGMENT_STAGE].code;
    if (shader->writes_memory)
        return (struct verdict){.untried = "its shaders may write to memory"};
    if ((shader->discards || state->alpha_to_coverage) && !gets_through(trial, TRIAL_SHADING))
        return (struct verdict){.reason = "discard",
                                .by = shader->discards ? "shader" : "alpha-to-coverage"};
    if (state->stencil_test && seen->have_stencil && !gets_through(trial, TRIAL_STENCIL))
        return (struct verdict){.reason = "stencil"};
    if (seen->depth && !gets_through(trial, TRIAL_DEPTH))
        return (struct verdict){.reason = "depth", .depth = measure_depth(trial, seen->depth)};
    return (struct verdict){.passes = true};
}

struct verdict trial_judge(struct run *run, const struct call *call, const struct sample *samples)
{
    const struct trial trial = {run,
                                call,
                                call->bound->pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS],
                                bindings_fixed_state(call->bound),
                                {{samples->at.x, samples->at.y}, {1, 1}}};
    const struct fixed_state *state = &trial.state;
    struct attachments_at seen = look_at(&trial, samples);
    bool is_masked = seen.have_colour && !seen.colour_changed && trial.pipeline;
    for (int i = 0; i < MAX_COLOURS; i++)
        is_masked &= !state->colour_masks[i];
    if (seen.any_changed)
        return (struct verdict){.reason = is_masked ? "color-mask" : NULL};
    if (state->discards || !seen.fit)
        return (struct verdict){0};
    if (why_untried(&trial))
        return (struct verdict){.untried = why_untried(&trial)};
    if (!gets_through(&trial, TRIAL_COVERAGE))
        return (struct verdict){0};
    if (state->cull_mode && !gets_through(&trial, TRIAL_CULLING))
        return (struct verdict){.reason = "culled",
                                .face = state->cull_mode == VK_CULL_MODE_FRONT_BIT  ? "front"
                                        : state->cull_mode == VK_CULL_MODE_BACK_BIT ? "back"
                                                                                    : NULL};
    if (!is_within(state->scissor, samples->at) || !is_within(run->pass.area, samples->at))
        return (struct verdict){.reason = "scissor"};
    struct verdict verdict = judge_fragment(&trial, &seen);
    return verdict.passes && is_masked ? (struct verdict){.reason = "color-mask"} : verdict;
}
