// What all the objects that blame keeps have in common, and the simplest of them.
#pragma once

#include "capture/vulkan/blame/device.h"

// The first member of each.
struct object {
    uint64_t key;         // its handle
    unsigned long number; // counts the program's objects of its kind, from 1
    char *label;          // or NULL; guarded by blame_lock
    struct arena arena;
};

struct buffer {
    struct object object;
    VkDeviceSize size;
    bool readable;
    const struct plane *copied_from; // in the blamed frame, or NULL
};

struct sampler {
    struct object object;
    VkSamplerCreateInfo info; // without its chain
};

// A zeroed object, which replaces any that had the same handle.
void *object_add(struct blame_device *device, enum object_kind kind, uint64_t handle, size_t size);
void object_remove(struct blame_device *device, enum object_kind kind, uint64_t handle);
// NULL for a null handle and for an unknown one.
#define OBJECT_FIND(device, kind, handle) \
    table_find(&(device)->objects[OBJECT_##kind], (uint64_t)(handle))
// A copy that lasts as long as the device.
void *objects_keep(struct blame_device *device, const void *data, size_t size);
void objects_close(struct blame_device *device);

// "name" and, if it has one, "label". An object of NULL has the name 0.
void object_put(struct blame_text *text, const void *object);

// Defines the hook of a command that destroys one object.
#define DESTROY_HOOK(function, command, type, kind)                                    \
    static VKAPI_ATTR void VKAPI_CALL function(VkDevice handle, type doomed,           \
                                               const VkAllocationCallbacks *allocator) \
    {                                                                                  \
        struct blame_device *device = blame_device_of(handle);                         \
        object_remove(device, OBJECT_##kind, (uint64_t)doomed);                        \
        BELOW(device, command)(handle, doomed, allocator);                             \
    }
