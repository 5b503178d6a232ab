// Makes a draw again, for one pixel, into buffers of blame's own. The program's stay untouched.
#pragma once

#include "capture/blame/write.h"

struct blame_replay {
    const struct blame_context *context;
    const struct blame_write *write;
    struct blame_point at;
    GLuint framebuffer, depth_stencil;
    struct blame_replay_plane {
        struct blame_image image;
        struct blame_value start;
        int draw_buffer;
    } planes[BLAME_MAX_DRAW_BUFFERS + 2];
    int plane_count;
    struct blame_framebuffers saved_framebuffers;
    struct blame_scissor saved_scissor;
};

struct blame_outcome {
    struct blame_value values[BLAME_MAX_DRAW_BUFFERS + 2];
};

// Why the draw cannot be made again, or why the program could notice if it were. Otherwise NULL.
const char *blame_repeat_obstacle(const struct blame_context *context,
                                  const struct blame_write *write);
// That answer, where nothing else is in the way.
extern const char blame_counted[];
// Makes the draw again as things stand, and gives whether any sample passed.
bool blame_repeat_passes(const struct blame_context *context, const struct blame_write *write);

bool blame_replay_is_possible(const struct blame_context *context, const struct blame_write *write);
// For the samples of one point. `with_tests`, the draw meets the depth and stencil that it met
// before. Otherwise its nearest fragment is let through. Call blame_replay_close either way.
bool blame_replay_open(struct blame_replay *replay, const struct blame_context *context,
                       const struct blame_write *write, const struct blame_sample *samples,
                       size_t count, bool with_tests);
void blame_replay_close(struct blame_replay *replay);

// Whether a fragment reaches the pixel.
bool blame_replay_covers(const struct blame_replay *replay);
struct blame_outcome blame_replay_run(const struct blame_replay *replay);

// Clears a rectangle of one buffer of the bound framebuffer, whatever the write masks are.
void blame_fill(const struct blame_context *context, int draw_buffer,
                const struct blame_value *value, const GLint box[4]);
