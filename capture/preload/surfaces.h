// Counts frames per surface, and decides when the program has drawn all that is wanted. See
// capture/host.h for the functions that it shares.
#pragma once

#include "capture/host.h"

struct surface_size {
    int width, height;
};

void surface_expect(uintptr_t key);
void surface_retire(uintptr_t key);
// Retires a surface unless it has presented.
void surface_forget_unused(uintptr_t key);
// Gives the size that was noted before, or zeros.
struct surface_size surface_note_size(uintptr_t key, struct surface_size size);
// The frame being drawn now. `past_end` is set if that comes after all that is being checked.
uint32_t surface_frame(uintptr_t key, bool *past_end);

struct capture_ticket frame_begin(uintptr_t key);
void frame_send(const struct capture_ticket *ticket, const char *name,
                enum capture_readback readback, const struct capture_image *image,
                const void *pixels);
void frame_end(const struct capture_ticket *ticket);

struct capture_ticket mark_begin(void);
void mark_end(const struct capture_ticket *ticket);
