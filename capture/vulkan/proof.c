/* Validation stops each mistake before the driver. Where a check is off the mistake does get there,
 * so each is one that a driver can take, and no command is ever submitted. */
#include "capture/vulkan/proof.h"

#include <stdio.h>

enum {
    BUFFER_SIZE = 4,
    UNASSIGNED_FLAG = 1 << 30
};

static _Thread_local enum {
    PROOF_IDLE,
    PROOF_PREPARING,
    PROOF_LISTENING,
    PROOF_HEARD
} phase;

/* What the mistakes in a command buffer need. */
struct props {
    const struct layer_device *device;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkBuffer buffer;
    VkImage image;
    VkDeviceMemory buffer_memory, image_memory;
    VkQueryPool queries;
};

bool proof_is_running(void)
{
    return phase != PROOF_IDLE;
}

bool proof_hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity)
{
    if (phase == PROOF_PREPARING || severity != VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT)
        return false;
    phase = PROOF_HEARD;
    return true;
}

static void set_a_reserved_flag(const struct props *props)
{
    const struct layer_device *device = props->device;
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, NULL, UNASSIGNED_FLAG};
    VkSemaphore made;
    if (device->CreateSemaphore(device->handle, &info, NULL, &made) == VK_SUCCESS)
        device->DestroySemaphore(device->handle, made, NULL);
}

static VKAPI_ATTR void *VKAPI_CALL allocate_nothing(void *user, size_t size, size_t alignment,
                                                    VkSystemAllocationScope scope)
{
    (void)user, (void)size, (void)alignment, (void)scope;
    return NULL;
}

static VKAPI_ATTR void *VKAPI_CALL reallocate_nothing(void *user, void *memory, size_t size,
                                                      size_t alignment,
                                                      VkSystemAllocationScope scope)
{
    (void)memory;
    return allocate_nothing(user, size, alignment, scope);
}

static VKAPI_ATTR void VKAPI_CALL free_nothing(void *user, void *memory)
{
    (void)user, (void)memory;
}

/* A handle that is not valid would crash a driver, while this at worst leaks a few bytes. */
static void destroy_with_another_allocator(const struct props *props)
{
    static const VkAllocationCallbacks idle = {.pfnAllocation = allocate_nothing,
                                               .pfnReallocation = reallocate_nothing,
                                               .pfnFree = free_nothing};
    const struct layer_device *device = props->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    if (device->CreateFence(device->handle, &info, NULL, &fence) != VK_SUCCESS)
        return;
    device->DestroyFence(device->handle, fence, &idle);
    if (phase == PROOF_HEARD)
        device->DestroyFence(device->handle, fence, NULL);
}

static void share_a_buffer_with_one_family_twice(const struct props *props)
{
    const struct layer_device *device = props->device;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = BUFFER_SIZE,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                               .sharingMode = VK_SHARING_MODE_CONCURRENT,
                               .queueFamilyIndexCount = 2,
                               .pQueueFamilyIndices = (const uint32_t[]){0, 0}};
    VkBuffer made;
    if (device->CreateBuffer(device->handle, &info, NULL, &made) == VK_SUCCESS)
        device->DestroyBuffer(device->handle, made, NULL);
}

static void make_a_shader_without_an_entry_point(const struct props *props)
{
    static const uint32_t code[] = {
        0x07230203, 0x00010000, 0, 1, 0, /* the header of SPIR-V 1.0 */
        0x00020011, 1,                   /* OpCapability Shader */
        0x0003000e, 0,          1        /* OpMemoryModel Logical GLSL450 */
    };
    const struct layer_device *device = props->device;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                     sizeof code, code};
    VkShaderModule made;
    if (device->CreateShaderModule(device->handle, &info, NULL, &made) == VK_SUCCESS)
        device->DestroyShaderModule(device->handle, made, NULL);
}

static void copy_to_an_image_in_another_layout(const struct props *props)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = props->image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    props->device->CmdPipelineBarrier(props->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
                                      &barrier);
    VkBufferImageCopy pixel = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {1, 1, 1}};
    props->device->CmdCopyBufferToImage(props->commands, props->buffer, props->image,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &pixel);
}

static void reset_no_queries_past_the_end(const struct props *props)
{
    props->device->CmdResetQueryPool(props->commands, props->queries, 1, 0);
}

static void write_twice_without_a_barrier(const struct props *props)
{
    for (uint32_t i = 0; i < 2; i++)
        props->device->CmdFillBuffer(props->commands, props->buffer, 0, BUFFER_SIZE, i);
}

static const struct mistake {
    const char *family;
    void (*make)(const struct props *props);
    bool in_commands, of_synchronisation;
} mistakes[] = {{"stateless parameters", set_a_reserved_flag, false, false},
                {"object lifetimes", destroy_with_another_allocator, false, false},
                {"core checks", share_a_buffer_with_one_family_twice, false, false},
                {"shaders", make_a_shader_without_an_entry_point, false, false},
                {"image layouts", copy_to_an_image_in_another_layout, true, false},
                {"queries", reset_no_queries_past_the_end, true, false},
                {"synchronisation", write_twice_without_a_barrier, true, true}};

static bool allocate(const struct layer_device *device, VkMemoryRequirements needs,
                     VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                 (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    return device->AllocateMemory(device->handle, &info, NULL, memory) == VK_SUCCESS;
}

static bool make_buffer(struct props *props)
{
    const struct layer_device *device = props->device;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = BUFFER_SIZE,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (device->CreateBuffer(device->handle, &info, NULL, &props->buffer) != VK_SUCCESS)
        return false;
    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, props->buffer, &needs);
    return allocate(device, needs, &props->buffer_memory) &&
           device->BindBufferMemory(device->handle, props->buffer, props->buffer_memory, 0) ==
               VK_SUCCESS;
}

static bool make_image(struct props *props)
{
    const struct layer_device *device = props->device;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R8G8B8A8_UNORM,
                              .extent = {1, 1, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (device->CreateImage(device->handle, &info, NULL, &props->image) != VK_SUCCESS)
        return false;
    VkMemoryRequirements needs;
    device->GetImageMemoryRequirements(device->handle, props->image, &needs);
    return allocate(device, needs, &props->image_memory) &&
           device->BindImageMemory(device->handle, props->image, props->image_memory, 0) ==
               VK_SUCCESS;
}

static bool make_props(struct props *props, uint32_t family)
{
    const struct layer_device *device = props->device;
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 1};
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, family};
    if (!make_buffer(props) || !make_image(props) ||
        device->CreateQueryPool(device->handle, &queries, NULL, &props->queries) != VK_SUCCESS ||
        device->CreateCommandPool(device->handle, &pool, NULL, &props->pool) != VK_SUCCESS)
        return false;
    VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                           props->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return device->AllocateCommandBuffers(device->handle, &request, &props->commands) ==
               VK_SUCCESS &&
           device->adopt(device->handle, props->commands) == VK_SUCCESS &&
           device->BeginCommandBuffer(props->commands, &begin) == VK_SUCCESS;
}

static void release_props(const struct props *props)
{
    const struct layer_device *device = props->device;
    device->DestroyCommandPool(device->handle, props->pool, NULL);
    device->DestroyQueryPool(device->handle, props->queries, NULL);
    device->DestroyImage(device->handle, props->image, NULL);
    device->DestroyBuffer(device->handle, props->buffer, NULL);
    device->FreeMemory(device->handle, props->image_memory, NULL);
    device->FreeMemory(device->handle, props->buffer_memory, NULL);
}

/* Lists the families whose mistake was not reported. */
static void make_mistakes(const struct props *props, char *missed, size_t size)
{
    bool synchronisation = settings_have_synchronisation(&props->device->instance->settings);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const struct mistake *mistake = &mistakes[i];
        if ((mistake->in_commands && !props->commands) ||
            (mistake->of_synchronisation && !synchronisation))
            continue;
        phase = PROOF_LISTENING;
        mistake->make(props);
        size_t length = strlen(missed);
        if (phase != PROOF_HEARD)
            snprintf(missed + length, size - length, "%s%s", length ? ", " : "", mistake->family);
    }
    phase = PROOF_PREPARING;
}

/* NULL for a device that can only transfer or decode video, which cannot record the mistakes. */
static const struct layer_queue *find_general_queue(const struct layer_device *device)
{
    for (uint32_t i = 0; i < device->queue_count; i++)
        if (device->queues[i].abilities.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT))
            return &device->queues[i];
    return NULL;
}

bool proof_run(const struct layer_device *device)
{
    phase = PROOF_PREPARING;
    struct props props = {.device = device};
    const struct layer_queue *queue = find_general_queue(device);
    bool prepared = !queue || make_props(&props, queue->family);
    char missed[128] = "";
    if (prepared)
        make_mistakes(&props, missed, sizeof missed);
    release_props(&props);
    phase = PROOF_IDLE;

    if (!prepared)
        layer_problem(device->host, CAPTURE_UNCHECKED_FORMAT,
                      "the Vulkan device refused the small objects that validation is tested with");
    if (*missed) {
        char why[384];
        snprintf(why, sizeof why,
                 "Vulkan validation missed a deliberate mistake in each of: %s. Those checks are "
                 "off, most likely through another layer or a changed copy of the validation "
                 "layer; VK_LOADER_DEBUG=layer lists the layers in use",
                 missed);
        layer_problem(device->host, CAPTURE_UNCHECKED_FORMAT, why);
    }
    return prepared && !*missed;
}
