/* A Vulkan program that does, on request, each thing that the layer must cope with.
 *
 * Arguments are NAME=VALUE; see `option`'s callers. A name that starts with VK_ is put into the
 * environment. Window w of frame f is cleared to (f/16, 1/4 + w/2, 3/4, 1/2), with a 5x3 patch of
 * (1, t, 0, 1) at 2,1. t is the time in seconds since the first frame with clock=1, and 1/8
 * otherwise. */
#include "tests/scenes/scene.h"
#include "tests/vulkan/instance_chain.h"
#include "tests/vulkan/window.h"

#include <pixinspect/capture_vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_WINDOWS = 2,
    MAX_SEMAPHORES = 512
};

static char **arguments;
static gpu open;
static window windows[MAX_WINDOWS];
static uint32_t window_count;
static VkCommandPool present_pool;
static VkSemaphore semaphores[MAX_SEMAPHORES];
static int semaphore_count;

static const char *option_text(const char *name)
{
    size_t length = strlen(name);
    for (char **argument = arguments; *argument; argument++)
        if (strncmp(*argument, name, length) == 0 && (*argument)[length] == '=')
            return *argument + length + 1;
    return NULL;
}

static uint32_t option(const char *name, uint32_t otherwise)
{
    const char *text = option_text(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}

static VkSemaphore new_semaphore(void)
{
    if (semaphore_count == MAX_SEMAPHORES)
        scenes_abort("too many frames");
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    MUST(vkCreateSemaphore(open.device, &info, NULL, &semaphores[semaphore_count]));
    return semaphores[semaphore_count++];
}

static float patch_green(void)
{
    static struct timespec first;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    first = first.tv_sec ? first : now;
    double seconds =
        (double)(now.tv_sec - first.tv_sec) + (double)(now.tv_nsec - first.tv_nsec) / 1e9;
    return option("clock", 0) ? (float)seconds : 0.125f;
}

static void paint(VkCommandBuffer commands, VkImage image, VkImageView view, VkExtent2D size,
                  VkClearColorValue background)
{
    gpu_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    VkRenderingAttachmentInfo target = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = view,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .clearValue.color = background};
    VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = size,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &target};
    vkCmdBeginRendering(commands, &pass);
    VkClearAttachment patch = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                               .clearValue.color.float32 = {1, patch_green(), 0, 1}};
    VkClearRect where = {{{2, 1}, {5, 3}}, 0, 1};
    vkCmdClearAttachments(commands, 1, &patch, 1, &where);
    vkCmdEndRendering(commands);
}

static VkClearColorValue background_of(uint32_t frame, uint32_t which)
{
    float blue = (float)option("blue_quarters", 3) / 4;
    return (VkClearColorValue){
        .float32 = {(float)frame / 16, 0.25f + (float)which / 2, blue, 0.5f}};
}

/* Returns the semaphore that the commands signal. */
static VkSemaphore submit(VkQueue queue, VkCommandBuffer commands, VkSemaphore wait)
{
    MUST(vkEndCommandBuffer(commands));
    VkSemaphore done = new_semaphore();
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          NULL,
                          1,
                          &wait,
                          &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                          1,
                          &commands,
                          1,
                          &done};
    MUST(vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE));
    return done;
}

/* Each side of an ownership transfer records the same barrier. */
static void hand_over(VkCommandBuffer commands, VkImage image, uint32_t family)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                    .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                    .dstQueueFamilyIndex = family,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void make_mistake(VkCommandBuffer commands)
{
    gpu_begin_label(&open, commands, "world");
    gpu_begin_label(&open, commands, "water");
    vkCmdSetLineWidth(commands, 3);
    gpu_end_label(&open, commands);
    gpu_end_label(&open, commands);
}

/* Two writes with no barrier between them. The buffer lasts until the capture ends the program. */
static void race(VkCommandBuffer commands)
{
    gpu_buffer contested = gpu_make_buffer(&open, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdFillBuffer(commands, contested.buffer, 0, 4, 1);
    vkCmdFillBuffer(commands, contested.buffer, 0, 4, 2);
}

static VkSemaphore draw_window(uint32_t frame, uint32_t which, uint32_t *index)
{
    const window *target = &windows[which];
    VkSemaphore acquired = new_semaphore();
    MUST(vkAcquireNextImageKHR(open.device, target->swapchain, UINT64_MAX, acquired, VK_NULL_HANDLE,
                               index));
    VkImage image = target->images[*index];
    VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
    paint(commands, image, target->views[*index], target->size, background_of(frame, which));
    if (frame >= option("mistake_from", UINT32_MAX))
        make_mistake(commands);
    if (option("hazard", 0))
        race(commands);
    gpu_transition(commands, image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    if (!present_pool)
        return submit(open.queue, commands, acquired);
    hand_over(commands, image, target->present_family);
    VkSemaphore released = submit(open.queue, commands, acquired);
    commands = gpu_begin_commands(&open, present_pool);
    hand_over(commands, image, target->present_family);
    return submit(open.present_queue, commands, released);
}

/* All windows go in one call, with a semaphore each, unless wait_on_host=1. */
static void present_frame(uint32_t frame)
{
    VkSemaphore drawn[MAX_WINDOWS];
    VkSwapchainKHR swapchains[MAX_WINDOWS];
    uint32_t indices[MAX_WINDOWS];
    for (uint32_t i = 0; i < window_count; i++) {
        if (frame == option("resize_at", UINT32_MAX)) {
            MUST(vkQueueWaitIdle(open.queue));
            windows[i].size = (VkExtent2D){71, 40};
            window_fit(&open, &windows[i]);
        }
        drawn[i] = draw_window(frame, i, &indices[i]);
        swapchains[i] = windows[i].swapchain;
    }
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             NULL,
                             window_count,
                             drawn,
                             window_count,
                             swapchains,
                             indices,
                             NULL};
    window_mode_chain modes;
    info.pNext = window_link_modes(&windows[0], &modes, WINDOW_PRESENTING);
    if (option("wait_on_host", 0)) {
        MUST(vkQueueWaitIdle(open.queue));
        info.waitSemaphoreCount = 0;
    }
    MUST(vkQueuePresentKHR(open.present_queue, &info));
    window_check_modes(&modes);
}

static void misuse(pxi_vulkan_frame *frame)
{
    uint32_t which = option("misuse", 0);
    frame->size = which == 1 ? 0 : frame->size;
    frame->name = which == 2 ? NULL : frame->name;
    frame->queue = which == 3 ? VK_NULL_HANDLE : frame->queue;
    frame->image = which == 4 ? VK_NULL_HANDLE : frame->image;
    frame->layout = which == 5 ? VK_IMAGE_LAYOUT_UNDEFINED : frame->layout;
    frame->extent.width = which == 6 ? 0 : frame->extent.width;
}

/* The mark follows a submission that has not been waited for, and the image goes at once. */
static void mark_frame(uint32_t frame)
{
    char name[32];
    snprintf(name, sizeof name, "shot-%u", frame);
    pxi_vulkan_frame marked = {.size = sizeof marked,
                               .name = name,
                               .queue = open.queue,
                               .layout = VK_IMAGE_LAYOUT_GENERAL,
                               .format = windows[0].format,
                               .extent = windows[0].size};
    gpu_image picture =
        gpu_make_image(&open, marked.format, marked.extent,
                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    marked.image = picture.image;
    VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
    paint(commands, picture.image, picture.view, marked.extent, background_of(frame, 0));
    MUST(vkEndCommandBuffer(commands));
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(open.queue, 1, &batch, VK_NULL_HANDLE));
    misuse(&marked);
    printf("mark gave %d\n", pxi_capture_vulkan_frame(vkGetDeviceProcAddr, open.device, &marked));
    MUST(vkQueueWaitIdle(open.queue));
    gpu_free_image(&open, picture);
}

static void ask_about_an_unknown_structure(void)
{
    VkBaseOutStructure unknown = {(VkStructureType)1000999000, NULL};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &unknown};
    vkGetPhysicalDeviceProperties2(open.physical, &properties);
}

static void open_everything(void)
{
    for (char **argument = arguments; *argument; argument++)
        if (strncmp(*argument, "VK_", 3) == 0)
            putenv(*argument);
    uint32_t family = option("present_family", 0);
    window_count = option("windows", 1);
    open = gpu_open((gpu_request){.windows = window_count > 0,
                                  .present_family = family,
                                  .api_version = VK_MAKE_API_VERSION(0, 1, option("minor", 3), 0),
                                  .chain = instance_chain_named(option_text("chain")),
                                  .before_device = option("listen", 0) ? instance_listen : NULL});
    if (option("unknown_structure", 0))
        ask_about_an_unknown_structure();
    for (uint32_t i = 0; i < MAX_WINDOWS; i++) {
        windows[i] = (window){.format = (VkFormat)option("format", VK_FORMAT_B8G8R8A8_UNORM),
                              .size = {33 + 10 * i, 20},
                              .present_family = family,
                              .shared = option("shared", 0),
                              .switches_modes = option("switch_modes", 0)};
        if (i < window_count)
            window_fit(&open, &windows[i]);
    }
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = family};
    if (family && !option("shared", 0))
        MUST(vkCreateCommandPool(open.device, &pool, NULL, &present_pool));
}

static void close_everything(void)
{
    MUST(vkDeviceWaitIdle(open.device));
    for (uint32_t i = 0; i < window_count; i++)
        window_close(&open, &windows[i]);
    for (int i = (int)option("leak", 0); i < semaphore_count; i++)
        vkDestroySemaphore(open.device, semaphores[i], NULL);
    vkDestroyCommandPool(open.device, present_pool, NULL);
    gpu_close(&open);
}

static void restart_from(const char *program, uint32_t frame)
{
    char first[32], count[32];
    snprintf(first, sizeof first, "first=%u", frame);
    snprintf(count, sizeof count, "windows=%u", window_count);
    execl(program, program, first, count, NULL);
    scenes_abort("exec failed");
}

int main(int argc, char **argv)
{
    arguments = argv + (argc > 0);
    open_everything();
    for (uint32_t frame = option("first", 0); frame < option("frames", 8); frame++) {
        if (frame == option("exec_at", UINT32_MAX))
            restart_from(argv[0], frame);
        if (window_count)
            present_frame(frame);
        else
            mark_frame(frame);
    }
    if (option("tidy", 1))
        close_everything();
    return 0;
}
