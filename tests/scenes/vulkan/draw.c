#include "tests/scenes/vulkan/draw.h"

#include <pixinspect/capture_vulkan.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "shape.frag.h"
#include "shape.vert.h"

enum {
    MAX_VERTICES = 1024,
    MAX_PIPELINES = 8,
    PICTURE_BYTES = SCENE_WIDTH * SCENE_HEIGHT * 4
};
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
static const VkRect2D whole = {.extent = {SCENE_WIDTH, SCENE_HEIGHT}};

static gpu open;
static gpu_buffer vertices, readback;
static VkPipelineLayout layout;
static VkPipelineShaderStageCreateInfo stages[2];

/* What lasts for one scene. */
static struct scene_resources {
    VkFormat format;
    gpu_image picture, depth;
    VkCommandBuffer commands;
    VkPipeline pipelines[MAX_PIPELINES];
    int pipeline_count, vertex_count;
} current;

void draw_open(void)
{
    open = gpu_open((gpu_request){0});
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(open.physical, &properties);
    printf("renderer: %s\n", properties.deviceName);
    vertices =
        gpu_make_buffer(&open, MAX_VERTICES * sizeof(vertex), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    readback = gpu_make_buffer(&open, PICTURE_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    MUST(vkCreatePipelineLayout(open.device, &info, NULL, &layout));
    stages[0] = gpu_make_stage(&open, VK_SHADER_STAGE_VERTEX_BIT, shape_vert, sizeof shape_vert);
    stages[1] = gpu_make_stage(&open, VK_SHADER_STAGE_FRAGMENT_BIT, shape_frag, sizeof shape_frag);
}

static const VkPipelineVertexInputStateCreateInfo vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(vertex)},
    .vertexAttributeDescriptionCount = 2,
    .pVertexAttributeDescriptions = (VkVertexInputAttributeDescription[]){
        {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(vertex, x)},
        {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(vertex, tint)}}};
static const VkPipelineInputAssemblyStateCreateInfo triangle_list = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};

static VkPipeline make_pipeline(draw_state state)
{
    VkViewport viewport = {0,           state.flip_viewport ? SCENE_HEIGHT : 0,
                           SCENE_WIDTH, state.flip_viewport ? -SCENE_HEIGHT : SCENE_HEIGHT,
                           0,           1};
    VkPipelineViewportStateCreateInfo viewports = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &whole};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = state.cull,
        .lineWidth = 1};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = state.depth_test,
        .depthWriteEnable = state.depth_test,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    VkPipelineColorBlendAttachmentState by_alpha = {
        .blendEnable = state.blend,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &by_alpha};
    VkPipelineRenderingCreateInfo formats = {.sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = 1,
                                             .pColorAttachmentFormats = &current.format,
                                             .depthAttachmentFormat = DEPTH_FORMAT};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &formats,
                                         .stageCount = COUNT(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &vertex_input,
                                         .pInputAssemblyState = &triangle_list,
                                         .pViewportState = &viewports,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &one_sample,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .layout = layout};
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(open.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void free_scene(void)
{
    for (int i = 0; i < current.pipeline_count; i++)
        vkDestroyPipeline(open.device, current.pipelines[i], NULL);
    gpu_free_image(&open, current.picture);
    gpu_free_image(&open, current.depth);
}

static void prepare_attachments(void)
{
    gpu_transition(current.commands, current.picture.image, VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    VkImageMemoryBarrier depth = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .dstAccessMask = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
                                  .newLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                  .image = current.depth.image,
                                  .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(current.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, 0, 0, NULL, 0, NULL, 1, &depth);
}

void draw_begin(VkFormat format)
{
    free_scene();
    current = (struct scene_resources){
        .format = format,
        .picture =
            gpu_make_image(&open, format, whole.extent,
                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
        .depth = gpu_make_image(&open, DEPTH_FORMAT, whole.extent,
                                VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
        .commands = gpu_begin_commands(&open, open.pool)};
    prepare_attachments();
    VkRenderingAttachmentInfo picture = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = current.picture.view,
                                         .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingAttachmentInfo depth = picture;
    depth.imageView = current.depth.view;
    depth.clearValue.depthStencil.depth = 1;
    VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = whole,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &picture,
                            .pDepthAttachment = &depth};
    vkCmdBeginRendering(current.commands, &pass);
    vkCmdBindVertexBuffers(current.commands, 0, 1, &vertices.buffer, &(VkDeviceSize){0});
}

void draw_shapes(draw_state state, shape *figures, int count)
{
    int first = current.vertex_count;
    if (current.pipeline_count == MAX_PIPELINES ||
        first + count * SHAPE_MAX_VERTICES > MAX_VERTICES)
        scenes_abort("a scene draws too much");
    for (int i = 0; i < count; i++)
        current.vertex_count +=
            shape_triangles(&figures[i], (vertex *)vertices.mapped + current.vertex_count);
    VkPipeline pipeline = current.pipelines[current.pipeline_count++] = make_pipeline(state);
    vkCmdBindPipeline(current.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(current.commands, (uint32_t)(current.vertex_count - first), 1, (uint32_t)first, 0);
}

void draw_finish(uint8_t *pixels)
{
    vkCmdEndRendering(current.commands);
    gpu_transition(current.commands, current.picture.image, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {SCENE_WIDTH, SCENE_HEIGHT, 1}};
    vkCmdCopyImageToBuffer(current.commands, current.picture.image,
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback.buffer, 1, &region);
    VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(current.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    gpu_run_commands(&open, current.commands);
    memcpy(pixels, readback.mapped, PICTURE_BYTES);
}

void draw_mark_frame(const char *name)
{
    pxi_vulkan_frame frame = {.size = sizeof frame,
                              .name = name,
                              .queue = open.queue,
                              .image = current.picture.image,
                              .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                              .format = current.format,
                              .extent = whole.extent};
    MUST(pxi_capture_vulkan_frame(vkGetDeviceProcAddr, open.device, &frame));
}

void draw_close(void)
{
    free_scene();
    for (int i = 0; i < COUNT(stages); i++)
        vkDestroyShaderModule(open.device, stages[i].module, NULL);
    vkDestroyPipelineLayout(open.device, layout, NULL);
    gpu_free_buffer(&open, vertices);
    gpu_free_buffer(&open, readback);
    gpu_close(&open);
}
