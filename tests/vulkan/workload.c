/* A Vulkan program for `profile`, without a window. Each frame is
 *
 *     frame                     a queue label
 *         heavy                 a label; with the argument `span` it ends in the next submission
 *             render pass 1     dynamic rendering, suspended and resumed; 24 large clears
 *         light
 *             overlay           a named VkRenderPass made of one secondary command buffer
 *                 icons         a label in that buffer; 2 large clears
 *
 * and ends with a marked frame. The command buffers are recorded once and submitted many times.
 * Any other argument is the name of the command that ends dynamic rendering. */
#include "tests/scenes/scene.h"
#include "tests/scenes/vulkan/gpu.h"

#include <pixinspect/capture_vulkan.h>
#include <string.h>

#define FRAMES 120
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

static const VkRect2D whole = {.extent = {512, 512}};
static bool span;
static const char *end_command; /* a newer name for vkCmdEndRendering, or NULL */
static gpu open;
static gpu_image picture;
static VkRenderPass overlay;
static VkFramebuffer framebuffer;

/* Not quite the whole target, which a driver could fold into one clear. */
static void clear_often(VkCommandBuffer commands, int count)
{
    for (int i = 0; i < count; i++) {
        VkClearAttachment paint = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                   .clearValue.color.float32 = {(float)i / 32, 0.5f, 0, 1}};
        VkClearRect where = {{{1 + i, 1}, {448, 500}}, 0, 1};
        vkCmdClearAttachments(commands, 1, &paint, 1, &where);
    }
}

static void make_overlay_pass(void)
{
    VkAttachmentDescription attachment = {.format = FORMAT,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments =
                                        &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    MUST(vkCreateRenderPass(open.device, &pass, NULL, &overlay));
    VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)overlay, "overlay"};
    MUST(GPU_EXTENSION(&open, vkSetDebugUtilsObjectNameEXT)(open.device, &name));
    VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    NULL,
                                    0,
                                    overlay,
                                    1,
                                    &picture.view,
                                    whole.extent.width,
                                    whole.extent.height,
                                    1};
    MUST(vkCreateFramebuffer(open.device, &info, NULL, &framebuffer));
}

static VkCommandBuffer record_icons(void)
{
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                           open.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    MUST(vkAllocateCommandBuffers(open.device, &request, &commands));
    VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = overlay};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited};
    MUST(vkBeginCommandBuffer(commands, &begin));
    gpu_begin_label(&open, commands, "icons");
    clear_often(commands, 2);
    gpu_end_label(&open, commands);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

static void end_rendering(VkCommandBuffer commands)
{
    typedef void (*newer_command)(VkCommandBuffer commands, const void *info);
    if (end_command)
        ((newer_command)vkGetDeviceProcAddr(open.device, end_command))(commands, NULL);
    else
        vkCmdEndRendering(commands);
}

static VkCommandBuffer record_heavy(void)
{
    VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
    gpu_begin_label(&open, commands, "heavy");
    gpu_transition(commands, picture.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    VkRenderingAttachmentInfo target = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = picture.view,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = whole,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &target};
    for (int part = 0; part < 2; part++) {
        pass.flags = part ? VK_RENDERING_RESUMING_BIT : VK_RENDERING_SUSPENDING_BIT;
        vkCmdBeginRendering(commands, &pass);
        clear_often(commands, 12);
        end_rendering(commands);
    }
    if (!span)
        gpu_end_label(&open, commands);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

static VkCommandBuffer record_light(void)
{
    VkCommandBuffer icons = record_icons();
    VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
    if (span)
        gpu_end_label(&open, commands);
    gpu_begin_label(&open, commands, "light");
    gpu_transition(commands, picture.image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    VkRenderPassBeginInfo pass = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, overlay, framebuffer, whole, 0, NULL};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(commands, 1, &icons);
    vkCmdEndRenderPass(commands);
    gpu_end_label(&open, commands);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

static void run_frame(VkCommandBuffer heavy, VkCommandBuffer light)
{
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = "frame"};
    GPU_EXTENSION(&open, vkQueueBeginDebugUtilsLabelEXT)(open.queue, &label);
    VkSubmitInfo first = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &heavy};
    MUST(vkQueueSubmit(open.queue, 1, &first, VK_NULL_HANDLE));
    VkCommandBufferSubmitInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                        .commandBuffer = light};
    VkSubmitInfo2 second = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                            .commandBufferInfoCount = 1,
                            .pCommandBufferInfos = &buffer};
    MUST(vkQueueSubmit2(open.queue, 1, &second, VK_NULL_HANDLE));
    GPU_EXTENSION(&open, vkQueueEndDebugUtilsLabelEXT)(open.queue);
    MUST(vkQueueWaitIdle(open.queue));
    pxi_vulkan_frame frame = {
        sizeof frame, "picture", open.queue, picture.image, VK_IMAGE_LAYOUT_GENERAL, FORMAT,
        whole.extent, 0,         0};
    MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, open.device, &frame));
}

int main(int argc, char **argv)
{
    span = argc > 1 && strcmp(argv[1], "span") == 0;
    end_command = argc > 1 && !span ? argv[1] : NULL;
    open = gpu_open((gpu_request){0});
    picture = gpu_make_image(&open, FORMAT, whole.extent,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    make_overlay_pass();
    VkCommandBuffer heavy = record_heavy();
    VkCommandBuffer light = record_light();
    for (int frame = 0; frame < FRAMES; frame++)
        run_frame(heavy, light);
    vkDestroyFramebuffer(open.device, framebuffer, NULL);
    vkDestroyRenderPass(open.device, overlay, NULL);
    gpu_free_image(&open, picture);
    gpu_close(&open);
    return 0;
}
