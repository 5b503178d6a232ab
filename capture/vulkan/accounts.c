#include "capture/vulkan/accounts.h"

#include "capture/memory/records.h"

#include <stdio.h>

struct account {
    uint64_t key;
    struct ledger_object entry;
};

static const VkObjectType types[LAYER_ACCOUNTED_TYPES] = {
    VK_OBJECT_TYPE_IMAGE, VK_OBJECT_TYPE_BUFFER, VK_OBJECT_TYPE_DEVICE_MEMORY};

/* Objects of different types may have the same handle. */
static struct table *table_for(struct layer_device *device, VkObjectType type)
{
    for (size_t i = 0; i < LAYER_ACCOUNTED_TYPES; i++)
        if (types[i] == type && device->host && device->host->wants_objects())
            return &device->accounts[i];
    return NULL;
}

static struct account *find(struct layer_device *device, VkObjectType type, uint64_t handle)
{
    struct table *table = table_for(device, type);
    return table ? table_find(table, handle) : NULL;
}

static struct ledger_object *add(struct layer_device *device, VkObjectType type, uint64_t handle)
{
    struct table *table = table_for(device, type);
    accounts_remove(device, type, handle);
    struct account *account = table ? layer_remember(device, table, handle, sizeof *account) : NULL;
    return account ? &account->entry : NULL;
}

static void describe_image(struct ledger_object *entry, const VkImageCreateInfo *info)
{
    char depth[16] = "", levels[24] = "", samples[24] = "";
    if (info->extent.depth * info->arrayLayers > 1)
        snprintf(depth, sizeof depth, "x%u", info->extent.depth * info->arrayLayers);
    if (info->mipLevels > 1)
        snprintf(levels, sizeof levels, ", %u levels", info->mipLevels);
    if (info->samples > 1)
        snprintf(samples, sizeof samples, ", %u samples", (unsigned)info->samples);
    snprintf(entry->description, sizeof entry->description, "image, %ux%u%s%s%s",
             info->extent.width, info->extent.height, depth, levels, samples);
}

/* An image whose planes are bound one by one cannot be asked as a whole. */
void accounts_add_image(struct layer_device *device, VkImage image, const VkImageCreateInfo *info,
                        const void *caller)
{
    struct ledger_object *entry = add(device, VK_OBJECT_TYPE_IMAGE, (uint64_t)image);
    if (!entry)
        return;
    VkMemoryRequirements needs = {0};
    if (!(info->flags & VK_IMAGE_CREATE_DISJOINT_BIT))
        device->GetImageMemoryRequirements(device->handle, image, &needs);
    bool is_target = info->usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    *entry = (struct ledger_object){.bytes = needs.size,
                                    .kind = is_target ? LEDGER_TARGET : LEDGER_TEXTURE,
                                    .flags = LEDGER_IN_DEVICE_MEMORY |
                                             (needs.size ? 0 : LEDGER_UNSIZED)};
    describe_image(entry, info);
    device->host->enter_object(entry, caller);
}

void accounts_add_buffer(struct layer_device *device, VkBuffer buffer, const void *caller)
{
    struct ledger_object *entry = add(device, VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer);
    if (!entry)
        return;
    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    *entry = (struct ledger_object){needs.size, LEDGER_BUFFER, LEDGER_IN_DEVICE_MEMORY,
                                    .description = "buffer"};
    device->host->enter_object(entry, caller);
}

void accounts_add_memory(struct layer_device *device, VkDeviceMemory memory,
                         const VkMemoryAllocateInfo *info, const void *caller)
{
    struct ledger_object *entry = add(device, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)memory);
    if (!entry)
        return;
    *entry = (struct ledger_object){info->allocationSize, .kind = LEDGER_DEVICE_MEMORY};
    snprintf(entry->description, sizeof entry->description, "device memory of type %u",
             info->memoryTypeIndex);
    device->host->enter_object(entry, caller);
}

void accounts_name(struct layer_device *device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct account *account = find(device, info->objectType, info->objectHandle);
    if (!account)
        return;
    snprintf(account->entry.label, sizeof account->entry.label, "%s",
             info->pObjectName ? info->pObjectName : "");
    device->host->enter_object(&account->entry, NULL);
}

void accounts_remove(struct layer_device *device, VkObjectType type, uint64_t handle)
{
    struct account *account = find(device, type, handle);
    if (!account)
        return;
    device->host->remove_object(&account->entry);
    table_delete(table_for(device, type), handle);
}

void accounts_close(struct layer_device *device)
{
    for (size_t i = 0; i < LAYER_ACCOUNTED_TYPES; i++)
        for (const struct account *left; (left = table_any(&device->accounts[i]));)
            accounts_remove(device, types[i], left->key);
}
