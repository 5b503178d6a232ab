#include "capture/vulkan/staging.h"

/* Reading uncached memory is many times slower, so cached memory is preferred. The specification
 * promises every buffer a coherent type. */
static uint32_t choose_memory_type(const struct layer_device *device, uint32_t allowed,
                                   bool for_host)
{
    VkMemoryPropertyFlags needed =
        for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    VkMemoryPropertyFlags preferred =
        for_host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    uint32_t first = UINT32_MAX;
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = device->memory.memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (flags & needed) != needed)
            continue;
        if (flags & preferred)
            return i;
        first = first < i ? first : i;
    }
    return first;
}

VkResult staging_allocate(const struct layer_device *device, const VkMemoryRequirements *needs,
                          bool for_host, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs->size,
                                    choose_memory_type(device, needs->memoryTypeBits, for_host)};
    VkResult result = device->AllocateMemory(device->handle, &request, NULL, memory);
    if (result != VK_SUCCESS)
        *memory = VK_NULL_HANDLE;
    return result;
}

static void release_buffer(struct staging *staging, const struct layer_device *device)
{
    device->DestroyBuffer(device->handle, staging->buffer, NULL);
    device->FreeMemory(device->handle, staging->memory, NULL);
    staging->buffer = VK_NULL_HANDLE;
    staging->memory = VK_NULL_HANDLE;
    staging->capacity = 0;
}

VkResult staging_make_buffer(struct staging *staging, const struct layer_device *device,
                             VkDeviceSize size)
{
    release_buffer(staging, device);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    VkResult result = device->CreateBuffer(device->handle, &info, NULL, &buffer);
    if (result != VK_SUCCESS)
        return result;
    staging->buffer = buffer;
    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    if ((result = staging_allocate(device, &needs, true, &staging->memory)) != VK_SUCCESS)
        return result;
    result = device->BindBufferMemory(device->handle, buffer, staging->memory, 0);
    if (result == VK_SUCCESS)
        result = device->MapMemory(device->handle, staging->memory, 0, VK_WHOLE_SIZE, 0,
                                   &staging->mapped);
    if (result == VK_SUCCESS)
        staging->capacity = size;
    return result;
}

static VkResult make_commands(struct staging *staging, const struct layer_queue *queue)
{
    const struct layer_device *device = queue->device;
    device->DestroyCommandPool(device->handle, staging->pool, NULL);
    staging->pool = VK_NULL_HANDLE;
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = queue->family};
    VkCommandBufferAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandBufferCount = 2};
    VkResult result = device->CreateCommandPool(device->handle, &info, NULL, &request.commandPool);
    if (result != VK_SUCCESS)
        return result;
    result = device->AllocateCommandBuffers(device->handle, &request, staging->commands);
    for (uint32_t i = 0; result == VK_SUCCESS && i < request.commandBufferCount; i++)
        result = device->adopt(device->handle, staging->commands[i]);
    if (result != VK_SUCCESS) {
        device->DestroyCommandPool(device->handle, request.commandPool, NULL);
        return result;
    }
    staging->pool = request.commandPool;
    staging->family = queue->family;
    return VK_SUCCESS;
}

static VkResult prepare_fence(struct staging *staging, const struct layer_device *device)
{
    if (staging->fence)
        return device->ResetFences(device->handle, 1, &staging->fence);
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    VkResult result = device->CreateFence(device->handle, &info, NULL, &fence);
    if (result == VK_SUCCESS)
        staging->fence = fence;
    return result;
}

VkResult staging_prepare(struct staging *staging, const struct layer_queue *queue,
                         VkDeviceSize size)
{
    const struct layer_device *device = queue->device;
    bool same_family = staging->pool && staging->family == queue->family;
    VkResult result = same_family ? device->ResetCommandPool(device->handle, staging->pool, 0)
                                  : make_commands(staging, queue);
    if (result == VK_SUCCESS && size > staging->capacity)
        result = staging_make_buffer(staging, device, size);
    return result == VK_SUCCESS ? prepare_fence(staging, device) : result;
}

VkResult staging_begin(const struct layer_device *device, VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return device->BeginCommandBuffer(commands, &info);
}

void staging_transition(const struct layer_device *device, VkCommandBuffer commands, VkImage image,
                        VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = range};
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                               &barrier);
}

void staging_await_writes(const struct layer_device *device, VkCommandBuffer commands,
                          VkBuffer buffer, VkPipelineStageFlags stages)
{
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .buffer = buffer,
                                     .size = VK_WHOLE_SIZE};
    device->CmdPipelineBarrier(commands, stages, stages, 0, 0, NULL, 1, &barrier, 0, NULL);
}

VkResult staging_end(const struct layer_device *device, VkCommandBuffer commands)
{
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                               0, 1, &to_host, 0, NULL, 0, NULL);
    return device->EndCommandBuffer(commands);
}

VkResult staging_wait(const struct staging *staging, const struct layer_device *device)
{
    return device->WaitForFences(device->handle, 1, &staging->fence, VK_TRUE, UINT64_MAX);
}

bool staging_has_arrived(const struct staging *staging, const struct layer_device *device)
{
    return device->GetFenceStatus(device->handle, staging->fence) != VK_NOT_READY;
}

void staging_release(struct staging *staging, const struct layer_device *device)
{
    device->DestroyCommandPool(device->handle, staging->pool, NULL);
    device->DestroyFence(device->handle, staging->fence, NULL);
    release_buffer(staging, device);
    *staging = (struct staging){0};
}
