// Advice to Linux about memory.
#pragma once

#include <stddef.h>

// Asks for a large block to be backed by huge pages. A small block is left as it is.
void pxi_prefer_huge_pages(void *memory, size_t size);
