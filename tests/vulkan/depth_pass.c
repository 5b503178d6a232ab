#include "tests/vulkan/depth_pass.h"

#include <string.h>

gpu open_gpu;
struct scene_objects current;

bool has(const char *word)
{
    return strstr(current.name, word) != NULL;
}

gpu_image new_image(VkFormat format, VkImageUsageFlags usage, VkSampleCountFlagBits samples)
{
    uint32_t layers = format != FORMAT && has("object-layered") ? 2 : 1;
    gpu_image made =
        gpu_make_layered_image(&open_gpu, format, whole.extent, usage, samples, layers);
    if (format == FORMAT)
        gpu_transition(current.commands, made.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    return current.images[current.image_count++] = made;
}

static void draw_patch(const pass *what)
{
    VkClearAttachment patch = {VK_IMAGE_ASPECT_DEPTH_BIT,
                               .clearValue.depthStencil = {what->patch, 0}};
    if (what->depth.view && what->area.offset.x == 0)
        vkCmdClearAttachments(current.commands, 1, &patch, 1,
                              &(VkClearRect){{{2, 1}, {5, 3}}, 0, 1});
}

static void render_dynamically(const pass *what)
{
    bool depth_alone = !has("s8") || (has("separate") && !has("stencil"));
    VkImageLayout layout =
        has("separate") && depth_alone ? VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL : ATTACHED;
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = layout,
        .image = what->depth.image,
        .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT |
                                 (depth_alone ? 0 : VK_IMAGE_ASPECT_STENCIL_BIT),
                             0, 1, 0, 1}};
    if (what->depth.image)
        vkCmdPipelineBarrier(current.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkRenderingAttachmentInfo colour = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        NULL,
        what->colour.view,
        GENERAL,
        what->resolved.view ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
        what->resolved.view,
        GENERAL,
        what->loads ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.color.float32 = {1, 0, 0, 1}};
    VkRenderingAttachmentInfo depth = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       NULL,
                                       what->depth.view,
                                       layout,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .clearValue.depthStencil = {what->background, 0xff}};
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = what->area,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &colour,
                            .pDepthAttachment = &depth,
                            .pStencilAttachment = has("stencil") ? &depth : NULL};
    if (has("suspended")) {
        info.flags = VK_RENDERING_SUSPENDING_BIT;
        vkCmdBeginRendering(current.commands, &info);
        vkCmdEndRendering(current.commands);
        info.flags = VK_RENDERING_RESUMING_BIT;
    }
    vkCmdBeginRendering(current.commands, &info);
    draw_patch(what);
    vkCmdEndRendering(current.commands);
}

/* The attachments are the colour, the depth, and the resolve target. With `subpasses`, the first
 * subpass has only the depth and another colour, and the second only the colour. */
static VkRenderPass make_pass(const pass *what, uint32_t count)
{
    VkAttachmentDescription all[3] = {
        {0, FORMAT, current.samples,
         what->loads ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
         .initialLayout = GENERAL, .finalLayout = GENERAL},
        {0, current.depth_format, current.samples, VK_ATTACHMENT_LOAD_OP_CLEAR,
         VK_ATTACHMENT_STORE_OP_DONT_CARE, VK_ATTACHMENT_LOAD_OP_CLEAR,
         VK_ATTACHMENT_STORE_OP_DONT_CARE, .finalLayout = ATTACHED},
        {0, FORMAT, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE, .initialLayout = GENERAL,
         .finalLayout = GENERAL}};
    const VkAttachmentReference uses[3] = {{0, GENERAL}, {1, ATTACHED}, {2, GENERAL}};
    bool deferred = has("subpasses");
    VkSubpassDescription subpasses[2] = {
        {.colorAttachmentCount = 1,
         .pColorAttachments = &uses[deferred ? 2 : 0],
         .pResolveAttachments = count > 2 && !deferred ? &uses[2] : NULL,
         .pDepthStencilAttachment = &uses[1]},
        {.colorAttachmentCount = 1, .pColorAttachments = &uses[0]}};
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   NULL,
                                   0,
                                   count,
                                   all,
                                   1 + deferred,
                                   subpasses,
                                   .dependencyCount = 0};
    VkRenderPass made;
    if (!has("second")) {
        MUST(vkCreateRenderPass(open_gpu.device, &info, NULL, &made));
        return made;
    }
    VkAttachmentDescription2 all_2[3];
    VkAttachmentReference2 uses_2[3];
    for (uint32_t i = 0; i < 3; i++) {
        all_2[i] = (VkAttachmentDescription2){VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                              NULL,
                                              0,
                                              all[i].format,
                                              all[i].samples,
                                              all[i].loadOp,
                                              all[i].storeOp,
                                              all[i].stencilLoadOp,
                                              all[i].stencilStoreOp,
                                              all[i].initialLayout,
                                              all[i].finalLayout};
        uses_2[i] = (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, i,
                                             uses[i].layout, 0};
    }
    VkAttachmentDescriptionStencilLayout stencil = {
        VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT, .stencilFinalLayout = GENERAL};
    if (has("separate")) {
        all_2[1].pNext = &stencil;
        all_2[1].finalLayout = VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL;
    }
    VkSubpassDescription2 subpass = {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                     .colorAttachmentCount = 1, .pColorAttachments = &uses_2[0],
                                     .pResolveAttachments = count > 2 ? &uses_2[2] : NULL,
                                     .pDepthStencilAttachment = &uses_2[1]};
    VkRenderPassCreateInfo2 second = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                      NULL,
                                      0,
                                      count,
                                      all_2,
                                      1,
                                      &subpass,
                                      .dependencyCount = 0};
    MUST(vkCreateRenderPass2(open_gpu.device, &second, NULL, &made));
    return made;
}

static void render_with_objects(const pass *what)
{
    gpu_image third = has("subpasses") ? new_image(FORMAT, COLOUR_USAGE, 1) : what->resolved;
    VkImageView views[3] = {what->colour.view, what->depth.view, third.view};
    uint32_t count = third.view ? 3 : 2;
    VkFormat formats[3] = {FORMAT, current.depth_format, FORMAT};
    VkFramebufferAttachmentImageInfo images[3];
    for (uint32_t i = 0; i < count; i++) {
        bool is_window = i == (what->resolved.view ? 2 : 0) && current.presents;
        images[i] =
            (VkFramebufferAttachmentImageInfo){VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                                               NULL,
                                               0,
                                               i == 1      ? DEPTH_USAGE
                                               : is_window ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                           : COLOUR_USAGE,
                                               WIDTH,
                                               HEIGHT,
                                               1,
                                               1,
                                               &formats[i]};
    }
    VkFramebufferAttachmentsCreateInfo described = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, NULL, count, images};
    VkRenderPassAttachmentBeginInfo given = {VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                                             NULL, count, views};
    bool imageless = has("imageless");
    VkRenderPass made = current.passes[current.pass_count] = make_pass(what, count);
    VkFramebuffer *framebuffer = &current.framebuffers[current.pass_count++];
    VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    imageless ? &described : NULL,
                                    imageless ? VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT : 0,
                                    made,
                                    count,
                                    views,
                                    WIDTH,
                                    HEIGHT,
                                    .layers = 1};
    MUST(vkCreateFramebuffer(open_gpu.device, &info, NULL, framebuffer));
    VkClearValue clears[2] = {{.color.float32 = {1, 0, 0, 1}},
                              {.depthStencil = {what->background, 0xff}}};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   imageless ? &given : NULL,
                                   made,
                                   *framebuffer,
                                   what->area,
                                   2,
                                   clears};
    vkCmdBeginRenderPass(current.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    draw_patch(what);
    if (has("subpasses"))
        vkCmdNextSubpass(current.commands, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(current.commands);
}

void render(pass what)
{
    if (has("object") && what.depth.view)
        render_with_objects(&what);
    else
        render_dynamically(&what);
    gpu_transition(current.commands, what.colour.image, GENERAL, GENERAL);
    if (what.resolved.image)
        gpu_transition(current.commands, what.resolved.image, GENERAL, GENERAL);
}
