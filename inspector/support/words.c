#include "inspector/support/words.h"

#include "base/size.h"
#include "inspector/support/memory.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_WORD 63

bool words_contain(const char *list, const char *word)
{
    while (*list) {
        size_t length = strcspn(list, " |");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}

static size_t edit_distance(const char *from, const char *to)
{
    size_t length = strlen(to), costs[LONGEST_WORD + 1];
    for (size_t column = 0; column <= length; column++)
        costs[column] = column;
    for (; *from; from++) {
        size_t diagonal = costs[0]++;
        for (size_t column = 1; column <= length; column++) {
            size_t replace = diagonal + (tolower((unsigned char)*from) != to[column - 1]);
            diagonal = costs[column];
            costs[column] = PXI_MIN(replace, PXI_MIN(costs[column], costs[column - 1]) + 1);
        }
    }
    return costs[length];
}

void suggestion_offer(suggestion *search, const char *candidate)
{
    if (strlen(candidate) > LONGEST_WORD)
        return;
    size_t distance = edit_distance(search->typed, candidate);
    if (distance <= 1 + strlen(candidate) / 4 && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}

char *shell_quote(const char *word)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
    if (*word && *word != '=' && word[strspn(word, safe)] == '\0')
        return must_copy(word);
    char *quoted = must_allocate(strlen(word) + 1, 4), *end = quoted;
    *end++ = '\'';
    for (; *word; word++)
        end = *word == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, word, 1);
    *end = '\'';
    return quoted;
}
