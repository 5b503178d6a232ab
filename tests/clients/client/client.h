// A GL program for the capture tests: `client SCENARIO [KEY=VALUE]...`. It links GL directly.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <GL/glx.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/clients/pattern.h"

enum {
    EXPECTATION_FAILED = 70
};
#define EXPECT(condition)                                                                    \
    ((condition) ? (void)0                                                                   \
                 : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition), \
                    exit(EXPECTATION_FAILED)))

extern char **command_words;
const char *text_option(const char *key, const char *otherwise);
int number_option(const char *key, int otherwise);
bool option_is(const char *key, const char *value);

// Follows system=headless|egl|glx, api=compat|core|es2|es3, width, height, samples, bits, srgb,
// depth, debug, no_error, damage, x, hidden, display, platform=guessed and
// surface=separate|platform.
typedef struct window {
    int width, height;
    Window x_window;
    GLXDrawable glx_drawable;
    GLXContext glx_context;
    EGLSurface surface;
    EGLContext context;
} window;

// Leaves its new context current. `share` may be NULL.
window window_open(const window *share);
// NULL releases the context.
void window_use(const window *view);
// Draws to one window and reads from the other.
void window_use_pair(const window *draw, const window *read);
void window_swap(const window *view);
void window_resize(window *view, int width, int height);
// As a window manager does: the program goes on drawing at the old size.
void window_resize_unnoticed(const window *view, int width, int height);
void window_show(const window *view);
void window_vanish(const window *view);
// Puts a small window over the top left of the screen.
void window_cover(void);
void window_pose_as_compositor(const window *view);
void window_destroy_context(const window *view);
void window_close_display(void);

// Replaces the program by itself, with these options in front of its own. They end with NULL.
void restart_with(char *const *options);
// Call it before each frame. The new program gets the frame's number as the option `first`.
void restart_if_due(const window *view, int frame);

void scenario_pattern(void);
void scenario_windows(void);
void scenario_offscreen(void);
void scenario_reads(void);
void scenario_story(void);
void scenario_library(void);
void scenario_state(void);
void scenario_names(void);
void scenario_debug(void);
void scenario_errors(void);
