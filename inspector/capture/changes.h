// Private to this folder.
// Follows where a program's picture changes from frame to frame, for the steps that wait on that.
#pragma once

#include "image/pixels.h"
#include "inspector/options/capture_options.h"
#include "inspector/options/masks.h"

// Zero has seen no picture, and leaves nothing out.
typedef struct picture_changes {
    const capture_options *options;
    joined_mask mask;
    uint32_t width, height;
    uint32_t count;       // of the comparisons so far
    uint32_t *changed_in; // for each pixel, the last comparison in which it changed, or 0
} picture_changes;

// Close it whatever this returns.
bool changes_open(picture_changes *self, const capture_options *options, pxi_error *error);
void changes_close(picture_changes *self);

// Whether the pictures differ outside the masks and the ignored rectangles.
bool changes_compare(picture_changes *self, const pxi_pixels *before, const pxi_pixels *after);
// Equal for pictures that changes_compare() finds the same.
uint64_t changes_checksum(const picture_changes *self, const pxi_pixels *picture);
// Dims the picture, and paints red what changed in the last `span` comparisons. False if nothing
// did. Otherwise the caller frees marked->data.
bool changes_mark(const picture_changes *self, const pxi_pixels *picture, uint32_t span,
                  pxi_pixels *marked, pxi_rectangle *box);
