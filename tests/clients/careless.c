// Writes an image, after the mistake that its second argument names. For the memory checkers.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *volatile block;

static void leak_a_block(void)
{
    for (int count = 0; count < 4; count++)
        block = malloc(24);
    block = NULL;
}

static void read_past_the_end(void)
{
    block = calloc(8, 1);
    printf("%d\n", block[8] * 0 + (block[8] == 1));
    free(block);
}

static void overflow_a_sum(int count)
{
    volatile int largest = INT_MAX;
    printf("%d\n", largest + count);
}

int main(int count, char **words)
{
    FILE *image = count == 3 ? fopen(words[1], "w") : NULL;
    if (!image || fputs("P2 2 1 255 0 255\n", image) < 0 || fclose(image) != 0)
        return 1;
    if (strcmp(words[2], "leak") == 0)
        leak_a_block();
    if (strcmp(words[2], "overrun") == 0)
        read_past_the_end();
    if (strcmp(words[2], "overflow") == 0)
        overflow_a_sum(count);
    if (strcmp(words[2], "forked") == 0) {
        pid_t child = fork();
        if (child == 0)
            read_past_the_end();
        else
            waitpid(child, NULL, 0);
    }
    if (strcmp(words[2], "vanish") == 0)
        _exit(0);
    return 0;
}
