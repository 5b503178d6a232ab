// The GL functions that capture itself calls, and what a context can do. Calls through this table
// go straight to the driver: no hook sees them.
#pragma once

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>

typedef void (*gl_function)(void);
typedef gl_function (*gl_resolver)(const char *name);

#define GL_API_FUNCTIONS(X)                                                                      \
    X(const GLubyte *, GetString, GLenum)                                                        \
    X(const GLubyte *, GetStringi, GLenum, GLuint)                                               \
    X(GLenum, GetError, void)                                                                    \
    X(void, GetIntegerv, GLenum, GLint *)                                                        \
    X(void, GetFloatv, GLenum, GLfloat *)                                                        \
    X(GLboolean, IsEnabled, GLenum)                                                              \
    X(void, Enable, GLenum)                                                                      \
    X(void, Disable, GLenum)                                                                     \
    X(void, Flush, void)                                                                         \
    X(void, Finish, void)                                                                        \
    X(void, PixelStorei, GLenum, GLint)                                                          \
    X(void, PixelTransferf, GLenum, GLfloat)                                                     \
    X(void, ClampColor, GLenum, GLenum)                                                          \
    X(void, ReadBuffer, GLenum)                                                                  \
    X(void, ReadPixels, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *)                  \
    X(void, GenBuffers, GLsizei, GLuint *)                                                       \
    X(void, DeleteBuffers, GLsizei, const GLuint *)                                              \
    X(void, BindBuffer, GLenum, GLuint)                                                          \
    X(void, BufferData, GLenum, GLsizeiptr, const void *, GLenum)                                \
    X(void *, MapBufferRange, GLenum, GLintptr, GLsizeiptr, GLbitfield)                          \
    X(GLboolean, UnmapBuffer, GLenum)                                                            \
    X(GLsync, FenceSync, GLenum, GLbitfield)                                                     \
    X(GLenum, ClientWaitSync, GLsync, GLbitfield, GLuint64)                                      \
    X(void, DeleteSync, GLsync)                                                                  \
    X(void, GenFramebuffers, GLsizei, GLuint *)                                                  \
    X(void, DeleteFramebuffers, GLsizei, const GLuint *)                                         \
    X(void, BindFramebuffer, GLenum, GLuint)                                                     \
    X(GLenum, CheckFramebufferStatus, GLenum)                                                    \
    X(void, GetFramebufferAttachmentParameteriv, GLenum, GLenum, GLenum, GLint *)                \
    X(void, FramebufferRenderbuffer, GLenum, GLenum, GLenum, GLuint)                             \
    X(void, BlitFramebuffer, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield, \
      GLenum)                                                                                    \
    X(void, GenRenderbuffers, GLsizei, GLuint *)                                                 \
    X(void, DeleteRenderbuffers, GLsizei, const GLuint *)                                        \
    X(void, BindRenderbuffer, GLenum, GLuint)                                                    \
    X(void, RenderbufferStorage, GLenum, GLenum, GLsizei, GLsizei)                               \
    X(void, GetRenderbufferParameteriv, GLenum, GLenum, GLint *)                                 \
    X(void, BindTexture, GLenum, GLuint)                                                         \
    X(void, GetIntegerIndexedvEXT, GLenum, GLuint, GLint *)                                      \
    X(void, GetTexParameteriv, GLenum, GLenum, GLint *)                                          \
    X(void, GetTextureParameteriv, GLuint, GLenum, GLint *)                                      \
    X(void, GetTexLevelParameteriv, GLenum, GLint, GLenum, GLint *)                              \
    X(void, GetTextureLevelParameteriv, GLuint, GLint, GLenum, GLint *)                          \
    X(void, GetTextureLevelParameterivEXT, GLuint, GLenum, GLint, GLenum, GLint *)               \
    X(void, GetTexImage, GLenum, GLint, GLenum, GLenum, void *)                                  \
    X(void, GetTextureImage, GLuint, GLint, GLenum, GLenum, GLsizei, void *)                     \
    X(void, GetTextureImageEXT, GLuint, GLenum, GLint, GLenum, GLenum, void *)                   \
    X(void, GetTextureSubImage, GLuint, GLint, GLint, GLint, GLint, GLsizei, GLsizei, GLsizei,   \
      GLenum, GLenum, GLsizei, void *)                                                           \
    X(void, DebugMessageCallback, GLDEBUGPROC, const void *)                                     \
    X(void, DebugMessageControl, GLenum, GLenum, GLenum, GLsizei, const GLuint *, GLboolean)

struct gl_api {
#define GL_API_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
    GL_API_FUNCTIONS(GL_API_MEMBER)
#undef GL_API_MEMBER

    gl_resolver resolve; // for any other function
    bool es;
    bool mesa;
    int version;         // 45 for 4.5
    bool core;           // a desktop context without the fixed-function pipeline
    bool fixed_function; // a desktop context with it
    bool framebuffers;   // framebuffer objects
    bool blit;           // ... with separate read and draw bindings, blits and format queries
    bool pack_buffers;
    bool fenced_buffers; // pack buffers, mapping and fences
    bool pack_rows;      // GL_PACK_ROW_LENGTH and the skips
    bool pack_invert;    // GL_MESA_pack_invert
    bool pack_reverse;   // GL_ANGLE_pack_reverse_row_order
    bool read_bgra, read_depth;
    bool srgb_switch;    // GL_FRAMEBUFFER_SRGB
    bool texture_levels; // glGetTexLevelParameteriv
    bool direct_state;
    bool debug_output; // GL_KHR_debug
};

// Fills the table for the calling thread's current context. False when there is none.
bool gl_api_load(struct gl_api *gl, gl_resolver resolve);
bool gl_has_extension(const struct gl_api *gl, const char *name);
GLint gl_integer(const struct gl_api *gl, GLenum name);

static inline bool gl_is_cube_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}
