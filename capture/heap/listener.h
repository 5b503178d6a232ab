// What libpixinspect-heap.so tells the hook. Only the runs of `profile --heap` and `--locks`
// preload that library, in front of the hook, so no other run has its malloc or its locks
// interposed.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap_wait {
    int64_t start_ns;
    uint32_t caller;
};

// `address` is where the call returns to. A listener has the first function, or the other two.
// None of them may change errno.
struct heap_listener {
    void (*allocated)(size_t size, const void *address);
    // Around a wait. A lock that is free is taken without them.
    struct heap_wait (*blocks)(bool may_be_lock, const void *address);
    void (*resumes)(struct heap_wait wait, bool was_lock);
};

void pixinspect_heap_listen(const struct heap_listener *listener);
