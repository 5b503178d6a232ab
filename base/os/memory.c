#include "base/os/memory.h"

#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((uintptr_t)2 << 20)

void pxi_prefer_huge_pages(void *memory, size_t size)
{
    if (size < 2 * HUGE_PAGE)
        return;
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
