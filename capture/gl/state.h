// Sets aside everything in a context that would change what glReadPixels returns or where it goes,
// and puts it back.
#pragma once

#include "capture/gl/api.h"

enum {
    GL_STATE_STORES = 7,
    GL_STATE_TRANSFERS = 11
};

struct gl_pack_state {
    GLint stores[GL_STATE_STORES];
    GLfloat transfers[GL_STATE_TRANSFERS];
    GLint pack_buffer, clamp;
    bool srgb;
};

// Afterwards reads are tightly packed, unconverted and go to client memory.
void gl_pack_state_reset(const struct gl_api *gl, struct gl_pack_state *saved);
void gl_pack_state_restore(const struct gl_api *gl, const struct gl_pack_state *saved);
