// Private to this folder.
// The tool's side of capture/slots.h.
#pragma once

#include "inspector/capture/record.h"

// Zero has no slots yet.
typedef struct frame_slots {
    struct capture_slots slots;
    int file;
} frame_slots;

// Answers a process that has asked for slots, even if there can be none.
void frame_slots_send(frame_slots *self, uint32_t frame_size, int connection);
// Gives the record the pixels of the slot that it names. False if there is no such slot.
bool frame_slots_lend(const frame_slots *self, record *received);
void frame_slots_release(frame_slots *self);
