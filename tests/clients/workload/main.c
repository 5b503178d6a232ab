#include "tests/clients/workload/workload.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EGLDisplay display;
EGLConfig config;
EGLSurface surface;
EGLContext context;
bool es;
static bool core;

void expect(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "workload: expected %s\n", what);
    exit(3);
}

EGLSurface create_surface(void)
{
    return eglCreatePbufferSurface(display, config,
                                   (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
}

EGLContext create_context(void)
{
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, es ? 0 : 3,
                        EGL_NONE};
    return eglCreateContext(display, config, context, es || core ? version : NULL);
}

static void open_context(void)
{
    EGLint wanted[] = {EGL_SURFACE_TYPE,
                       EGL_PBUFFER_BIT,
                       EGL_RED_SIZE,
                       8,
                       EGL_RENDERABLE_TYPE,
                       es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                       EGL_NONE};
    EGLint count = 0;
    setenv("EGL_PLATFORM", "surfaceless", 1);
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    expect(eglInitialize(display, NULL, NULL) &&
               eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
               eglChooseConfig(display, wanted, &config, 1, &count) && count == 1,
           "an EGL configuration");
    surface = create_surface();
    context = create_context();
    expect(eglMakeCurrent(display, surface, surface, context), "a context");
}

static void follow(const char *step, long frame)
{
    if (step[0] == '+') {
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, step + 1);
    } else if (strcmp(step, "-") == 0) {
        glPopDebugGroup();
    } else {
        const char *size = strchr(step, '='), *frames = strchr(step, '@');
        char name[32], *rest = "";
        snprintf(name, sizeof name, "%.*s", (int)strcspn(step, "=@"), step);
        long first = frames ? strtol(frames + 1, &rest, 10) : 0;
        long last = *rest ? strtol(rest + 1, NULL, 10) : LONG_MAX;
        if (frame >= first && frame <= last)
            run_step(name, size ? (int)strtol(size + 1, NULL, 10) : 1);
    }
}

int main(int argc, char **argv)
{
    expect(argc > 2, "an API and a number of frames");
    es = strcmp(argv[1], "es") == 0;
    core = strcmp(argv[1], "core") == 0;
    open_context();
    prepare_steps();
    for (long frame = 0; frame < strtol(argv[2], NULL, 10); frame++) {
        for (int i = 3; i < argc; i++)
            follow(argv[i], frame);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
