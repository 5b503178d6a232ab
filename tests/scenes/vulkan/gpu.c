#include "tests/scenes/vulkan/gpu.h"

#include "tests/scenes/scene.h"

#include <stdio.h>
#include <stdlib.h>

void gpu_require(VkResult result, const char *call)
{
    if (result < 0)
        scenes_abort("%s gave error %d", call, result);
}

static _Noreturn void skip_without_driver(void)
{
    puts("there is no Vulkan driver (mesa-vulkan-drivers has one)");
    exit(SCENES_EXIT_SKIPPED);
}

static VkPhysicalDevice choose_device(VkInstance instance)
{
    enum {
        MAX_DEVICES = 16
    };
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(instance, &count, devices) < 0 || count == 0)
        skip_without_driver();
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
            return devices[i];
    }
    return devices[0];
}

static void make_device(gpu *open, const gpu_request *request)
{
    const char *extensions[] = {request->windows ? "VK_KHR_swapchain" : request->device_extension,
                                request->second_extension};
    uint32_t present_family = request->present_family;
    uint32_t family_count = 0;
    VkQueueFamilyProperties families[16];
    vkGetPhysicalDeviceQueueFamilyProperties(open->physical, &family_count, NULL);
    family_count = family_count < COUNT(families) ? family_count : COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(open->physical, &family_count, families);
    if (present_family >= family_count)
        scenes_abort("there is no queue family %u", present_family);

    const float priority = 1;
    VkDeviceQueueCreateInfo queues[2] = {{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority}};
    queues[1] = queues[0];
    queues[1].queueFamilyIndex = present_family;
    VkPhysicalDeviceVulkan13Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = request->device_features,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE};
    bool is_old = request->api_version && request->api_version < VK_API_VERSION_1_3;
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = is_old ? NULL : &features,
                               .queueCreateInfoCount = present_family ? 2 : 1,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount =
                                   (extensions[0] != NULL) + (extensions[1] != NULL),
                               .ppEnabledExtensionNames = extensions};
    MUST(vkCreateDevice(open->physical, &info, NULL, &open->device));
    vkGetDeviceQueue(open->device, 0, 0, &open->queue);
    vkGetDeviceQueue(open->device, present_family, 0, &open->present_queue);
}

gpu gpu_open(gpu_request request)
{
    static const char *const extensions[] = {"VK_EXT_debug_utils", "VK_EXT_debug_report",
                                             "VK_KHR_surface", "VK_KHR_xcb_surface"};
    gpu open = {0};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = request.api_version ? request.api_version
                                                                       : VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = request.chain,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = request.windows ? COUNT(extensions) : 1,
                                 .ppEnabledExtensionNames = extensions};
    VkResult result = vkCreateInstance(&info, NULL, &open.instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        skip_without_driver();
    gpu_require(result, "vkCreateInstance");
    open.physical = choose_device(open.instance);
    if (request.before_device)
        request.before_device(open.instance);
    make_device(&open, &request);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    MUST(vkCreateCommandPool(open.device, &pool, NULL, &open.pool));
    return open;
}

void gpu_close(gpu *open)
{
    vkDestroyCommandPool(open->device, open->pool, NULL);
    vkDestroyDevice(open->device, NULL);
    vkDestroyInstance(open->instance, NULL);
}

static VkDeviceMemory allocate(const gpu *open, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(open->physical, &types);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (types.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        if (++info.memoryTypeIndex == types.memoryTypeCount)
            scenes_abort("no memory type fits");
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(open->device, &info, NULL, &memory));
    return memory;
}

static VkImageView make_view(const gpu *open, VkImage image, VkFormat format,
                             VkImageAspectFlags aspect, uint32_t layer)
{
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {aspect, 0, 1, layer, 1}};
    VkImageView view;
    MUST(vkCreateImageView(open->device, &info, NULL, &view));
    return view;
}

VkImageView gpu_make_view(const gpu *open, VkImage image, VkFormat format,
                          VkImageAspectFlags aspect)
{
    return make_view(open, image, format, aspect, 0);
}

static gpu_image make_image(const gpu *open, VkFormat format, VkExtent2D size,
                            VkImageUsageFlags usage, VkSampleCountFlagBits samples, uint32_t layers,
                            bool on_host)
{
    gpu_image made = {0};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = layers,
                              .samples = samples,
                              .tiling = on_host ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
                              .usage = usage};
    MUST(vkCreateImage(open->device, &info, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(open->device, made.image, &needs);
    made.memory = allocate(open, needs, on_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT : 0);
    MUST(vkBindImageMemory(open->device, made.image, made.memory, 0));

    bool depth = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (depth || usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)
        made.view =
            make_view(open, made.image, format,
                      depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, layers - 1);
    return made;
}

gpu_image gpu_make_image(const gpu *open, VkFormat format, VkExtent2D size, VkImageUsageFlags usage)
{
    return make_image(open, format, size, usage, VK_SAMPLE_COUNT_1_BIT, 1, false);
}

gpu_image gpu_make_multisampled_image(const gpu *open, VkFormat format, VkExtent2D size,
                                      VkImageUsageFlags usage, VkSampleCountFlagBits samples)
{
    return make_image(open, format, size, usage, samples, 1, false);
}

gpu_image gpu_make_layered_image(const gpu *open, VkFormat format, VkExtent2D size,
                                 VkImageUsageFlags usage, VkSampleCountFlagBits samples,
                                 uint32_t layers)
{
    return make_image(open, format, size, usage, samples, layers, false);
}

gpu_image gpu_make_linear_image(const gpu *open, VkFormat format, VkExtent2D size)
{
    return make_image(open, format, size, VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_SAMPLE_COUNT_1_BIT, 1,
                      true);
}

void gpu_free_image(const gpu *open, gpu_image image)
{
    vkDestroyImageView(open->device, image.view, NULL);
    vkDestroyImage(open->device, image.image, NULL);
    vkFreeMemory(open->device, image.memory, NULL);
}

gpu_buffer gpu_make_buffer(const gpu *open, VkDeviceSize size, VkBufferUsageFlags usage)
{
    gpu_buffer made;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    MUST(vkCreateBuffer(open->device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(open->device, made.buffer, &needs);
    made.memory = allocate(
        open, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    MUST(vkBindBufferMemory(open->device, made.buffer, made.memory, 0));
    MUST(vkMapMemory(open->device, made.memory, 0, size, 0, &made.mapped));
    return made;
}

void gpu_free_buffer(const gpu *open, gpu_buffer buffer)
{
    vkDestroyBuffer(open->device, buffer.buffer, NULL);
    vkFreeMemory(open->device, buffer.memory, NULL);
}

VkPipelineShaderStageCreateInfo gpu_make_stage(const gpu *open, VkShaderStageFlagBits stage,
                                               const uint32_t *code, size_t size)
{
    VkPipelineShaderStageCreateInfo made = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main"};
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    MUST(vkCreateShaderModule(open->device, &info, NULL, &made.module));
    return made;
}

VkCommandBuffer gpu_begin_commands(const gpu *open, VkCommandPool pool)
{
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool,
                                        .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers(open->device, &info, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    MUST(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void gpu_run_commands(const gpu *open, VkCommandBuffer commands)
{
    MUST(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(open->queue, 1, &submit, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(open->queue));
    vkFreeCommandBuffers(open->device, open->pool, 1, &commands);
}

void gpu_begin_label(const gpu *open, VkCommandBuffer commands, const char *name)
{
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = name};
    GPU_EXTENSION(open, vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
}

void gpu_end_label(const gpu *open, VkCommandBuffer commands)
{
    GPU_EXTENSION(open, vkCmdEndDebugUtilsLabelEXT)(commands);
}

void gpu_transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
