/* A Vulkan program that never presents: `vulkan-headless WAY...` draws one picture for each word
 * and hands it over in that way. Picture N is 12x8 and (10 N, 50, 128), with a yellow pixel at 2,1.
 * The program checks what it gets back itself. */
#include "tests/scenes/scene.h"
#include "tests/scenes/vulkan/gpu.h"

#include <string.h>

enum {
    WIDTH = 12,
    HEIGHT = 8,
    FRAME_BOUNDARY_FEATURES = 1000375000,
    FRAME_BOUNDARY = 1000375001
};

/* From the specification of VK_EXT_frame_boundary, which older headers lack. */
typedef struct {
    VkStructureType sType;
    void *pNext;
    VkBool32 frameBoundary;
} boundary_features;

typedef struct {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    uint64_t frameID;
    uint32_t imageCount;
    const VkImage *pImages;
    uint32_t bufferCount;
    const VkBuffer *pBuffers;
    uint64_t tagName;
    size_t tagSize;
    const void *pTag;
} boundary_info;

static const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkExtent3D whole = {WIDTH, HEIGHT, 1};
static gpu open;
static gpu_image target;
static gpu_buffer upload, download;
static uint8_t pictures_drawn;

static void expect(bool condition, const char *what)
{
    if (!condition)
        scenes_abort("expected %s", what);
}

static void full_barrier(VkCommandBuffer commands)
{
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, NULL, 0, NULL);
}

/* Leaves the next picture in the target, in that layout. */
static VkCommandBuffer begin_drawing(VkImageLayout layout)
{
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
    VkClearColorValue background = {{10 * pictures_drawn++ / 255.0f, 50 / 255.0f, 128 / 255.0f, 1}};
    VkBufferImageCopy dot = {
        .imageSubresource = colour, .imageOffset = {2, 1, 0}, .imageExtent = {1, 1, 1}};
    full_barrier(commands);
    gpu_transition(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED, written);
    vkCmdClearColorImage(commands, target.image, written, &background, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    full_barrier(commands);
    vkCmdCopyBufferToImage(commands, upload.buffer, target.image, written, 1, &dot);
    gpu_transition(commands, target.image, written, layout);
    return commands;
}

static VkCommandBuffer begin_picture(void)
{
    return begin_drawing(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

static VkCommandBuffer copy_part(VkCommandBuffer commands, VkOffset3D offset, VkExtent3D extent)
{
    VkBufferImageCopy region = {.bufferRowLength = 2 * WIDTH,
                                .imageSubresource = colour,
                                .imageOffset = offset,
                                .imageExtent = extent};
    vkCmdCopyImageToBuffer(commands, target.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           download.buffer, 1, &region);
    return commands;
}

static VkCommandBuffer copy_whole(VkCommandBuffer commands)
{
    return copy_part(commands, (VkOffset3D){0}, whole);
}

static VkSubmitInfo batch_of(const VkCommandBuffer *commands, const void *chain)
{
    return (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, chain, .commandBufferCount = 1,
                          .pCommandBuffers = commands};
}

static void submit_and_wait(uint32_t count, const VkSubmitInfo *batches)
{
    MUST(vkQueueSubmit(open.queue, count, batches, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(open.queue));
}

static void expect_download(void)
{
    expect(*(uint8_t *)download.mapped == 10 * (pictures_drawn - 1), "the picture in the buffer");
}

static void to_buffer(void)
{
    gpu_run_commands(&open, copy_whole(begin_picture()));
    expect_download();
}

static void to_buffer_2(void)
{
    VkCommandBuffer commands = begin_picture();
    VkBufferImageCopy2 region = {VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2, .imageSubresource = colour,
                                 .imageExtent = whole};
    VkCopyImageToBufferInfo2 copy = {VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2,
                                     NULL,
                                     target.image,
                                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                     download.buffer,
                                     1,
                                     &region};
    vkCmdCopyImageToBuffer2(commands, &copy);
    MUST(vkEndCommandBuffer(commands));
    VkCommandBufferSubmitInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                     .commandBuffer = commands};
    VkSubmitInfo2 batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1,
                           .pCommandBufferInfos = &one};
    MUST(vkQueueSubmit2(open.queue, 1, &batch, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(open.queue));
    expect_download();
}

static void rectangle(void)
{
    gpu_run_commands(&open,
                     copy_part(begin_picture(), (VkOffset3D){1, 1, 0}, (VkExtent3D){5, 3, 1}));
}

static void one_pixel(void)
{
    gpu_run_commands(&open,
                     copy_part(begin_picture(), (VkOffset3D){4, 4, 0}, (VkExtent3D){1, 1, 1}));
}

/* The image is BGRA. A blit turns the picture upside down. */
static void to_linear_image(bool blit)
{
    const VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    gpu_image linear =
        gpu_make_linear_image(&open, VK_FORMAT_B8G8R8A8_UNORM, (VkExtent2D){WIDTH, HEIGHT});
    VkCommandBuffer commands = begin_picture();
    gpu_transition(commands, linear.image, VK_IMAGE_LAYOUT_UNDEFINED, to);
    VkImageBlit flip = {
        colour, {{0, 0, 0}, {WIDTH, HEIGHT, 1}}, colour, {{0, HEIGHT, 0}, {WIDTH, 0, 1}}};
    VkImageCopy copy = {.srcSubresource = colour, .dstSubresource = colour, .extent = whole};
    if (blit)
        vkCmdBlitImage(commands, target.image, from, linear.image, to, 1, &flip, VK_FILTER_NEAREST);
    else
        vkCmdCopyImage(commands, target.image, from, linear.image, to, 1, &copy);
    gpu_transition(commands, linear.image, to, VK_IMAGE_LAYOUT_GENERAL);
    gpu_run_commands(&open, commands);
    gpu_free_image(&open, linear);
}

static void copy_to_image(void)
{
    to_linear_image(false);
}

static void blit_to_image(void)
{
    to_linear_image(true);
}

static VkCommandBuffer record_secondary_copy(void)
{
    VkCommandBuffer secondary;
    VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                           open.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    VkCommandBufferInheritanceInfo nothing = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &nothing};
    MUST(vkAllocateCommandBuffers(open.device, &request, &secondary));
    MUST(vkBeginCommandBuffer(secondary, &begin));
    full_barrier(secondary);
    MUST(vkEndCommandBuffer(copy_whole(secondary)));
    return secondary;
}

/* Two pictures, through one command buffer that is recorded once. */
static void resubmit_secondary(void)
{
    VkCommandBuffer secondary = record_secondary_copy(),
                    primary = gpu_begin_commands(&open, open.pool);
    vkCmdExecuteCommands(primary, 1, &secondary);
    MUST(vkEndCommandBuffer(primary));
    for (int i = 0; i < 2; i++) {
        gpu_run_commands(&open, begin_picture());
        VkSubmitInfo batch = batch_of(&primary, NULL);
        submit_and_wait(1, &batch);
        expect_download();
    }
}

static void run_secondary_twice(void)
{
    VkCommandBuffer secondary = record_secondary_copy(), primary = begin_picture();
    vkCmdExecuteCommands(primary, 2, (VkCommandBuffer[]){secondary, secondary});
    gpu_run_commands(&open, primary);
}

/* Two pictures. */
static void two_batches(void)
{
    VkCommandBuffer commands[2];
    VkSubmitInfo batches[2];
    for (int i = 0; i < 2; i++) {
        commands[i] = copy_whole(begin_picture());
        MUST(vkEndCommandBuffer(commands[i]));
        batches[i] = batch_of(&commands[i], NULL);
    }
    submit_and_wait(2, batches);
    expect_download();
}

/* The batch cannot run until after vkQueueSubmit has returned. */
static void wait_before_signal(void)
{
    VkSemaphore semaphore;
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    MUST(vkCreateSemaphore(open.device, &info, NULL, &semaphore));
    VkCommandBuffer commands = copy_whole(begin_picture());
    MUST(vkEndCommandBuffer(commands));
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &(uint64_t){1}};
    VkSubmitInfo batch = batch_of(&commands, &values);
    batch.waitSemaphoreCount = 1;
    batch.pWaitSemaphores = &semaphore;
    batch.pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    MUST(vkQueueSubmit(open.queue, 1, &batch, VK_NULL_HANDLE));
    VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, semaphore, 1};
    MUST(vkSignalSemaphore(open.device, &signal));
    MUST(vkQueueWaitIdle(open.queue));
    vkDestroySemaphore(open.device, semaphore, NULL);
    expect_download();
}

/* No picture. */
static void integers(void)
{
    gpu_image ids = gpu_make_image(&open, VK_FORMAT_R32_UINT, (VkExtent2D){WIDTH, HEIGHT},
                                   VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkCommandBuffer commands = gpu_begin_commands(&open, open.pool);
    VkBufferImageCopy region = {.imageSubresource = colour, .imageExtent = whole};
    full_barrier(commands);
    gpu_transition(commands, ids.image, VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, ids.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           download.buffer, 1, &region);
    gpu_run_commands(&open, commands);
    gpu_free_image(&open, ids);
}

/* The batch that names the image comes before the one that ends the frame. */
static void end_with_boundary(VkCommandBuffer commands)
{
    boundary_info naming = {(VkStructureType)FRAME_BOUNDARY, .frameID = pictures_drawn,
                            .imageCount = 1, .pImages = &target.image};
    boundary_info ending = {(VkStructureType)FRAME_BOUNDARY, .flags = 1, .frameID = pictures_drawn};
    MUST(vkEndCommandBuffer(commands));
    submit_and_wait(2, (VkSubmitInfo[]){batch_of(&commands, &naming),
                                        {VK_STRUCTURE_TYPE_SUBMIT_INFO, .pNext = &ending}});
}

static void boundary(void)
{
    end_with_boundary(begin_drawing(VK_IMAGE_LAYOUT_GENERAL));
}

static void boundary_after_copy(void)
{
    end_with_boundary(copy_whole(begin_picture()));
}

static void boundary_after_pass(void)
{
    VkAttachmentDescription attachment = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
    VkSubpassDependency before = {VK_SUBPASS_EXTERNAL,
                                  0,
                                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                  VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                  VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask =
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   NULL,
                                   0,
                                   1,
                                   &attachment,
                                   1,
                                   &subpass,
                                   1,
                                   &before};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderArea.extent = {WIDTH, HEIGHT}};
    MUST(vkCreateRenderPass(open.device, &pass, NULL, &begin.renderPass));
    VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           NULL,
                                           0,
                                           begin.renderPass,
                                           1,
                                           &target.view,
                                           WIDTH,
                                           HEIGHT,
                                           1};
    MUST(vkCreateFramebuffer(open.device, &framebuffer, NULL, &begin.framebuffer));
    VkCommandBuffer commands = begin_drawing(VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(commands);
    end_with_boundary(commands);
    vkDestroyFramebuffer(open.device, begin.framebuffer, NULL);
    vkDestroyRenderPass(open.device, begin.renderPass, NULL);
}

#ifdef VK_EXT_host_image_copy
static void on_host(void)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    gpu_run_commands(&open, begin_drawing(VK_IMAGE_LAYOUT_GENERAL));
    VkImageToMemoryCopyEXT region = {VK_STRUCTURE_TYPE_IMAGE_TO_MEMORY_COPY_EXT,
                                     .pHostPointer = pixels, .imageSubresource = colour,
                                     .imageExtent = whole};
    VkCopyImageToMemoryInfoEXT copy = {VK_STRUCTURE_TYPE_COPY_IMAGE_TO_MEMORY_INFO_EXT,
                                       NULL,
                                       0,
                                       target.image,
                                       VK_IMAGE_LAYOUT_GENERAL,
                                       1,
                                       &region};
    MUST(GPU_EXTENSION(&open, vkCopyImageToMemoryEXT)(open.device, &copy));
    expect(pixels[0] == 10 * (pictures_drawn - 1), "the picture in memory");
}
#endif

static void expect_frame_boundaries(void)
{
    static VkExtensionProperties extensions[1024];
    uint32_t count = 0, found = 0;
    MUST(vkEnumerateDeviceExtensionProperties(open.physical, NULL, &count, NULL));
    expect(count <= COUNT(extensions), "fewer extensions");
    MUST(vkEnumerateDeviceExtensionProperties(open.physical, NULL, &count, extensions));
    for (uint32_t i = 0; i < count; i++)
        found += strcmp(extensions[i].extensionName, "VK_EXT_frame_boundary") == 0;
    boundary_features offered = {.sType = (VkStructureType)FRAME_BOUNDARY_FEATURES};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &offered};
    vkGetPhysicalDeviceFeatures2(open.physical, &features);
    expect(found == 1 && offered.frameBoundary && features.pNext == &offered, "frame boundaries");
}

/* The first word decides which extension the device gets. */
static void set_up(const char *first)
{
    boundary_features boundaries = {(VkStructureType)FRAME_BOUNDARY_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceTimelineSemaphoreFeatures timelines = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, NULL, VK_TRUE};
    gpu_request request = {.device_features = &timelines};
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    bool marks = strncmp(first, "boundary", strlen("boundary")) == 0;
    if (marks)
        request = (gpu_request){.device_extension = "VK_EXT_frame_boundary",
                                .device_features = &boundaries};
    if (strcmp(first, "boundary") != 0)
        usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
#ifdef VK_EXT_host_image_copy
    VkPhysicalDeviceHostImageCopyFeaturesEXT host = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT, NULL, VK_TRUE};
    if (strcmp(first, "host") == 0) {
        request =
            (gpu_request){.device_extension = "VK_EXT_host_image_copy", .device_features = &host};
        usage |= VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT;
    }
#endif
    open = gpu_open(request);
    if (marks)
        expect_frame_boundaries();
    target = gpu_make_image(&open, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent2D){WIDTH, HEIGHT}, usage);
    upload = gpu_make_buffer(&open, 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    download =
        gpu_make_buffer(&open, (VkDeviceSize)8 * WIDTH * HEIGHT, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    memcpy(upload.mapped, (uint8_t[]){255, 255, 0, 255}, 4);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {
        {"buffer", to_buffer},
        {"buffer2", to_buffer_2},
        {"rectangle", rectangle},
        {"pixel", one_pixel},
        {"image", copy_to_image},
        {"blit", blit_to_image},
        {"resubmit", resubmit_secondary},
        {"twice", run_secondary_twice},
        {"batches", two_batches},
        {"timeline", wait_before_signal},
        {"integers", integers},
        {"boundary", boundary},
        {"boundary-copy", boundary_after_copy},
        {"boundary-pass", boundary_after_pass},
#ifdef VK_EXT_host_image_copy
        {"host", on_host},
#endif
    };
    expect(count > 1, "a way");
    set_up(words[1]);
    for (char **word = words + 1; *word; word++) {
        size_t i = 0;
        while (strcmp(ways[i].name, *word) != 0)
            expect(++i < COUNT(ways), "a known way");
        ways[i].run();
    }
    gpu_free_buffer(&open, download);
    gpu_free_buffer(&open, upload);
    gpu_free_image(&open, target);
    gpu_close(&open);
    return 0;
}
