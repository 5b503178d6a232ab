/* The Vulkan program that `doctor` captures; probe.h describes its frames, and its one error is a
 * line width that the device was not asked to support. It needs Vulkan 1.0 and no display. The
 * capture ends it, so it frees nothing. */
#include "capture/probe/probe.h"

#include <pixinspect/capture_vulkan.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MUST(call) require((call), #call)
#define FORMAT VK_FORMAT_B8G8R8A8_UNORM

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static struct bgra {
    uint8_t blue, green, red, alpha;
} pattern[PROBE_HEIGHT][PROBE_WIDTH];

static void require(VkResult result, const char *call)
{
    if (result >= 0)
        return;
    fprintf(stderr, "%s gave error %d\n", call, result);
    exit(EXIT_FAILURE);
}

static void find_physical_device(void)
{
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    uint32_t count = 1;
    if (vkCreateInstance(&info, NULL, &instance) < 0 ||
        vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0) {
        fputs("Vulkan finds no driver | mesa-vulkan-drivers\n", stderr);
        exit(PROBE_UNAVAILABLE);
    }
}

/* Returns the family of the device's one queue. */
static uint32_t make_device(void)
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

static VkDeviceMemory allocate(VkMemoryRequirements needs)
{
    VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                    (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(device, &request, NULL, &memory));
    return memory;
}

static VkImage make_image(void)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = FORMAT,
                              .extent = {PROBE_WIDTH, PROBE_HEIGHT, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    MUST(vkCreateImage(device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    MUST(vkBindImageMemory(device, image, allocate(needs), 0));
    return image;
}

static VkBuffer make_buffer(void)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = sizeof pattern,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    MUST(vkCreateBuffer(device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    MUST(vkBindBufferMemory(device, buffer, allocate(needs), 0));
    return buffer;
}

static void fill_pattern(void)
{
    static struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    start = start.tv_sec ? start : now;
    long milliseconds =
        (now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000;
    for (int y = 0; y < PROBE_HEIGHT; y++)
        for (int x = 0; x < PROBE_WIDTH; x++)
            pattern[y][x] = (struct bgra){(uint8_t)milliseconds, (uint8_t)y, (uint8_t)x, 255};
}

static VkCommandBuffer record_frame(VkCommandPool pool, VkImage image, bool with_error)
{
    VkCommandBufferAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool,
                                           .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(device, &request, &commands));
    MUST(vkBeginCommandBuffer(commands, &begin));
    VkBuffer buffer = make_buffer();
    vkCmdUpdateBuffer(commands, buffer, 0, sizeof pattern, pattern);
    VkMemoryBarrier updated = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_TRANSFER_READ_BIT};
    VkImageMemoryBarrier writable = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 1, &updated, 0, NULL, 1, &writable);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {PROBE_WIDTH, PROBE_HEIGHT, 1}};
    vkCmdCopyBufferToImage(commands, buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    if (with_error)
        vkCmdSetLineWidth(commands, 2);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

int main(void)
{
    find_physical_device();
    VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0,
                                    make_device()};
    VkCommandPool pool;
    MUST(vkCreateCommandPool(device, &info, NULL, &pool));
    pxi_vulkan_frame frame = {.size = sizeof frame,
                              .name = "probe",
                              .layout = VK_IMAGE_LAYOUT_GENERAL,
                              .format = FORMAT,
                              .extent = {PROBE_WIDTH, PROBE_HEIGHT}};
    vkGetDeviceQueue(device, info.queueFamilyIndex, 0, &frame.queue);
    for (int index = 0; index <= PROBE_LAST_FRAME; index++) {
        fill_pattern();
        frame.image = make_image();
        VkCommandBuffer commands = record_frame(pool, frame.image, index == PROBE_LAST_FRAME);
        VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands};
        MUST(vkQueueSubmit(frame.queue, 1, &batch, VK_NULL_HANDLE));
        MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, device, &frame));
    }
    return EXIT_SUCCESS;
}
