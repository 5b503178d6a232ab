#include "base/size.h"

#include "base/os/memory.h"

#include <inttypes.h>
#include <stdlib.h>

bool pxi_check_dimensions(const char *name, uint64_t width, uint64_t height, pxi_error *error)
{
    if (width == 0 || height == 0)
        return pxi_fail(error, "%s: the image has no pixels (%" PRIu64 "x%" PRIu64 ")", name, width,
                        height);
    if (width > PXI_MAX_SIDE || height > PXI_MAX_SIDE || width * height > PXI_MAX_PIXELS)
        return pxi_fail(error,
                        "%s: too large: %" PRIu64 "x%" PRIu64 " is over the limit of %" PRIu64
                        " pixels and %" PRIu32 " on a side",
                        name, width, height, PXI_MAX_PIXELS, PXI_MAX_SIDE);
    return true;
}

void *pxi_allocate(size_t count, size_t size, pxi_error *error)
{
    void *memory = calloc(PXI_MAX(count, 1), PXI_MAX(size, 1));
    if (!memory) {
        pxi_fail_memory(error);
        return NULL;
    }
    // Faulting a whole image in, 4 KiB at a time, costs more than decoding it.
    pxi_prefer_huge_pages(memory, count * size);
    return memory;
}
