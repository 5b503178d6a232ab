// The GLX functions that the hook stands in for.
#define GLX_GLXEXT_PROTOTYPES
#include "capture/preload/boundary.h"
#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"
#include "capture/preload/ownership.h"
#include "capture/preload/surfaces.h"

#pragma GCC visibility push(default)
#include <GL/glx.h>
#pragma GCC visibility pop

#define HOOKED(X)                 \
    X(glXGetProcAddress)          \
    X(glXGetProcAddressARB)       \
    X(glXCreateContext)           \
    X(glXCreateNewContext)        \
    X(glXCreateContextAttribsARB) \
    X(glXDestroyContext)          \
    X(glXMakeCurrent)             \
    X(glXMakeContextCurrent)      \
    X(glXMakeCurrentReadSGI)      \
    X(glXCreateWindow)            \
    X(glXDestroyWindow)           \
    X(glXDestroyPbuffer)          \
    X(glXSwapBuffers)             \
    X(glXSwapBuffersMscOML)       \
    X(glXQueryDrawable)           \
    X(XCloseDisplay)

enum {
    HOOKED(ENTRY_INDEX)
};
struct hook_entry glx_entries[] = {HOOKED(ENTRY_ROW){.name = NULL}};
#define REAL(function) ENTRY_REAL(glx_entries, function)

static gl_function resolve(const char *name)
{
    return REAL(glXGetProcAddressARB)((const GLubyte *)name);
}

static void surface_size(void *display, uintptr_t surface, int *width, int *height)
{
    REAL(glXQueryDrawable)(display, surface, GLX_WIDTH, (unsigned *)width);
    REAL(glXQueryDrawable)(display, surface, GLX_HEIGHT, (unsigned *)height);
}

// GLX also draws straight to windows.
static void note_drawable(GLXDrawable drawable)
{
    if (!ownership_window_of(drawable))
        ownership_note_surface(drawable, drawable);
}

static bool make_current(const struct binding *to)
{
    note_drawable(to->draw);
    return REAL(glXMakeContextCurrent)(to->display, to->draw, to->read, to->context);
}

static const struct window_system glx = {"glx", resolve, surface_size, make_current};

__GLXextFuncPtr glXGetProcAddress(const GLubyte *name)
{
    return lookup_substitute((const char *)name, REAL(glXGetProcAddress)(name), HOOK_CALLER());
}

__GLXextFuncPtr glXGetProcAddressARB(const GLubyte *name)
{
    return lookup_substitute((const char *)name, REAL(glXGetProcAddressARB)(name), HOOK_CALLER());
}

// Here only so that the hook learns the real one by whichever route the program takes.
void glXQueryDrawable(Display *display, GLXDrawable drawable, int attribute, unsigned *value)
{
    REAL(glXQueryDrawable)(display, drawable, attribute, value);
}

GLXContext glXCreateContext(Display *display, XVisualInfo *visual, GLXContext share, Bool direct)
{
    context_creating();
    GLXContext context = REAL(glXCreateContext)(display, visual, share, direct);
    context_created(&glx, display, context, share);
    return context;
}

GLXContext glXCreateNewContext(Display *display, GLXFBConfig config, int type, GLXContext share,
                               Bool direct)
{
    context_creating();
    GLXContext context = REAL(glXCreateNewContext)(display, config, type, share, direct);
    context_created(&glx, display, context, share);
    return context;
}

GLXContext glXCreateContextAttribsARB(Display *display, GLXFBConfig config, GLXContext share,
                                      Bool direct, const int *attributes)
{
    context_creating();
    int *changed = checks_keep_errors_on(attributes, None);
    GLXContext context = REAL(glXCreateContextAttribsARB)(display, config, share, direct,
                                                          changed ? changed : attributes);
    free(changed);
    context_created(&glx, display, context, share);
    return context;
}

void glXDestroyContext(Display *display, GLXContext context)
{
    context_settle();
    REAL(glXDestroyContext)(display, context);
    if (context)
        context_destroyed(display, context);
}

static Bool switched(Bool succeeded, const struct binding *binding)
{
    if (succeeded)
        context_switched(&glx, binding);
    return succeeded;
}

Bool glXMakeCurrent(Display *display, GLXDrawable drawable, GLXContext context)
{
    struct binding binding = {display, context, drawable, drawable};
    context_switching(&binding);
    note_drawable(drawable);
    return switched(REAL(glXMakeCurrent)(display, drawable, context), &binding);
}

Bool glXMakeContextCurrent(Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context)
{
    struct binding binding = {display, context, draw, read};
    context_switching(&binding);
    return switched(make_current(&binding), &binding);
}

Bool glXMakeCurrentReadSGI(Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context)
{
    return glXMakeContextCurrent(display, draw, read, context);
}

GLXWindow glXCreateWindow(Display *display, GLXFBConfig config, Window window,
                          const int *attributes)
{
    GLXWindow surface = REAL(glXCreateWindow)(display, config, window, attributes);
    ownership_note_surface(surface, window);
    return surface;
}

void glXDestroyWindow(Display *display, GLXWindow window)
{
    context_settle();
    ownership_forget_surface(window);
    surface_retire(window);
    REAL(glXDestroyWindow)(display, window);
}

void glXDestroyPbuffer(Display *display, GLXPbuffer pbuffer)
{
    context_settle();
    ownership_forget_surface(pbuffer);
    surface_retire(pbuffer);
    REAL(glXDestroyPbuffer)(display, pbuffer);
}

void glXSwapBuffers(Display *display, GLXDrawable drawable)
{
    struct swap swap = boundary_before_swap(&glx, display, drawable);
    REAL(glXSwapBuffers)(display, drawable);
    boundary_after_swap(&swap, true);
}

int64_t glXSwapBuffersMscOML(Display *display, GLXDrawable drawable, int64_t target,
                             int64_t divisor, int64_t remainder)
{
    struct swap swap = boundary_before_swap(&glx, display, drawable);
    int64_t count = REAL(glXSwapBuffersMscOML)(display, drawable, target, divisor, remainder);
    boundary_after_swap(&swap, true);
    return count;
}

// Closing a display takes its contexts with it, even a current one.
int XCloseDisplay(Display *display)
{
    context_settle();
    int status = REAL(XCloseDisplay)(display);
    if (context_current && context_current->binding.display == display)
        context_switched(&glx, &(struct binding){0});
    context_destroyed(display, NULL);
    return status;
}
