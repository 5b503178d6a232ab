// One call that may write pixels, from before it runs until it has been reported.
#pragma once

#include "capture/vulkan/blame/reading.h"

struct target {
    char slot[16];
    bool is_attached;         // to the render pass
    uint32_t colour_index;    // of a colour attachment
    struct site site, before; // the second has the layouts from before the call
    bool is_cleared;
    VkClearValue clear;
};

// The part of a target that a clear or a copy writes. Each pair is the two ends along one axis, and
// may be reversed.
struct region {
    const struct plane *target;
    int to[2][2], from[2][2];
    struct site source; // without a plane if there is none
};

// One descriptor that a shader uses.
struct input {
    const struct shader *shader;
    const struct shader_variable *variable;
    const struct binding *binding;
    uint32_t element;
    struct descriptor descriptor; // with any dynamic offset and immutable sampler
    const struct view *view;
    // False in an array that is long, or whose descriptors may be stale. Then nothing is read.
    bool is_listed;
    struct site site; // the view's first plane
};

// A watched pixel of one of the call's targets.
struct sample {
    const struct target *target;
    struct blame_point at;
    const struct region *region;
    struct blame_point from; // in the region's source
    struct reading readings[3];
    struct pixel before, after, source;
};

// What a draw did at one point.
struct verdict {
    bool passes;         // it got through every test
    const char *untried; // the rest are as capture/blame/protocol.h has them, or NULL
    const char *reason, *face, *by;
    struct pixel depth;
};

struct call {
    const struct command *command;
    const char *kind, *group;
    long index;
    const struct bindings *bound; // NULL unless it runs shaders
    const char *untried;          // why it cannot be repeated, if the caller knows a reason
    bool resolves;                // pieces of its render pass may have written the targets early
    const char *filter;           // of a blit
    VkBuffer uploaded;            // the source of an upload
    LIST_OF(struct target) targets;
    LIST_OF(struct region) regions;
    LIST_OF(struct input) inputs;
    LIST_OF(struct sample) samples; // grouped by point
};

// Does nothing for a plane of NULL. A plane that is a target already stays as it is.
void call_add_target(struct call *call, struct target target);
// Gives the call its place in the frame.
void call_number(struct run *run, struct call *call, const struct command *command,
                 const char *kind);
// These two go around its commands. The second submits them, reports the call and releases it.
void call_begin(struct run *run, struct call *call);
void call_end(struct run *run, struct call *call);
// In place of call_end where it is not known which of several calls wrote the targets.
void call_end_unattributed(struct run *run, struct call *call, const char *why);
// For a call that is one of those several. It is reported without its pixels.
void call_end_unread(struct run *run, struct call *call, const char *why);
void call_release(struct call *call);

static inline bool sample_is_changed(const struct sample *sample)
{
    return sample->after.count && !pixel_equal(&sample->before, &sample->after);
}

static inline bool call_is_draw(const struct call *call)
{
    return command_kinds[call->command->call].role == ROLE_DRAW;
}
