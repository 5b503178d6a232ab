#include "capture/vulkan/blame/objects.h"

#include "capture/vulkan/blame/images.h"

void object_remove(struct blame_device *device, enum object_kind kind, uint64_t handle)
{
    struct object *object = table_find(&device->objects[kind], handle);
    if (!object)
        return;
    free(object->label);
    arena_release(&object->arena);
    table_delete(&device->objects[kind], handle);
}

void *object_add(struct blame_device *device, enum object_kind kind, uint64_t handle, size_t size)
{
    object_remove(device, kind, handle);
    struct object *object = table_add(&device->objects[kind], handle, size);
    if (!object) {
        hook_problem(LAYER_NO_MEMORY);
        hook_end_program(NULL);
    }
    object->number = layer_acting_alone ? 0 : ++device->created[kind];
    return object;
}

void *objects_keep(struct blame_device *device, const void *data, size_t size)
{
    pthread_mutex_lock(&blame_lock);
    void *copy = arena_copy(&device->lasting, data, size);
    pthread_mutex_unlock(&blame_lock);
    return copy;
}

void objects_close(struct blame_device *device)
{
    for (int kind = 0; kind < OBJECT_KIND_COUNT; kind++)
        for (const struct object *object; (object = table_any(&device->objects[kind]));)
            object_remove(device, (enum object_kind)kind, object->key);
}

void object_put(struct blame_text *text, const void *object)
{
    const struct object *known = object;
    blame_put_number(text, "name", known ? (double)known->number : 0);
    if (known && known->label)
        blame_put_text(text, "label", known->label);
}

static void set_label(struct object *object, const char *label)
{
    free(object->label);
    object->label = label && *label ? strdup(label) : NULL;
}

// VK_EXT_debug_marker's types of objects have the same values as far as these go.
static void name_object(struct blame_device *device, VkObjectType type, uint64_t handle,
                        const char *label)
{
    static const VkObjectType types[OBJECT_KIND_COUNT] = {
        [OBJECT_IMAGE] = VK_OBJECT_TYPE_IMAGE,
        [OBJECT_VIEW] = VK_OBJECT_TYPE_IMAGE_VIEW,
        [OBJECT_BUFFER] = VK_OBJECT_TYPE_BUFFER,
        [OBJECT_FRAMEBUFFER] = VK_OBJECT_TYPE_FRAMEBUFFER,
        [OBJECT_RENDER_PASS] = VK_OBJECT_TYPE_RENDER_PASS,
        [OBJECT_PIPELINE] = VK_OBJECT_TYPE_PIPELINE};
    struct object *object = NULL;
    for (int kind = 0; type != VK_OBJECT_TYPE_UNKNOWN && kind < OBJECT_KIND_COUNT; kind++)
        if (types[kind] == type)
            object = table_find(&device->objects[kind], handle);
    if (!object)
        return;
    pthread_mutex_lock(&blame_lock);
    set_label(object, label);
    // Some programs name only their views.
    struct image *image = type == VK_OBJECT_TYPE_IMAGE_VIEW
                              ? OBJECT_FIND(device, IMAGE, ((struct view *)object)->image)
                              : NULL;
    if (image && !image->object.label)
        set_label(&image->object, label);
    pthread_mutex_unlock(&blame_lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL set_name(VkDevice handle,
                                               const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct blame_device *device = blame_device_of(handle);
    name_object(device, info->objectType, info->objectHandle, info->pObjectName);
    return BELOW(device, SetDebugUtilsObjectNameEXT)(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL set_marker_name(VkDevice handle,
                                                      const VkDebugMarkerObjectNameInfoEXT *info)
{
    struct blame_device *device = blame_device_of(handle);
    name_object(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return BELOW(device, DebugMarkerSetObjectNameEXT)(handle, info);
}

// The structure of VK_KHR_maintenance5 that takes the place of `usage`.
#define TYPE_BUFFER_USAGE_2 ((VkStructureType)1000470006)

static VkBufferCreateInfo readable_buffer(const VkBufferCreateInfo *info)
{
    VkBufferCreateInfo changed = *info;
    if (!layer_acting_alone)
        changed.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    return changed;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice handle, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkBufferCreateInfo changed = readable_buffer(info);
    VkResult result = BELOW(device, CreateBuffer)(handle, &changed, allocator, created);
    if (result == VK_SUCCESS) {
        struct buffer *buffer =
            object_add(device, OBJECT_BUFFER, (uint64_t)*created, sizeof *buffer);
        buffer->size = info->size;
        buffer->readable = !(info->flags & VK_BUFFER_CREATE_PROTECTED_BIT) &&
                           !layer_find_in_chain(info->pNext, TYPE_BUFFER_USAGE_2);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL ask_about_buffer(VkDevice handle,
                                                   const VkDeviceBufferMemoryRequirements *question,
                                                   VkMemoryRequirements2 *needs)
{
    VkBufferCreateInfo info = readable_buffer(question->pCreateInfo);
    VkDeviceBufferMemoryRequirements changed = *question;
    changed.pCreateInfo = &info;
    BELOW(blame_device_of(handle), GetDeviceBufferMemoryRequirements)(handle, &changed, needs);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_sampler(VkDevice handle,
                                                     const VkSamplerCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkSampler *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreateSampler)(handle, info, allocator, created);
    if (result == VK_SUCCESS) {
        struct sampler *sampler =
            object_add(device, OBJECT_SAMPLER, (uint64_t)*created, sizeof *sampler);
        sampler->info = *info;
        sampler->info.pNext = NULL;
    }
    return result;
}

DESTROY_HOOK(destroy_buffer, DestroyBuffer, VkBuffer, BUFFER)
DESTROY_HOOK(destroy_sampler, DestroySampler, VkSampler, SAMPLER)

const struct stage_hook stage_object_hooks[] = {
    STAGE_HOOK(SetDebugUtilsObjectNameEXT, set_name),
    STAGE_HOOK(DebugMarkerSetObjectNameEXT, set_marker_name),
    STAGE_HOOK(CreateBuffer, create_buffer),
    STAGE_HOOK(GetDeviceBufferMemoryRequirements, ask_about_buffer),
    STAGE_HOOK(DestroyBuffer, destroy_buffer),
    STAGE_HOOK(CreateSampler, create_sampler),
    STAGE_HOOK(DestroySampler, destroy_sampler),
    {0}};
