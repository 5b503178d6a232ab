// Scenes in which it is known which calls write a pixel. Each call is in a debug group of its own,
// by which the tests know it. Usage: culprits SCENE [WORD...]
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>

enum {
    WIDTH = 64,
    HEIGHT = 48
};

extern int frame;

// Whether the word is on the command line.
bool given(const char *word);
// The same, from frame 10 on unless "always" is there too.
bool given_now(const char *word);
void require(bool holds, const char *what);

#define IN_GROUP(name, ...)                                           \
    do {                                                              \
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, (name)); \
        __VA_ARGS__;                                                  \
        glPopDebugGroup();                                            \
    } while (0)

#define COMPILE(list, mode, ...) (glNewList(list, mode), __VA_ARGS__, glEndList())

GLuint make_stages(const char *vertex, const char *fragment);
// Stretches the unit square of the vertex array over `area`, at depth `z`, and gives `uv`.
GLuint make_program(const char *label, const char *fragment);
GLuint make_compute(const char *source);
// Left bound.
GLuint make_texture(const char *label, GLenum format, int width, int height);
GLuint make_framebuffer(const char *label, GLuint texture);
void make_square(void);

// In fractions of the viewport, from its bottom left.
void place(GLuint program, float left, float bottom, float right, float top, float z);
void tint(GLuint program, int red, int green, int blue, int alpha);
void draw_square(void);
// Draws the square, and requires GL's state and error to be as the program left them.
void draw_unnoticed(void);
// A program whose colour is its tint.
GLuint plain_program(void);

void draw_forward(void);
void draw_kinds(void);
void draw_awkward(void);
void draw_modern(void);
void draw_crowd(void);
void draw_deferred(void);
void draw_multisampled(void);
void draw_copies(void);
void draw_layers(void);
void draw_constants(void);
void draw_legacy(void);
void draw_legacy_formats(void);
void draw_legacy_texture(void);
void draw_hidden(void);
void draw_prepass(void);
void draw_legacy_hidden(void);
void draw_black(void);
void draw_legacy_white(void);
void draw_inputs(void);
void draw_stored(void);
void draw_late(void);
void draw_legacy_late(void);
