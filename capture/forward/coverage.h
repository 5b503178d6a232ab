// Whether a clear, a blit or a copy leaves nothing of what an image held.
#pragma once

#include "capture/blame/write.h"

// False unless that is certain, provided that the call raises no error.
bool coverage_is_whole(const struct blame_context *context, const struct blame_write *write,
                       const struct blame_slot *target);
// Whether a copy into a texture stays within it.
bool coverage_fits(const struct gl_call *copy, const struct blame_image *target);
