// An ordinary GL program. It loads its libraries at run time, so that it can say which is missing.
#include "capture/probe/probe.h"

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void *window_library, *x11_library;
static void (*(*get_proc_address)(const char *name))(void);
static void *display;
static EGLSurface surface;
static Window window;

// The headers lend their types; nothing is linked.
#define WINDOW(name) ((__typeof__(&(name)))dlsym(window_library, #name))
#define X11(name) ((__typeof__(&(name)))dlsym(x11_library, #name))
#define GL(name) ((__typeof__(&(name)))get_proc_address(#name))

static void require(int holds, const char *problem, const char *package)
{
    if (!holds) {
        fprintf(stderr, "%s | %s\n", problem, package);
        exit(PROBE_UNAVAILABLE);
    }
}

static void *load(const char *name, const char *package)
{
    void *library = dlopen(name, RTLD_NOW);
    require(library != NULL, dlerror(), package);
    return library;
}

// Drivers list their deepest configurations first.
static EGLConfig choose_egl_config(void)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT, EGL_NONE};
    EGLConfig configs[512];
    EGLint count = 0, red = 0;
    WINDOW(eglChooseConfig)(display, wanted, configs, 512, &count);
    for (int i = 0; i < count; i++)
        if (WINDOW(eglGetConfigAttrib)(display, configs[i], EGL_RED_SIZE, &red) && red == 8)
            return configs[i];
    return NULL;
}

static void open_egl(void)
{
    static const char driver[] = "libegl-mesa0 libgl1-mesa-dri";
    window_library = load("libEGL.so.1", "libegl1");
    get_proc_address = WINDOW(eglGetProcAddress);
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)get_proc_address("eglGetPlatformDisplayEXT");
    display = get_display ? get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL) : NULL;
    if (!display || !WINDOW(eglInitialize)(display, NULL, NULL)) {
        display = WINDOW(eglGetDisplay)(EGL_DEFAULT_DISPLAY);
        require(WINDOW(eglInitialize)(display, NULL, NULL), "EGL finds no driver", driver);
    }
    EGLConfig config = choose_egl_config();
    require(config != NULL, "EGL offers no 8-bit pbuffer", driver);
    surface = WINDOW(eglCreatePbufferSurface)(
        display, config, (EGLint[]){EGL_WIDTH, PROBE_WIDTH, EGL_HEIGHT, PROBE_HEIGHT, EGL_NONE});
    EGLContext context = WINDOW(eglCreateContext)(
        display, config, EGL_NO_CONTEXT, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    require(context && WINDOW(eglMakeCurrent)(display, surface, surface, context),
            "EGL cannot make a GLES 2 context", driver);
}

static void (*glx_proc_address(const char *name))(void)
{
    return WINDOW(glXGetProcAddressARB)((const GLubyte *)name);
}

static void open_glx(void)
{
    static const char driver[] = "libglx-mesa0 libgl1-mesa-dri";
    x11_library = load("libX11.so.6", "libx11-6");
    window_library = load("libGL.so.1", "libgl1");
    get_proc_address = glx_proc_address;
    display = X11(XOpenDisplay)(NULL);
    require(display != NULL, "the X display cannot be opened; with DISPLAY unset, Xvfb is started",
            "xvfb");
    XVisualInfo *visual =
        WINDOW(glXChooseVisual)(display, DefaultScreen(display),
                                (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None});
    require(visual != NULL, "the X display has no GLX visual", driver);
    Window root = DefaultRootWindow(display);
    // A tiling window manager would change the size of a window that it was told about.
    XSetWindowAttributes attributes = {
        .colormap = X11(XCreateColormap)(display, root, visual->visual, AllocNone),
        .override_redirect = True};
    window = X11(XCreateWindow)(display, root, 0, 0, PROBE_WIDTH, PROBE_HEIGHT, 0, visual->depth,
                                InputOutput, visual->visual,
                                CWColormap | CWBorderPixel | CWOverrideRedirect, &attributes);
    X11(XMapWindow)(display, window);
    GLXContext context = WINDOW(glXCreateContext)(display, visual, NULL, True);
    X11(XFree)(visual);
    require(context && WINDOW(glXMakeCurrent)(display, window, context),
            "GLX cannot make a context", driver);
}

static GLuint use_program(void)
{
    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    static const char *const sources[] = {
        "attribute vec4 corner; void main() { gl_Position = corner; }",
        "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
        "uniform vec2 top_and_time;\n"
        "void main() { vec2 at = floor(gl_FragCoord.xy);\n"
        "  gl_FragColor = vec4(at.x, top_and_time.x - at.y, top_and_time.y, 255.0) / 255.0; }"};
    GLuint program = GL(glCreateProgram)();
    for (int i = 0; i < 2; i++) {
        GLuint shader = GL(glCreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(glShaderSource)(shader, 1, &sources[i], NULL);
        GL(glCompileShader)(shader);
        GL(glAttachShader)(program, shader);
    }
    GL(glBindAttribLocation)(program, 0, "corner");
    GL(glLinkProgram)(program);
    GL(glUseProgram)(program);
    GL(glVertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    GL(glEnableVertexAttribArray)(0);
    return program;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int count, char **words)
{
    int glx = count > 1 && strcmp(words[1], "glx") == 0;
    (glx ? open_glx : open_egl)();
    GLint uniform = GL(glGetUniformLocation)(use_program(), "top_and_time");
    GL(glDisable)(GL_DITHER);
    double start = milliseconds();
    for (int frame = 0; frame <= PROBE_LAST_FRAME; frame++) {
        GL(glUniform2f)(uniform, PROBE_HEIGHT - 1, (float)(milliseconds() - start));
        GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
        if (frame == PROBE_LAST_FRAME)
            GL(glLineWidth)(-1);
        if (glx)
            WINDOW(glXSwapBuffers)(display, window);
        else
            WINDOW(eglSwapBuffers)(display, surface);
    }
    return 0;
}
