// Links no GL. It loads the libraries, unloads them and loads them again, then finds every function
// by the route that it is given: "dlsym", "default" or "eglGetProcAddress". $LOADER_EGL may name a
// library to load in place of libEGL.
#define EGL_EGL_PROTOTYPES 0
#define GL_GLES_PROTOTYPES 0
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(X)                                           \
    X(PFNEGLGETDISPLAYPROC, eglGetDisplay)                     \
    X(PFNEGLINITIALIZEPROC, eglInitialize)                     \
    X(PFNEGLCHOOSECONFIGPROC, eglChooseConfig)                 \
    X(PFNEGLGETCONFIGATTRIBPROC, eglGetConfigAttrib)           \
    X(PFNEGLCREATEPBUFFERSURFACEPROC, eglCreatePbufferSurface) \
    X(PFNEGLCREATECONTEXTPROC, eglCreateContext)               \
    X(PFNEGLMAKECURRENTPROC, eglMakeCurrent)                   \
    X(PFNEGLSWAPBUFFERSPROC, eglSwapBuffers)                   \
    X(PFNGLENABLEPROC, glEnable)                               \
    X(PFNGLDISABLEPROC, glDisable)                             \
    X(PFNGLSCISSORPROC, glScissor)                             \
    X(PFNGLCLEARCOLORPROC, glClearColor)                       \
    X(PFNGLCLEARDEPTHFPROC, glClearDepthf)                     \
    X(PFNGLCLEARPROC, glClear)
#define DECLARE(type, name) static type name;
FUNCTIONS(DECLARE)

#include "tests/clients/headless.h"
#include "tests/clients/pattern.h"

static void *egl, *gles;

static void *find(const char *route, const char *name)
{
    if (strcmp(route, "eglGetProcAddress") == 0)
        return (void *)((PFNEGLGETPROCADDRESSPROC)dlsym(egl, route))(name);
    if (strcmp(route, "default") == 0)
        return dlsym(RTLD_DEFAULT, name);
    return dlsym(name[0] == 'e' ? egl : gles, name);
}

int main(int count, char **words)
{
    // The hook exports this, but must not make it seem that GL is loaded.
    if (count != 2 || dlsym(RTLD_DEFAULT, "glXMakeCurrent") || !dlerror())
        return 1;
    int scope = strcmp(words[1], "default") == 0 ? RTLD_GLOBAL : RTLD_LOCAL;
    for (int round = 0; round < 2; round++) {
        if (round > 0 && (dlclose(egl) != 0 || dlclose(gles) != 0))
            return 1;
        egl = dlopen(getenv("LOADER_EGL") ? getenv("LOADER_EGL") : "libEGL.so.1", RTLD_NOW | scope);
        gles = dlopen("libGLESv2.so.2", RTLD_NOW | scope);
#define FIND(type, name) name = (type)find(words[1], #name); // NOLINT(bugprone-macro-parentheses)
        FUNCTIONS(FIND)
    }
    if (!open_headless())
        return 1;
    for (int frame = 0; frame < 100; frame++) {
        draw_pattern(17, frame, 0);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
