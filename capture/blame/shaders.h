// Shader sources, noted at link time because programs delete their shaders straight afterwards.
#pragma once

#include "capture/blame/context.h"

struct blame_shader {
    uintptr_t name_space;
    GLuint program;
    GLenum type;
    const char *stage, *extension; // "fragment", "frag"
    char *source;
    uint64_t hash;
    struct blame_shader *next;
};

// Takes the sources of the shaders that are attached now, in place of any earlier ones.
void blame_shaders_note(const struct blame_context *context, GLuint program);
void blame_shaders_forget(const struct blame_context *context, GLuint program);
void blame_shaders_add(const struct blame_context *context, GLuint program, GLenum stage,
                       const char *const *parts, int count);

// The program's shader after `previous`, or its first if that is NULL.
const struct blame_shader *blame_shaders_next(const struct blame_context *context, GLuint program,
                                              const struct blame_shader *previous);
