#include "capture/blame/plan.h"

#include "capture/preload/hook.h"

#include <stdio.h>

struct blame_plan blame_plan;

// The program may change its environment. An empty variable counts as none.
static char *copy_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? strdup(value) : NULL;
}

void blame_plan_read(void)
{
    struct blame_plan *plan = &blame_plan;
    long *fields[] = {&plan->frame,  &plan->surface, &plan->x,      &plan->y,        &plan->width,
                      &plan->height, &plan->dump,    &plan->detail, &plan->comparing};
    char *text = getenv(BLAME_ENV_PLAN);
    if (!text) {
        hook_problem("the program removed " BLAME_ENV_PLAN " from its environment");
        return;
    }
    for (size_t i = 0; i < HOOK_COUNT(fields); i++)
        *fields[i] = strtol(text, &text, 10);
    for (; *text && plan->probe_count < BLAME_MAX_PROBES; plan->probe_count++) {
        plan->probes[plan->probe_count].image = strtol(text, &text, 10);
        plan->probes[plan->probe_count].x = strtol(text, &text, 10);
        plan->probes[plan->probe_count].y = strtol(text, &text, 10);
    }
    plan->image = copy_variable(BLAME_ENV_IMAGE);
    plan->good_values = copy_variable(BLAME_ENV_GOOD_VALUES);
}

// Moves past `start` if the text begins with it.
static bool skip(const char **text, const char *start)
{
    size_t length = strlen(start);
    bool found = length > 0 && strncmp(*text, start, length) == 0;
    *text += found ? length : 0;
    return found;
}

// A name without a layer means them all, but one without a level means level 0.
static bool names_plane(const char *rest, long level, long layer)
{
    char part[32];
    snprintf(part, sizeof part, " level %ld", level);
    if (!skip(&rest, part) && level != 0)
        return false;
    snprintf(part, sizeof part, " layer %ld", layer);
    return !*rest || (layer >= 0 && strcmp(rest, part) == 0);
}

bool blame_plan_names(const char *object, unsigned long name, const char *label, long level,
                      long layer)
{
    const char *rest = blame_plan.image;
    if (!rest)
        return false;
    if (skip(&rest, label) && names_plane(rest, level, layer))
        return true;
    char numbered[64] = "the window";
    if (strcmp(object, "window") != 0)
        snprintf(numbered, sizeof numbered, "%s %lu", object, name);
    rest = blame_plan.image;
    return skip(&rest, numbered) && (names_plane(rest, level, layer) ||
                                     (skip(&rest, " \"") && skip(&rest, label) &&
                                      skip(&rest, "\"") && names_plane(rest, level, layer)));
}

int blame_scale(long position, long extent, int size)
{
    int64_t scaled = extent > 0 ? (2 * (int64_t)position + 1) * size / (2 * (int64_t)extent) : 0;
    return scaled < 0 ? 0 : scaled >= size ? size - 1 : (int)scaled;
}
