/* The Vulkan program that `doctor` captures. It needs Vulkan 1.0 and no display, and it is ended by
 * the capture, so it frees nothing. */
#include "capture/vulkan/probe/pattern.h"

#include <pixinspect/capture_vulkan.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call) require((call), #call)
#define FORMAT VK_FORMAT_B8G8R8A8_UNORM

static VkInstance instance;
static VkDevice device;

static void require(VkResult result, const char *call)
{
    if (result >= 0)
        return;
    fprintf(stderr, "%s gave error %d\n", call, result);
    exit(EXIT_FAILURE);
}

static VkPhysicalDevice first_physical_device(void)
{
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkPhysicalDevice physical;
    uint32_t count = 1;
    if (vkCreateInstance(&info, NULL, &instance) < 0 ||
        vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0)
        exit(VULKAN_PROBE_NO_DRIVER);
    return physical;
}

/* Returns the family of the device's one queue. */
static uint32_t make_device(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    count = count < 16 ? count : 16;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    while (queue.queueFamilyIndex + 1 < count &&
           !(families[queue.queueFamilyIndex].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        queue.queueFamilyIndex++;
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    MUST(vkCreateDevice(physical, &info, NULL, &device));
    return queue.queueFamilyIndex;
}

static VkImage make_image(void)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = FORMAT,
                              .extent = {VULKAN_PROBE_WIDTH, VULKAN_PROBE_HEIGHT, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    MUST(vkCreateImage(device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                    (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(device, &request, NULL, &memory));
    MUST(vkBindImageMemory(device, image, memory, 0));
    return image;
}

static VkCommandBuffer record_clear(uint32_t family, VkImage image)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, family};
    VkCommandBufferAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    MUST(vkCreateCommandPool(device, &pool, NULL, &request.commandPool));
    MUST(vkAllocateCommandBuffers(device, &request, &commands));
    MUST(vkBeginCommandBuffer(commands, &begin));
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkClearColorValue color = {.float32 = {VULKAN_PROBE_RED / 255.0f, VULKAN_PROBE_GREEN / 255.0f,
                                           VULKAN_PROBE_BLUE / 255.0f, 1}};
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &color, 1,
                         &barrier.subresourceRange);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

int main(void)
{
    uint32_t family = make_device(first_physical_device());
    pxi_vulkan_frame frame = {.size = sizeof frame,
                              .name = "probe",
                              .image = make_image(),
                              .layout = VK_IMAGE_LAYOUT_GENERAL,
                              .format = FORMAT,
                              .extent = {VULKAN_PROBE_WIDTH, VULKAN_PROBE_HEIGHT}};
    vkGetDeviceQueue(device, family, 0, &frame.queue);
    VkCommandBuffer commands = record_clear(family, frame.image);
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(frame.queue, 1, &batch, VK_NULL_HANDLE));
    MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, device, &frame));
    return EXIT_SUCCESS;
}
