// What a draw or a dispatch takes in: shaders, constants, images and buffers.
#pragma once

#include "capture/vulkan/blame/call.h"

// Lists the call's descriptors, and makes targets of the images that it can store to. Of a long
// array it lists nothing, or with `searches_arrays` the images that the frame has drawn.
void inputs_find(struct run *run, struct call *call, bool searches_arrays);
const struct pipeline *inputs_pipeline(const struct call *call);

enum {
    INPUT_NAME_SIZE = 256
};
// As the shader has it, or else by set and binding.
void input_name(const struct input *input, char name[INPUT_NAME_SIZE]);

static inline bool input_is_image(const struct input *input)
{
    return descriptor_is_image(input->binding->type) &&
           input->binding->type != VK_DESCRIPTOR_TYPE_SAMPLER;
}

// One plane of its view, counted level by level. Past the last, the site has no plane.
struct site input_site(struct run *run, const struct input *input, uint32_t index);

// Adds the images, drawn earlier in the frame, that the call may have read there to an open array.
void inputs_put_reads(struct blame_text *text, const struct call *call, struct blame_point at);
