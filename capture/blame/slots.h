// The images that a call writes or reads.
#pragma once

#include "capture/blame/image.h"

// An image and the part that it plays in a call.
struct blame_slot {
    struct blame_image image;
    char name[12];   // "color0", "depth", "stencil", "texture" or "image0"
    int draw_buffer; // for a colour attachment
    bool follows_first_layer;
};

enum {
    BLAME_MAX_SLOTS = 64
};

struct blame_slots {
    struct blame_slot items[BLAME_MAX_SLOTS];
    int count;
    bool has_gaps; // an image or a layer was left out
};

// Adds `layers` layers from the image's own on, as far as they exist and there is room.
void blame_slots_add(struct blame_slots *slots, struct blame_slot slot, int layers);
// Adds what a framebuffer draws to, or what it reads from.
void blame_slots_add_framebuffer(const struct blame_context *context, GLuint framebuffer,
                                 bool reading, struct blame_slots *slots);
// Whether all of an attachment is within the framebuffer, which ends where its smallest one does.
bool blame_framebuffer_spans(const struct blame_context *context, GLuint framebuffer,
                             const struct blame_image *image);
