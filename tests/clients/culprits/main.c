#include "tests/clients/culprits/culprits.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <X11/Xlib.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int frame;
static char **words;

bool given(const char *word)
{
    for (char **at = words; *at; at++)
        if (strcmp(*at, word) == 0)
            return true;
    return false;
}

void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "culprits: not so: %s\n", what);
        exit(3);
    }
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *text, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    require(type != GL_DEBUG_TYPE_ERROR || (given("mistake") && strstr(text, "glEnable")), text);
}

static EGLSurface open_window(EGLDisplay display, EGLConfig config, Display *x11)
{
    Window window = XCreateSimpleWindow(x11, DefaultRootWindow(x11), 0, 0, WIDTH, HEIGHT, 0, 0, 0);
    XMapWindow(x11, window);
    return eglCreateWindowSurface(display, config, window, NULL);
}

static EGLSurface start(EGLDisplay display, Display *x11)
{
    bool es = given("gles");
    EGLConfig config = NULL;
    EGLint count = 0;
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, x11 ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24,
        EGL_STENCIL_SIZE, given("stencilless") ? 0 : 8,
        EGL_SAMPLES, given("samples") ? 4 : 0, EGL_NONE};
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, given("tall") ? WIDTH : HEIGHT, EGL_NONE};
    // clang-format on
    require(eglInitialize(display, NULL, NULL) &&
                eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
                eglChooseConfig(display, wanted, &config, 1, &count) && count == 1,
            "EGL has a config");
    EGLSurface surface =
        x11 ? open_window(display, config, x11) : eglCreatePbufferSurface(display, config, size);
    const EGLint *version = es ? embedded : strstr(words[0], "legacy") ? NULL : core;
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    require(eglMakeCurrent(display, surface, surface, context), "there is a context");
    glDebugMessageCallback(on_message, NULL);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    if (version)
        make_square();
    return surface;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*draw)(void);
    } scenes[] = {{"forward", draw_forward},
                  {"kinds", draw_kinds},
                  {"modern", draw_modern},
                  {"awkward", draw_awkward},
                  {"crowd", draw_crowd},
                  {"deferred", draw_deferred},
                  {"multisampled", draw_multisampled},
                  {"copies", draw_copies},
                  {"layers", draw_layers},
                  {"constants", draw_constants},
                  {"legacy", draw_legacy},
                  {"legacy-formats", draw_legacy_formats},
                  {"legacy-texture", draw_legacy_texture},
                  {"hidden", draw_hidden},
                  {"prepass", draw_prepass},
                  {"stored", draw_stored},
                  {"legacy-hidden", draw_legacy_hidden},
                  {"black", draw_black},
                  {"inputs", draw_inputs},
                  {"late", draw_late},
                  {"legacy-late", draw_legacy_late},
                  {"legacy-white", draw_legacy_white}};
    void (*draw)(void) = NULL;
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            draw = scenes[i].draw;
    if (!draw)
        return 2;
    words = argv + 1;
    setlocale(LC_ALL, "");
    // Mesa 25 cannot draw to a multisampled pbuffer.
    Display *x11 = given("samples") ? XOpenDisplay(NULL) : NULL;
    EGLDisplay display = eglGetPlatformDisplay(
        x11 ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA, x11, NULL);
    EGLSurface surface = start(display, x11);
    for (frame = 0; frame < (strstr(words[0], "late") ? 25 : 4); frame++) {
        draw();
        require(glGetError() == GL_NO_ERROR, "the frame has no error");
        eglSwapBuffers(display, surface);
    }
    return 0;
}
