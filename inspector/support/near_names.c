#include "inspector/support/near_names.h"

#include "inspector/support/support.h"

#define FAR SIZE_MAX

enum {
    SHORTEST_FRAGMENT = 3,
    MOST_EDITS = 4,
};

// A slip anywhere in the name costs least. Next comes a slip in its last part, when only that was
// typed, and then a piece of that part, or the name of an image's file.
static size_t distance_to(const char *typed, const char *name)
{
    const char *last = basename(name);
    size_t most = PXI_MIN(1 + strlen(typed) / 4, MOST_EDITS),
           edits = edit_distance(typed, name, most);
    if (edits <= most)
        return edits;
    char *stem = path_stem(basename(typed));
    most = PXI_MIN(strlen(stem) / 4, MOST_EDITS);
    edits = edit_distance(stem, last, most);
    size_t distance = edits <= most ? MOST_EDITS + 1 + edits
                      : strlen(stem) >= SHORTEST_FRAGMENT && strcasestr(last, stem)
                          ? 2 * (MOST_EDITS + 1)
                          : FAR;
    free(stem);
    return distance;
}

static void offer_one(near_names *self, const char *name)
{
    size_t distance = distance_to(self->typed, name), place = 0;
    for (; place < MOST_NEAR_NAMES && self->nearest[place].name &&
           self->nearest[place].distance <= distance;
         place++)
        if (strcmp(self->nearest[place].name, name) == 0)
            return;
    if (distance == FAR || place == MOST_NEAR_NAMES)
        return;
    free(self->nearest[MOST_NEAR_NAMES - 1].name);
    memmove(&self->nearest[place + 1], &self->nearest[place],
            (MOST_NEAR_NAMES - 1 - place) * sizeof *self->nearest);
    self->nearest[place].name = must_copy(name);
    self->nearest[place].distance = distance;
}

void near_names_offer(near_names *self, const char *name)
{
    char *folder = must_copy(name), *slash;
    do {
        offer_one(self, folder);
        if ((slash = strrchr(folder, '/')))
            *slash = '\0';
    } while (slash);
    free(folder);
}

// Only those that are as near as the nearest are named.
char *near_names_finish(near_names *self)
{
    size_t count = 0;
    while (count < MOST_NEAR_NAMES && self->nearest[count].name &&
           self->nearest[count].distance == self->nearest[0].distance)
        count++;
    char *question = NULL;
    for (size_t index = 0; index < count; index++)
        text_append(&question, "%s'%s'%s",
                    index == 0          ? "did you mean "
                    : index + 1 < count ? ", "
                                        : " or ",
                    self->nearest[index].name, index + 1 == count ? "?" : "");
    for (size_t index = 0; index < MOST_NEAR_NAMES; index++)
        free(self->nearest[index].name);
    *self = (near_names){0};
    return question;
}
