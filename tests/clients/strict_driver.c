// Preloaded behind the hook, this makes the driver another maker's, which allows no more than the
// specifications do. $LACKS names an extension to leave out. With $OWN_READ_FORMAT_RGBA, GLES has
// no read format but RGBA.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*function)(void);

static function (*real_lookup)(const char *name);
#define REAL(name) ((__typeof__(&(name)))real_lookup(#name))

static const GLubyte *get_string(GLenum name)
{
    static char version[128];
    const char *text = (const char *)REAL(glGetString)(name);
    const char *maker = text && name == GL_VERSION ? strstr(text, " Mesa ") : NULL;
    if (!maker)
        return (const GLubyte *)text;
    snprintf(version, sizeof version, "%.*s Strict 1.0", (int)(maker - text), text);
    return (const GLubyte *)version;
}

static bool lacks(const char *extension)
{
    const char *left_out = getenv("LACKS");
    return extension && left_out && strcmp(extension, left_out) == 0;
}

static const GLubyte *get_string_at(GLenum name, GLuint index)
{
    const GLubyte *text = REAL(glGetStringi)(name, index);
    return lacks((const char *)text) ? (const GLubyte *)"" : text;
}

static void get_integers(GLenum name, GLint *values)
{
    REAL(glGetIntegerv)(name, values);
    if (name == GL_IMPLEMENTATION_COLOR_READ_FORMAT && getenv("OWN_READ_FORMAT_RGBA"))
        *values = GL_RGBA;
}

static bool gles_allows(GLenum format, GLenum type)
{
    GLint own_format = 0;
    if (format == GL_BGRA)
        get_integers(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &own_format);
    if (format == GL_DEPTH_COMPONENT)
        return type == GL_UNSIGNED_SHORT || type == GL_FLOAT ||
               (type == GL_UNSIGNED_INT_24_8 && !lacks("GL_NV_read_depth_stencil"));
    return format != GL_BGRA || own_format == GL_BGRA;
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels)
{
    bool es = strstr((const char *)get_string(GL_VERSION), "OpenGL ES") != NULL;
    REAL(glReadPixels)
    (x, y, width, height, format, !es || gles_allows(format, type) ? type : 0, pixels);
}

static function look_up(const char *next, const char *name)
{
    real_lookup = (function(*)(const char *))dlsym(RTLD_NEXT, next);
    return strcmp(name, "glGetString") == 0     ? (function)get_string
           : strcmp(name, "glGetStringi") == 0  ? (function)get_string_at
           : strcmp(name, "glGetIntegerv") == 0 ? (function)get_integers
           : strcmp(name, "glReadPixels") == 0  ? (function)read_pixels
                                                : real_lookup(name);
}

function eglGetProcAddress(const char *name)
{
    return look_up("eglGetProcAddress", name);
}

function glXGetProcAddressARB(const char *name)
{
    return look_up("glXGetProcAddressARB", name);
}
