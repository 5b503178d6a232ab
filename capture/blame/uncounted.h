// Sees whether a draw covers a pixel while the program's own occlusion query is running. Every
// fragment fails the stencil test, so that none is counted, and leaves its mark as it does so.
#pragma once

#include "capture/blame/replay.h"

struct blame_uncounted {
    struct blame_replay replay;
    bool stencil_enabled;
    GLint saved[2][7]; // the stencil settings of the front and the back
};

bool blame_uncounted_is_possible(const struct blame_context *context,
                                 const struct blame_write *write);
// Call blame_uncounted_close either way.
bool blame_uncounted_open(struct blame_uncounted *probe, const struct blame_context *context,
                          const struct blame_write *write, struct blame_point at);
// Whether a fragment gets as far as the stencil test.
bool blame_uncounted_covers(const struct blame_uncounted *probe);
void blame_uncounted_close(struct blame_uncounted *probe);
