#include "capture/vulkan/blame/repeat.h"

#include "capture/vulkan/blame/pieces.h"
#include "capture/vulkan/blame/trial_pipeline.h"

struct repeat repeat_prepare(struct run *run, const struct call *call, struct blame_point at)
{
    return (struct repeat){run,
                           call,
                           call->bound->pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS],
                           bindings_fixed_state(call->bound),
                           {{at.x, at.y}, {1, 1}},
                           NULL};
}

const char *repeat_obstacle(const struct repeat *repeat, enum trial_step step)
{
    const struct pass *pass = &repeat->run->pass;
    const struct pipeline *pipeline = repeat->pipeline;
    if (repeat->call->untried)
        return repeat->call->untried;
    if (!pipeline || !pipeline->can_be_copied || !pipeline->info.pRasterizationState)
        return "blame cannot make a copy of its pipeline";
    if (pass_layer_count(pass, pass->subpass) > 1 || pass_view_mask(pass, pass->subpass) ||
        repeat->state.viewport_count > 1)
        return "it draws to several layers or viewports";
    const VkPipelineColorBlendStateCreateInfo *blending = pipeline->info.pColorBlendState;
    if (blending && blending->attachmentCount && !blending->pAttachments)
        return "its pipeline leaves all of blending to commands";
    for (int i = 0; i < MAX_STAGES; i++)
        if ((i != FRAGMENT_STAGE || step >= TRIAL_SHADING) &&
            pipeline->shaders[i].code.writes_memory)
            return "its shaders may write to memory";
    return NULL;
}

static void draw(const struct repeat *repeat, enum trial_step step)
{
    struct run *run = repeat->run;
    struct pipeline *pipeline = repeat->pipeline;
    if (!pipeline->trials[step])
        pipeline->trials[step] = trial_pipeline_make(run, pipeline, step);
    run_give_settings(run);
    for (size_t i = 0; repeat->constants && i < run->settings.count; i++)
        WHEN (run->settings.items[i].command, CmdPushConstants, it)
            if (it->stageFlags % (1 << MAX_STAGES) && it->offset + it->size <= MAX_CONSTANTS) {
                BELOW(run->device, CmdPushConstants)
                (run->commands, it->layout, it->stageFlags, it->offset, it->size,
                 repeat->constants[__builtin_ctz(it->stageFlags)] + it->offset);
            }
    BELOW(run->device, CmdBindPipeline)
    (run->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->trials[step]);
    if (pipeline_info_is_dynamic(pipeline->info.pDynamicState, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
        BELOW(run->device, CmdSetScissorWithCount)(run->commands, 1, &repeat->pixel);
    else
        BELOW(run->device, CmdSetScissor)(run->commands, 0, 1, &repeat->pixel);
    run_replay(run, repeat->call->command);
}

bool repeat_gets_through(const struct repeat *repeat, enum trial_step step)
{
    struct run *run = repeat->run;
    const struct blame_device *device = run->device;
    BELOW(device, CmdResetQueryPool)(run_commands(run), run->query, 0, 1);
    piece_open(run, (struct piece){.area = &repeat->pixel});
    BELOW(device, CmdBeginQuery)(run->commands, run->query, 0, 0);
    draw(repeat, step);
    BELOW(device, CmdEndQuery)(run->commands, run->query, 0);
    piece_close(run);
    run_flush(run);
    uint64_t samples = 0;
    blame_require(BELOW(device, GetQueryPoolResults)(
        device->handle, run->query, 0, 1, sizeof samples, &samples, sizeof samples,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return samples > 0;
}

// The pass needs the real attachment if the draw reads it, or if some subpass resolves it for a
// later one. Blame's own has one layout for both aspects.
static bool can_be_replaced(const struct repeat *repeat, const struct view *view)
{
    const struct pass *pass = &repeat->run->pass;
    const VkRenderPassCreateInfo2 *info = pass->object ? &pass->object->info : NULL;
    bool can = !info || info->attachmentCount <= 64;
    for (uint32_t i = 0; info && info->subpassCount > 1 && i < info->subpassCount; i++)
        can &= !render_pass_depth_resolve(&info->pSubpasses[i]) &&
               !info->pSubpasses[i].pResolveAttachments;
    for (uint32_t i = 0; info && i < info->attachmentCount; i++)
        can &= pass_image(repeat->run, i).view != view ||
               !FIND_IN_CHAIN(&info->pAttachments[i], ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    for (size_t i = 0; i < repeat->call->inputs.count; i++) {
        const struct input *input = &repeat->call->inputs.items[i];
        can &= input->binding->type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT || !input->view ||
               input->view->image != view->image;
    }
    return can;
}

// It reaches just as far as the pixel, and is cleared.
static VkImageView make_substitute(const struct repeat *repeat, const struct attachment *attachment,
                                   float depth, struct plane *made)
{
    struct run *run = repeat->run;
    const struct view *view = attachment->drawn.view;
    const struct image *image = OBJECT_FIND(run->device, IMAGE, view->image);
    bool is_colour = attachment->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
    *made = (struct plane){
        .image = {.format = view->format, .samples = image->samples, .readable = true},
        .aspect = attachment->aspect,
        .size = {(uint32_t)repeat->pixel.offset.x + 1, (uint32_t)repeat->pixel.offset.y + 1}};
    struct scratch own =
        run_make_image(run, view->format, made->size, image->samples,
                       VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                           (is_colour ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                      : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT));
    made->handle = own.image;
    VkImageSubresourceRange all = {format_aspects(view->format), 0, 1, 0, 1};
    if (is_colour) {
        BELOW(run->device, CmdClearColorImage)
        (run->commands, own.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0}, 1, &all);
    } else {
        BELOW(run->device, CmdClearDepthStencilImage)
        (run->commands, own.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearDepthStencilValue){depth, 0},
         1, &all);
    }
    return own.view;
}

struct outcome repeat_outcome(const struct repeat *repeat, enum trial_step step)
{
    struct run *run = repeat->run;
    VkImageAspectFlags aspect =
        step == TRIAL_COLOURING ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
    struct attachments list = pass_attachments(run, run->pass.subpass);
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].aspect == aspect && !can_be_replaced(repeat, list.items[i].drawn.view))
            return (struct outcome){0};
    struct outcome outcome = {0};
    struct substitute substitutes[MAX_COLOURS];
    struct plane planes[MAX_COLOURS];
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].aspect != aspect)
            continue;
        substitutes[outcome.count] = (struct substitute){
            list.items[i].drawn.view,
            make_substitute(repeat, &list.items[i], step == TRIAL_MEASURING ? 1 : 0,
                            &planes[outcome.count])};
        outcome.count++;
    }
    if (!outcome.count)
        return outcome;
    piece_open(run, (struct piece){.area = &repeat->pixel,
                                   .substitutes = substitutes,
                                   .substitute_count = outcome.count});
    draw(repeat, step);
    piece_close(run);
    struct reading readings[MAX_COLOURS];
    for (size_t i = 0; i < outcome.count; i++)
        readings[i] = reading_request(
            run, &(struct site){&planes[i], {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL}},
            (struct blame_point){repeat->pixel.offset.x, repeat->pixel.offset.y});
    run_flush(run);
    run_forget_resolves(run); // one of them may be for an image that is now gone
    for (size_t i = 0; i < outcome.count; i++)
        outcome.values[i] = reading_result(run, &readings[i]);
    return outcome;
}
