// Private to this folder.
// The tool's side of the memory that it shares with a run's processes.
#pragma once

#include "capture/shared.h"
#include "inspector/support/support.h"

// Zero is a block that has not been made.
typedef struct shared_block {
    struct capture_shared *memory;
    int file;
} shared_block;

bool shared_block_create(shared_block *self, pxi_error *error);
void shared_block_release(shared_block *self);

// Zeroed memory and a descriptor of it, or NULL with errno set.
void *shared_memory_create(const char *name, size_t size, int *file);
// Gives a process the descriptor over its connection, or tells it that there is none if that is -1.
void shared_memory_send(int file, int connection);

// What the threads in timed waits come to.
typedef struct waiter_summary {
    struct capture_waiter *next; // with the earliest deadline that is still to come
    struct capture_waiter *work; // the same among those that sleep as part of a job
    bool has_due, has_leader;
} waiter_summary;

waiter_summary shared_block_waiters(struct capture_shared *shared);

// On the clock of the block's "real" times.
static inline int64_t real_nanoseconds(void)
{
    return (int64_t)(seconds_now() * 1e9);
}
