// A listener on Xlib. Its arguments are any of these words:
//
//   idle    draws only after an event
//   egl     uses EGL, and not GLX
//   state   first notes the state of the display, and then disturbs it
//   busy    clears once more in every frame for each key that it has got
//   loading shows other pictures first, five more each time that it runs in the same folder
//   fickle  notes how often it has run in the same folder
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glx.h>

#include "tests/clients/listener/xlib_events.h"

#include <stdbool.h>

static char **words;

static bool given(const char *word)
{
    for (char **each = words; *each; each++)
        if (strcmp(*each, word) == 0)
            return true;
    return false;
}

static void note_and_disturb_state(Display *display, Window window)
{
    Window root = DefaultRootWindow(display), unused, focus;
    int x, y, revert, down = 0;
    unsigned mask;
    char keys[32];
    XQueryPointer(display, root, &unused, &unused, &x, &y, &x, &y, &mask);
    XGetInputFocus(display, &focus, &revert);
    XQueryKeymap(display, keys);
    for (int i = 0; i < 32; i++)
        down += keys[i] != 0;
    note("pointer %d,%d mask %u focus %lu down %d eacute %d", x, y, mask, focus, down,
         XKeysymToKeycode(display, XK_eacute));
    XWarpPointer(display, None, root, 0, 0, 0, 0, 700, 5);
    XSetInputFocus(display, window, RevertToNone, CurrentTime);
    XSync(display, False);
}

static int count_run(void)
{
    FILE *file = fopen("runs", "a");
    fputc('.', file);
    int runs = (int)ftell(file);
    fclose(file);
    return runs;
}

static void show_loading(Display *display, Window window)
{
    for (int left = 5 * count_run(); left > 0; left--) {
        glClearColor((float)(left % 2), 1, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glXSwapBuffers(display, window);
    }
}

static EGLSurface start_egl(Display *display, Window window)
{
    EGLDisplay egl = eglGetDisplay(display);
    EGLConfig config;
    EGLint count,
        wishes[] = {
            EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_BUFFER_SIZE, 24, EGL_NONE};
    eglInitialize(egl, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(egl, wishes, &config, 1, &count);
    EGLSurface surface = eglCreateWindowSurface(egl, config, window, NULL);
    eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, EGL_NO_CONTEXT, NULL));
    return surface;
}

int main(int count, char **arguments)
{
    words = arguments + (count > 0);
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return 1;
    Window root = DefaultRootWindow(display);
    XVisualInfo *visual =
        glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None});
    XSetWindowAttributes style = {.event_mask = INPUT_EVENTS | StructureNotifyMask,
                                  .colormap =
                                      XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 40, 30, WIDTH, HEIGHT, 0, visual->depth,
                                  InputOutput, visual->visual, CWEventMask | CWColormap, &style);
    XMapWindow(display, window);
    open_decoy(display, WIDTH, HEIGHT);
    if (given("state"))
        note_and_disturb_state(display, window);
    EGLSurface surface = given("egl") ? start_egl(display, window) : EGL_NO_SURFACE;
    if (!surface)
        glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    if (given("loading"))
        show_loading(display, window);
    if (given("fickle"))
        note("run %d", count_run());
    for (int width = WIDTH, height = HEIGHT, keys = 0;; frame++) {
        size_t seen = diary_length;
        while (XPending(display) || (given("idle") && frame > 0 && diary_length == seen)) {
            XEvent event;
            XNextEvent(display, &event);
            note_event(&event);
            keys += event.type == KeyPress;
            if (event.type == ConfigureNotify &&
                (event.xconfigure.width != width || event.xconfigure.height != height)) {
                width = event.xconfigure.width;
                height = event.xconfigure.height;
                note("size %dx%d", width, height);
            }
        }
        glViewport(0, 0, width, height);
        for (int i = 0; given("busy") && i < keys; i++)
            glClear(GL_COLOR_BUFFER_BIT);
        paint_diary(height);
        if (surface)
            eglSwapBuffers(eglGetCurrentDisplay(), surface);
        else
            glXSwapBuffers(display, window);
    }
}
