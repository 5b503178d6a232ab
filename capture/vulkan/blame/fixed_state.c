#include "capture/vulkan/blame/fixed_state.h"

static void read_depth_and_stencil(struct fixed_state *state,
                                   const VkPipelineDepthStencilStateCreateInfo *tests)
{
    state->depth_test = tests->depthTestEnable;
    state->depth_write = tests->depthWriteEnable;
    state->depth_compare = tests->depthCompareOp;
    state->stencil_test = tests->stencilTestEnable;
    for (int face = FRONT; face <= BACK; face++) {
        const VkStencilOpState *given = face == FRONT ? &tests->front : &tests->back;
        state->stencil_ops[face] = (struct stencil_ops){given->failOp, given->passOp,
                                                        given->depthFailOp, given->compareOp};
        state->compare_masks[face] = given->compareMask;
        state->write_masks[face] = given->writeMask;
        state->references[face] = given->reference;
    }
}

// Vulkan has two structures with these members.
#define READ_EQUATION(state, given)                                                             \
    do {                                                                                        \
        (state)->equation[0] = (struct blend_equation){                                         \
            (given)->srcColorBlendFactor, (given)->dstColorBlendFactor, (given)->colorBlendOp}; \
        (state)->equation[1] = (struct blend_equation){                                         \
            (given)->srcAlphaBlendFactor, (given)->dstAlphaBlendFactor, (given)->alphaBlendOp}; \
    } while (0)

static void read_blending(struct fixed_state *state, const VkPipelineColorBlendStateCreateInfo *all)
{
    memcpy(state->blend_constants, all->blendConstants, sizeof state->blend_constants);
    if (!all->pAttachments)
        return;
    state->blends = all->pAttachments->blendEnable;
    READ_EQUATION(state, all->pAttachments);
    for (uint32_t i = 0; i < all->attachmentCount && i < MAX_COLOURS; i++)
        state->colour_masks[i] = all->pAttachments[i].colorWriteMask;
}

struct fixed_state fixed_state_of(const VkGraphicsPipelineCreateInfo *info)
{
    struct fixed_state state = {0};
    const VkPipelineViewportStateCreateInfo *view = info->pViewportState;
    const VkPipelineRasterizationStateCreateInfo *raster = info->pRasterizationState;
    if (view)
        state.viewport_count = view->viewportCount;
    if (view && view->pViewports)
        state.viewport = *view->pViewports;
    if (view && view->pScissors)
        state.scissor = *view->pScissors;
    if (info->pInputAssemblyState)
        state.topology = info->pInputAssemblyState->topology;
    if (raster) {
        state.polygon_mode = raster->polygonMode;
        state.cull_mode = raster->cullMode;
        state.front_face = raster->frontFace;
        state.discards = raster->rasterizerDiscardEnable;
        state.biased = raster->depthBiasEnable;
        state.line_width = raster->lineWidth;
        state.bias[0] = raster->depthBiasConstantFactor;
        state.bias[1] = raster->depthBiasSlopeFactor;
    }
    if (info->pMultisampleState)
        state.alpha_to_coverage = info->pMultisampleState->alphaToCoverageEnable;
    if (info->pDepthStencilState)
        read_depth_and_stencil(&state, info->pDepthStencilState);
    if (info->pColorBlendState)
        read_blending(&state, info->pColorBlendState);
    return state;
}

#define PLACE(member) \
    offsetof(struct fixed_state, member), sizeof(((struct fixed_state *)NULL)->member)
// The command's one argument is the part's value.
#define PLAIN(dynamic, member, command)                                   \
    {                                                                     \
        VK_DYNAMIC_STATE_##dynamic, PLACE(member), true, VULKAN_##command \
    }
#define OTHER(dynamic, member)                              \
    {                                                       \
        VK_DYNAMIC_STATE_##dynamic, PLACE(member), false, 0 \
    }

static const struct part {
    VkDynamicState dynamic;
    size_t offset, size;
    bool is_plain;
    enum vulkan_call call;
} parts[] = {
    PLAIN(LINE_WIDTH, line_width, CmdSetLineWidth),
    PLAIN(BLEND_CONSTANTS, blend_constants, CmdSetBlendConstants),
    PLAIN(CULL_MODE, cull_mode, CmdSetCullMode),
    PLAIN(FRONT_FACE, front_face, CmdSetFrontFace),
    PLAIN(PRIMITIVE_TOPOLOGY, topology, CmdSetPrimitiveTopology),
    PLAIN(DEPTH_TEST_ENABLE, depth_test, CmdSetDepthTestEnable),
    PLAIN(DEPTH_WRITE_ENABLE, depth_write, CmdSetDepthWriteEnable),
    PLAIN(DEPTH_COMPARE_OP, depth_compare, CmdSetDepthCompareOp),
    PLAIN(STENCIL_TEST_ENABLE, stencil_test, CmdSetStencilTestEnable),
    PLAIN(RASTERIZER_DISCARD_ENABLE, discards, CmdSetRasterizerDiscardEnable),
    PLAIN(DEPTH_BIAS_ENABLE, biased, CmdSetDepthBiasEnable),
    OTHER(VIEWPORT, viewport),
    OTHER(VIEWPORT_WITH_COUNT, viewport),
    OTHER(VIEWPORT_WITH_COUNT, viewport_count),
    OTHER(SCISSOR, scissor),
    OTHER(SCISSOR_WITH_COUNT, scissor),
    OTHER(DEPTH_BIAS, bias),
    OTHER(STENCIL_OP, stencil_ops),
    OTHER(STENCIL_COMPARE_MASK, compare_masks),
    OTHER(STENCIL_WRITE_MASK, write_masks),
    OTHER(STENCIL_REFERENCE, references),
#ifdef VK_EXT_extended_dynamic_state3
    PLAIN(POLYGON_MODE_EXT, polygon_mode, CmdSetPolygonModeEXT),
    PLAIN(ALPHA_TO_COVERAGE_ENABLE_EXT, alpha_to_coverage, CmdSetAlphaToCoverageEnableEXT),
    OTHER(COLOR_BLEND_ENABLE_EXT, blends),
    OTHER(COLOR_BLEND_EQUATION_EXT, equation),
    OTHER(COLOR_WRITE_MASK_EXT, colour_masks),
#endif
};

static void set_faces(void *values, size_t size, VkStencilFaceFlags faces, const void *value)
{
    if (faces & VK_STENCIL_FACE_FRONT_BIT)
        memcpy(values, value, size);
    if (faces & VK_STENCIL_FACE_BACK_BIT)
        memcpy((char *)values + size, value, size);
}

void fixed_state_apply(struct fixed_state *state, const struct command *command)
{
    for (size_t i = 0; i < HOOK_COUNT(parts); i++)
        if (parts[i].is_plain && parts[i].call == command->call)
            memcpy((char *)state + parts[i].offset, command->arguments, parts[i].size);
    WHEN (command, CmdSetViewport, it)
        if (it->firstViewport == 0 && it->pViewports)
            state->viewport = *it->pViewports;
    WHEN (command, CmdSetViewportWithCount, it)
        if ((state->viewport_count = it->viewportCount))
            state->viewport = *it->pViewports;
    WHEN (command, CmdSetScissor, it)
        if (it->firstScissor == 0 && it->pScissors)
            state->scissor = *it->pScissors;
    WHEN (command, CmdSetScissorWithCount, it)
        if (it->pScissors)
            state->scissor = *it->pScissors;
    WHEN (command, CmdSetDepthBias, it) {
        state->bias[0] = it->depthBiasConstantFactor;
        state->bias[1] = it->depthBiasSlopeFactor;
    }
    WHEN (command, CmdSetStencilOp, it)
        set_faces(state->stencil_ops, sizeof *state->stencil_ops, it->faceMask,
                  &(struct stencil_ops){it->failOp, it->passOp, it->depthFailOp, it->compareOp});
    WHEN (command, CmdSetStencilCompareMask, it)
        set_faces(state->compare_masks, sizeof(uint32_t), it->faceMask, &it->compareMask);
    WHEN (command, CmdSetStencilWriteMask, it)
        set_faces(state->write_masks, sizeof(uint32_t), it->faceMask, &it->writeMask);
    WHEN (command, CmdSetStencilReference, it)
        set_faces(state->references, sizeof(uint32_t), it->faceMask, &it->reference);
#ifdef VK_EXT_extended_dynamic_state3
    WHEN (command, CmdSetColorBlendEnableEXT, it)
        if (it->firstAttachment == 0 && it->pColorBlendEnables)
            state->blends = *it->pColorBlendEnables;
    WHEN (command, CmdSetColorBlendEquationEXT, it)
        if (it->firstAttachment == 0 && it->pColorBlendEquations)
            READ_EQUATION(state, it->pColorBlendEquations);
    WHEN (command, CmdSetColorWriteMaskEXT, it)
        for (uint32_t i = 0; i < it->attachmentCount && it->firstAttachment + i < MAX_COLOURS; i++)
            state->colour_masks[it->firstAttachment + i] = it->pColorWriteMasks[i];
#endif
}

void fixed_state_override(struct fixed_state *state, const struct fixed_state *commanded,
                          const VkPipelineDynamicStateCreateInfo *list)
{
    for (size_t i = 0; i < HOOK_COUNT(parts); i++)
        if (pipeline_info_is_dynamic(list, parts[i].dynamic))
            memcpy((char *)state + parts[i].offset, (const char *)commanded + parts[i].offset,
                   parts[i].size);
}

static void put_blending(struct blame_text *text, const struct fixed_state *state)
{
    static const char *const keys[2][3] = {{"src_rgb", "dst_rgb", "equation_rgb"},
                                           {"src_alpha", "dst_alpha", "equation_alpha"}};
    blame_open(text, "blend", '{');
    blame_put_flag(text, "enabled", state->blends);
    for (int i = 0; i < 2; i++) {
        blame_put_text(text, keys[i][0], name_of_VkBlendFactor(state->equation[i].source));
        blame_put_text(text, keys[i][1], name_of_VkBlendFactor(state->equation[i].target));
        blame_put_text(text, keys[i][2], name_of_VkBlendOp(state->equation[i].operation));
    }
    blame_put_floats(text, "color", state->blend_constants, 4);
    blame_close(text, '}');
    blame_open(text, "color_mask", '[');
    for (int channel = 0; channel < 4; channel++)
        blame_put_number(text, NULL, state->colour_masks[0] >> channel & 1);
    blame_close(text, ']');
}

static void put_tests(struct blame_text *text, const struct fixed_state *state)
{
    static const char *const keys[2][7] = {
        {"func", "ref", "value_mask", "write_mask", "fail", "depth_fail", "pass"},
        {"back_func", "back_ref", "back_value_mask", "back_write_mask", "back_fail",
         "back_depth_fail", "back_pass"}};
    blame_open(text, "depth", '{');
    blame_put_flag(text, "enabled", state->depth_test);
    blame_put_text(text, "func", name_of_VkCompareOp(state->depth_compare));
    blame_put_flag(text, "write", state->depth_write);
    blame_put_floats(text, "range", (float[]){state->viewport.minDepth, state->viewport.maxDepth},
                     2);
    blame_close(text, '}');
    blame_open(text, "stencil", '{');
    blame_put_flag(text, "enabled", state->stencil_test);
    for (int face = FRONT; face <= BACK; face++) {
        const struct stencil_ops *ops = &state->stencil_ops[face];
        blame_put_text(text, keys[face][0], name_of_VkCompareOp(ops->compare));
        blame_put_number(text, keys[face][1], state->references[face] & 0xFF);
        blame_put_number(text, keys[face][2], state->compare_masks[face] & 0xFF);
        blame_put_number(text, keys[face][3], state->write_masks[face] & 0xFF);
        blame_put_text(text, keys[face][4], name_of_VkStencilOp(ops->fail));
        blame_put_text(text, keys[face][5], name_of_VkStencilOp(ops->depth_fail));
        blame_put_text(text, keys[face][6], name_of_VkStencilOp(ops->pass));
    }
    blame_close(text, '}');
    const VkRect2D *box = &state->scissor;
    blame_open(text, "scissor", '{');
    blame_put_flag(text, "enabled", true);
    blame_put_numbers(
        text, "box",
        (double[]){box->offset.x, box->offset.y, box->extent.width, box->extent.height}, 4);
    blame_close(text, '}');
}

void fixed_state_put(struct blame_text *text, const struct fixed_state *state)
{
    static const char *const culled[] = {"NONE", "FRONT", "BACK", "FRONT_AND_BACK"};
    const VkViewport *viewport = &state->viewport;
    put_blending(text, state);
    put_tests(text, state);
    blame_put_flag(text, "rasterizer_discard", state->discards);
    blame_open(text, "cull", '{');
    blame_put_flag(text, "enabled", state->cull_mode != VK_CULL_MODE_NONE);
    blame_put_text(text, "face", culled[state->cull_mode & VK_CULL_MODE_FRONT_AND_BACK]);
    blame_close(text, '}');
    blame_open(text, "polygon_offset", '{');
    blame_put_flag(text, "enabled", state->biased);
    blame_put_number(text, "factor", state->bias[1]);
    blame_put_number(text, "units", state->bias[0]);
    blame_close(text, '}');
    blame_put_floats(text, "viewport",
                     (float[]){viewport->x, viewport->y, viewport->width, viewport->height}, 4);
    blame_put_text(text, "topology", name_of_VkPrimitiveTopology(state->topology));
    blame_put_text(text, "front_face", name_of_VkFrontFace(state->front_face));
    blame_put_text(text, "polygon_mode", name_of_VkPolygonMode(state->polygon_mode));
    blame_put_number(text, "line_width", state->line_width);
    blame_put_flag(text, "alpha_to_coverage", state->alpha_to_coverage);
}
