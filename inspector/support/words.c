#include "inspector/support/words.h"

#include "inspector/support/support.h"

#define LONGEST_WORD 63

int words_find(const char *list, const char *word)
{
    for (int place = 0; *list; place++) {
        size_t length = strcspn(list, " |");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return place;
        list += length + (list[length] != '\0');
    }
    return -1;
}

bool name_find(const char *(*name_of)(unsigned value), const char *name, unsigned *value)
{
    const char *known;
    for (*value = 0; (known = name_of(*value)) && strcmp(known, "unknown") != 0; ++*value)
        if (strcmp(known, name) == 0)
            return true;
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
            size_t replace = diagonal + (strncasecmp(from, &to[column - 1], 1) != 0);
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
