// What the tool has asked for. Nothing here is particular to GL.
#pragma once

#include "capture/blame/protocol.h"

#include <stdbool.h>

struct blame_point {
    int x, y;
};

struct blame_plan {
    long frame, surface, x, y, width, height, dump, detail, comparing;
    struct {
        long image, x, y;
    } probes[BLAME_MAX_PROBES];
    int probe_count;
    const char *image; // the name of the image that X,Y is in, or NULL for the frame
    char *good_values; // or NULL
};

extern struct blame_plan blame_plan;

void blame_plan_read(void);

// Whether the plan's `image` may mean the image that has these keys in its record. `label` is ""
// and `layer` is -1 where it has none.
bool blame_plan_names(const char *object, unsigned long name, const char *label, long level,
                      long layer);

// The pixel of a row of `size` whose centre is nearest to that of `position` in a row of `extent`.
int blame_scale(long position, long extent, int size);
