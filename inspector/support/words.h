#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether `word` is among the words of `list`, which spaces or bars separate.
bool words_contain(const char *list, const char *word);

// Finds what a misspelt word was meant to be: offer each candidate, then read `best`.
typedef struct suggestion {
    const char *typed;
    const char *best; // NULL while nothing is close
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *search, const char *candidate);

// The word as a POSIX shell must be given it, quoted only if need be. The caller frees it.
char *shell_quote(const char *word);
