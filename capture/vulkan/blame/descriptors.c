#include "capture/vulkan/blame/descriptors.h"

struct layout_object {
    struct object object;
    const struct set_layout *layout;
};

struct pool {
    struct object object;
    struct allocated {
        struct allocated *next;
        VkDescriptorSet set;
    } * sets; // some may have been freed, and their handles used by another pool
};

struct pooled_set {
    struct set set;
    VkDescriptorPool pool;
};

struct template
{
    struct object object;
    VkPipelineBindPoint bind_point;
    uint32_t count;
    const VkDescriptorUpdateTemplateEntry *entries;
};

const struct set_layout *descriptors_layout(struct blame_device *device,
                                            VkDescriptorSetLayout handle)
{
    const struct layout_object *known = OBJECT_FIND(device, SET_LAYOUT, handle);
    return known ? known->layout : NULL;
}

static int compare_bindings(const void *left, const void *right)
{
    const struct binding *first = left, *second = right;
    return (first->number > second->number) - (first->number < second->number);
}

const struct binding *descriptors_binding(const struct set_layout *layout, uint32_t number)
{
    return layout && layout->binding_count
               ? bsearch(&(struct binding){.number = number}, layout->bindings,
                         layout->binding_count, sizeof *layout->bindings, compare_bindings)
               : NULL;
}

static struct binding keep_binding(struct blame_device *device,
                                   const VkDescriptorSetLayoutBinding *given,
                                   VkDescriptorBindingFlags flags)
{
    VkDescriptorType type = given->descriptorType;
    bool has_samplers = type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    bool is_kept = descriptor_is_image(type) || descriptor_is_buffer(type);
    return (struct binding){
        .number = given->binding,
        .count = is_kept ? given->descriptorCount : 0,
        .type = type,
        .may_be_stale = flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT,
        .samplers = objects_keep(device, has_samplers ? given->pImmutableSamplers : NULL,
                                 given->descriptorCount * sizeof(VkSampler))};
}

static const struct set_layout *keep_layout(struct blame_device *device,
                                            const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        FIND_IN_CHAIN(info, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    struct set_layout layout = {.binding_count = info->bindingCount};
    struct binding *bindings = blame_resize(NULL, info->bindingCount, sizeof *bindings);
    for (uint32_t i = 0; i < info->bindingCount; i++)
        bindings[i] = keep_binding(device, &info->pBindings[i],
                                   flags && i < flags->bindingCount ? flags->pBindingFlags[i] : 0);
    qsort(bindings, info->bindingCount, sizeof *bindings, compare_bindings);
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        bindings[i].first = layout.descriptor_count;
        bindings[i].first_dynamic = layout.dynamic_count;
        layout.descriptor_count += bindings[i].count;
        layout.dynamic_count += descriptor_is_dynamic(bindings[i].type) ? bindings[i].count : 0;
    }
    layout.bindings = objects_keep(device, bindings, info->bindingCount * sizeof *bindings);
    free(bindings);
    return objects_keep(device, &layout, sizeof layout);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_layout(VkDevice handle,
                                                    const VkDescriptorSetLayoutCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDescriptorSetLayout *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreateDescriptorSetLayout)(handle, info, allocator, created);
    if (result == VK_SUCCESS) {
        struct layout_object *known =
            object_add(device, OBJECT_SET_LAYOUT, (uint64_t)*created, sizeof *known);
        known->layout = keep_layout(device, info);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_sets(VkDevice handle,
                                                    const VkDescriptorSetAllocateInfo *info,
                                                    VkDescriptorSet *sets)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, AllocateDescriptorSets)(handle, info, sets);
    struct pool *pool = OBJECT_FIND(device, SET_POOL, info->descriptorPool);
    if (!pool)
        pool = object_add(device, OBJECT_SET_POOL, (uint64_t)info->descriptorPool, sizeof *pool);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        struct pooled_set *added = object_add(device, OBJECT_SET, (uint64_t)sets[i], sizeof *added);
        const struct set_layout *layout = descriptors_layout(device, info->pSetLayouts[i]);
        added->pool = info->descriptorPool;
        added->set.layout = layout;
        added->set.descriptors =
            arena_allocate(&added->set.object.arena,
                           (layout ? layout->descriptor_count : 0) * sizeof(struct descriptor));
        pool->sets = arena_copy(&pool->object.arena, &(struct allocated){pool->sets, sets[i]},
                                sizeof *pool->sets);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL free_sets(VkDevice handle, VkDescriptorPool pool,
                                                uint32_t count, const VkDescriptorSet *sets)
{
    struct blame_device *device = blame_device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        object_remove(device, OBJECT_SET, (uint64_t)sets[i]);
    return BELOW(device, FreeDescriptorSets)(handle, pool, count, sets);
}

static struct blame_device *empty_pool(VkDevice handle, VkDescriptorPool emptied)
{
    struct blame_device *device = blame_device_of(handle);
    const struct pool *pool = OBJECT_FIND(device, SET_POOL, emptied);
    for (const struct allocated *entry = pool ? pool->sets : NULL; entry; entry = entry->next) {
        const struct pooled_set *set = OBJECT_FIND(device, SET, entry->set);
        if (set && set->pool == emptied)
            object_remove(device, OBJECT_SET, (uint64_t)entry->set);
    }
    object_remove(device, OBJECT_SET_POOL, (uint64_t)emptied);
    return device;
}

static VKAPI_ATTR VkResult VKAPI_CALL reset_pool(VkDevice handle, VkDescriptorPool pool,
                                                 VkDescriptorPoolResetFlags flags)
{
    return BELOW(empty_pool(handle, pool), ResetDescriptorPool)(handle, pool, flags);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkDescriptorPool pool,
                                               const VkAllocationCallbacks *allocator)
{
    BELOW(empty_pool(handle, pool), DestroyDescriptorPool)(handle, pool, allocator);
}

// NULL unless the set has all of them. They may run on into the next bindings.
static struct descriptor *find_run(const struct set *set, uint32_t number, uint32_t element,
                                   uint32_t count)
{
    const struct binding *binding = set ? descriptors_binding(set->layout, number) : NULL;
    bool fits = binding && binding->count &&
                (uint64_t)binding->first + element + count <= set->layout->descriptor_count;
    return fits ? &set->descriptors[binding->first + element] : NULL;
}

void descriptors_write(const struct set *set, const VkWriteDescriptorSet *write)
{
    struct descriptor *to =
        find_run(set, write->dstBinding, write->dstArrayElement, write->descriptorCount);
    for (uint32_t i = 0; to && i < write->descriptorCount; i++) {
        if (descriptor_is_image(write->descriptorType) && write->pImageInfo)
            to[i].image = write->pImageInfo[i];
        else if (descriptor_is_buffer(write->descriptorType) && write->pBufferInfo)
            to[i].buffer = write->pBufferInfo[i];
    }
}

static VKAPI_ATTR void VKAPI_CALL update_sets(VkDevice handle, uint32_t write_count,
                                              const VkWriteDescriptorSet *writes,
                                              uint32_t copy_count,
                                              const VkCopyDescriptorSet *copies)
{
    struct blame_device *device = blame_device_of(handle);
    for (uint32_t i = 0; i < write_count; i++)
        descriptors_write(OBJECT_FIND(device, SET, writes[i].dstSet), &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++) {
        const VkCopyDescriptorSet *copy = &copies[i];
        const struct descriptor *from =
            find_run(OBJECT_FIND(device, SET, copy->srcSet), copy->srcBinding,
                     copy->srcArrayElement, copy->descriptorCount);
        struct descriptor *to = find_run(OBJECT_FIND(device, SET, copy->dstSet), copy->dstBinding,
                                         copy->dstArrayElement, copy->descriptorCount);
        if (from && to)
            memmove(to, from, copy->descriptorCount * sizeof *to);
    }
    BELOW(device, UpdateDescriptorSets)(handle, write_count, writes, copy_count, copies);
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_template(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info,
                const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result =
        BELOW(device, CreateDescriptorUpdateTemplate)(handle, info, allocator, created);
    if (result == VK_SUCCESS) {
        struct template *known =
            object_add(device, OBJECT_TEMPLATE, (uint64_t)*created, sizeof *known);
        known->bind_point = info->pipelineBindPoint;
        known->count = info->descriptorUpdateEntryCount;
        known->entries = arena_copy(&known->object.arena, info->pDescriptorUpdateEntries,
                                    known->count * sizeof *known->entries);
    }
    return result;
}

static VkWriteDescriptorSet spell_out(const VkDescriptorUpdateTemplateEntry *entry,
                                      const char *data, struct arena *arena)
{
    VkDescriptorType type = entry->descriptorType;
    bool accelerates = type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    size_t size = descriptor_is_image(type)    ? sizeof(VkDescriptorImageInfo)
                  : descriptor_is_buffer(type) ? sizeof(VkDescriptorBufferInfo)
                  : descriptor_is_texels(type) ? sizeof(VkBufferView)
                  : accelerates                ? sizeof(VkAccelerationStructureKHR)
                                               : 0;
    void *items = arena_allocate(arena, entry->descriptorCount * size);
    for (uint32_t i = 0; size && i < entry->descriptorCount; i++)
        memcpy((char *)items + i * size, data + entry->offset + i * entry->stride, size);
    const VkWriteDescriptorSetAccelerationStructureKHR structures = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL,
        entry->descriptorCount, items};
    return (VkWriteDescriptorSet){
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .pNext = arena_copy(arena, accelerates ? &structures : NULL, sizeof structures),
        .dstBinding = entry->dstBinding,
        .dstArrayElement = entry->dstArrayElement,
        .descriptorCount = entry->descriptorCount,
        .descriptorType = type,
        .pImageInfo = items, // the type says which of these counts
        .pBufferInfo = items,
        .pTexelBufferView = items};
}

struct template_writes descriptors_spell_out(struct blame_device *device,
                                             VkDescriptorUpdateTemplate template, const void *data,
                                             struct arena *arena)
{
    const struct template *known = OBJECT_FIND(device, TEMPLATE, template);
    if (!known)
        return (struct template_writes){0};
    VkWriteDescriptorSet *writes = arena_allocate(arena, known->count * sizeof *writes);
    for (uint32_t i = 0; i < known->count; i++)
        writes[i] = spell_out(&known->entries[i], data, arena);
    return (struct template_writes){known->bind_point, known->count, writes};
}

static VKAPI_ATTR void VKAPI_CALL update_with_template(VkDevice handle, VkDescriptorSet set,
                                                       VkDescriptorUpdateTemplate template,
                                                       const void *data)
{
    struct blame_device *device = blame_device_of(handle);
    struct arena arena = {0};
    struct template_writes spelled = descriptors_spell_out(device, template, data, &arena);
    for (uint32_t i = 0; i < spelled.count; i++)
        descriptors_write(OBJECT_FIND(device, SET, set), &spelled.writes[i]);
    arena_release(&arena);
    BELOW(device, UpdateDescriptorSetWithTemplate)(handle, set, template, data);
}

DESTROY_HOOK(destroy_layout, DestroyDescriptorSetLayout, VkDescriptorSetLayout, SET_LAYOUT)
DESTROY_HOOK(destroy_template, DestroyDescriptorUpdateTemplate, VkDescriptorUpdateTemplate,
             TEMPLATE)

const struct stage_hook stage_descriptor_hooks[] = {
    STAGE_HOOK(CreateDescriptorSetLayout, create_layout),
    STAGE_HOOK(DestroyDescriptorSetLayout, destroy_layout),
    STAGE_HOOK(AllocateDescriptorSets, allocate_sets),
    STAGE_HOOK(FreeDescriptorSets, free_sets),
    STAGE_HOOK(ResetDescriptorPool, reset_pool),
    STAGE_HOOK(DestroyDescriptorPool, destroy_pool),
    STAGE_HOOK(UpdateDescriptorSets, update_sets),
    STAGE_HOOK(CreateDescriptorUpdateTemplate, create_template),
    STAGE_HOOK(DestroyDescriptorUpdateTemplate, destroy_template),
    STAGE_HOOK(UpdateDescriptorSetWithTemplate, update_with_template),
    {0}};
