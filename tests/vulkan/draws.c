/* Vulkan frames for `profile --boundary mark`: vulkan-draws SCENE [WAY [FRAMES]]
 *
 * The scene's commands are recorded once, and submitted for each frame. WAY says how the program
 * waits, or keeps the GPU waiting; see run_frame. */
#include "tests/scenes/scene.h"
#include "tests/vulkan/draws_support.h"

#include <pixinspect/capture_vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRIANGLES VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
#define STRIP VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
#define SOURCE VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

enum {
    FRAMES = 120,
    PAUSE_US = 100000,
    UNTOUCHED = 0x55,
    PICTURE_BYTES = SIDE * SIDE * 4
};
static const VkImageSubresourceLayers colours = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkBufferImageCopy all_pixels = {
    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};

static const char *way;
static gpu_image picture;
static gpu_buffer pixels;

/* Makes every byte UNTOUCHED, with a command that --bottleneck leaves alone. */
static void fill(gpu_image image)
{
    VkCommandBuffer commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
    memset(pixels.mapped, UNTOUCHED, PICTURE_BYTES);
    gpu_transition(commands, image.image, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    vkCmdCopyBufferToImage(commands, pixels.buffer, image.image, TARGET, 1, &all_pixels);
    gpu_transition(commands, image.image, TARGET, GENERAL);
    gpu_run_commands(&open_gpu, commands);
}

static void record_read(VkCommandBuffer commands)
{
    gpu_transition(commands, picture.image, GENERAL, SOURCE);
    vkCmdCopyImageToBuffer(commands, picture.image, SOURCE, pixels.buffer, 1, &all_pixels);
    gpu_transition(commands, picture.image, SOURCE, GENERAL);
}

/* Each draw's comment has its number of primitives. */
static void record_counts(VkCommandBuffer commands, uint32_t repeats)
{
    gpu_buffer arguments = new_buffer(sizeof(VkDrawIndirectCommand));
    *(VkDrawIndirectCommand *)arguments.mapped = (VkDrawIndirectCommand){3, 1, 0, 0};
    gpu_begin_label(&open_gpu, commands, "world");
    begin_pass(commands, (pass_request){picture, .clears = true});
    use_pipeline(commands, (pipeline_request){TRIANGLES, .name = "walls \"<b>\""});
    vkCmdDraw(commands, 7, 5, 0, 0); /* 10 */
    vkCmdDrawIndirect(commands, arguments.buffer, 0, 1, 0);
    use_pipeline(commands, (pipeline_request){STRIP, .restarts = true});
    vkCmdDraw(commands, 22, 1, 0, 0); /* 20 */
    vkCmdDrawIndexed(commands, 9, 1, 0, 0, 0);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP);
    use_pipeline(commands, (pipeline_request){VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                              .dynamic = VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY});
    vkCmdDrawIndexed(commands, 41, 1, 0, 0, 0); /* 40 */
    use_pipeline(commands, (pipeline_request){STRIP, .in_library = true});
    vkCmdDraw(commands, 82, 1, 0, 0); /* 80 */
    vkCmdEndRendering(commands);
    gpu_end_label(&open_gpu, commands);

    VkCommandBuffer secondary = begin_secondary(0);
    use_pipeline(secondary, (pipeline_request){.topology = TRIANGLES});
    vkCmdDraw(secondary, 3, 1, 0, 0); /* 1 */
    vkCmdDraw(secondary, 6, 1, 0, 0); /* 2 */
    MUST(vkEndCommandBuffer(secondary));
    begin_pass(
        commands,
        (pass_request){picture, .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT});
    for (uint32_t i = 0; i < repeats; i++)
        vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdEndRendering(commands);

    gpu_begin_label(&open_gpu, commands, "physics");
    use_compute_pipeline(commands);
    vkCmdDispatch(commands, 2, 1, 1);
    vkCmdDispatchIndirect(commands, arguments.buffer, 0);
    gpu_end_label(&open_gpu, commands);
}

/* A pass of `draws` draws. With `first` of 3 or more, their triangles have no pixels. */
static void record_load(VkCommandBuffer commands, const char *label, uint32_t draws, uint32_t count,
                        uint32_t instances, uint32_t first)
{
    gpu_begin_label(&open_gpu, commands, label);
    begin_pass(commands, (pass_request){picture, .clears = true});
    use_pipeline(commands, (pipeline_request){TRIANGLES, .name = label});
    for (uint32_t i = 0; i < draws; i++)
        vkCmdDraw(commands, count, instances, first, 0);
    vkCmdEndRendering(commands);
    gpu_end_label(&open_gpu, commands);
}

/* Two passes of three views and no attachment, each with two labels. */
static void record_views(VkCommandBuffer commands)
{
    VkCommandBuffer secondary = begin_secondary(7);
    for (int pass = 0; pass < 2; pass++) {
        VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, NULL,
                                pass ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0,
                                whole, .viewMask = 7};
        vkCmdBeginRendering(commands, &info);
        for (int i = 0; i < 2; i++) {
            gpu_begin_label(&open_gpu, pass ? secondary : commands, "eyes");
            gpu_end_label(&open_gpu, pass ? secondary : commands);
        }
        if (pass) {
            MUST(vkEndCommandBuffer(secondary));
            vkCmdExecuteCommands(commands, 1, &secondary);
        }
        vkCmdEndRendering(commands);
    }
}

static void paint_by_transfer(VkCommandBuffer commands, const char *how)
{
    bool resolves = strstr(how, "resolve");
    gpu_image from = new_target(resolves ? 4 : 1);
    gpu_transition(commands, from.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    bool in_pass = strcmp(how, "pass-resolve") == 0;
    begin_pass(commands, (pass_request){from, in_pass ? picture : (gpu_image){0}, .clears = true});
    vkCmdEndRendering(commands);
    gpu_transition(commands, from.image, GENERAL, SOURCE);
    gpu_transition(commands, picture.image, GENERAL, TARGET);
    const VkOffset3D far = {SIDE, SIDE, 1};
    VkImageBlit blit = {colours, {{0}, far}, colours, {{0, SIDE, 0}, {SIDE, 0, 1}}};
    VkImageBlit2 blit_2 = {
        VK_STRUCTURE_TYPE_IMAGE_BLIT_2, NULL, colours, {{0}, far}, colours, {{0}, far}};
    VkImageResolve resolve = {colours, .dstSubresource = colours, .extent = all_pixels.imageExtent};
    VkImageResolve2 resolve_2 = {VK_STRUCTURE_TYPE_IMAGE_RESOLVE_2, NULL, colours,
                                 .dstSubresource = colours, .extent = resolve.extent};
    if (strcmp(how, "blit") == 0)
        vkCmdBlitImage(commands, from.image, SOURCE, picture.image, TARGET, 1, &blit,
                       VK_FILTER_NEAREST);
    else if (strcmp(how, "blit-2") == 0)
        vkCmdBlitImage2(commands, &(VkBlitImageInfo2){VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2, NULL,
                                                      from.image, SOURCE, picture.image, TARGET, 1,
                                                      &blit_2, VK_FILTER_NEAREST});
    else if (strcmp(how, "resolve") == 0)
        vkCmdResolveImage(commands, from.image, SOURCE, picture.image, TARGET, 1, &resolve);
    else if (strcmp(how, "resolve-2") == 0)
        vkCmdResolveImage2(commands, &(VkResolveImageInfo2){VK_STRUCTURE_TYPE_RESOLVE_IMAGE_INFO_2,
                                                            NULL, from.image, SOURCE, picture.image,
                                                            TARGET, 1, &resolve_2});
    else if (!in_pass)
        vkCmdClearColorImage(commands, picture.image, TARGET, &(VkClearColorValue){0}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    gpu_transition(commands, picture.image, TARGET, GENERAL);
}

static void paint_in_pass(VkCommandBuffer commands, const char *how)
{
    VkDynamicState dynamic = strstr(how, "dynamic") ? VK_DYNAMIC_STATE_SCISSOR
                             : strstr(how, "count") ? VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT
                                                    : 0;
    begin_pass(commands, (pass_request){picture, .clears = strcmp(how, "load-clear") == 0});
    if (strstr(how, "scissor"))
        use_pipeline(commands, (pipeline_request){TRIANGLES, .dynamic = dynamic,
                                                  .in_library = strstr(how, "library")});
    if (dynamic == VK_DYNAMIC_STATE_SCISSOR)
        vkCmdSetScissor(commands, 0, 1, &whole);
    else if (dynamic)
        vkCmdSetScissorWithCount(commands, 1, &whole);
    if (strstr(how, "scissor"))
        vkCmdDraw(commands, 3, 1, 0, 0);
    if (strcmp(how, "clear-attachments") == 0)
        vkCmdClearAttachments(commands, 1,
                              &(VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, 1,
                              &(VkClearRect){whole, 0, 1});
    vkCmdEndRendering(commands);
}

/* Covers the picture in each way, and prints how many pixels that changed. */
static void try_painting(void)
{
    static const char *const ways[] = {
        "fixed-scissor", "dynamic-scissor",   "scissor-with-count", "library-scissor",
        "load-clear",    "clear-attachments", "clear-image",        "blit",
        "blit-2",        "resolve",           "resolve-2",          "pass-resolve"};
    enum {
        IN_A_PASS = 6
    };
    for (int i = 0; i < COUNT(ways); i++) {
        fill(picture);
        VkCommandBuffer commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
        (i < IN_A_PASS ? paint_in_pass : paint_by_transfer)(commands, ways[i]);
        record_read(commands);
        gpu_run_commands(&open_gpu, commands);
        int changed = 0;
        for (int at = 3; at < PICTURE_BYTES; at += 4)
            changed += ((const uint8_t *)pixels.mapped)[at] != UNTOUCHED;
        fprintf(stderr, "painted: %s %d\n", ways[i], changed);
    }
}

static bool is(const char *name)
{
    return strcmp(way, name) == 0;
}

static VkCommandBuffer record_scene(const char *name, VkEvent event)
{
    VkCommandBuffer commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
    gpu_begin_label(&open_gpu, commands, "frame");
    VkMemoryBarrier2 from_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = VK_PIPELINE_STAGE_2_HOST_BIT,
                                  .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    if (is("event"))
        vkCmdWaitEvents(commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT,
                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0, NULL, 0, NULL);
    if (is("event-2"))
        vkCmdWaitEvents2(commands, 1, &event,
                         &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                             .memoryBarrierCount = 1,
                                             .pMemoryBarriers = &from_host});
    bool both = strcmp(name, "both") == 0;
    if (both || strcmp(name, "pixels") == 0)
        record_load(commands, "pixels", 1, 3, 30, 0);
    if (both || strcmp(name, "vertices") == 0)
        record_load(commands, "vertices", 1, VERTICES - 3, 200, 3);
    else if (strcmp(name, "counts") == 0 || strcmp(name, "repeats") == 0)
        record_counts(commands, strcmp(name, "repeats") == 0 ? 3 : 1);
    else if (strcmp(name, "views") == 0)
        record_views(commands);
    else if (strcmp(name, "pixels") != 0)
        record_load(commands, "small", strcmp(name, "many") == 0 ? 1000 : 1, 3, 1, 3);
    if (strcmp(name, "read") == 0)
        record_read(commands);
    gpu_end_label(&open_gpu, commands);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

/* A frame of the scene `shadow`. The odd ones begin with a pass to a like target. */
static VkCommandBuffer record_shadowed(bool has_shadow)
{
    VkCommandBuffer commands = gpu_begin_commands(&open_gpu, open_gpu.pool);
    if (has_shadow) {
        gpu_image shadow = new_target(1);
        fill(shadow);
        begin_pass(commands, (pass_request){shadow, .clears = true});
        vkCmdEndRendering(commands);
    }
    begin_pass(commands, (pass_request){picture, .clears = true});
    use_pipeline(commands, (pipeline_request){TRIANGLES, .name = "walls"});
    gpu_begin_label(&open_gpu, commands, "inside");
    vkCmdDraw(commands, 3, 1, 0, 0);
    gpu_end_label(&open_gpu, commands);
    vkCmdEndRendering(commands);
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

static void run_frame(VkCommandBuffer commands, VkFence done, VkSemaphore gate, VkEvent event,
                      uint64_t number)
{
    VkDevice device = open_gpu.device;
    VkSemaphoreSubmitInfo wait = {
        VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,         NULL, gate, number,
        VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, 0};
    VkCommandBufferSubmitInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                        .commandBuffer = commands};
    VkSubmitInfo2 batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, is("semaphore"), &wait, 1,
                           .pCommandBufferInfos = &buffer};
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = "queue"};
    GPU_EXTENSION(&open_gpu, vkQueueBeginDebugUtilsLabelEXT)(open_gpu.queue, &label);
    for (int turn = 0; turn < (is("twice") ? 2 : 1); turn++) {
        MUST(vkResetFences(device, 1, &done));
        MUST(vkResetEvent(device, event));
        MUST(vkQueueSubmit2(open_gpu.queue, 1, &batch, done));
        if (is("semaphore") || is("event") || is("event-2") || (is("twice") && turn == 0))
            usleep(PAUSE_US);
        if (is("semaphore"))
            MUST(vkSignalSemaphore(device,
                                   &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                                            NULL, gate, number}));
        if (is("event") || is("event-2"))
            MUST(vkSetEvent(device, event));
        if (is("idle"))
            MUST(vkQueueWaitIdle(open_gpu.queue));
        MUST(vkWaitForFences(device, 1, &done, VK_TRUE, UINT64_MAX));
    }
    GPU_EXTENSION(&open_gpu, vkQueueEndDebugUtilsLabelEXT)(open_gpu.queue);
    if (is("idle"))
        MUST(vkDeviceWaitIdle(device));
    pxi_vulkan_frame frame = {sizeof frame, "picture", open_gpu.queue,        picture.image,
                              GENERAL,      FORMAT,    .extent = whole.extent};
    MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, device, &frame));
}

int main(int argc, char **argv)
{
    if (argc < 2)
        scenes_abort("usage: vulkan-draws SCENE [WAY [FRAMES]]");
    uint64_t frames = argc > 3 ? strtoull(argv[3], NULL, 10) : FRAMES;
    way = argc > 2 ? argv[2] : "";
    support_open();
    VkDevice device = open_gpu.device;
    picture = new_target(1);
    pixels = new_buffer(PICTURE_BYTES);
    fill(picture);
    if (strcmp(argv[1], "paint") == 0)
        try_painting();
    VkFence done;
    VkSemaphore gate;
    VkEvent event;
    VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    MUST(vkCreateFence(device, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                       NULL, &done));
    MUST(vkCreateSemaphore(
        device, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0},
        NULL, &gate));
    MUST(vkCreateEvent(device, &(VkEventCreateInfo){.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO},
                       NULL, &event));
    bool shadows = strcmp(argv[1], "shadow") == 0;
    VkCommandBuffer even = shadows ? record_shadowed(false) : record_scene(argv[1], event);
    VkCommandBuffer odd = shadows ? record_shadowed(true) : even;
    for (uint64_t frame = 1; frame <= frames; frame++)
        run_frame(frame % 2 ? odd : even, done, gate, event, frame);
    vkDestroyFence(device, done, NULL);
    vkDestroySemaphore(device, gate, NULL);
    vkDestroyEvent(device, event, NULL);
    support_close();
    return 0;
}
