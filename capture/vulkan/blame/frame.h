// When the blamed frame begins and ends. The layer above knows every way in which a frame can end,
// so blame has it read this one. Its copy shows which image is the frame, and its pixels the value.
#pragma once

#include "capture/vulkan/blame/planes.h"

// Gives the host that the layer is to use from now on. It needs blame_lock.
const struct capture_host *frame_start_watch(const struct capture_host *host);
bool frame_is_watched(void);
// Whether a command buffer that is recorded now, to run once, may run in the blamed frame.
bool frame_is_near(void);

// These two need blame_lock. The first gives the call's index.
long frame_count_call(void);
void frame_note_reading(struct blame_device *device, VkImage image,
                        const VkBufferImageCopy *region);
