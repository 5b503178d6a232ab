// What blame keeps for each GL context, and the GL functions that it needs beyond capture's.
// --fast-forward asks GL the same questions, and so keeps one too.
#pragma once

#include "capture/blame/resize.h"
#include "capture/blame/text.h"
#include "capture/preload/extension.h"

#include <locale.h>

#define BLAME_FUNCTIONS(X)                                                                     \
    X(void, ActiveTexture, GLenum)                                                             \
    X(void, AttachShader, GLuint, GLuint)                                                      \
    X(void, BeginConditionalRender, GLuint, GLenum)                                            \
    X(void, BeginQuery, GLenum, GLuint)                                                        \
    X(void, BindAttribLocation, GLuint, GLuint, const GLchar *)                                \
    X(void, BindBufferBase, GLenum, GLuint, GLuint)                                            \
    X(void, BindBufferRange, GLenum, GLuint, GLuint, GLintptr, GLsizeiptr)                     \
    X(void, BindSampler, GLuint, GLuint)                                                       \
    X(void, ClearBufferfv, GLenum, GLint, const GLfloat *)                                     \
    X(void, ClearBufferiv, GLenum, GLint, const GLint *)                                       \
    X(void, ClearBufferuiv, GLenum, GLint, const GLuint *)                                     \
    X(void, ColorMask, GLboolean, GLboolean, GLboolean, GLboolean)                             \
    X(void, ColorMaski, GLuint, GLboolean, GLboolean, GLboolean, GLboolean)                    \
    X(void, CompileShader, GLuint)                                                             \
    X(GLuint, CreateProgram, void)                                                             \
    X(GLuint, CreateShader, GLenum)                                                            \
    X(void, CullFace, GLenum)                                                                  \
    X(void, DeleteProgram, GLuint)                                                             \
    X(void, DeleteQueries, GLsizei, const GLuint *)                                            \
    X(void, DeleteShader, GLuint)                                                              \
    X(void, DeleteTextures, GLsizei, const GLuint *)                                           \
    X(void, DepthFunc, GLenum)                                                                 \
    X(void, DepthMask, GLboolean)                                                              \
    X(void, Disablei, GLenum, GLuint)                                                          \
    X(void, DrawBuffers, GLsizei, const GLenum *)                                              \
    X(void, Enablei, GLenum, GLuint)                                                           \
    X(void, EndConditionalRender, void)                                                        \
    X(void, EndQuery, GLenum)                                                                  \
    X(void, FramebufferTexture2D, GLenum, GLenum, GLenum, GLuint, GLint)                       \
    X(void, FramebufferTextureLayer, GLenum, GLenum, GLuint, GLint, GLint)                     \
    X(void, GenQueries, GLsizei, GLuint *)                                                     \
    X(void, GenTextures, GLsizei, GLuint *)                                                    \
    X(void, GetActiveAttrib, GLuint, GLuint, GLsizei, GLsizei *, GLint *, GLenum *, GLchar *)  \
    X(void, GetActiveUniform, GLuint, GLuint, GLsizei, GLsizei *, GLint *, GLenum *, GLchar *) \
    X(void, GetActiveUniformBlockName, GLuint, GLuint, GLsizei, GLsizei *, GLchar *)           \
    X(void, GetActiveUniformBlockiv, GLuint, GLuint, GLenum, GLint *)                          \
    X(void, GetActiveUniformsiv, GLuint, GLsizei, const GLuint *, GLenum, GLint *)             \
    X(void, GetAttachedShaders, GLuint, GLsizei, GLsizei *, GLuint *)                          \
    X(GLint, GetAttribLocation, GLuint, const GLchar *)                                        \
    X(void, GetBooleani_v, GLenum, GLuint, GLboolean *)                                        \
    X(void, GetBooleanv, GLenum, GLboolean *)                                                  \
    X(void, GetBufferParameteriv, GLenum, GLenum, GLint *)                                     \
    X(void, GetBufferSubData, GLenum, GLintptr, GLsizeiptr, void *)                            \
    X(void, GetIntegeri_v, GLenum, GLuint, GLint *)                                            \
    X(void, GetLightfv, GLenum, GLenum, GLfloat *)                                             \
    X(void, GetMaterialfv, GLenum, GLenum, GLfloat *)                                          \
    X(void, GetObjectLabel, GLenum, GLuint, GLsizei, GLsizei *, GLchar *)                      \
    X(void, GetProgramInterfaceiv, GLuint, GLenum, GLenum, GLint *)                            \
    X(void, GetProgramPipelineiv, GLuint, GLenum, GLint *)                                     \
    X(void, GetProgramiv, GLuint, GLenum, GLint *)                                             \
    X(void, GetQueryObjectuiv, GLuint, GLenum, GLuint *)                                       \
    X(void, GetSamplerParameteriv, GLuint, GLenum, GLint *)                                    \
    X(void, GetShaderSource, GLuint, GLsizei, GLsizei *, GLchar *)                             \
    X(void, GetShaderiv, GLuint, GLenum, GLint *)                                              \
    X(void, GetTexImage, GLenum, GLint, GLenum, GLenum, void *)                                \
    X(void, GetTexParameteriv, GLenum, GLenum, GLint *)                                        \
    X(void, GetTextureParameteriv, GLuint, GLenum, GLint *)                                    \
    X(GLuint, GetUniformBlockIndex, GLuint, const GLchar *)                                    \
    X(GLint, GetUniformLocation, GLuint, const GLchar *)                                       \
    X(void, GetUniformdv, GLuint, GLint, GLdouble *)                                           \
    X(void, GetUniformfv, GLuint, GLint, GLfloat *)                                            \
    X(void, GetUniformiv, GLuint, GLint, GLint *)                                              \
    X(void, GetUniformuiv, GLuint, GLint, GLuint *)                                            \
    X(void, GetVertexAttribPointerv, GLuint, GLenum, void **)                                  \
    X(void, GetVertexAttribfv, GLuint, GLenum, GLfloat *)                                      \
    X(void, GetVertexAttribiv, GLuint, GLenum, GLint *)                                        \
    X(GLboolean, IsFramebuffer, GLuint)                                                        \
    X(GLboolean, IsProgram, GLuint)                                                            \
    X(GLboolean, IsRenderbuffer, GLuint)                                                       \
    X(GLboolean, IsTexture, GLuint)                                                            \
    X(void, LinkProgram, GLuint)                                                               \
    X(void, MemoryBarrier, GLbitfield)                                                         \
    X(void, Scissor, GLint, GLint, GLsizei, GLsizei)                                           \
    X(void, ScissorIndexed, GLuint, GLint, GLint, GLsizei, GLsizei)                            \
    X(void, ShaderSource, GLuint, GLsizei, const GLchar *const *, const GLint *)               \
    X(void, StencilFuncSeparate, GLenum, GLenum, GLint, GLuint)                                \
    X(void, StencilOpSeparate, GLenum, GLenum, GLenum, GLenum)                                 \
    X(void, StencilMaskSeparate, GLenum, GLuint)                                               \
    X(void, TexParameteri, GLenum, GLenum, GLint)                                              \
    X(void, TexStorage1D, GLenum, GLsizei, GLenum, GLsizei)                                    \
    X(void, TexStorage2D, GLenum, GLsizei, GLenum, GLsizei, GLsizei)                           \
    X(void, TexStorage2DMultisample, GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLboolean)     \
    X(void, TexStorage3D, GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLsizei)                  \
    X(void, UniformBlockBinding, GLuint, GLuint, GLuint)                                       \
    X(void, UseProgram, GLuint)

enum {
    BLAME_MAX_DRAW_BUFFERS = 8,
    BLAME_KEPT_PROGRAMS = 256,
    BLAME_LABEL_SIZE = 1024,
    BLAME_TARGET_HINTS = 16384
};

// How many times any context has linked a program, by its name modulo the size.
extern _Atomic uint64_t blame_links[BLAME_KEPT_PROGRAMS];

// What does not change about a program until it is linked again.
struct blame_linked {
    GLuint program;
    uint64_t links; // its entry of blame_links when this was found
    struct blame_uniform *textures;
    size_t texture_count;
    bool writes_memory, has_gaps; // as in blame_pipeline
};

struct blame_context {
    struct hook_context *hook;
    const struct gl_api *gl;
#define BLAME_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
    BLAME_FUNCTIONS(BLAME_MEMBER)
#undef BLAME_MEMBER

    bool shaders, samplers, pipelines, storage_buffers, texture_storage, uniform_blocks;
    bool indexed_masks, indexed_scissors, float_targets, layered_targets, stencil_texturing;
    bool has_atomic_counters;
    bool fetches_depth; // shaders can read depth and stencil while their tests are off
    int draw_buffers;
    // While this is set, a window counts as 1x1, which saves asking the window system.
    bool skips_window_size;

    // What the program has under way, which blame's own calls must not disturb.
    bool counts_samples; // an occlusion query
    int counters;        // queries that count anything else, and transform feedback
    GLuint condition;
    GLenum condition_mode;

    // By name, modulo the size: the target that a texture was last bound to. A guess, never
    // trusted.
    uint16_t texture_targets[BLAME_TARGET_HINTS];

    struct blame_linked *linked; // by name, modulo BLAME_KEPT_PROGRAMS

    struct blame_twin {
        uint64_t key;
        GLuint program; // 0 if it did not link
    } * twins;
    size_t twin_count;

    struct blame_brackets *brackets;
    struct blame_write *write; // between the start and the end of a call

    bool debug_paused;
    locale_t locale;
};

struct blame_context *blame_context_create(struct hook_context *hook);
// All but its `write`. Accepts NULL.
void blame_context_free(struct blame_context *context);
// Keeps up with what GL cannot be asked later. Call it after each watched call, which must include
// those that the first of these names.
bool blame_context_follows(enum gl_call_id id, enum gl_call_kind kind);
void blame_context_follow(struct blame_context *context, const struct gl_call *call);

// Around blame's own work. The program keeps its pending error and hears of none of blame's, one
// thread works at a time, and numbers print with a point whatever the program's locale.
void blame_enter(struct blame_context *context);
void blame_leave(struct blame_context *context);

// Stands for the contexts in which this one's texture and program names mean the same.
uintptr_t blame_name_space(const struct blame_context *context);

struct blame_framebuffers {
    GLint draw, read;
};

// Binds a framebuffer for both drawing and reading, and gives what to restore.
struct blame_framebuffers blame_framebuffer_bind(const struct blame_context *context, GLuint name);
void blame_framebuffer_restore(const struct blame_context *context,
                               struct blame_framebuffers saved);

// Before indexed masks, every draw buffer has the same one.
void blame_colour_mask_get(const struct blame_context *context, int draw_buffer, GLboolean mask[4]);
void blame_colour_mask_set(const struct blame_context *context, int draw_buffer,
                           const GLboolean mask[4]);

// The first viewport's scissor, which is the one that clears and blits obey.
struct blame_scissor {
    bool enabled;
    GLint box[4];
};

struct blame_scissor blame_scissor_get(const struct blame_context *context);
void blame_scissor_set(const struct blame_context *context, struct blame_scissor scissor);
bool blame_scissor_passes(const struct blame_context *context, int x, int y);

// A constant that has no name is written in hexadecimal.
void blame_put_enum(struct blame_text *text, const char *key, GLenum value);
// `kind` is as for glObjectLabel.
void blame_object_label(const struct blame_context *context, GLenum kind, GLuint name,
                        char label[BLAME_LABEL_SIZE]);
// "name" and, if the object has one, "label".
void blame_put_object(struct blame_text *text, const struct blame_context *context, GLenum kind,
                      GLuint name);
