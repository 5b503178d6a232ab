// Another preloaded hook. Before each swap it paints the window magenta and adds a dot to the file
// overlay.log. $OVERLAY_FINDS says how it finds the real swap: "next", "library" or "proc". Built
// with REPLACES_DLSYM, it also answers the program's lookups, and its own pass by any other hook.
#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef REPLACES_DLSYM
static void *look_up(void *handle, const char *name)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4"};
    static __typeof__(&dlsym) real;
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
        real = (__typeof__(&dlsym))dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real ? real(handle, name) : NULL;
}
#else
#define look_up dlsym
#endif

static void *find(const char *library, const char *resolver, const char *name)
{
    const char *route = getenv("OVERLAY_FINDS");
    if (!route || strcmp(route, "next") == 0)
        return look_up(RTLD_NEXT, name);
    void *handle = dlopen(library, RTLD_LAZY);
    if (strcmp(route, "library") == 0)
        return look_up(handle, name);
    return ((void *(*)(const char *))look_up(handle, resolver))(name);
}
#define FROM_GLX(name) ((__typeof__(&(name)))find("libGL.so.1", "glXGetProcAddressARB", #name))
#define FROM_EGL(name) ((__typeof__(&(name)))find("libEGL.so.1", "eglGetProcAddress", #name))

static void paint(void)
{
    void *gl = dlopen("libGL.so.1", RTLD_LAZY);
    ((__typeof__(&glDisable))look_up(gl, "glDisable"))(GL_SCISSOR_TEST);
    ((__typeof__(&glClearColor))look_up(gl, "glClearColor"))(1, 0, 1, 1);
    ((__typeof__(&glClear))look_up(gl, "glClear"))(GL_COLOR_BUFFER_BIT);
    FILE *log = fopen("overlay.log", "ae");
    if (!log || fputc('.', log) == EOF || fclose(log) != 0)
        abort();
}

void glXSwapBuffers(Display *dpy, GLXDrawable drawable)
{
    paint();
    FROM_GLX(glXSwapBuffers)(dpy, drawable);
}

static EGLBoolean swap_egl(EGLDisplay display, EGLSurface surface)
{
    paint();
    return FROM_EGL(eglSwapBuffers)(display, surface);
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
    return swap_egl(dpy, surface);
}

#ifdef REPLACES_DLSYM
// The address of an exported function is that of the process's first one of that name. Overlays
// hand out both kinds of address.
static void *substitute(const char *name, void *found)
{
    return !found                                ? NULL
           : strcmp(name, "glXSwapBuffers") == 0 ? (void *)glXSwapBuffers
           : strcmp(name, "eglSwapBuffers") == 0 ? (void *)swap_egl
                                                 : found;
}

static void *(*real_resolver)(const char *name);

static void *resolve(const char *name)
{
    return substitute(name, real_resolver(name));
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *found = look_up(handle, name);
    if (!found || !strstr(name, "GetProcAddress"))
        return substitute(name, found);
    real_resolver = (void *(*)(const char *))found;
    return (void *)resolve;
}
#endif
