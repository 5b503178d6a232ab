// The OSMesa functions that the hook stands in for. They are declared here, because few systems
// have their header. A context draws into the program's memory, and counts as its own surface.
#include "capture/preload/osmesa.h"

#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"

struct osmesa_context;
typedef struct osmesa_context *OSMesaContext;

enum {
    OSMESA_WIDTH = 0x20,
    OSMESA_HEIGHT = 0x21
};

#pragma GCC visibility push(default)
gl_function OSMesaGetProcAddress(const char *name);
OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share);
OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits,
                                     GLint accumulation_bits, OSMesaContext share);
OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share);
void OSMesaDestroyContext(OSMesaContext context);
GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width,
                            GLsizei height);
void OSMesaGetIntegerv(GLint name, GLint *value);
#pragma GCC visibility pop

#define HOOKED(X)                 \
    X(OSMesaGetProcAddress)       \
    X(OSMesaCreateContext)        \
    X(OSMesaCreateContextExt)     \
    X(OSMesaCreateContextAttribs) \
    X(OSMesaDestroyContext)       \
    X(OSMesaMakeCurrent)          \
    X(OSMesaGetIntegerv)

enum {
    HOOKED(ENTRY_INDEX)
};
struct hook_entry osmesa_entries[] = {HOOKED(ENTRY_ROW){.name = NULL}};
#define REAL(function) ENTRY_REAL(osmesa_entries, function)

static gl_function resolve(const char *name)
{
    return REAL(OSMesaGetProcAddress)(name);
}

// The hook asks only about the current context.
static void surface_size(void *display, uintptr_t surface, int *width, int *height)
{
    (void)display, (void)surface;
    REAL(OSMesaGetIntegerv)(OSMESA_WIDTH, width);
    REAL(OSMesaGetIntegerv)(OSMESA_HEIGHT, height);
}

// A context reads where it draws, so the hook never has to make another current.
const struct window_system osmesa_system = {"osmesa", resolve, surface_size, .make_current = NULL};

gl_function osmesa_real(struct hook_entry *entry)
{
    gl_function real = atomic_load_explicit(&entry->real_in_osmesa, memory_order_relaxed);
    if (!real)
        entry->real_in_osmesa = real = resolve(entry->name);
    return real ? real : entry_real(entry);
}

gl_function OSMesaGetProcAddress(const char *name)
{
    return lookup_substitute(name, resolve(name), HOOK_CALLER());
}

// Here only so that the hook learns the real one by whichever route the program takes.
void OSMesaGetIntegerv(GLint name, GLint *value)
{
    REAL(OSMesaGetIntegerv)(name, value);
}

static OSMesaContext created(OSMesaContext context, OSMesaContext share)
{
    context_created(&osmesa_system, NULL, context, share);
    return context;
}

OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share)
{
    context_creating();
    return created(REAL(OSMesaCreateContext)(format, share), share);
}

OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits,
                                     GLint accumulation_bits, OSMesaContext share)
{
    context_creating();
    return created(
        REAL(OSMesaCreateContextExt)(format, depth_bits, stencil_bits, accumulation_bits, share),
        share);
}

OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share)
{
    context_creating();
    return created(REAL(OSMesaCreateContextAttribs)(attributes, share), share);
}

// Unlike GLX and EGL, OSMesa destroys even a current context at once.
void OSMesaDestroyContext(OSMesaContext context)
{
    context_settle();
    if (context_current && context_current->binding.context == context)
        context_switched(&osmesa_system, &(struct binding){0});
    REAL(OSMesaDestroyContext)(context);
    if (context)
        context_destroyed(NULL, context);
}

GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width,
                            GLsizei height)
{
    struct binding binding = {NULL, context, (uintptr_t)context, (uintptr_t)context};
    context_settle(); // the same context may get another buffer
    GLboolean switched = REAL(OSMesaMakeCurrent)(context, buffer, type, width, height);
    if (switched)
        context_switched(&osmesa_system, &binding);
    return switched;
}
