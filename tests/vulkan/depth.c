/* Vulkan scenes for `capture --depth`: vulkan-depth mark|read|present SCENE...
 *
 * Each scene is one frame of 33x20, and its name is a list of words; see the callers of `has`. It
 * clears its depth to 3/4, with a 5x3 patch of (N + 1)/128 at 2,1 in scene N. Every depth image is
 * transient, and no pass stores one. Any other depth that a scene draws is 1/2. The first scene's
 * `separate`, `v1.0` and `v1.1` set up the device. */
#include "tests/scenes/scene.h"
#include "tests/vulkan/depth_pass.h"
#include "tests/vulkan/window.h"

#include <pixinspect/capture_vulkan.h>
#include <string.h>

#define SOURCE VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

static const VkImageSubresourceLayers colours = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

static window screen = {FORMAT, .size = {WIDTH, HEIGHT}};
static gpu_image picture; /* which the scenes share, as a program's frames do */

static void transfer(VkImage from, VkImage to)
{
    int32_t top = has("flipped") ? HEIGHT : 0;
    VkImageBlit blit = {
        colours, {{0}, {WIDTH, HEIGHT, 1}}, colours, {{0, top, 0}, {WIDTH, HEIGHT - top, 1}}};
    VkImageCopy copy = {colours, .dstSubresource = colours, .extent = {WIDTH, HEIGHT, 1}};
    VkImageResolve resolve = {colours, .dstSubresource = colours, .extent = copy.extent};
    gpu_transition(current.commands, from, GENERAL, SOURCE);
    gpu_transition(current.commands, to, GENERAL, TARGET);
    if (has("msaa"))
        vkCmdResolveImage(current.commands, from, SOURCE, to, TARGET, 1, &resolve);
    else if (has("blit"))
        vkCmdBlitImage(current.commands, from, SOURCE, to, TARGET, 1, &blit, VK_FILTER_NEAREST);
    else
        vkCmdCopyImage(current.commands, from, SOURCE, to, TARGET, 1, &copy);
    gpu_transition(current.commands, to, TARGET, GENERAL);
}

static void draw_scene(gpu_image target, int number)
{
    bool apart = has("msaa") || has("moved");
    gpu_image resolved = has("msaa") && !has("moved") ? target : (gpu_image){0};
    pass main = {apart ? new_image(FORMAT, COLOUR_USAGE, current.samples) : target,
                 new_image(current.depth_format, DEPTH_USAGE, current.samples),
                 has("overlay") ? (gpu_image){0} : resolved,
                 whole,
                 .background = has("nearer") ? 0.7f : 0.75f,
                 .patch = (float)(number + 1) / 128};
    pass right = main;
    right.area = (VkRect2D){{16, 0}, {WIDTH - 16, HEIGHT}};
    if (has("left"))
        main.area.extent.width = 16;
    if (!has("flat"))
        render(main);
    if (has("right"))
        render(right);
    if (has("overlay") || has("cleared"))
        render((pass){main.colour, .resolved = resolved, .area = whole, .loads = has("overlay")});
    if (has("reused"))
        render((pass){new_image(FORMAT, COLOUR_USAGE, current.samples), main.depth, .area = whole,
                      .background = 0.5f, .patch = 0.5f});
    if (has("moved"))
        transfer(main.colour.image, target.image);
    if (has("wiped"))
        vkCmdClearColorImage(current.commands, target.image, GENERAL, &(VkClearColorValue){0}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

static void present(int number)
{
    VkFence acquired;
    uint32_t index;
    MUST(vkCreateFence(open_gpu.device,
                       &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
                       &acquired));
    MUST(vkAcquireNextImageKHR(open_gpu.device, screen.swapchain, UINT64_MAX, VK_NULL_HANDLE,
                               acquired, &index));
    MUST(vkWaitForFences(open_gpu.device, 1, &acquired, VK_TRUE, UINT64_MAX));
    vkDestroyFence(open_gpu.device, acquired, NULL);
    gpu_image target = {screen.images[index], .view = screen.views[index]};
    gpu_transition(current.commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    draw_scene(target, number);
    gpu_transition(current.commands, target.image, GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_run_commands(&open_gpu, current.commands);
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, .swapchainCount = 1,
                             .pSwapchains = &screen.swapchain, .pImageIndices = &index};
    MUST(vkQueuePresentKHR(open_gpu.queue, &info));
}

/* With `corner`, it reads 10x8 pixels from 1,1. */
static void read_or_mark(bool reads, int number)
{
    gpu_transition(current.commands, picture.image, number ? GENERAL : VK_IMAGE_LAYOUT_UNDEFINED,
                   GENERAL);
    draw_scene(picture, number);
    gpu_transition(current.commands, picture.image, GENERAL, GENERAL);
    gpu_run_commands(&open_gpu, current.commands);
    pxi_vulkan_frame frame = {sizeof frame, current.name, open_gpu.queue,        picture.image,
                              GENERAL,      FORMAT,       .extent = whole.extent};
    if (!reads) {
        MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, open_gpu.device, &frame));
        return;
    }
    gpu_buffer pixels = gpu_make_buffer(&open_gpu, (VkDeviceSize)WIDTH * HEIGHT * 4,
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkBufferImageCopy all = {.imageSubresource = colours, .imageExtent = {WIDTH, HEIGHT, 1}};
    VkBufferImageCopy corner = {.imageSubresource = colours, {1, 1, 0}, {10, 8, 1}};
    VkCommandBuffer commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
    gpu_transition(commands, picture.image, GENERAL, SOURCE);
    vkCmdCopyImageToBuffer(commands, picture.image, SOURCE, pixels.buffer, 1,
                           has("corner") ? &corner : &all);
    gpu_transition(commands, picture.image, SOURCE, GENERAL);
    gpu_run_commands(&open_gpu, commands);
    gpu_free_buffer(&open_gpu, pixels);
}

static void run_scene(const char *ending, const char *name, int number)
{
    current = (struct scene_objects){name, screen.swapchain != VK_NULL_HANDLE,
                                     .commands = gpu_begin_commands(&open_gpu, open_gpu.pool)};
    current.samples = has("msaa") ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT;
    current.depth_format = has("d16")     ? VK_FORMAT_D16_UNORM
                           : has("d24s8") ? VK_FORMAT_D24_UNORM_S8_UINT
                           : has("d24")   ? VK_FORMAT_X8_D24_UNORM_PACK32
                           : has("d32s8") ? VK_FORMAT_D32_SFLOAT_S8_UINT
                                          : VK_FORMAT_D32_SFLOAT;
    if (current.presents)
        present(number);
    else
        read_or_mark(strcmp(ending, "read") == 0, number);
    while (current.pass_count-- > 0) {
        vkDestroyFramebuffer(open_gpu.device, current.framebuffers[current.pass_count], NULL);
        vkDestroyRenderPass(open_gpu.device, current.passes[current.pass_count], NULL);
    }
    while (current.image_count-- > 0)
        gpu_free_image(&open_gpu, current.images[current.image_count]);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        scenes_abort("usage: vulkan-depth mark|read|present SCENE...");
    bool presents = strcmp(argv[1], "present") == 0;
    VkPhysicalDeviceVulkan12Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .imagelessFramebuffer = VK_TRUE,
        .separateDepthStencilLayouts = strstr(argv[2], "separate") != NULL};
    uint32_t version = strstr(argv[2], "v1.0")   ? VK_API_VERSION_1_0
                       : strstr(argv[2], "v1.1") ? VK_API_VERSION_1_1
                                                 : 0;
    open_gpu =
        gpu_open((gpu_request){presents, .api_version = version, .device_features = &features});
    if (presents)
        window_fit(&open_gpu, &screen);
    picture = gpu_make_image(&open_gpu, FORMAT, whole.extent, COLOUR_USAGE);
    for (int i = 2; i < argc; i++)
        run_scene(argv[1], argv[i], i - 2);
    MUST(vkDeviceWaitIdle(open_gpu.device));
    gpu_free_image(&open_gpu, picture);
    if (presents)
        window_close(&open_gpu, &screen);
    gpu_close(&open_gpu);
    return 0;
}
