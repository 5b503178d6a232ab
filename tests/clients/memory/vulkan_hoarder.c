/* vulkan-hoarder [leak|leak-unbound]: makes and frees an image and a buffer in each marked frame.
 */
#include "tests/scenes/vulkan/gpu.h"

#include <pixinspect/capture_vulkan.h>
#include <string.h>

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

static gpu open;

static gpu_image make_texture(uint32_t side)
{
    return gpu_make_image(&open, FORMAT, (VkExtent2D){side, side}, VK_IMAGE_USAGE_SAMPLED_BIT);
}

/* As from an allocator that has room in its blocks. */
static VkBuffer make_unbound_buffer(void)
{
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4096,
                               .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    VkBuffer buffer;
    MUST(vkCreateBuffer(open.device, &info, NULL, &buffer));
    return buffer;
}

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    VkExtent2D size = {128, 64};
    open = gpu_open((gpu_request){0});
    gpu_image picture = gpu_make_image(
        &open, FORMAT, size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_IMAGE, (uint64_t)picture.image, "picture"};
    MUST(GPU_EXTENSION(&open, vkSetDebugUtilsObjectNameEXT)(open.device, &name));
    gpu_image texture = make_texture(64);
    gpu_buffer vertices = gpu_make_buffer(&open, 8192, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);

    for (int frame = 0; frame < 120; frame++) {
        gpu_image passing = make_texture(32);
        VkBuffer unbound = make_unbound_buffer();
        if (strcmp(fault, "leak") != 0)
            gpu_free_image(&open, passing);
        if (strcmp(fault, "leak-unbound") != 0)
            vkDestroyBuffer(open.device, unbound, NULL);
        VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
        gpu_transition(commands, picture.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        gpu_run_commands(&open, commands);
        pxi_vulkan_frame mark = {
            sizeof mark, "picture", open.queue, picture.image, VK_IMAGE_LAYOUT_GENERAL, FORMAT,
            size,        0,         0};
        MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, open.device, &mark));
    }
    gpu_free_buffer(&open, vertices);
    gpu_free_image(&open, texture);
    gpu_free_image(&open, picture);
    gpu_close(&open);
    return 0;
}
