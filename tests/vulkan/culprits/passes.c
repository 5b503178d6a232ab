/* A pass has an object, or with `dynamic` none. With `msaa` it resolves into its target, and with
 * `secondary` its contents are in a secondary command buffer. */
#include "tests/vulkan/culprits/kit.h"

#define ATTACHED VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
#define TESTED VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
#define BOTH_ASPECTS (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)

struct open_pass open_pass;

static const VkClearValue grey = {.color.float32 = {0.2f, 0.2f, 0.2f, 1}},
                          far = {.depthStencil = {1, 0}};
static VkCommandBuffer primary;
static pass current;
static VkImageView drawn, resolved, depth;

static void enter_contents(void)
{
    if (!has("secondary"))
        return;
    primary = commands;
    VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                           open_gpu.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    MUST(vkAllocateCommandBuffers(open_gpu.device, &request, &commands));
    VkCommandBufferInheritanceRenderingInfo formats = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){FORMAT},
        .depthAttachmentFormat = DEPTH_FORMAT,
        .stencilAttachmentFormat = DEPTH_FORMAT,
        .rasterizationSamples = open_pass.samples};
    VkCommandBufferInheritanceInfo inherited = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, open_pass.object ? NULL : &formats,
        .renderPass = open_pass.object, .subpass = open_pass.subpass};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited};
    MUST(vkBeginCommandBuffer(commands, &begin));
}

static void leave_contents(void)
{
    if (!has("secondary"))
        return;
    MUST(vkEndCommandBuffer(commands));
    vkCmdExecuteCommands(primary, 1, &commands);
    commands = primary;
}

static VkSubpassContents contents(void)
{
    return has("secondary") ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
                            : VK_SUBPASS_CONTENTS_INLINE;
}

static VkAttachmentDescription2 describe(VkFormat format, VkSampleCountFlagBits samples,
                                         bool stored)
{
    return (VkAttachmentDescription2){VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                      .format = format,
                                      .samples = samples,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                      .storeOp = stored ? VK_ATTACHMENT_STORE_OP_STORE
                                                        : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                      .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                      .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                      .finalLayout = format == DEPTH_FORMAT ? TESTED : GENERAL};
}

#define USE(index, layout, aspect)                                            \
    &(VkAttachmentReference2)                                                 \
    {                                                                         \
        VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, index, layout, aspect \
    }

static void begin_with_object(void)
{
    bool has_albedo = current.albedo.view;
    VkImageView views[] = {drawn, depth, has_albedo ? current.albedo.view : resolved};
    VkAttachmentDescription2 attachments[] = {describe(FORMAT, open_pass.samples, !resolved),
                                              describe(DEPTH_FORMAT, open_pass.samples, false),
                                              describe(FORMAT, 1, resolved)};
    if (current.uncleared)
        attachments[0].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    if (resolved)
        attachments[2].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    VkSubpassDescription2 subpasses[2] = {
        {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .colorAttachmentCount = 1,
         .pColorAttachments = USE(has_albedo ? 2 : 0, ATTACHED, 0),
         .pResolveAttachments = resolved ? USE(2, ATTACHED, 0) : NULL,
         .pDepthStencilAttachment = USE(1, TESTED, 0)},
        {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .inputAttachmentCount = 1,
         .pInputAttachments =
             USE(2, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_IMAGE_ASPECT_COLOR_BIT),
         .colorAttachmentCount = 1, .pColorAttachments = USE(0, ATTACHED, 0),
         .pDepthStencilAttachment = USE(1, TESTED, 0)}};
    VkSubpassDependency2 dependencies[4];
    const uint32_t ends[4][2] = {{VK_SUBPASS_EXTERNAL, 0},
                                 {has_albedo, VK_SUBPASS_EXTERNAL},
                                 {0, 1},
                                 {VK_SUBPASS_EXTERNAL, 1}};
    for (int i = 0; i < 4; i++)
        dependencies[i] = (VkSubpassDependency2){
            VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2, .srcSubpass = ends[i][0],
            .dstSubpass = ends[i][1], .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
            .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            /* As in Qt, the way in provides for clearing and not for loading. */
            .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT | (i ? VK_ACCESS_MEMORY_READ_BIT : 0) |
                             VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT};
    VkRenderPassCreateInfo2 info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                    .attachmentCount = views[2] ? 3 : 2,
                                    .pAttachments = attachments,
                                    .subpassCount = 1 + has_albedo,
                                    .pSubpasses = subpasses,
                                    .dependencyCount = has_albedo ? 4 : 2,
                                    .pDependencies = dependencies};
    MUST(vkCreateRenderPass2(open_gpu.device, &info, NULL, &open_pass.object));
    keep(VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)open_pass.object, current.name);
    VkFramebufferCreateInfo frame = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     NULL,
                                     0,
                                     open_pass.object,
                                     info.attachmentCount,
                                     views,
                                     WIDTH,
                                     HEIGHT,
                                     1};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = open_pass.object, .renderArea = whole,
                                   .clearValueCount = 3,
                                   .pClearValues = (VkClearValue[]){grey, far, grey}};
    MUST(vkCreateFramebuffer(open_gpu.device, &frame, NULL, &begin.framebuffer));
    keep(VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)begin.framebuffer, NULL);
    vkCmdBeginRenderPass(commands, &begin, contents());
}

static void begin_rendering(VkRenderingFlags flags)
{
    VkRenderingAttachmentInfo colour = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        NULL,
                                        drawn,
                                        GENERAL,
                                        resolved ? VK_RESOLVE_MODE_AVERAGE_BIT
                                                 : VK_RESOLVE_MODE_NONE,
                                        resolved,
                                        GENERAL,
                                        VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        VK_ATTACHMENT_STORE_OP_STORE,
                                        grey};
    VkRenderingAttachmentInfo tested = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        NULL,
                                        depth,
                                        TESTED,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                        .clearValue = far};
    if (current.uncleared)
        colour.loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    if (has("secondary"))
        flags |= VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, flags, whole, 1, 0, 1, &colour, &tested, &tested};
    vkCmdBeginRendering(commands, &info);
}

static void make_depth(void)
{
    VkImage image = new_image("depths", DEPTH_FORMAT, whole.extent,
                              VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                  VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT,
                              open_pass.samples)
                        .image;
    depth = gpu_make_view(&open_gpu, image, DEPTH_FORMAT, BOTH_ASPECTS);
    keep(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)depth, NULL);
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = TESTED,
                                    .image = image,
                                    .subresourceRange = {BOTH_ASPECTS, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void begin_pass(pass what)
{
    current = what;
    open_pass = (struct open_pass){.samples = has("msaa") || what.unresolved ? 4 : 1};
    resolved = has("msaa") ? what.target.view : VK_NULL_HANDLE;
    drawn = resolved
                ? new_image("samples", FORMAT, whole.extent, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 4)
                      .view
                : what.target.view;
    make_depth();
    begin_label(what.name);
    if (has("dynamic"))
        begin_rendering(has("suspended") ? VK_RENDERING_SUSPENDING_BIT : 0);
    else
        begin_with_object();
    enter_contents();
}

void next_subpass(void)
{
    leave_contents();
    vkCmdNextSubpass(commands, contents());
    open_pass.subpass++;
    enter_contents();
}

void interrupt_pass(void)
{
    if (!has("suspended"))
        return;
    vkCmdEndRendering(commands);
    begin_rendering(VK_RENDERING_RESUMING_BIT);
}

void end_pass(void)
{
    leave_contents();
    if (has("dynamic"))
        vkCmdEndRendering(commands);
    else
        vkCmdEndRenderPass(commands);
    end_label();
    gpu_transition(commands, current.target.image, GENERAL, GENERAL);
}
