// Counts the allocations or the waits that libpixinspect-heap.so tells of, by caller.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool tallies_are_wanted(void);
// Moves the frame's counts to the ledger. Counting begins just before the warm-up ends, because
// loading would fill the table of callers. Call it on the thread that presents, one at a time.
void tallies_end_frame(uint32_t frame);
