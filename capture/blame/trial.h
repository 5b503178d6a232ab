// Finds out whether a draw reaches a pixel, and if not, what stops it.
#pragma once

#include "capture/blame/write.h"

// For the samples of one point. A draw is tried just before it is made, so that it meets the depth
// and the stencil that it will meet. A display list is tried afterwards, once it has proved safe.
struct blame_verdict blame_try(struct blame_context *context, const struct blame_write *write,
                               const struct blame_sample *samples, size_t count);
// Adds "rejected" or "untried" to an open point, if the draw left its colour alone. Returns whether
// it was rejected.
bool blame_put_verdict(struct blame_text *text, const struct blame_sample *samples, size_t count);
