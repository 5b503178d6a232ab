// A headless program whose frame is described by its arguments:
//
//   workload gl|core|es FRAMES STEP...
//
// "+NAME" pushes a debug group and "-" pops one. Any other step is a name from steps.c, with "=N"
// for its size, and "@FIRST" or "@FIRST-LAST" to keep it to those frames.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>

enum {
    SIDE = 256
};

extern EGLDisplay display;
extern EGLConfig config;
extern EGLSurface surface;
extern EGLContext context;
extern bool es;

EGLSurface create_surface(void);
EGLContext create_context(void);
// The steps of targets.c.
void step_target(int target), step_attach(int target), step_resize(int side),
    step_turns(int unused);
void step_delete(int target), step_blit(int source), step_upload(int times), step_label(int unused);

void prepare_steps(void);
void run_step(const char *name, int size);
// Exits with status 3 unless it holds.
void expect(bool holds, const char *what);
