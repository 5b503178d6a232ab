// The renderer of docs/tutorial.md: a crate slides behind a pane of glass.
// It is an ordinary OpenGL program, and knows nothing of pixinspect.
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <stdio.h>
#include <time.h>

enum {
    WIDTH = 320,
    HEIGHT = 200,
    PIXELS_PER_SECOND = 120
};

static void draw_crate(int x)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "crate");
    glColor3ub(200, 120, 40);
    glRecti(x, 40, x + 80, 120);
    glPopDebugGroup();
}

static void draw_glass(void)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "glass");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glColor4ub(50, 150, 200, 102);
    glRecti(120, 40, 200, 120);
    glDisable(GL_BLEND);
    glPopDebugGroup();
}

static void draw_frame(double seconds)
{
    glLoadIdentity();
    glOrtho(0, WIDTH, 0, HEIGHT, -1, 1);
    glClearColor(0.2f, 0.2f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_crate((int)(20.5 + seconds * PIXELS_PER_SECOND) % WIDTH);
    draw_glass();
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void)
{
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
    Display *display = XOpenDisplay(NULL);
    XVisualInfo *visual = display ? glXChooseVisual(display, DefaultScreen(display), wanted) : NULL;
    GLXContext context = visual ? glXCreateContext(display, visual, NULL, True) : NULL;
    if (!context) {
        fputs("viewer: no X display with OpenGL\n", stderr);
        return 1;
    }
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    XFree(visual);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, context);

    for (double start = now();;) {
        draw_frame(now() - start);
        glXSwapBuffers(display, window);
    }
}
