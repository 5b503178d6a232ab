// Finds the inputs of a draw that cannot be right, and that the pixel depends on.
#pragma once

#include "capture/blame/write.h"

// Adds "suspects" and "suspects_tried" to the open point of these samples.
void blame_put_suspects(struct blame_text *text, const struct blame_context *context,
                        const struct blame_write *write, const struct blame_sample *samples,
                        size_t count);
// Adds "effects": which of the plan's good values make a difference at this point.
void blame_put_effects(struct blame_text *text, const struct blame_context *context,
                       const struct blame_write *write, const struct blame_sample *samples,
                       size_t count);
