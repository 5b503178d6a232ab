#include "tests/unit/support.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t random_state;

int case_count(int wanted)
{
    return getenv("PIXINSPECT_FEW_CASES") ? wanted / 16 + 1 : wanted;
}

int list_tiers(pxi_tier tiers[PXI_TIER_COUNT])
{
    int count = 0;
    for (pxi_tier tier = 0; tier < PXI_TIER_COUNT; tier++)
        if (pxi_tier_available(tier))
            tiers[count++] = tier;
    return count;
}

void random_seed(uint64_t seed)
{
    random_state = (seed + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

void random_fill(void *data, size_t size)
{
    for (size_t index = 0; index < size; index++)
        ((uint8_t *)data)[index] = (uint8_t)random_below(256);
}

static size_t in_whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

uint8_t *guarded_allocate(size_t size)
{
    size_t usable = in_whole_pages(size);
    uint8_t *pages =
        mmap(NULL, usable + in_whole_pages(1), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(pages != MAP_FAILED && mprotect(pages, usable, PROT_READ | PROT_WRITE) == 0);
    return pages + usable - size;
}

void guarded_free(uint8_t *memory, size_t size)
{
    munmap(memory + size - in_whole_pages(size), in_whole_pages(size) + in_whole_pages(1));
}
