#include "inspector/capture/frame_slots.h"

#include "inspector/capture/shared_block.h"

#include <sys/mman.h>

void frame_slots_send(frame_slots *self, uint32_t frame_size, int connection)
{
    const size_t unit = sizeof(struct capture_slot);
    size_t size = CAPTURE_SLOT_COUNT * (pxi_divide_up(frame_size, unit) + 1) * unit;
    if (!self->slots.memory && frame_size <= CAPTURE_LARGEST_FOR_SLOT) {
        self->slots.memory = shared_memory_create("pixinspect-frames", size, &self->file);
        self->slots.size = self->slots.memory ? size : 0;
    }
    shared_memory_send(self->slots.memory ? self->file : -1, connection);
}

bool frame_slots_lend(const frame_slots *self, record *received)
{
    received->slot = capture_slot_for(&self->slots, received->slot_number,
                                      (uint64_t)received->image.stride * received->image.height);
    received->pixels = received->slot ? received->slot->pixels : NULL;
    return received->slot != NULL;
}

void frame_slots_release(frame_slots *self)
{
    if (!self->slots.memory)
        return;
    munmap(self->slots.memory, self->slots.size);
    close(self->file);
}
