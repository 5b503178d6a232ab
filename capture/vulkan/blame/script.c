#include "capture/vulkan/blame/script.h"

#include "capture/vulkan/blame/descriptors.h"
#include "capture/vulkan/blame/frame.h"

#include "vulkan_calls.inc"
#include "vulkan_names.inc"

static bool may_write_pixels(const struct command_kind *kind)
{
    return kind->role == ROLE_DRAW || kind->role == ROLE_DISPATCH ||
           (kind->role == ROLE_OTHER &&
            (strstr(kind->name, "Image") || strstr(kind->name, "Render") ||
             strstr(kind->name, "Subpass") || strstr(kind->name, "Attachments")));
}

void script_add(struct blame_device *device, VkCommandBuffer commands, enum vulkan_call call,
                const void *arguments)
{
    struct script *script = OBJECT_FIND(device, SCRIPT, (uintptr_t)commands);
    if (!script)
        return;
    const struct command_kind *kind = &command_kinds[call];
    struct arena *arena = &script->object.arena;
    void *copy = arena_copy(arena, arguments, kind->size);
    kind->own(arena, copy);
    if (arena->lacks_something && !script->uncopied)
        script->uncopied = kind->name;
    struct command *command = *script->last = arena_allocate(arena, sizeof *command);
    *command = (struct command){.call = call, .by_layer = layer_acting_alone, .arguments = copy};
    script->last = &command->next;
    WHEN (command, CmdExecuteCommands, it) {
        for (uint32_t i = 0; i < it->commandBufferCount && !script->uncopied; i++) {
            const struct script *inner =
                OBJECT_FIND(device, SCRIPT, (uintptr_t)it->pCommandBuffers[i]);
            script->uncopied = inner ? inner->uncopied : kind->name;
        }
    }
    // Unwinding is the greater part of the cost, so it is left out where it will not be needed.
    if (may_write_pixels(kind) && !layer_acting_alone && (!script->runs_once || frame_is_near())) {
        const void *callers[MAX_CALLERS];
        command->caller_count = device->layer->host->backtrace(callers, MAX_CALLERS);
        command->callers = arena_copy(arena, callers, command->caller_count * sizeof *callers);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL begin_buffer(VkCommandBuffer commands,
                                                   const VkCommandBufferBeginInfo *info)
{
    struct blame_device *device = blame_device_of(commands);
    struct script *script = object_add(device, OBJECT_SCRIPT, (uintptr_t)commands, sizeof *script);
    script->last = &script->first;
    script->runs_once = info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    return BELOW(device, BeginCommandBuffer)(commands, info);
}

// The scripts of a pool that is destroyed stay until their handles are used again.
static VKAPI_ATTR void VKAPI_CALL free_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                               const VkCommandBuffer *buffers)
{
    struct blame_device *device = blame_device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        object_remove(device, OBJECT_SCRIPT, (uintptr_t)buffers[i]);
    BELOW(device, FreeCommandBuffers)(handle, pool, count, buffers);
}

// Only the template knows the size of the data, so the script gets the same push without one.
static VKAPI_ATTR void VKAPI_CALL push_with_template(VkCommandBuffer commands,
                                                     VkDescriptorUpdateTemplate template,
                                                     VkPipelineLayout layout, uint32_t set,
                                                     const void *data)
{
    struct blame_device *device = blame_device_of(commands);
    struct arena arena = {0};
    struct template_writes spelled = descriptors_spell_out(device, template, data, &arena);
    script_add(device, commands, VULKAN_CmdPushDescriptorSetKHR,
               &(CmdPushDescriptorSetKHR_arguments){spelled.bind_point, layout, set, spelled.count,
                                                    spelled.writes});
    arena_release(&arena);
    BELOW(device, CmdPushDescriptorSetWithTemplateKHR)(commands, template, layout, set, data);
}

const struct stage_hook stage_script_hooks[] = {
    STAGE_HOOK(BeginCommandBuffer, begin_buffer),
    STAGE_HOOK(FreeCommandBuffers, free_buffers),
    STAGE_HOOK(CmdPushDescriptorSetWithTemplateKHR, push_with_template),
    {0}};
