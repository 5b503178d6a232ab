/* The commands that open and close what `profile` times: labels and render passes. */
#include "capture/vulkan/counting.h"
#include "capture/vulkan/layouts.h"
#include "capture/vulkan/no_raster.h"

#include <stdio.h>

static void set_pass_state(const struct layer_device *device, VkCommandBuffer commands,
                           bool in_pass, bool secondaries_only)
{
    struct recording *recording = recording_of(device, commands);
    if (recording) {
        recording->in_pass = in_pass;
        recording->secondaries_only = secondaries_only;
        recording->follows_timed_call = false;
    }
}

static void set_contents(const struct layer_device *device, VkCommandBuffer commands,
                         VkSubpassContents contents)
{
    set_pass_state(device, commands, true, contents != VK_SUBPASS_CONTENTS_INLINE);
}

static void mix(uint64_t *hash, uint64_t value)
{
    *hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    *hash ^= *hash >> 32;
}

static struct pass_target target_of(struct layer_device *device, const struct attachments *all)
{
    uint64_t look = 0, colours = 0, others = 0;
    for (const struct attachment *one = all->items; one && one < all->items + all->count; one++) {
        const struct known_image *image = resources_image(device, one->part.image);
        if (!image)
            continue;
        VkExtent2D size = resources_extent(device, one->part);
        mix(&look, (uint64_t)size.width << 32 | size.height);
        mix(&look, (uint64_t)image->format << 32 | image->samples);
        mix(&look, image->asked_usage);
        uint64_t *images = one->is_colour ? &colours : &others;
        mix(images, (uint64_t)one->part.image);
        mix(images, (uint64_t)one->part.level << 32 | one->part.layer);
    }
    return (struct pass_target){look, colours ? colours : others};
}

/* The recording has the pass's attachments by now. */
static void note_beginning(struct layer_device *device, VkCommandBuffer commands, const char *name)
{
    const struct recording *recording = recording_of(device, commands);
    if (!recording || !recording->timeable)
        return;
    struct event event = {EVENT_PASS_BEGIN, .target = target_of(device, &recording->attachments)};
    snprintf(event.name, sizeof event.name, "%s", name);
    recording_add_event(device, commands, &event);
}

static void enter_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                       const VkSubpassBeginInfo *subpass, VkSubpassContents contents)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    const struct known_pass *pass = table_find(&device->passes, (uint64_t)info->renderPass);
    if (recording) {
        attachments_of_pass(device, info, &recording->attachments);
        layouts_begin_pass(commands, &recording->attachments);
        recording->views = pass ? (uint32_t)__builtin_popcount(pass->view_mask) : 0;
    }
    note_beginning(device, commands, pass ? pass->name : "");
    VkRenderPassBeginInfo changed = *info;
    if (no_raster(device))
        changed.renderArea = NO_RASTER_AREA;
    struct counted_call call = counting_begin(commands);
    attachments_begin_pass(commands, changed, subpass, contents);
    set_contents(device, commands, contents);
    if (pass && pass->clears_or_resolves)
        counting_end_painting(&call, subpass ? "vkCmdBeginRenderPass2" : "vkCmdBeginRenderPass");
}

/* Nothing may come between the parts of a suspended pass, so it is timed as one. */
static void leave_pass(const struct layer_device *device, VkCommandBuffer commands)
{
    set_pass_state(device, commands, false, false);
    const struct recording *recording = recording_of(device, commands);
    if (!recording || recording->suspending)
        return;
    recording_add(device, commands, EVENT_PASS_END, NULL);
    depth_end_pass(commands, &recording->attachments);
}

static VKAPI_ATTR void VKAPI_CALL begin_pass(VkCommandBuffer commands,
                                             const VkRenderPassBeginInfo *info,
                                             VkSubpassContents contents)
{
    enter_pass(commands, info, NULL, contents);
}

static VKAPI_ATTR void VKAPI_CALL begin_pass_2(VkCommandBuffer commands,
                                               const VkRenderPassBeginInfo *info,
                                               const VkSubpassBeginInfo *subpass)
{
    enter_pass(commands, info, subpass, subpass->contents);
}

static bool clears_or_resolves(const VkRenderingAttachmentInfo *attachments, uint32_t count)
{
    for (const VkRenderingAttachmentInfo *one = attachments; one && count-- > 0; one++)
        if (one->imageView && (one->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR || one->resolveMode))
            return true;
    return false;
}

static VKAPI_ATTR void VKAPI_CALL begin_rendering(VkCommandBuffer commands,
                                                  const VkRenderingInfo *info)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    VkRenderingInfo changed = *info;
    VkRenderingAttachmentInfo depth;
    if (info->pDepthAttachment && info->colorAttachmentCount) {
        depth = *info->pDepthAttachment;
        depth_keep_stored(device, &depth.storeOp, depth.imageLayout);
        changed.pDepthAttachment = &depth;
    }
    if (no_raster(device))
        changed.renderArea = NO_RASTER_AREA;
    if (recording)
        attachments_of_rendering(device, info, &recording->attachments);
    struct counted_call call = {0};
    if (!(info->flags & VK_RENDERING_RESUMING_BIT)) {
        note_beginning(device, commands, "");
        call = counting_begin(commands);
    }
    device->CmdBeginRendering(commands, &changed);
    set_pass_state(device, commands, true,
                   info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    if (recording) {
        recording->suspending = info->flags & VK_RENDERING_SUSPENDING_BIT;
        recording->views = (uint32_t)__builtin_popcount(info->viewMask);
    }
    if (clears_or_resolves(info->pColorAttachments, info->colorAttachmentCount) ||
        clears_or_resolves(info->pDepthAttachment, 1) ||
        clears_or_resolves(info->pStencilAttachment, 1))
        counting_end_painting(&call, "vkCmdBeginRendering");
}

static VKAPI_ATTR void VKAPI_CALL next_subpass(VkCommandBuffer commands, VkSubpassContents contents)
{
    const struct layer_device *device = layer_device_of(commands);
    set_contents(device, commands, contents);
    device->CmdNextSubpass(commands, contents);
}

static VKAPI_ATTR void VKAPI_CALL next_subpass_2(VkCommandBuffer commands,
                                                 const VkSubpassBeginInfo *next,
                                                 const VkSubpassEndInfo *last)
{
    const struct layer_device *device = layer_device_of(commands);
    set_contents(device, commands, next->contents);
    device->CmdNextSubpass2(commands, next, last);
}

static VKAPI_ATTR void VKAPI_CALL end_pass(VkCommandBuffer commands)
{
    const struct layer_device *device = layer_device_of(commands);
    device->CmdEndRenderPass(commands);
    leave_pass(device, commands);
}

static VKAPI_ATTR void VKAPI_CALL end_pass_2(VkCommandBuffer commands, const VkSubpassEndInfo *last)
{
    const struct layer_device *device = layer_device_of(commands);
    device->CmdEndRenderPass2(commands, last);
    leave_pass(device, commands);
}

static VKAPI_ATTR void VKAPI_CALL end_rendering(VkCommandBuffer commands)
{
    const struct layer_device *device = layer_device_of(commands);
    device->CmdEndRendering(commands);
    leave_pass(device, commands);
}

static VKAPI_ATTR void VKAPI_CALL end_rendering_2(VkCommandBuffer commands, const void *info)
{
    const struct layer_device *device = layer_device_of(commands);
    device->CmdEndRendering2(commands, info);
    leave_pass(device, commands);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands,
                                              const VkDebugUtilsLabelEXT *label)
{
    const struct layer_device *device = layer_device_of(commands);
    device->CmdBeginDebugUtilsLabelEXT(commands, label);
    recording_add(device, commands, EVENT_LABEL_BEGIN, label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL end_label(VkCommandBuffer commands)
{
    const struct layer_device *device = layer_device_of(commands);
    recording_add(device, commands, EVENT_LABEL_END, NULL);
    device->CmdEndDebugUtilsLabelEXT(commands);
}

static VKAPI_ATTR void VKAPI_CALL execute_commands(VkCommandBuffer commands, uint32_t count,
                                                   const VkCommandBuffer *secondaries)
{
    const struct layer_device *device = layer_device_of(commands);
    struct recording *primary = recording_of(device, commands);
    for (uint32_t i = 0; primary && i < count; i++) {
        struct recording *secondary = recording_of(device, secondaries[i]);
        recording_use(secondary, &primary->events);
        for (size_t k = 0; secondary && k < secondary->effects.count; k++)
            effects_add(&primary->effects, device, secondary->effects.items[k]);
    }
    device->CmdExecuteCommands(commands, count, secondaries);
}

const struct layer_hook pass_hooks[] = {
    LAYER_HOOK(CmdBeginRenderPass, begin_pass),
    LAYER_HOOK(CmdBeginRenderPass2, begin_pass_2),
    LAYER_HOOK(CmdBeginRenderPass2KHR, begin_pass_2),
    LAYER_HOOK(CmdBeginRendering, begin_rendering),
    LAYER_HOOK(CmdBeginRenderingKHR, begin_rendering),
    LAYER_HOOK(CmdNextSubpass, next_subpass),
    LAYER_HOOK(CmdNextSubpass2, next_subpass_2),
    LAYER_HOOK(CmdNextSubpass2KHR, next_subpass_2),
    LAYER_HOOK(CmdEndRenderPass, end_pass),
    LAYER_HOOK(CmdEndRenderPass2, end_pass_2),
    LAYER_HOOK(CmdEndRenderPass2KHR, end_pass_2),
    LAYER_HOOK(CmdEndRendering, end_rendering),
    LAYER_HOOK(CmdEndRenderingKHR, end_rendering),
    {"vkCmdEndRendering2EXT", (PFN_vkVoidFunction)end_rendering_2},
    {"vkCmdEndRendering2KHR", (PFN_vkVoidFunction)end_rendering_2},
    LAYER_HOOK(CmdBeginDebugUtilsLabelEXT, begin_label),
    LAYER_HOOK(CmdEndDebugUtilsLabelEXT, end_label),
    LAYER_HOOK(CmdExecuteCommands, execute_commands),
    {0}};
