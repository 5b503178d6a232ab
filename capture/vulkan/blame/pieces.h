// No pixel can be read inside a render pass, so blame records it in pieces, each of which loads
// what the one before has stored.
#pragma once

#include "capture/vulkan/blame/run.h"

// A view of blame's own, in the layout GENERAL, that takes the place of one of the pass's.
struct substitute {
    const struct view *replaced;
    VkImageView view;
};

struct piece {
    bool is_first, resolves; // as in a pass_variation
    const VkRect2D *area;    // NULL for that of the pass
    const struct substitute *substitutes;
    size_t substitute_count;
};

// These do nothing if a piece is open already, or none is.
void piece_open(struct run *run, struct piece piece);
void piece_close(struct run *run);
// Goes on to the next subpass, in the piece that is open if there is one.
void pieces_advance(struct run *run);
