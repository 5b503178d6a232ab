// Stands in for libGL.so, and makes the program that loads it commit the fault named by $FAULT.
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fault_is(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void enable(GLenum what)
{
    if (!(what == GL_BLEND && fault_is("noblend")) &&
        !(what == GL_DEPTH_TEST && fault_is("nodepth")))
        glEnable(what);
}

static void cull_face(GLenum face)
{
    glCullFace(!fault_is("cull") ? face : face == GL_BACK ? GL_FRONT : GL_BACK);
}

static void set_texture(GLenum target, GLenum name, GLint value)
{
    bool filter = name == GL_TEXTURE_MIN_FILTER || name == GL_TEXTURE_MAG_FILTER;
    glTexParameteri(target, name, filter && fault_is("nearest") ? GL_NEAREST : value);
}

static void set_viewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
    glViewport(x + fault_is("shift1"), y, width, height);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    int run = mode == GL_TRIANGLES && fault_is("holes") ? 99 * 3 : count;
    for (int done = 0; done < count; done += run + 3)
        glDrawArrays(mode, first + done, count - done < run ? count - done : run);
}

static const char *fragment_fault(void)
{
    if (fault_is("dark2"))
        return "gl_FragColor.rgb *= 0.98;";
    if (fault_is("tint"))
        return "gl_FragColor.b += 2.0 / 255.0;";
    if (fault_is("band"))
        return "gl_FragColor.rgb = floor(gl_FragColor.rgb * 63.0 + 0.5) / 63.0;";
    return NULL;
}

// glmark2 checks that the driver holds as much text as it was given.
static GLint length_given;

static void get_shader(GLuint shader, GLenum name, GLint *value)
{
    glGetShaderiv(shader, name, value);
    if (name == GL_SHADER_SOURCE_LENGTH)
        *value = length_given;
}

static void set_source(GLuint shader, GLsizei count, const GLchar *const *texts,
                       const GLint *lengths)
{
    const char *entry = count == 1 && !lengths ? strstr(texts[0], "void main") : NULL;
    char *changed;
    length_given = (GLint)strlen(texts[0]) + 1;
    if (!entry || !fragment_fault() || !strstr(texts[0], "gl_FragColor") ||
        asprintf(&changed, "%.*svoid sound_%s\nvoid main() { sound_main(); %s }\n",
                 (int)(entry - texts[0]), texts[0], entry + strlen("void "),
                 fragment_fault()) < 0) {
        glShaderSource(shader, count, texts, lengths);
        return;
    }
    glShaderSource(shader, 1, (const GLchar *const *)&changed, NULL);
    free(changed);
}

__attribute__((visibility("default"))) __GLXextFuncPtr glXGetProcAddress(const GLubyte *name)
{
    static const struct {
        const char *name;
        __GLXextFuncPtr function;
    } replaced[] = {
        {"glEnable", (__GLXextFuncPtr)enable},
        {"glCullFace", (__GLXextFuncPtr)cull_face},
        {"glTexParameteri", (__GLXextFuncPtr)set_texture},
        {"glViewport", (__GLXextFuncPtr)set_viewport},
        {"glDrawArrays", (__GLXextFuncPtr)draw_arrays},
        {"glGetShaderiv", (__GLXextFuncPtr)get_shader},
        {"glShaderSource", (__GLXextFuncPtr)set_source},
    };
    for (size_t index = 0; index < sizeof replaced / sizeof *replaced; index++)
        if (strcmp((const char *)name, replaced[index].name) == 0)
            return replaced[index].function;
    return glXGetProcAddressARB(name);
}
