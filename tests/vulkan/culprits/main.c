/* Vulkan scenes in which the call to blame is known: vulkan-culprits SCENE [WORD...]
 *
 * It draws three frames and marks each. With `present` it shows them, and with `read` it reads
 * them back. With `once` it records one command buffer for all three, and with `late` it signals a
 * semaphore only after submitting the batch that waits for it. */
#include "tests/vulkan/culprits/kit.h"
#include "tests/vulkan/window.h"

#include <pixinspect/capture_vulkan.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES = 3,
    MOST_OBJECTS = 512
};

gpu open_gpu;
VkCommandBuffer commands;

static char **words;
static struct kept {
    VkObjectType type;
    uint64_t handle;
} kept[MOST_OBJECTS];
static size_t kept_count;

bool has(const char *word)
{
    for (char **given = words; *given; given++)
        if (strcmp(*given, word) == 0)
            return true;
    return false;
}

void keep(VkObjectType type, uint64_t handle, const char *name)
{
    if (kept_count == MOST_OBJECTS)
        scenes_abort("too many objects");
    kept[kept_count++] = (struct kept){type, handle};
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          type, handle, name};
    if (name)
        MUST(GPU_EXTENSION(&open_gpu, vkSetDebugUtilsObjectNameEXT)(open_gpu.device, &info));
}

static void destroy(struct kept object)
{
#define DESTROY(TYPE, Type, function)         \
    if (object.type == VK_OBJECT_TYPE_##TYPE) \
    function(open_gpu.device, (Type)object.handle, NULL)
    DESTROY(IMAGE, VkImage, vkDestroyImage);
    DESTROY(IMAGE_VIEW, VkImageView, vkDestroyImageView);
    DESTROY(BUFFER, VkBuffer, vkDestroyBuffer);
    DESTROY(DEVICE_MEMORY, VkDeviceMemory, vkFreeMemory);
    DESTROY(RENDER_PASS, VkRenderPass, vkDestroyRenderPass);
    DESTROY(FRAMEBUFFER, VkFramebuffer, vkDestroyFramebuffer);
    DESTROY(PIPELINE, VkPipeline, vkDestroyPipeline);
    DESTROY(PIPELINE_LAYOUT, VkPipelineLayout, vkDestroyPipelineLayout);
    DESTROY(DESCRIPTOR_SET_LAYOUT, VkDescriptorSetLayout, vkDestroyDescriptorSetLayout);
    DESTROY(DESCRIPTOR_POOL, VkDescriptorPool, vkDestroyDescriptorPool);
    DESTROY(DESCRIPTOR_UPDATE_TEMPLATE, VkDescriptorUpdateTemplate,
            vkDestroyDescriptorUpdateTemplate);
    DESTROY(SAMPLER, VkSampler, vkDestroySampler);
    DESTROY(QUERY_POOL, VkQueryPool, vkDestroyQueryPool);
    DESTROY(SEMAPHORE, VkSemaphore, vkDestroySemaphore);
    DESTROY(FENCE, VkFence, vkDestroyFence);
}

gpu_image new_image(const char *name, VkFormat format, VkExtent2D size, VkImageUsageFlags usage,
                    VkSampleCountFlagBits samples)
{
    gpu_image made = gpu_make_multisampled_image(&open_gpu, format, size, usage, samples);
    if (!made.view && usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT))
        made.view = gpu_make_view(&open_gpu, made.image, format, VK_IMAGE_ASPECT_COLOR_BIT);
    keep(VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)made.memory, NULL);
    keep(VK_OBJECT_TYPE_IMAGE, (uint64_t)made.image, name);
    keep(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)made.view, NULL);
    if (format != DEPTH_FORMAT)
        gpu_transition(commands, made.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    return made;
}

gpu_buffer new_buffer(const char *name, const void *data, VkDeviceSize size,
                      VkBufferUsageFlags usage)
{
    gpu_buffer made = gpu_make_buffer(&open_gpu, size, usage);
    if (data)
        memcpy(made.mapped, data, size);
    keep(VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)made.memory, NULL);
    keep(VK_OBJECT_TYPE_BUFFER, (uint64_t)made.buffer, name);
    return made;
}

void begin_label(const char *name)
{
    gpu_begin_label(&open_gpu, commands, name);
}

void end_label(void)
{
    gpu_end_label(&open_gpu, commands);
}

static void record(gpu_image target, VkImageLayout last_layout)
{
    commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
    gpu_transition(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    draw_scene(target);
    gpu_transition(commands, target.image, GENERAL, last_layout);
    if (has("read")) {
        gpu_buffer pixels = new_buffer(NULL, NULL, (VkDeviceSize)WIDTH * HEIGHT * 4,
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {WIDTH, HEIGHT, 1}};
        vkCmdCopyImageToBuffer(commands, target.image, GENERAL, pixels.buffer, 1, &all);
        /* This comes after the frame, in the same batch. */
        gpu_transition(commands, target.image, GENERAL, GENERAL);
        vkCmdClearColorImage(commands, target.image, GENERAL, &(VkClearColorValue){0}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    }
    MUST(vkEndCommandBuffer(commands));
}

static void submit(void)
{
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreSubmitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, .value = 1,
                                  .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    MUST(vkCreateSemaphore(
        open_gpu.device,
        &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0}, NULL,
        &wait.semaphore));
    keep(VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)wait.semaphore, NULL);
    VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, wait.semaphore,
                                    1};
    VkCommandBufferSubmitInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                        commands, 0};
    VkSubmitInfo2 batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
                           .pWaitSemaphoreInfos = &wait, .commandBufferInfoCount = 1,
                           .pCommandBufferInfos = &buffer};
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = "frame"};
    if (!has("late"))
        MUST(vkSignalSemaphore(open_gpu.device, &signal));
    GPU_EXTENSION(&open_gpu, vkQueueBeginDebugUtilsLabelEXT)(open_gpu.queue, &label);
    MUST(vkQueueSubmit2(open_gpu.queue, 1, &batch, VK_NULL_HANDLE));
    GPU_EXTENSION(&open_gpu, vkQueueEndDebugUtilsLabelEXT)(open_gpu.queue);
    if (has("late"))
        MUST(vkSignalSemaphore(open_gpu.device, &signal));
    MUST(vkQueueWaitIdle(open_gpu.queue));
    finish_scene();
}

static void present_frames(void)
{
    window screen = {FORMAT, .size = whole.extent};
    window_fit(&open_gpu, &screen);
    for (int frame = 0; frame < FRAMES; frame++) {
        VkFence acquired;
        uint32_t index;
        MUST(vkCreateFence(open_gpu.device,
                           &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
                           &acquired));
        keep(VK_OBJECT_TYPE_FENCE, (uint64_t)acquired, NULL);
        MUST(vkAcquireNextImageKHR(open_gpu.device, screen.swapchain, UINT64_MAX, VK_NULL_HANDLE,
                                   acquired, &index));
        MUST(vkWaitForFences(open_gpu.device, 1, &acquired, VK_TRUE, UINT64_MAX));
        record((gpu_image){screen.images[index], .view = screen.views[index]},
               VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        submit();
        VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, .swapchainCount = 1,
                                 .pSwapchains = &screen.swapchain, .pImageIndices = &index};
        MUST(vkQueuePresentKHR(open_gpu.queue, &info));
    }
    MUST(vkDeviceWaitIdle(open_gpu.device));
    window_close(&open_gpu, &screen);
}

static void draw_frames_off_screen(void)
{
    commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
    gpu_image picture = new_image("picture", FORMAT, whole.extent, COLOUR_USAGE, 1);
    gpu_run_commands(&open_gpu, commands);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 0 || !has("once"))
            record(picture, GENERAL);
        submit();
        const char *const names[FRAMES] = {"first", "second", "third"};
        pxi_vulkan_frame mark = {sizeof mark, names[frame], open_gpu.queue,        picture.image,
                                 GENERAL,     FORMAT,       .extent = whole.extent};
        if (!has("read"))
            MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, open_gpu.device, &mark));
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        scenes_abort("usage: vulkan-culprits SCENE [WORD...]");
    words = argv + 1;
    VkPhysicalDeviceVulkan12Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE,
        .separateDepthStencilLayouts = has("separate")};
    open_gpu = gpu_open(
        (gpu_request){has("present"), .device_features = &features,
                      .device_extension = has("pushed") ? "VK_KHR_push_descriptor" : NULL});
    if (has("present"))
        present_frames();
    else
        draw_frames_off_screen();
    MUST(vkDeviceWaitIdle(open_gpu.device));
    while (kept_count > 0)
        destroy(kept[--kept_count]);
    gpu_close(&open_gpu);
    return EXIT_SUCCESS;
}
