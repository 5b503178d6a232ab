// Which storage each of a context's GL names stands for, and what keeps deleted storage alive: a
// view of a texture, an attachment of a framebuffer, or a vertex array.
#pragma once

#include "capture/memory/storage.h"

// Each context has one, which starts as zeros.
struct gl_names {
    struct name_table *shared; // with the other contexts of its group
    void *own;                 // framebuffers, vertex arrays and default textures
    bool has_vertex_arrays;    // one has been bound, so GL can be asked which
};

// These two take the lock themselves. The first is for a new context.
void names_share(struct gl_names *names, struct gl_names *with);
void names_free(struct gl_names *names);

// Hold this around all that follows, and while using a storage.
void names_lock(void);
void names_unlock(void);

// `type` is GL_TEXTURE, GL_RENDERBUFFER or GL_BUFFER. A name that is not known yet gets an empty
// storage. Gives NULL for 0, or after reporting a lack of memory.
struct storage *names_storage(struct gl_names *names, GLenum type, GLuint name);
// Texture 0 of a target.
struct storage *names_default_texture(struct gl_names *names, GLenum target);
void names_add_view(struct gl_names *names, GLuint view, GLuint original);
// Also takes a GL_FRAMEBUFFER or a GL_VERTEX_ARRAY.
void names_delete(struct gl_names *names, GLenum type, GLuint name);

enum {
    NAMES_MAX_SLOTS = 36
};
// Puts a storage, or NULL, in one slot of a framebuffer or a vertex array.
void names_attach(struct gl_names *names, GLenum type, GLuint holder, GLuint slot,
                  struct storage *storage);
// Takes it out of all the slots.
void names_detach(struct gl_names *names, GLenum type, GLuint holder, struct storage *storage);
