/* Each draw has a pipeline of its own, which with `commanded` leaves its tests to commands. Its
 * descriptors are written to a set, by `template` or not, or else are `pushed`. */
#include "tests/vulkan/culprits/kit.h"

#include "halving.frag.h"
#include "layered.frag.h"
#include "painting.comp.h"
#include "quad.vert.h"
#include "sampling.frag.h"
#include "tinted.frag.h"

#include <string.h>

enum {
    MATERIAL_OFFSET = 256
};

/* The block of tinted.frag, with its padding. */
struct material {
    float gain, unused[3], warp[2][4];
    struct {
        float colour[3];
        int32_t kind;
    } lights[2];
};

/* The one descriptor that a shader has. */
struct resource {
    uint32_t binding;
    VkDescriptorType type;
    union {
        VkDescriptorImageInfo image;
        VkDescriptorBufferInfo buffer;
    };
};

static VkDescriptorSet allocate_set(VkDescriptorSetLayout layout, VkDescriptorType type)
{
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       NULL,
                                       0,
                                       1,
                                       1,
                                       &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorSetAllocateInfo request = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorSetCount = 1, .pSetLayouts = &layout};
    MUST(vkCreateDescriptorPool(open_gpu.device, &info, NULL, &request.descriptorPool));
    keep(VK_OBJECT_TYPE_DESCRIPTOR_POOL, (uint64_t)request.descriptorPool, NULL);
    VkDescriptorSet set;
    MUST(vkAllocateDescriptorSets(open_gpu.device, &request, &set));
    return set;
}

static VkDescriptorUpdateTemplate make_template(const struct resource *resource,
                                                VkPipelineBindPoint point,
                                                VkDescriptorSetLayout set_layout,
                                                VkPipelineLayout layout)
{
    VkDescriptorUpdateTemplateEntry entry = {
        resource->binding, 0, 1, resource->type, offsetof(struct resource, image), 0};
    VkDescriptorUpdateTemplateCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        NULL,
        0,
        1,
        &entry,
        has("pushed") ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
                      : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
        set_layout,
        point,
        layout,
        0};
    VkDescriptorUpdateTemplate made;
    MUST(vkCreateDescriptorUpdateTemplate(open_gpu.device, &info, NULL, &made));
    keep(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, (uint64_t)made, NULL);
    return made;
}

static VkPipelineLayout bind_resource(struct resource resource, VkPipelineBindPoint point)
{
    VkDescriptorSetLayoutBinding binding = {
        resource.binding, resource.type, 1,
        point ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
        has("pushed") ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0, 1, &binding};
    VkDescriptorSetLayout set_layout;
    MUST(vkCreateDescriptorSetLayout(open_gpu.device, &set_info, NULL, &set_layout));
    keep(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)set_layout, NULL);
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       NULL,
                                       0,
                                       1,
                                       &set_layout,
                                       1,
                                       &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, 36}};
    VkPipelineLayout layout;
    MUST(vkCreatePipelineLayout(open_gpu.device, &info, NULL, &layout));
    keep(VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)layout, NULL);
    /* Vulkan ignores the pointers that are not for the descriptor's type. */
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstBinding = resource.binding,
                                  .descriptorCount = 1,
                                  .descriptorType = resource.type,
                                  .pImageInfo = &resource.image,
                                  .pBufferInfo = &resource.buffer,
                                  .pTexelBufferView = (const VkBufferView *)8};
    VkDescriptorUpdateTemplate template =
        has("template") ? make_template(&resource, point, set_layout, layout) : VK_NULL_HANDLE;
    if (has("pushed") && template) {
        GPU_EXTENSION(&open_gpu, vkCmdPushDescriptorSetWithTemplateKHR)
        (commands, template, layout, 0, &resource);
    } else if (has("pushed")) {
        GPU_EXTENSION(&open_gpu, vkCmdPushDescriptorSetKHR)(commands, point, layout, 0, 1, &write);
    } else {
        write.dstSet = allocate_set(set_layout, resource.type);
        if (template)
            vkUpdateDescriptorSetWithTemplate(open_gpu.device, write.dstSet, template, &resource);
        else
            vkUpdateDescriptorSets(open_gpu.device, 1, &write, 0, NULL);
        vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &write.dstSet,
                                resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                                &(uint32_t){MATERIAL_OFFSET});
    }
    return layout;
}

static struct resource resource_of(const quad *what)
{
    if (what->albedo.view)
        return (struct resource){
            2, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
            .image = {VK_NULL_HANDLE, what->albedo.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
    if (what->sampled.view) {
        VkSampler sampler;
        MUST(vkCreateSampler(open_gpu.device,
                             &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                             NULL, &sampler));
        keep(VK_OBJECT_TYPE_SAMPLER, (uint64_t)sampler, NULL);
        return (struct resource){1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                 .image = {sampler, what->sampled.view, GENERAL}};
    }
    struct material material = {.gain = what->gain == 0 ? 1 : what->gain,
                                .warp = {{1 + what->spare, 2}, {3, 4}},
                                .lights = {{{5, 6, 7}, -8}, {{9, 10, 11}, 12}}};
    gpu_buffer buffer = new_buffer("materials", NULL, MATERIAL_OFFSET + sizeof material,
                                   VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    memcpy((char *)buffer.mapped + MATERIAL_OFFSET, &material, sizeof material);
    bool is_dynamic = !has("pushed");
    return (struct resource){
        0,
        is_dynamic ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        .buffer = {buffer.buffer, is_dynamic ? 0 : MATERIAL_OFFSET, sizeof material}};
}

#define STAGE(stage, code) make_stage(VK_SHADER_STAGE_##stage##_BIT, code, sizeof(code))
static VkPipelineShaderStageCreateInfo make_stage(VkShaderStageFlagBits stage, const uint32_t *code,
                                                  size_t size)
{
    VkPipelineShaderStageCreateInfo made = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage, .pName = "main"};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size,
                                     code};
    MUST(vkCreateShaderModule(open_gpu.device, &info, NULL, &made.module));
    return made;
}

static VkPipelineDepthStencilStateCreateInfo tests_of(const quad *what)
{
    VkStencilOpState stencil = {
        .passOp = what->stencil_writes ? VK_STENCIL_OP_REPLACE : VK_STENCIL_OP_KEEP,
        .compareOp = what->stencil_needs ? VK_COMPARE_OP_EQUAL : VK_COMPARE_OP_ALWAYS,
        .compareMask = 0xFF,
        .writeMask = 0xFF,
        .reference = what->stencil_writes | what->stencil_needs};
    return (VkPipelineDepthStencilStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = !what->blended && !what->masked,
        .depthCompareOp = what->depth ? what->depth : VK_COMPARE_OP_LESS,
        .stencilTestEnable = stencil.reference != 0,
        .front = stencil,
        .back = stencil};
}

static void command_state(const quad *what)
{
    VkPipelineDepthStencilStateCreateInfo tests = tests_of(what);
    const VkStencilFaceFlags faces = VK_STENCIL_FACE_FRONT_AND_BACK;
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &what->scissor);
    vkCmdSetCullMode(commands, what->cull);
    vkCmdSetDepthTestEnable(commands, tests.depthTestEnable);
    vkCmdSetDepthWriteEnable(commands, tests.depthWriteEnable);
    vkCmdSetDepthCompareOp(commands, tests.depthCompareOp);
    vkCmdSetStencilTestEnable(commands, tests.stencilTestEnable);
    vkCmdSetStencilOp(commands, faces, 0, tests.front.passOp, 0, tests.front.compareOp);
    vkCmdSetStencilReference(commands, faces, tests.front.reference);
    vkCmdSetStencilWriteMask(commands, faces, tests.front.writeMask);
}

static VkPipeline make_pipeline(const quad *what, VkPipelineLayout layout)
{
    static const VkDynamicState parts[] = {
        VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
        VK_DYNAMIC_STATE_CULL_MODE,           VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
        VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,  VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
        VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, VK_DYNAMIC_STATE_STENCIL_OP,
        VK_DYNAMIC_STATE_STENCIL_REFERENCE,   VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};
    bool fixed = !has("commanded");
    VkPipelineShaderStageCreateInfo stages[] = {
        STAGE(VERTEX, quad_vert), what->albedo.view    ? STAGE(FRAGMENT, halving_frag)
                                  : what->layered      ? STAGE(FRAGMENT, layered_frag)
                                  : what->sampled.view ? STAGE(FRAGMENT, sampling_frag)
                                                       : STAGE(FRAGMENT, tinted_frag)};
    VkPipelineDepthStencilStateCreateInfo tests = tests_of(fixed ? what : &(quad){0});
    VkPipelineColorBlendAttachmentState blending = {
        what->blended, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE, .colorWriteMask = 0xF & ~what->masked};
    VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             NULL,
                                             0,
                                             1,
                                             &(VkFormat){FORMAT},
                                             DEPTH_FORMAT,
                                             DEPTH_FORMAT};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        open_pass.object ? NULL : &formats,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0, 1,
                &(VkVertexInputBindingDescription){.stride = 8}, 1,
                &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32_SFLOAT}},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, fixed,
                fixed ? &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1} : NULL, fixed,
                fixed ? &what->scissor : NULL},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .cullMode = fixed ? what->cull : 0, .frontFace = VK_FRONT_FACE_CLOCKWISE,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = open_pass.samples,
                .pSampleMask = what->no_samples ? &(VkSampleMask){0} : NULL},
        .pDepthStencilState = &tests,
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                .pAttachments = &blending},
        .pDynamicState =
            fixed
                ? NULL
                : &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                      NULL, 0, COUNT(parts), parts},
        .layout = layout,
        .renderPass = open_pass.object,
        .subpass = open_pass.subpass};
    VkPipeline made;
    MUST(vkCreateGraphicsPipelines(open_gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &made));
    keep(VK_OBJECT_TYPE_PIPELINE, (uint64_t)made, what->name);
    for (size_t i = 0; i < COUNT(stages); i++)
        vkDestroyShaderModule(open_gpu.device, stages[i].module, NULL);
    return made;
}

void draw(quad what)
{
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    static const uint16_t indices[] = {0, 1, 2, 3};
    if (!what.scissor.extent.width)
        what.scissor = whole;
    if (what.area[2] == 0)
        what.area[2] = what.area[3] = 1;
    begin_label(what.name);
    VkPipelineLayout layout = bind_resource(resource_of(&what), VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(&what, layout));
    if (has("commanded"))
        command_state(&what);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, 16, what.area);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 16, 16, what.tint);
    VkBuffer vertices =
        new_buffer("corners", corners, sizeof corners, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT).buffer;
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(
        commands,
        new_buffer(NULL, indices, sizeof indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT).buffer, 0,
        VK_INDEX_TYPE_UINT16);
    for (int i = 0; i <= what.repeats; i++) {
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 32, 4, &what.z);
        vkCmdDrawIndexed(commands, 4, 1, 0, 0, 0); /* the draw */
    }
    end_label();
}

void paint(gpu_image canvas)
{
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = STAGE(COMPUTE, painting_comp),
        .layout = bind_resource((struct resource){3, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                                  .image = {VK_NULL_HANDLE, canvas.view, GENERAL}},
                                VK_PIPELINE_BIND_POINT_COMPUTE)};
    VkPipeline made;
    MUST(vkCreateComputePipelines(open_gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &made));
    keep(VK_OBJECT_TYPE_PIPELINE, (uint64_t)made, "painter");
    vkDestroyShaderModule(open_gpu.device, info.stage.module, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, made);
    vkCmdDispatch(commands, WIDTH, HEIGHT, 1);
    gpu_transition(commands, canvas.image, GENERAL, GENERAL);
}
