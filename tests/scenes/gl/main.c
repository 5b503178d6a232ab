/* The GL scenes, on a surfaceless EGL context. */
#include <epoxy/egl.h>
#include <pixinspect/capture.h>
#include <stdio.h>

#include "tests/scenes/gl/draw.h"

static EGLDisplay display;
static EGLContext context;

static void open_context(void)
{
    static const EGLint core_3_3[] = {EGL_CONTEXT_MAJOR_VERSION,
                                      3,
                                      EGL_CONTEXT_MINOR_VERSION,
                                      3,
                                      EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                      EGL_NONE};
    display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        scenes_abort("no surfaceless EGL display (error 0x%x)", (unsigned)eglGetError());
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        scenes_abort("no OpenGL 3.3 core context (error 0x%x)", (unsigned)eglGetError());
    printf("renderer: %s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    draw_open();
}

static void render(const scene *which, bool fault, uint8_t *pixels)
{
    draw_begin_scene();
    which->draw(fault);
    draw_end_scene();
    glReadPixels(0, 0, SCENE_WIDTH, SCENE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        scenes_abort("%s: GL error 0x%x", which->name, error);
}

static void mark_frame(const char *name)
{
    pxi_capture_mark(name);
}

/* The display is not terminated: that unloads the driver, and a leak checker could then no longer
 * tell the driver's allocations from ours. */
static void close_context(void)
{
    draw_close();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

int main(int argc, char **argv)
{
    static const scene *const topics[] = {rasterization_scenes,
                                          geometry_scenes,
                                          fragment_test_scenes,
                                          blending_scenes,
                                          texture_scenes,
                                          target_scenes,
                                          NULL};
    static const scene_api gl = {topics, true, open_context, render, mark_frame, close_context};
    return scenes_main(argc, argv, &gl);
}
