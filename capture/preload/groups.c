#include "capture/preload/groups.h"

#include <stdio.h>
#include <string.h>

bool groups_push(struct group_stack *groups, const char *name, size_t length)
{
    if (groups->depth == GROUPS_MAX_DEPTH)
        return false;
    size_t used = strlen(groups->path);
    snprintf(groups->path + used, sizeof groups->path - used, "%s%.*s", groups->depth ? "/" : "",
             (int)length, name);
    groups->parent_length[groups->depth++] = (unsigned short)used;
    return true;
}

void groups_pop(struct group_stack *groups)
{
    groups->path[groups->parent_length[--groups->depth]] = '\0';
}

const char *groups_top(const struct group_stack *groups)
{
    const char *top = groups->path + groups->parent_length[groups->depth - 1];
    return groups->depth > 1 && *top ? top + 1 : top;
}
