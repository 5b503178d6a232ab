// Writes JSON, since the hook links no library that could. A NULL key adds to an array.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct blame_text {
    FILE *stream;
    char *data;
    size_t size;
    bool needs_comma;
};

// Starts an object. The struct must stay where it is until blame_text_end.
void blame_text_begin(struct blame_text *text);
// The caller frees the result.
char *blame_text_end(struct blame_text *text);
// Ends the text and sends it as a record of its own.
void blame_text_send(struct blame_text *text, uint32_t type);

// `bracket` is one of { [ ] }.
void blame_open(struct blame_text *text, const char *key, char bracket);
void blame_close(struct blame_text *text, char bracket);

void blame_put_text(struct blame_text *text, const char *key, const char *value);
void blame_put_flag(struct blame_text *text, const char *key, bool value);
// Whole numbers are exact; others get the fewest digits that tell two floats apart.
void blame_put_number(struct blame_text *text, const char *key, double value);
// A single number stands alone, and more make an array.
void blame_put_numbers(struct blame_text *text, const char *key, const double *values, int count);
void blame_put_floats(struct blame_text *text, const char *key, const float *values, int count);

// For telling contents apart, not for security. Start with a hash of 0.
uint64_t blame_hash(uint64_t hash, const void *data, size_t size);
void blame_put_hash(struct blame_text *text, const char *key, uint64_t hash);
