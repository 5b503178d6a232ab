// The EGL functions that the hook stands in for.
#define EGL_EGLEXT_PROTOTYPES
#define EGL_NO_X11
#include "capture/preload/boundary.h"
#include "capture/preload/extension.h"
#include "capture/preload/lookup.h"
#include "capture/preload/ownership.h"
#include "capture/preload/surfaces.h"
#include "capture/preload/x_servers.h"

#pragma GCC visibility push(default)
#include <EGL/egl.h>
#include <EGL/eglext.h>
#pragma GCC visibility pop

#define HOOKED(X)                        \
    X(eglGetProcAddress)                 \
    X(eglGetDisplay)                     \
    X(eglGetPlatformDisplay)             \
    X(eglGetPlatformDisplayEXT)          \
    X(eglChooseConfig)                   \
    X(eglCreateContext)                  \
    X(eglDestroyContext)                 \
    X(eglMakeCurrent)                    \
    X(eglReleaseThread)                  \
    X(eglTerminate)                      \
    X(eglCreateWindowSurface)            \
    X(eglCreatePlatformWindowSurface)    \
    X(eglCreatePlatformWindowSurfaceEXT) \
    X(eglDestroySurface)                 \
    X(eglSwapBuffers)                    \
    X(eglSwapBuffersWithDamageKHR)       \
    X(eglSwapBuffersWithDamageEXT)       \
    X(eglCreateImage)                    \
    X(eglCreateImageKHR)                 \
    X(eglBindTexImage)                   \
    X(eglCopyBuffers)                    \
    X(eglSetDamageRegionKHR)             \
    X(eglQuerySurface)

enum {
    HOOKED(ENTRY_INDEX)
};
struct hook_entry egl_entries[] = {HOOKED(ENTRY_ROW){.name = NULL}};
#define REAL(function) ENTRY_REAL(egl_entries, function)

static EGLSurface as_surface(uintptr_t key)
{
    return (EGLSurface)key;
}

// Before EGL 1.5, eglGetProcAddress need not know the core functions.
static gl_function resolve(const char *name)
{
    gl_function found = REAL(eglGetProcAddress)(name);
    return found ? found : lookup_exported(name);
}

static void surface_size(void *display, uintptr_t surface, int *width, int *height)
{
    REAL(eglQuerySurface)(display, as_surface(surface), EGL_WIDTH, width);
    REAL(eglQuerySurface)(display, as_surface(surface), EGL_HEIGHT, height);
}

static bool make_current(const struct binding *to)
{
    return REAL(eglMakeCurrent)(to->display, as_surface(to->draw), as_surface(to->read),
                                to->context);
}

static const struct window_system egl = {"egl", resolve, surface_size, make_current};

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name)
{
    return lookup_substitute(name, REAL(eglGetProcAddress)(name), HOOK_CALLER());
}

// Here only so that the hook learns the real one by whichever route the program takes.
EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint *value)
{
    return REAL(eglQuerySurface)(display, surface, attribute, value);
}

EGLDisplay eglGetDisplay(EGLNativeDisplayType native)
{
    EGLDisplay display = REAL(eglGetDisplay)(native);
    x_servers_note(display, X_LIBRARY_UNKNOWN, (void *)native);
    return display;
}

static EGLDisplay noted_display(EGLDisplay display, EGLenum platform, void *native)
{
    enum {
        PLATFORM_XCB = 0x31DC // which older headers lack
    };
    if (platform == EGL_PLATFORM_X11_KHR || platform == PLATFORM_XCB)
        x_servers_note(display, platform == PLATFORM_XCB ? X_LIBRARY_XCB : X_LIBRARY_XLIB, native);
    return display;
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes)
{
    return noted_display(REAL(eglGetPlatformDisplay)(platform, native, attributes), platform,
                         native);
}

EGLDisplay eglGetPlatformDisplayEXT(EGLenum platform, void *native, const EGLint *attributes)
{
    return noted_display(REAL(eglGetPlatformDisplayEXT)(platform, native, attributes), platform,
                         native);
}

// The replayer's own option for a multisampled window does nothing in most of its builds.
EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint *attributes, EGLConfig *configs,
                           EGLint capacity, EGLint *count)
{
    const char *samples = getenv(CAPTURE_ENV_SAMPLES);
    if (!samples || !attributes || !hook_active())
        return REAL(eglChooseConfig)(display, attributes, configs, capacity, count);
    EGLint changed[128] = {EGL_SAMPLES, (EGLint)strtol(samples, NULL, 10)};
    size_t size = 2;
    for (; *attributes != EGL_NONE && size + 2 < HOOK_COUNT(changed); attributes += 2) {
        if (*attributes != EGL_SAMPLES && *attributes != EGL_SAMPLE_BUFFERS) {
            changed[size++] = attributes[0];
            changed[size++] = attributes[1];
        }
    }
    changed[size] = EGL_NONE;
    return REAL(eglChooseConfig)(display, changed, configs, capacity, count);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                            const EGLint *attributes)
{
    context_creating();
    int *changed = checks_keep_errors_on(attributes, EGL_NONE);
    EGLContext context =
        REAL(eglCreateContext)(display, config, share, changed ? changed : attributes);
    free(changed);
    context_created(&egl, display, context, share);
    return context;
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context)
{
    context_settle();
    EGLBoolean destroyed = REAL(eglDestroyContext)(display, context);
    if (destroyed)
        context_destroyed(display, context);
    return destroyed;
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    struct binding binding = {display, context, (uintptr_t)draw, (uintptr_t)read};
    context_switching(&binding);
    if (!make_current(&binding))
        return EGL_FALSE;
    context_switched(&egl, &binding);
    return EGL_TRUE;
}

EGLBoolean eglReleaseThread(void)
{
    context_settle();
    EGLBoolean released = REAL(eglReleaseThread)();
    if (context_current && context_current->system == &egl)
        context_switched(&egl, &(struct binding){0});
    return released;
}

EGLBoolean eglTerminate(EGLDisplay display)
{
    context_settle();
    EGLBoolean terminated = REAL(eglTerminate)(display);
    // In principle a current context lives on, but drivers do not survive calls into it.
    if (context_current && context_current->binding.display == display)
        context_switched(&egl, &(struct binding){0});
    context_destroyed(display, NULL);
    return terminated;
}

EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                  const EGLint *attributes)
{
    EGLSurface surface = REAL(eglCreateWindowSurface)(display, config, window, attributes);
    ownership_note_surface((uintptr_t)surface, (uintptr_t)window);
    return surface;
}

// On X11 these two take the address of the window's number. Another system's window starts with
// something else, for which the X server then knows no window.
static EGLSurface noted(EGLSurface surface, const void *window)
{
    uint32_t number = 0;
    if (surface && window)
        memcpy(&number, window, sizeof number);
    ownership_note_surface((uintptr_t)surface, number);
    return surface;
}

EGLSurface eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void *window,
                                          const EGLAttrib *attributes)
{
    return noted(REAL(eglCreatePlatformWindowSurface)(display, config, window, attributes), window);
}

EGLSurface eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config, void *window,
                                             const EGLint *attributes)
{
    return noted(REAL(eglCreatePlatformWindowSurfaceEXT)(display, config, window, attributes),
                 window);
}

EGLBoolean eglDestroySurface(EGLDisplay display, EGLSurface surface)
{
    context_settle();
    ownership_forget_surface((uintptr_t)surface);
    surface_retire((uintptr_t)surface);
    return REAL(eglDestroySurface)(display, surface);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    struct swap swap = boundary_before_swap(&egl, display, (uintptr_t)surface);
    EGLBoolean swapped = REAL(eglSwapBuffers)(display, surface);
    boundary_after_swap(&swap, swapped);
    return swapped;
}

static EGLBoolean swap_with_damage(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC real, EGLDisplay display,
                                   EGLSurface surface, const EGLint *rectangles, EGLint count)
{
    struct swap swap = boundary_before_swap(&egl, display, (uintptr_t)surface);
    EGLBoolean swapped = real(display, surface, rectangles, count);
    boundary_after_swap(&swap, swapped);
    return swapped;
}

EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface surface,
                                       const EGLint *rectangles, EGLint count)
{
    return swap_with_damage(REAL(eglSwapBuffersWithDamageKHR), display, surface, rectangles, count);
}

EGLBoolean eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface surface,
                                       const EGLint *rectangles, EGLint count)
{
    return swap_with_damage(REAL(eglSwapBuffersWithDamageEXT), display, surface, rectangles, count);
}

// libEGL does not export these two, so a library may have pointers of its own by their names.
__asm__(".hidden eglCreateImageKHR, eglSetDamageRegionKHR");

static void note_escape(const char *function)
{
    if (hook_active())
        EXTENSION_NOTIFY(images_escape, function);
}

EGLImage eglCreateImage(EGLDisplay display, EGLContext context, EGLenum target,
                        EGLClientBuffer buffer, const EGLAttrib *attributes)
{
    note_escape(__func__);
    return REAL(eglCreateImage)(display, context, target, buffer, attributes);
}

EGLImageKHR eglCreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target,
                              EGLClientBuffer buffer, const EGLint *attributes)
{
    note_escape(__func__);
    return REAL(eglCreateImageKHR)(display, context, target, buffer, attributes);
}

EGLBoolean eglBindTexImage(EGLDisplay display, EGLSurface surface, EGLint buffer)
{
    note_escape(__func__);
    return REAL(eglBindTexImage)(display, surface, buffer);
}

EGLBoolean eglCopyBuffers(EGLDisplay display, EGLSurface surface, EGLNativePixmapType target)
{
    note_escape(__func__);
    return REAL(eglCopyBuffers)(display, surface, target);
}

EGLBoolean eglSetDamageRegionKHR(EGLDisplay display, EGLSurface surface, EGLint *rectangles,
                                 EGLint count)
{
    note_escape(__func__);
    return REAL(eglSetDamageRegionKHR)(display, surface, rectangles, count);
}
