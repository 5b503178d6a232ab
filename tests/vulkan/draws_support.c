#include "tests/vulkan/draws_support.h"

#include "tests/scenes/scene.h"

#include <string.h>

#include "shape.frag.h"
#include "shape.vert.h"

enum {
    MOST = 32
};

gpu open_gpu;
static VkPipelineLayout layout;
static VkPipelineShaderStageCreateInfo stages[3];
static gpu_buffer vertices, indices, buffers[MOST];
static gpu_image images[MOST];
static VkPipeline pipelines[MOST];
static int buffer_count, image_count, pipeline_count;
static const VkFormat format = FORMAT;

static const uint32_t idle_comp[] = {
    0x07230203, 0x00010000, 0,          5,          0,    /* the header of SPIR-V 1.0 */
    0x00020011, 1,                                        /* OpCapability Shader */
    0x0003000e, 0,          1,                            /* OpMemoryModel Logical GLSL450 */
    0x0005000f, 5,          1,          0x6e69616d, 0,    /* OpEntryPoint GLCompute %1 "main" */
    0x00060010, 1,          17,         1,          1, 1, /* OpExecutionMode %1 LocalSize 1 1 1 */
    0x00020013, 2,          0x00030021, 3,          2,    /* void, and a function that returns it */
    0x00050036, 2,          1,          0,          3,    /* OpFunction */
    0x000200f8, 4,          0x000100fd, 0x00010038};      /* OpLabel, OpReturn, OpFunctionEnd */

gpu_image new_target(VkSampleCountFlagBits samples)
{
    return images[image_count++] = gpu_make_multisampled_image(&open_gpu, FORMAT, whole.extent,
                                                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                                   VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                                   VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                                               samples);
}

gpu_buffer new_buffer(VkDeviceSize size)
{
    gpu_buffer made =
        gpu_make_buffer(&open_gpu, size,
                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                            VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                            VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    memset(made.mapped, 0, size);
    return buffers[buffer_count++] = made;
}

void support_open(void)
{
    VkPhysicalDeviceVulkan12Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
    VkPhysicalDeviceVulkan11Features views = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              &features, .multiview = VK_TRUE};
    gpu_request request = {.device_features = &views};
#ifdef VK_EXT_graphics_pipeline_library
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, NULL, VK_TRUE};
    features.pNext = &libraries;
    request.device_extension = VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME;
    request.second_extension = VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME;
#endif
    open_gpu = gpu_open(request);
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    MUST(vkCreatePipelineLayout(open_gpu.device, &info, NULL, &layout));
    stages[0] =
        gpu_make_stage(&open_gpu, VK_SHADER_STAGE_VERTEX_BIT, shape_vert, sizeof shape_vert);
    stages[1] =
        gpu_make_stage(&open_gpu, VK_SHADER_STAGE_FRAGMENT_BIT, shape_frag, sizeof shape_frag);
    stages[2] = gpu_make_stage(&open_gpu, VK_SHADER_STAGE_COMPUTE_BIT, idle_comp, sizeof idle_comp);
    vertices = new_buffer(VERTICES * sizeof(float[4]));
    indices = new_buffer(VERTICES * sizeof(uint16_t));
    for (int i = 0; i < VERTICES; i++) {
        const float place[4] = {i == 1 ? 400 : 0, i == 2 ? 400 : 0, 0, 1};
        memcpy((char *)vertices.mapped + i * sizeof place, place, sizeof place);
        ((uint16_t *)indices.mapped)[i] = (uint16_t)i;
    }
}

void support_close(void)
{
    while (pipeline_count-- > 0)
        vkDestroyPipeline(open_gpu.device, pipelines[pipeline_count], NULL);
    while (image_count-- > 0)
        gpu_free_image(&open_gpu, images[image_count]);
    while (buffer_count-- > 0)
        gpu_free_buffer(&open_gpu, buffers[buffer_count]);
    for (int i = 0; i < COUNT(stages); i++)
        vkDestroyShaderModule(open_gpu.device, stages[i].module, NULL);
    vkDestroyPipelineLayout(open_gpu.device, layout, NULL);
    gpu_close(&open_gpu);
}

static VkPipeline create(const VkGraphicsPipelineCreateInfo *info)
{
    MUST(vkCreateGraphicsPipelines(open_gpu.device, VK_NULL_HANDLE, 1, info, NULL,
                                   &pipelines[pipeline_count]));
    return pipelines[pipeline_count++];
}

/* One library has the vertex input, and another the rest. */
static VkPipeline create_from_libraries(VkGraphicsPipelineCreateInfo info)
{
#ifdef VK_EXT_graphics_pipeline_library
    VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, (void *)info.pNext,
        VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT};
    VkGraphicsPipelineCreateInfo input = {info.sType, &parts, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                          .pVertexInputState = info.pVertexInputState,
                                          .pInputAssemblyState = info.pInputAssemblyState};
    VkPipeline libraries[2] = {create(&input)};
    parts.flags = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                  VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                  VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    info.pNext = &parts;
    info.flags = input.flags;
    info.pInputAssemblyState = NULL;
    libraries[1] = create(&info);
    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             NULL, 2, libraries};
    return create(&(VkGraphicsPipelineCreateInfo){info.sType, &linked, .layout = layout});
#else
    return create(&info);
#endif
}

void use_pipeline(VkCommandBuffer commands, pipeline_request request)
{
    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        1,
        &(VkVertexInputBindingDescription){.stride = sizeof(float[4])},
        2,
        (VkVertexInputAttributeDescription[]){{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0},
                                              {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}}};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, NULL, 0, request.topology,
        request.restarts};
    VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        NULL,
        0,
        1,
        &(VkViewport){0, 0, SIDE, SIDE, 0, 1},
        request.dynamic != VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
        &whole};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    /* With blending, a driver cannot leave out what a later triangle covers. */
    VkPipelineColorBlendAttachmentState sum = {VK_TRUE, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE,
                                               .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                               .colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &sum};
    VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 1, &request.dynamic};
    VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = 1,
                                             .pColorAttachmentFormats = &format};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         &formats,
                                         0,
                                         2,
                                         stages,
                                         &input,
                                         &assembly,
                                         NULL,
                                         &viewports,
                                         &raster,
                                         &samples,
                                         &depth,
                                         &blend,
                                         request.dynamic ? &dynamic : NULL,
                                         .layout = layout};
    VkPipeline pipeline = request.in_library ? create_from_libraries(info) : create(&info);
    VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline,
                                          request.name};
    if (request.name)
        MUST(GPU_EXTENSION(&open_gpu, vkSetDebugUtilsObjectNameEXT)(open_gpu.device, &name));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT16);
}

void use_compute_pipeline(VkCommandBuffer commands)
{
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stages[2], .layout = layout};
    MUST(vkCreateComputePipelines(open_gpu.device, VK_NULL_HANDLE, 1, &info, NULL,
                                  &pipelines[pipeline_count]));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines[pipeline_count++]);
}

void begin_pass(VkCommandBuffer commands, pass_request request)
{
    gpu_transition(commands, request.target.image, GENERAL, GENERAL);
    VkRenderingAttachmentInfo colour = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        NULL,
        request.target.view,
        GENERAL,
        request.resolved.view ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
        request.resolved.view,
        GENERAL,
        .loadOp = request.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
    VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, request.flags, whole, 1, .colorAttachmentCount = 1,
        .pColorAttachments = &colour};
    vkCmdBeginRendering(commands, &info);
}

VkCommandBuffer begin_secondary(uint32_t view_mask)
{
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                           open_gpu.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    MUST(vkAllocateCommandBuffers(open_gpu.device, &request, &commands));
    VkCommandBufferInheritanceRenderingInfo formats = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO, .viewMask = view_mask,
        .colorAttachmentCount = !view_mask, .pColorAttachmentFormats = &format,
        .rasterizationSamples = 1};
    VkCommandBufferInheritanceInfo inherited = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                .pNext = &formats};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT |
                                          VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                      &inherited};
    MUST(vkBeginCommandBuffer(commands, &begin));
    return commands;
}
