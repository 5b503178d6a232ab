/* What the GL scenes draw with. A scene starts on a cleared RGBA8, depth and stencil target with
 * default state and the plain program; whatever it makes here is deleted after it. Section
 * numbers in the scenes are those of the OpenGL 4.5 core specification. */
#ifndef SCENES_GL_DRAW_H
#define SCENES_GL_DRAW_H

#include <epoxy/gl.h>

#include "tests/scenes/shape.h"

extern const scene rasterization_scenes[], geometry_scenes[], fragment_test_scenes[],
    blending_scenes[], texture_scenes[], target_scenes[];

void draw_open(void);
void draw_begin_scene(void);
void draw_end_scene(void);
void draw_close(void);

/* Builds and uses a program from two pieces of GLSL, each declarations and a main function. NULL
 * stands for the plain one. A vertex shader has `position`, `tint_in`, `uv_in` and place(xy),
 * which sets gl_Position and the outputs; a fragment shader has `tint`, `uv` and `result`. */
GLuint use_program(const char *vertex_source, const char *fragment_source);
void use_plain_program(void);
/* Multiplies the tint by texture unit 0. */
void use_textured_program(void);
void use_compute_program(const char *source);

void upload_vertices(const vertex *vertices, int count);
void draw_vertices(GLenum mode, const vertex *vertices, int count);
void draw_shapes(shape *figures, int count);

GLuint make_buffer(GLenum target, const void *data, size_t size);
/* Makes and binds a texture with nearest filtering. `texels` may be NULL. */
GLuint make_texture(GLenum format, int width, int height, const color *texels);
/* Makes, binds and clears a framebuffer of scene-sized textures, which it puts in `textures`. */
GLuint make_target(GLenum format, int count, GLuint *textures);
GLuint make_multisampled_target(int samples);
void bind_scene_target(void);
/* Covers the scene's target with the current program, a white tint and `texture`. */
void draw_texture(GLuint texture);

#endif
