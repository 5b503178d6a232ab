// Reads the program's images and buffers, and leaves them as they were. Call these outside a piece
// of a render pass.
#pragma once

#include "capture/vulkan/blame/run.h"

// A copy that has been recorded. One that is all zeros gives a value that is not known.
struct reading {
    struct texel_format format;
    VkDeviceSize offset;
};

struct reading reading_request(struct run *run, const struct site *site, struct blame_point at);
// After run_flush.
struct pixel reading_result(const struct run *run, const struct reading *reading);

// The next two submit the commands so far, and give NULL if they cannot read it.

// A whole plane, in a format that the tool can save. The caller frees it.
void *read_plane(struct run *run, const struct site *site, struct capture_image *layout);
// It lasts until the next reading. `size` is cut down to what the buffer has.
const void *read_buffer(struct run *run, VkBuffer handle, VkDeviceSize offset, VkDeviceSize *size);
