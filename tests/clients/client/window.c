#include "tests/clients/client/client.h"

static Display *x_display;
static EGLDisplay egl_display;

static bool uses_glx(void)
{
    return option_is("system", "glx");
}

static void open_x_window(window *view, VisualID visual_id)
{
    int count;
    XVisualInfo *visual =
        XGetVisualInfo(x_display, VisualIDMask, &(XVisualInfo){.visualid = visual_id}, &count);
    EXPECT(visual);
    Window root = DefaultRootWindow(x_display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(x_display, root, visual->visual, AllocNone)};
    view->x_window = XCreateWindow(x_display, root, number_option("x", 0), 0, view->width,
                                   view->height, 0, visual->depth, InputOutput, visual->visual,
                                   CWColormap | CWBorderPixel, &attributes);
    if (!number_option("hidden", 0))
        XMapWindow(x_display, view->x_window);
    XFree(visual);
}

static void open_glx(window *view, const window *share)
{
    // clang-format off
    const int wanted[] = {
        GLX_DOUBLEBUFFER, !number_option("single", 0), GLX_RED_SIZE, 8, GLX_DEPTH_SIZE, 24,
        GLX_SAMPLES, number_option("samples", 0), None};
    const int attributes[] = {
        GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 2,
        GLX_CONTEXT_PROFILE_MASK_ARB, option_is("api", "core")
            ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB,
        number_option("no_error", 0) ? GLX_CONTEXT_OPENGL_NO_ERROR_ARB : None, True, None};
    // clang-format on
    int count, visual_id;
    GLXFBConfig *configs = glXChooseFBConfig(x_display, DefaultScreen(x_display), wanted, &count);
    EXPECT(configs);
    glXGetFBConfigAttrib(x_display, configs[0], GLX_VISUAL_ID, &visual_id);
    open_x_window(view, (VisualID)visual_id);
    PFNGLXCREATECONTEXTATTRIBSARBPROC create = (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddress(
        (const GLubyte *)"glXCreateContextAttribsARB");
    view->glx_drawable = option_is("surface", "separate")
                             ? glXCreateWindow(x_display, configs[0], view->x_window, NULL)
                             : view->x_window;
    view->glx_context =
        create(x_display, configs[0], share ? share->glx_context : NULL, True, attributes);
    if (!option_is("leak", "configs"))
        XFree(configs);
}

static EGLConfig choose_egl_config(bool es)
{
    int bits = number_option("bits", 8), depth = number_option("depth", 24);
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, x_display ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        EGL_RED_SIZE, bits, EGL_ALPHA_SIZE, x_display ? 0 : 1, EGL_DEPTH_SIZE, depth,
        EGL_SAMPLES, number_option("samples", 0), EGL_NONE};
    // clang-format on
    EGLConfig configs[256];
    EGLint count = 0, red = 0;
    eglChooseConfig(egl_display, wanted, configs, 256, &count);
    for (int i = 0; i < count; i++)
        if (eglGetConfigAttrib(egl_display, configs[i], EGL_RED_SIZE, &red) && red == bits)
            return configs[i];
    EXPECT(!"a matching EGL config");
    return NULL;
}

static void open_egl(window *view, const window *share)
{
    bool es = option_is("api", "es2") || option_is("api", "es3");
    if (!egl_display) {
        egl_display = option_is("platform", "guessed")
                          ? eglGetDisplay(x_display)
                          : eglGetPlatformDisplay(x_display ? EGL_PLATFORM_X11_KHR
                                                            : EGL_PLATFORM_SURFACELESS_MESA,
                                                  x_display, NULL);
        EXPECT(eglInitialize(egl_display, NULL, NULL));
    }
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    EGLConfig config = choose_egl_config(es);
    // clang-format off
    const EGLint surface[] = {
        EGL_WIDTH, view->width, EGL_HEIGHT, view->height,
        number_option("srgb", 0) ? EGL_GL_COLORSPACE : EGL_NONE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
    // clang-format on
    if (x_display) {
        EGLint visual_id;
        eglGetConfigAttrib(egl_display, config, EGL_NATIVE_VISUAL_ID, &visual_id);
        open_x_window(view, (VisualID)visual_id);
        view->surface =
            option_is("surface", "platform")
                ? eglCreatePlatformWindowSurface(egl_display, config, &view->x_window, NULL)
                : eglCreateWindowSurface(egl_display, config, view->x_window, surface + 4);
    } else if (!option_is("system", "none")) {
        view->surface = eglCreatePbufferSurface(egl_display, config, surface);
    }
    EGLint attributes[16] = {EGL_CONTEXT_MAJOR_VERSION, 2}, *end = attributes + 2;
    if (option_is("api", "es3") || option_is("api", "core"))
        attributes[1] = 3;
    if (option_is("api", "core")) {
        *end++ = EGL_CONTEXT_MINOR_VERSION;
        *end++ = 3;
    }
    if (number_option("no_error", 0) || number_option("debug", 0)) {
        *end++ =
            number_option("debug", 0) ? EGL_CONTEXT_OPENGL_DEBUG : EGL_CONTEXT_OPENGL_NO_ERROR_KHR;
        *end++ = EGL_TRUE;
    }
    *end = EGL_NONE;
    view->context =
        eglCreateContext(egl_display, config, share ? share->context : NULL, attributes);
}

window window_open(const window *share)
{
    window view = {.width = number_option("width", 33), .height = number_option("height", 17)};
    if (!x_display && (uses_glx() || option_is("system", "egl"))) {
        XInitThreads();
        x_display = XOpenDisplay(text_option("display", NULL));
        EXPECT(x_display);
    }
    (uses_glx() ? open_glx : open_egl)(&view, share);
    EXPECT(view.context || view.glx_context);
    window_use(&view);
    return view;
}

void window_use_pair(const window *draw, const window *read)
{
    if (uses_glx())
        EXPECT(glXMakeContextCurrent(x_display, draw->glx_drawable, read->glx_drawable,
                                     draw->glx_context));
    else
        EXPECT(eglMakeCurrent(egl_display, draw->surface, read->surface, draw->context));
}

void window_use(const window *view)
{
    const window nothing = {0};
    view = view ? view : &nothing;
    if (uses_glx())
        EXPECT(glXMakeCurrent(x_display, view->glx_drawable, view->glx_context));
    else
        window_use_pair(view, view);
}

void window_swap(const window *view)
{
    const char *damage = text_option("damage", NULL);
    if (uses_glx())
        glXSwapBuffers(x_display, view->glx_drawable);
    else if (damage)
        ((PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)eglGetProcAddress(damage))(egl_display, view->surface,
                                                                        (EGLint[]){0, 0, 1, 1}, 1);
    else
        EXPECT(eglSwapBuffers(egl_display, view->surface));
}

void window_resize_unnoticed(const window *view, int width, int height)
{
    XResizeWindow(x_display, view->x_window, (unsigned)width, (unsigned)height);
    XSync(x_display, False);
}

void window_resize(window *view, int width, int height)
{
    view->width = width;
    view->height = height;
    window_resize_unnoticed(view, width, height);
    glViewport(0, 0, width, height);
}

void window_show(const window *view)
{
    XMapWindow(x_display, view->x_window);
    XSync(x_display, False);
}

void window_vanish(const window *view)
{
    XDestroyWindow(x_display, view->x_window);
    XSync(x_display, False);
}

void window_cover(void)
{
    Window root = DefaultRootWindow(x_display);
    XMapRaised(x_display, XCreateSimpleWindow(x_display, root, 5, 5, 9, 9, 0, 0, 0xff00ff));
    XSync(x_display, False);
}

void window_pose_as_compositor(const window *view)
{
    XSetSelectionOwner(x_display, XInternAtom(x_display, "_NET_WM_CM_S0", False), view->x_window,
                       CurrentTime);
    XSync(x_display, False);
}

void window_destroy_context(const window *view)
{
    if (uses_glx())
        glXDestroyContext(x_display, view->glx_context);
    else
        eglDestroyContext(egl_display, view->context);
}

void window_close_display(void)
{
    if (egl_display)
        eglTerminate(egl_display);
    if (x_display)
        XCloseDisplay(x_display);
}
