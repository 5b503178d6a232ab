// The state of a draw that is not its shaders or their inputs. A pipeline sets each part, or leaves
// it to a command.
#pragma once

#include "capture/vulkan/blame/script.h"
#include "capture/vulkan/pipeline_info.h"

enum {
    MAX_COLOURS = 8,
    FRONT = 0,
    BACK = 1
};

struct fixed_state {
    VkViewport viewport; // the first, as is the scissor
    VkRect2D scissor;
    uint32_t viewport_count;
    VkPrimitiveTopology topology;
    VkPolygonMode polygon_mode;
    VkCullModeFlags cull_mode;
    VkFrontFace front_face;
    VkBool32 discards, biased, alpha_to_coverage;
    float line_width, bias[2]; // the constant, and the slope's factor

    VkBool32 depth_test, depth_write, stencil_test;
    VkCompareOp depth_compare;
    struct stencil_ops {
        VkStencilOp fail, pass, depth_fail;
        VkCompareOp compare;
    } stencil_ops[2];
    uint32_t compare_masks[2], write_masks[2], references[2];

    VkBool32 blends; // the first attachment does, by this equation
    struct blend_equation {
        VkBlendFactor source, target;
        VkBlendOp operation;
    } equation[2]; // of colour, and of alpha
    float blend_constants[4];
    VkColorComponentFlags colour_masks[MAX_COLOURS];
};

// Pointers that the pipeline does not use must be NULL.
struct fixed_state fixed_state_of(const VkGraphicsPipelineCreateInfo *info);
// Does nothing unless the command sets a part of it.
void fixed_state_apply(struct fixed_state *state, const struct command *command);
// Replaces the parts that the pipeline leaves to commands. The list may be NULL.
void fixed_state_override(struct fixed_state *state, const struct fixed_state *commanded,
                          const VkPipelineDynamicStateCreateInfo *list);
// Adds it to an open object, with the keys that GL's state has.
void fixed_state_put(struct blame_text *text, const struct fixed_state *state);
