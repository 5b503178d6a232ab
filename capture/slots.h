// Memory through which large frames reach the tool: one copy, where a socket makes two.
//
// The tool makes CAPTURE_SLOT_COUNT slots of one size when a process first asks. A sender claims a
// free one, fills it and names it in the record's header, and the tool frees it. A frame that finds
// no slot follows its record on the socket, which also holds back a program that is too fast.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define CAPTURE_SLOT_COUNT 4u
#define CAPTURE_SMALLEST_FOR_SLOT (1u << 20)
#define CAPTURE_LARGEST_FOR_SLOT (160u << 20)

struct capture_slot {
    _Atomic uint32_t is_claimed;
    _Alignas(64) uint8_t pixels[];
};

struct capture_slots {
    char *memory; // NULL if there are none
    size_t size;  // of all of them
};

// The slot with this number, counted from 1, or NULL if it cannot hold the frame.
static inline struct capture_slot *capture_slot_for(const struct capture_slots *slots,
                                                    uint32_t number, uint64_t frame_size)
{
    size_t each = slots->size / CAPTURE_SLOT_COUNT;
    if (number < 1 || number > CAPTURE_SLOT_COUNT ||
        sizeof(struct capture_slot) + frame_size > each)
        return NULL;
    return (struct capture_slot *)(slots->memory + (number - 1) * each);
}
