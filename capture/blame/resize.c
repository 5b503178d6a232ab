#include "capture/blame/resize.h"

#include "capture/preload/hook.h"

#include <stdlib.h>

void *blame_resize(void *memory, size_t count, size_t size)
{
    memory = reallocarray(memory, count ? count : 1, size);
    if (!memory) {
        hook_problem("the program ran out of memory");
        hook_end_program(NULL);
    }
    return memory;
}
