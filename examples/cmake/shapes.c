// A renderer to test: shapes disc|square FILE.pgm
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 64,
    RADIUS = 20
};

int main(int count, char **words)
{
    FILE *image = count == 3 ? fopen(words[2], "wb") : NULL;
    if (!image)
        return 1;
    int is_disc = strcmp(words[1], "disc") == 0;
    fprintf(image, "P5 %d %d 255\n", SIDE, SIDE);
    for (int y = -SIDE / 2; y < SIDE / 2; y++) {
        for (int x = -SIDE / 2; x < SIDE / 2; x++) {
            int inside =
                is_disc ? x * x + y * y < RADIUS * RADIUS : abs(x) < RADIUS && abs(y) < RADIUS;
            fputc(inside ? 230 : 30, image);
        }
    }
    return fclose(image) != 0;
}
