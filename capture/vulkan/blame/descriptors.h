// What the program's descriptor sets hold.
#pragma once

#include "capture/vulkan/blame/objects.h"

struct descriptor {
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
};

struct binding {
    uint32_t number, count;
    VkDescriptorType type;
    uint32_t first;            // of its descriptors, among those of the set
    uint32_t first_dynamic;    // of its dynamic offsets
    bool may_be_stale;         // descriptors that the shader does not reach need not be valid
    const VkSampler *samplers; // immutable ones, or NULL
};

// It lasts as long as the device.
struct set_layout {
    const struct binding *bindings; // by number
    uint32_t binding_count, descriptor_count, dynamic_count;
};

struct set {
    struct object object;
    const struct set_layout *layout;
    struct descriptor *descriptors;
};

static inline bool descriptor_is_image(VkDescriptorType type)
{
    return type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

static inline bool descriptor_is_texels(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

static inline bool descriptor_is_buffer(VkDescriptorType type)
{
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
           type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static inline bool descriptor_is_uniforms(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

static inline bool descriptor_is_dynamic(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

// These two give NULL if there is none.
const struct set_layout *descriptors_layout(struct blame_device *device,
                                            VkDescriptorSetLayout handle);
const struct binding *descriptors_binding(const struct set_layout *layout, uint32_t number);
void descriptors_write(const struct set *set, const VkWriteDescriptorSet *write);

// The writes that an update with a template amounts to, in `arena` and without their set.
struct template_writes {
    VkPipelineBindPoint bind_point;
    uint32_t count;
    const VkWriteDescriptorSet *writes;
};
struct template_writes descriptors_spell_out(struct blame_device *device,
                                             VkDescriptorUpdateTemplate template, const void *data,
                                             struct arena *arena);
