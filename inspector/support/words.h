#pragma once

#include <stdbool.h>
#include <stddef.h>

// The place of `word` among the words of `list`, which spaces or bars separate; else -1.
int words_find(const char *list, const char *word);

static inline bool words_contain(const char *list, const char *word)
{
    return words_find(list, word) >= 0;
}

// The name of an enum's value, given all the names in order; NULL past the last.
#define NAME_AT(value, ...)                                           \
    ((value) < sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *) \
         ? (const char *[]){__VA_ARGS__}[value]                       \
         : NULL)
// Finds the value that has a name. Past the last value, `name_of` gives NULL or "unknown".
bool name_find(const char *(*name_of)(unsigned value), const char *name, unsigned *value);
// Defines such a `name_of` for a function that takes an enum, which must be called as what it is.
#define BY_NUMBER(name_of, function)           \
    static const char *name_of(unsigned value) \
    {                                          \
        return function(value);                \
    }

// How many letters must be added, dropped or replaced, whatever their case. Past `most`, it is only
// some number over that.
size_t edit_distance(const char *from, const char *to, size_t most);

// Finds what a misspelt word was meant to be: offer each candidate, then read `best`.
typedef struct suggestion {
    const char *typed;
    const char *best; // NULL while nothing is close
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *search, const char *candidate);
