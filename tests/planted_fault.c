// Commits the memory fault named on its command line, for scripts/prove-detection.
#include <stdlib.h>
#include <string.h>

static char *volatile block;

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    // Several blocks, because a stale copy of the last pointer may hide one from the leak check.
    for (int round = 0; round < 8; round++) {
        block = malloc(16);
        if (!block)
            return 2;
        if (strcmp(argv[1], "overflow") == 0)
            block[14 + argc] = 1;
        if (strcmp(argv[1], "leak") != 0)
            free(block);
        block = NULL;
    }
    return 0;
}
