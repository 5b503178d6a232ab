#include "capture/vulkan/blame/trial.h"

#include "capture/vulkan/blame/repeat.h"

enum {
    RED_GREEN_BLUE = 0x7
};

static bool is_within(VkRect2D box, struct blame_point at)
{
    return (uint32_t)(at.x - box.offset.x) < box.extent.width &&
           (uint32_t)(at.y - box.offset.y) < box.extent.height;
}

// What the samples of one point say about the call's attachments.
struct attachments_at {
    bool fit, any_changed, colour_changed, stencil_changed, have_depth, have_stencil;
    bool masked; // alpha is left out, since programs often mask it to keep a window opaque
};

static struct attachments_at look_at(const struct repeat *repeat, const struct sample *samples)
{
    const struct framebuffer *framebuffer = repeat->run->pass.framebuffer;
    struct attachments_at seen = {
        .fit = !framebuffer ||
               is_within((VkRect2D){.extent = {framebuffer->size.width, framebuffer->size.height}},
                         samples->at)};
    for (size_t i = 0; i < repeat->call->targets.count; i++) {
        const struct target *target = samples[i].target;
        VkImageAspectFlags aspect = target->site.plane->aspect;
        bool is_colour = aspect == VK_IMAGE_ASPECT_COLOR_BIT,
             changed = sample_is_changed(&samples[i]);
        seen.fit &= !target->is_attached || plane_contains(target->site.plane, samples->at);
        seen.have_depth |= aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
        seen.have_stencil |= aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
        seen.any_changed |= changed && aspect != VK_IMAGE_ASPECT_STENCIL_BIT;
        seen.stencil_changed |= changed && aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
        seen.colour_changed |= changed && is_colour;
        seen.masked |= is_colour && target->is_attached && repeat->pipeline &&
                       ~repeat->state.colour_masks[target->colour_index] & RED_GREEN_BLUE;
    }
    return seen;
}

static const char *why_discarded(const struct repeat *repeat)
{
    const VkPipelineMultisampleStateCreateInfo *samples = repeat->pipeline->info.pMultisampleState;
    uint32_t all = 1, kept = 1;
    if (samples && samples->pSampleMask) {
        all = samples->rasterizationSamples < 32 ? (1u << samples->rasterizationSamples) - 1 : ~0u;
        kept = *samples->pSampleMask & all;
    }
    if (kept && repeat->pipeline->shaders[FRAGMENT_STAGE].code.discards)
        return "shader";
    if (kept && repeat->state.alpha_to_coverage)
        return "alpha-to-coverage";
    return kept == all ? "shader" : "sample-mask";
}

static struct verdict judge_fragment(const struct repeat *repeat, const struct attachments_at *seen)
{
    const struct fixed_state *state = &repeat->state;
    if (repeat_obstacle(repeat, TRIAL_SHADING))
        return (struct verdict){.untried = repeat_obstacle(repeat, TRIAL_SHADING)};
    if (!repeat_gets_through(repeat, TRIAL_SHADING))
        return (struct verdict){.reason = "discard", .by = why_discarded(repeat)};
    if (state->stencil_test && seen->have_stencil && !repeat_gets_through(repeat, TRIAL_STENCIL))
        return (struct verdict){.reason = "stencil"};
    if (!seen->have_depth || repeat_gets_through(repeat, TRIAL_DEPTH))
        return (struct verdict){.passes = true};
    bool reversed = state->depth_compare == VK_COMPARE_OP_GREATER ||
                    state->depth_compare == VK_COMPARE_OP_GREATER_OR_EQUAL;
    struct outcome measured =
        repeat_outcome(repeat, reversed ? TRIAL_MEASURING_REVERSED : TRIAL_MEASURING);
    return (struct verdict){.reason = "depth", .depth = measured.values[0]};
}

static struct verdict judge(const struct repeat *repeat, const struct attachments_at *seen,
                            struct blame_point at)
{
    const struct fixed_state *state = &repeat->state;
    // A change shows that it passed, unless it is to the stencil. After that, no trial is true.
    if (seen->any_changed || seen->stencil_changed || state->discards || !seen->fit)
        return (struct verdict){.passes = seen->any_changed};
    if (repeat_obstacle(repeat, TRIAL_COVERAGE))
        return (struct verdict){.untried = repeat_obstacle(repeat, TRIAL_COVERAGE)};
    if (!repeat_gets_through(repeat, TRIAL_COVERAGE))
        return (struct verdict){0};
    if (state->cull_mode && !repeat_gets_through(repeat, TRIAL_CULLING))
        return (struct verdict){.reason = "culled",
                                .face = state->cull_mode == VK_CULL_MODE_FRONT_BIT  ? "front"
                                        : state->cull_mode == VK_CULL_MODE_BACK_BIT ? "back"
                                                                                    : NULL};
    if (!is_within(state->scissor, at) || !is_within(repeat->run->pass.area, at))
        return (struct verdict){.reason = "scissor"};
    return judge_fragment(repeat, seen);
}

struct verdict trial_judge(struct run *run, const struct call *call, const struct sample *samples)
{
    const struct repeat repeat = repeat_prepare(run, call, samples->at);
    struct attachments_at seen = look_at(&repeat, samples);
    struct verdict verdict = judge(&repeat, &seen, samples->at);
    if (verdict.passes && seen.masked && !seen.colour_changed && !seen.stencil_changed)
        verdict.reason = "color-mask";
    return verdict;
}
