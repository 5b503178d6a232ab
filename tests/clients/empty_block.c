// Keeps a block as Mesa's allocator keeps an empty one: by the address after its header.
#include <stdlib.h>

enum {
    HEADER_SIZE = 48
};

char *empty_blocks[8]; // several, since a stale copy of an address can hide one

__attribute__((constructor)) static void keep_empty_blocks(void)
{
    for (size_t i = 0; i < sizeof empty_blocks / sizeof *empty_blocks; i++) {
        char *header = malloc(HEADER_SIZE);
        empty_blocks[i] = header + HEADER_SIZE;
    }
}
