// The shader programs in use, their sources, and the textures that they reach.
#pragma once

#include "capture/blame/image.h"
#include "capture/blame/uniforms.h"

enum {
    BLAME_MAX_STAGES = 5,
    BLAME_MAX_BINDINGS = 96
};

// A texture that a draw or a dispatch samples, or uses as an image.
struct blame_binding {
    char uniform[BLAME_NAME_SIZE]; // empty in the fixed-function pipeline
    GLuint unit, texture;
    GLenum target; // 0 for an image
    GLenum gives;  // of a sampler: GL_FLOAT, GL_INT, GL_UNSIGNED_INT, or GL_DEPTH if it compares
    GLenum access; // 0 for a sampler
    GLint level, layer; // of an image; a layer of -1 is all
};

struct blame_pipeline {
    GLuint programs[BLAME_MAX_STAGES];
    int program_count;
    struct blame_binding bindings[BLAME_MAX_BINDINGS];
    int binding_count;
    bool writes_memory; // may store to images, storage buffers or atomic counters
    bool has_gaps;      // it may use textures that are not listed, though there is room
};

void blame_pipeline_find(const struct blame_context *context, bool compute,
                         struct blame_pipeline *pipeline);
// Adds the textures that are enabled, as blame_pipeline_find does where there is no program.
void blame_pipeline_add_fixed_textures(const struct blame_context *context,
                                       struct blame_pipeline *pipeline);
// Whether the word is in the source of one of its shaders, if only in a comment.
bool blame_pipeline_mentions(const struct blame_context *context,
                             const struct blame_pipeline *pipeline, const char *word);
// Gives the location of an active attribute, or -1 for a built-in one, and fills in its name.
GLint blame_attribute_find(const struct blame_context *context, GLuint program, GLint index,
                           char name[BLAME_NAME_SIZE]);
// Gives the unit that was active, for glActiveTexture to restore.
GLenum blame_unit_activate(const struct blame_context *context, GLuint unit);
// The base level of a sampled texture, or the level that is bound as an image.
struct blame_image blame_binding_image(const struct blame_context *context,
                                       const struct blame_binding *binding);
// A sampling parameter, from the unit's sampler object if it has one.
GLint blame_binding_parameter(const struct blame_context *context,
                              const struct blame_binding *binding, GLenum name);
