// What blame keeps about one device.
#pragma once

#include "capture/blame/plan.h"
#include "capture/blame/text.h"
#include "capture/preload/hook.h"
#include "capture/vulkan/blame/arena.h"
#include "capture/vulkan/layer.h"

// From vk.xml: enum vulkan_call; a struct NAME_arguments for each vkCmd command; own_TYPE, which
// gives a structure its own copy of all that it points to; and name_of_TYPE for constants.
#include "vulkan_declarations.inc"

enum object_kind {
    OBJECT_IMAGE,
    OBJECT_VIEW,
    OBJECT_BUFFER,
    OBJECT_SAMPLER,
    OBJECT_FRAMEBUFFER,
    OBJECT_RENDER_PASS,
    OBJECT_SHADER_MODULE,
    OBJECT_PIPELINE,
    OBJECT_PIPELINE_LAYOUT,
    OBJECT_SET_LAYOUT,
    OBJECT_SET_POOL,
    OBJECT_SET,
    OBJECT_TEMPLATE,
    OBJECT_TIMELINE,
    OBJECT_SCRIPT,
    OBJECT_KIND_COUNT
};

struct timeline_wait {
    VkSemaphore semaphore;
    uint64_t value;
};

struct blame_device {
    struct layer_device *layer;
    VkDevice handle;
    PFN_vkVoidFunction below[VULKAN_CALL_COUNT];
    struct table objects[OBJECT_KIND_COUNT];
    atomic_ulong created[OBJECT_KIND_COUNT], pipelines_created[2];

    // These are guarded by blame_lock.
    struct arena lasting;                      // what may be needed after its object is destroyed
    LIST_OF(struct timeline_wait) early_waits; // submitted before anything promised their values
    struct run *runs;                          // one for each queue; see run.h
};

// Held while a batch is followed, and for whatever that reads and other threads change.
extern pthread_mutex_t blame_lock;

#define BELOW(device, name) ((PFN_vk##name)(device)->below[VULKAN_##name])
#define STAGE_HOOK(name, function)                                                        \
    {                                                                                     \
        VULKAN_##name, (PFN_vkVoidFunction) _Generic(function, PFN_vk##name : (function)) \
    }
// Each file's list ends with an entry that has no function.
struct stage_hook {
    enum vulkan_call call;
    PFN_vkVoidFunction function;
};
extern const struct stage_hook stage_object_hooks[], stage_image_hooks[], stage_descriptor_hooks[],
    stage_pipeline_hooks[], stage_render_pass_hooks[], stage_script_hooks[], stage_submit_hooks[];

// From a device, a queue or a command buffer.
static inline struct blame_device *blame_device_of(const void *handle)
{
    return layer_device_of(handle)->blame;
}

#define FIND_IN_CHAIN(info, type) layer_find_in_chain((info)->pNext, VK_STRUCTURE_TYPE_##type)

// Reports a failure of one of blame's own calls, and ends the program.
void blame_require(VkResult result);
// Starts a record, with the key that tells it from one about GL.
void record_begin(struct blame_text *text);
