// Stands in for libEGL. It hands out its own glEnable and swap, which call the real ones by name.
// Each swap adds a dot to the file wrapper.log.
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void enable(GLenum what)
{
    glEnable(what);
}

static EGLBoolean swap(EGLDisplay display, EGLSurface surface)
{
    FILE *log = fopen("wrapper.log", "ae");
    if (!log || fputc('.', log) == EOF || fclose(log) != 0)
        abort();
    return eglSwapBuffers(display, surface);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    if (strcmp(procname, "glEnable") == 0)
        return (__eglMustCastToProperFunctionPointerType)enable;
    if (strcmp(procname, "eglSwapBuffers") == 0)
        return (__eglMustCastToProperFunctionPointerType)swap;
    return ((PFNEGLGETPROCADDRESSPROC)dlsym(RTLD_NEXT, "eglGetProcAddress"))(procname);
}
