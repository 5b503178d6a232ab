/* Linked into a program, as bash has it, this getenv comes before the hook's. */
#include <stdlib.h>

__attribute__((visibility("default"))) char *getenv(const char *name)
{
    return secure_getenv(name);
}
