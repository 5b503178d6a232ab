#include "capture/vulkan/blame/state.h"

#include "capture/vulkan/blame/shader_state.h"

enum {
    MAX_REGIONS_SHOWN = 16
};

static void put_pass(struct blame_text *text, const struct pass *pass, const struct call *call)
{
    blame_open(text, "render_pass", '{');
    if (pass->object)
        object_put(text, pass->object);
    if (pass_subpass_count(pass) > 1)
        blame_put_number(text, "subpass", pass->subpass);
    blame_put_numbers(text, "area",
                      (double[]){pass->area.offset.x, pass->area.offset.y, pass->area.extent.width,
                                 pass->area.extent.height},
                      4);
    blame_close(text, '}');
    blame_open(text, "framebuffer", '{');
    object_put(text, pass->framebuffer);
    for (size_t i = 0; i < call->targets.count; i++) {
        const struct target *target = &call->targets.items[i];
        if (i > 0 && strcmp(target->slot, target[-1].slot) == 0)
            continue;
        blame_open(text, target->slot, '{');
        plane_put(text, target->site.plane);
        blame_close(text, '}');
    }
    blame_close(text, '}');
}

static void put_clear_value(struct blame_text *text, const struct target *target)
{
    const struct plane *plane = target->site.plane;
    const VkClearValue *clear = &target->clear;
    enum channel_kind kind = format_describe(plane->image.format, plane->aspect).kind;
    double values[4];
    for (int i = 0; i < 4; i++)
        values[i] = kind == CHANNEL_UINT   ? (double)clear->color.uint32[i]
                    : kind == CHANNEL_SINT ? (double)clear->color.int32[i]
                                           : (double)clear->color.float32[i];
    if (plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT)
        blame_put_numbers(text, target->slot, values, 4);
    else
        blame_put_number(text, target->slot,
                         plane->aspect == VK_IMAGE_ASPECT_DEPTH_BIT
                             ? (double)clear->depthStencil.depth
                             : clear->depthStencil.stencil);
}

static void put_corners(struct blame_text *text, const char *key, const int ends[2][2])
{
    blame_put_numbers(text, key, (double[]){ends[0][0], ends[1][0], ends[0][1], ends[1][1]}, 4);
}

static void put_arguments(struct blame_text *text, const struct call *call)
{
    const struct command_kind *kind = &command_kinds[call->command->call];
    blame_open(text, "arguments", '{');
    if (kind->put)
        kind->put(text, call->command->arguments);
    for (size_t i = 0; i < call->targets.count; i++)
        if (call->targets.items[i].is_cleared)
            put_clear_value(text, &call->targets.items[i]);
    if (call->filter)
        blame_put_text(text, "filter", call->filter);
    blame_close(text, '}');
    if (call->bound)
        return;
    blame_open(text, "regions", '[');
    for (size_t i = 0; i < call->regions.count && i < MAX_REGIONS_SHOWN; i++) {
        const struct region *region = &call->regions.items[i];
        blame_open(text, NULL, '{');
        put_corners(text, "to", region->to);
        if (region->source.plane)
            put_corners(text, "from", region->from);
        blame_close(text, '}');
    }
    blame_close(text, ']');
}

void state_put(struct blame_text *text, struct run *run, const struct call *call, bool detailed)
{
    put_arguments(text, call);
    shader_state_put(text, run, call, detailed);
    if (run->pass.is_active)
        put_pass(text, &run->pass, call);
    if (!call_is_draw(call))
        return;
    struct fixed_state fixed = bindings_fixed_state(call->bound);
    fixed_state_put(text, &fixed);
}
