// A 33x17 GLES pbuffer without a display. Include it after the EGL declarations.
#pragma once

#include <stdbool.h>
#include <stdlib.h>

static EGLDisplay display;
static EGLSurface surface;

static inline bool open_headless(void)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 33, EGL_HEIGHT, 17, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig configs[64];
    EGLint count = 0, chosen = 0, red = 0;
    setenv("EGL_PLATFORM", "surfaceless", 1);
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, configs, 64, &count))
        return false;
    while (chosen < count && eglGetConfigAttrib(display, configs[chosen], EGL_RED_SIZE, &red) &&
           red != 8)
        chosen++;
    if (red != 8)
        return false;
    surface = eglCreatePbufferSurface(display, configs[chosen], size);
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, configs[chosen], EGL_NO_CONTEXT, version));
}
