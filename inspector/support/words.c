#include "inspector/support/words.h"

#include "inspector/support/support.h"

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

size_t edit_distance(const char *from, const char *to, size_t most)
{
    size_t length = strlen(to), own = strlen(from);
    if (PXI_MAX(length, own) - PXI_MIN(length, own) > most)
        return most + 1;
    size_t *costs = must_allocate(length + 1, sizeof *costs), least = 0;
    for (size_t column = 0; column <= length; column++)
        costs[column] = column;
    for (; *from && least <= most; from++) {
        size_t diagonal = costs[0]++;
        least = costs[0];
        for (size_t column = 1; column <= length; column++) {
            size_t replace = diagonal + (strncasecmp(from, &to[column - 1], 1) != 0);
            diagonal = costs[column];
            costs[column] = PXI_MIN(replace, PXI_MIN(costs[column], costs[column - 1]) + 1);
            least = PXI_MIN(least, costs[column]);
        }
    }
    size_t distance = costs[length];
    free(costs);
    return distance;
}

void suggestion_offer(suggestion *search, const char *candidate)
{
    size_t most = 1 + strlen(candidate) / 4,
           distance = edit_distance(search->typed, candidate, most);
    if (distance <= most && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}
