#include "capture/vulkan/resources.h"

#include "capture/vulkan/accounts.h"
#include "capture/vulkan/depth.h"
#include "capture/vulkan/readback.h"

struct known_image *resources_image(struct layer_device *device, VkImage image)
{
    return table_find(&device->images, (uint64_t)image);
}

uint32_t resources_at_level(uint32_t length, uint32_t level)
{
    return level < 32 && length >> level ? length >> level : 1;
}

VkExtent2D resources_extent(struct layer_device *device, struct image_part part)
{
    const struct known_image *image = resources_image(device, part.image);
    return image ? (VkExtent2D){resources_at_level(image->extent.width, part.level),
                                resources_at_level(image->extent.height, part.level)}
                 : (VkExtent2D){0};
}

bool resources_buffer_is_on_host(struct layer_device *device, VkBuffer buffer)
{
    return table_find(&device->host_buffers, (uint64_t)buffer) != NULL;
}

void resources_add_image(struct layer_device *device, VkImage image, const VkImageCreateInfo *info,
                         VkImageUsageFlags usage)
{
    resources_forget_image(device, image);
    struct known_image *known =
        layer_remember(device, &device->images, (uint64_t)image, sizeof *known);
    if (!known)
        return;
    known->format = info->format;
    known->extent = info->extent;
    known->layers = info->arrayLayers;
    known->linear = info->tiling == VK_IMAGE_TILING_LINEAR;
    known->samples = info->samples;
    known->usage = usage;
    known->asked_usage = info->usage;
    known->copyable = info->samples == VK_SAMPLE_COUNT_1_BIT &&
                      usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT &&
                      !(info->flags & VK_IMAGE_CREATE_PROTECTED_BIT);
}

void resources_forget_image(struct layer_device *device, VkImage image)
{
    struct known_image *known = resources_image(device, image);
    if (known)
        depth_planes_release(device, known);
    table_delete(&device->images, (uint64_t)image);
}

/* A frame may be the target of a blit, or any image that a frame boundary names. */
static bool may_become_frame(const struct layer_device *device, const VkImageCreateInfo *info)
{
    const struct capture_config *config = device->host->config;
    bool may_receive_blit = config->boundary == CAPTURE_BOUNDARY_READ &&
                            info->tiling == VK_IMAGE_TILING_LINEAR &&
                            info->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    return config->flags & CAPTURE_READS_PIXELS &&
           (may_receive_blit || device->has_frame_boundaries) &&
           readback_format(info->format) != CAPTURE_FORMAT_NONE;
}

/* An image that is shared with another process must be made alike on both sides. */
bool resources_can_be_made_copyable(const struct layer_device *device,
                                    const VkImageCreateInfo *info)
{
    VkImageFormatProperties limits;
    return !(info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) &&
           !layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO) &&
           info->tiling != VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT &&
           device->instance->GetPhysicalDeviceImageFormatProperties(
               device->physical, info->format, info->imageType, info->tiling,
               info->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, info->flags, &limits) == VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice handle, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkImageCreateInfo changed = *info;
    bool holds_depth =
        depth_is_wanted(device) && info->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    /* The stencil may have a usage of its own, which must agree with the image's in this. */
    if (holds_depth &&
        !layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO))
        changed.usage &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    bool is_read =
        holds_depth ? info->samples == VK_SAMPLE_COUNT_1_BIT : may_become_frame(device, info);
    layer_acting_alone = true;
    if (is_read && resources_can_be_made_copyable(device, &changed))
        changed.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    layer_acting_alone = false;
    VkResult result = device->CreateImage(handle, &changed, allocator, created);
    if (result == VK_SUCCESS) {
        resources_add_image(device, *created, info, changed.usage);
        accounts_add_image(device, *created, info, __builtin_return_address(0));
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice handle, VkImage image,
                                                const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    resources_forget_image(device, image);
    accounts_remove(device, VK_OBJECT_TYPE_IMAGE, (uint64_t)image);
    device->DestroyImage(handle, image, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice handle, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->CreateBuffer(handle, info, allocator, created);
    if (result == VK_SUCCESS)
        accounts_add_buffer(device, *created, __builtin_return_address(0));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_buffer(VkDevice handle, VkBuffer buffer,
                                                 const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    table_delete(&device->host_buffers, (uint64_t)buffer);
    accounts_remove(device, VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer);
    device->DestroyBuffer(handle, buffer, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice handle,
                                                      const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkDeviceMemory *memory)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->AllocateMemory(handle, info, allocator, memory);
    if (result == VK_SUCCESS)
        accounts_add_memory(device, *memory, info, __builtin_return_address(0));
    uint32_t type = info->memoryTypeIndex;
    if (result == VK_SUCCESS && type < device->memory.memoryTypeCount &&
        device->memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        layer_remember(device, &device->host_memories, (uint64_t)*memory, sizeof(uint64_t));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice handle, VkDeviceMemory memory,
                                              const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    table_delete(&device->host_memories, (uint64_t)memory);
    accounts_remove(device, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)memory);
    device->FreeMemory(handle, memory, allocator);
}

static void note_buffer_memory(struct layer_device *device, VkBuffer buffer, VkDeviceMemory memory)
{
    if (table_find(&device->host_memories, (uint64_t)memory))
        layer_remember(device, &device->host_buffers, (uint64_t)buffer, sizeof(uint64_t));
}

static void note_image_memory(struct layer_device *device, VkImage image, VkDeviceMemory memory)
{
    struct known_image *known = resources_image(device, image);
    if (known)
        known->on_host = table_find(&device->host_memories, (uint64_t)memory) != NULL;
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_buffer(VkDevice handle, VkBuffer buffer,
                                                  VkDeviceMemory memory, VkDeviceSize offset)
{
    struct layer_device *device = layer_device_of(handle);
    note_buffer_memory(device, buffer, memory);
    return device->BindBufferMemory(handle, buffer, memory, offset);
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_buffers(VkDevice handle, uint32_t count,
                                                   const VkBindBufferMemoryInfo *bindings)
{
    struct layer_device *device = layer_device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        note_buffer_memory(device, bindings[i].buffer, bindings[i].memory);
    return device->BindBufferMemory2(handle, count, bindings);
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_image(VkDevice handle, VkImage image,
                                                 VkDeviceMemory memory, VkDeviceSize offset)
{
    struct layer_device *device = layer_device_of(handle);
    note_image_memory(device, image, memory);
    return device->BindImageMemory(handle, image, memory, offset);
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_images(VkDevice handle, uint32_t count,
                                                  const VkBindImageMemoryInfo *bindings)
{
    struct layer_device *device = layer_device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        note_image_memory(device, bindings[i].image, bindings[i].memory);
    return device->BindImageMemory2(handle, count, bindings);
}

const struct layer_hook resource_hooks[] = {LAYER_HOOK(CreateImage, create_image),
                                            LAYER_HOOK(DestroyImage, destroy_image),
                                            LAYER_HOOK(DestroyBuffer, destroy_buffer),
                                            LAYER_HOOK(AllocateMemory, allocate_memory),
                                            LAYER_HOOK(FreeMemory, free_memory),
                                            LAYER_HOOK(BindBufferMemory, bind_buffer),
                                            LAYER_HOOK(BindBufferMemory2, bind_buffers),
                                            LAYER_HOOK(BindBufferMemory2KHR, bind_buffers),
                                            LAYER_HOOK(BindImageMemory, bind_image),
                                            LAYER_HOOK(BindImageMemory2, bind_images),
                                            LAYER_HOOK(BindImageMemory2KHR, bind_images),
                                            LAYER_HOOK(CreateBuffer, create_buffer),
                                            {0}};
