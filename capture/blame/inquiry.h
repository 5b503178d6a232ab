// Finds out by experiment which of a draw's doubtful inputs a pixel depends on. All of them are
// first given sound stand-ins, since one may hide another, and then each in turn is spoiled.
#pragma once

#include "capture/blame/replay.h"
#include "capture/blame/sampling.h"

// A texture if there is a binding, and otherwise a uniform.
struct blame_doubt {
    const struct blame_binding *binding;
    struct blame_fault fault;
    GLuint stand_in, sampler;

    struct blame_uniform uniform;
    struct blame_numbers own, sound;

    bool matters;
    bool leaves_finite; // the result, when this alone is spoiled
};

struct blame_inquiry {
    const struct blame_context *context;
    const struct blame_write *write;
    // Whether a uniform is in doubt. If so, it changes the value to a sound one. May be NULL.
    bool (*doubts)(const struct blame_uniform *uniform, struct blame_numbers *value);
    bool (*doubts_block)(const struct blame_block *block); // whether any member may be
    bool with_tests;                                       // as for blame_replay_open

    struct blame_doubt *items;
    size_t count;
    bool any_matters; // together, if not alone

    struct blame_replay replay;
    struct blame_copied_block *blocks;
    size_t block_count;
};

// A texture without one never seems to matter.
bool blame_has_stand_in(const struct blame_binding *binding);
void blame_inquiry_add(struct blame_inquiry *inquiry, const struct blame_doubt *doubt);
// Adds the uniforms that are in doubt, and tries everything at the point of these samples. False if
// the draw cannot be tried.
bool blame_inquiry_run(struct blame_inquiry *inquiry, const struct blame_sample *samples,
                       size_t count);
void blame_inquiry_free(struct blame_inquiry *inquiry);
