/* A listener on Vulkan; see tests/clients/listener/diary.h. */
#include "tests/clients/listener/xlib_events.h"
#include "tests/vulkan/window.h"

static void paint(VkCommandBuffer commands, const window *shown, uint32_t index)
{
    gpu_transition(commands, shown->images[index], VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_GENERAL);
    VkRenderingAttachmentInfo target = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = shown->views[index],
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = shown->size,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &target};
    vkCmdBeginRendering(commands, &pass);
    for (int32_t i = 0; diary[i]; i++) {
        float grey = (float)diary[i] / 255;
        VkClearAttachment pixel = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                   .clearValue.color.float32 = {grey, grey, grey, 1}};
        VkClearRect where = {{{i % WIDTH, i / WIDTH}, {1, 1}}, 0, 1};
        vkCmdClearAttachments(commands, 1, &pixel, 1, &where);
    }
    vkCmdEndRendering(commands);
    gpu_transition(commands, shown->images[index], VK_IMAGE_LAYOUT_GENERAL,
                   VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

int main(void)
{
    static gpu open;
    static window shown = {.format = VK_FORMAT_B8G8R8A8_UNORM, .size = {WIDTH, HEIGHT}};
    open = gpu_open((gpu_request){.windows = true});
    window_fit(&open, &shown);
    Display *display = XOpenDisplay(NULL);
    XSelectInput(display, shown.id, INPUT_EVENTS);
    open_decoy(display, WIDTH, HEIGHT);
    VkFence acquired;
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    MUST(vkCreateFence(open.device, &fence, NULL, &acquired));
    for (;; frame++) {
        for (XEvent event; XPending(display); note_event(&event))
            XNextEvent(display, &event);
        uint32_t index;
        MUST(vkAcquireNextImageKHR(open.device, shown.swapchain, UINT64_MAX, VK_NULL_HANDLE,
                                   acquired, &index));
        MUST(vkWaitForFences(open.device, 1, &acquired, VK_TRUE, UINT64_MAX));
        MUST(vkResetFences(open.device, 1, &acquired));
        VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
        paint(commands, &shown, index);
        gpu_run_commands(&open, commands);
        VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                 .swapchainCount = 1,
                                 .pSwapchains = &shown.swapchain,
                                 .pImageIndices = &index};
        MUST(vkQueuePresentKHR(open.queue, &info));
    }
}
