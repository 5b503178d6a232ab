#include "capture/gl/api.h"

#include <stdlib.h>
#include <string.h>

GLint gl_integer(const struct gl_api *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

bool gl_has_extension(const struct gl_api *gl, const char *name)
{
    if (gl->version >= 30) {
        for (GLint i = gl_integer(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
            const char *extension = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
            if (extension && strcmp(extension, name) == 0)
                return true;
        }
        return false;
    }
    size_t length = strlen(name);
    const char *list = (const char *)gl->GetString(GL_EXTENSIONS);
    for (; list && (list = strstr(list, name)); list += length)
        if (list[length] == ' ' || list[length] == '\0')
            return true;
    return false;
}

static bool since(const struct gl_api *gl, int version, const char *extension)
{
    return gl->version >= version || gl_has_extension(gl, extension);
}

static void find_desktop_features(struct gl_api *gl)
{
    if (gl->version >= 32)
        gl->core = gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT;
    else if (gl->version == 31)
        gl->core = !gl_has_extension(gl, "GL_ARB_compatibility");
    gl->fixed_function =
        !gl->core && !(gl->version >= 30 &&
                       gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    gl->framebuffers = gl->blit = since(gl, 30, "GL_ARB_framebuffer_object");
    gl->pack_buffers = since(gl, 21, "GL_ARB_pixel_buffer_object");
    gl->fenced_buffers = gl->pack_buffers && since(gl, 32, "GL_ARB_sync") &&
                         since(gl, 30, "GL_ARB_map_buffer_range");
    gl->pack_rows = gl->read_bgra = gl->read_depth = gl->texture_levels = true;
    gl->srgb_switch = since(gl, 30, "GL_ARB_framebuffer_sRGB");
    gl->direct_state = since(gl, 45, "GL_ARB_direct_state_access");
    gl->debug_output = since(gl, 43, "GL_KHR_debug");
}

static void find_es_features(struct gl_api *gl)
{
    gl->framebuffers = gl->version >= 20;
    gl->blit = gl->fenced_buffers = gl->version >= 30;
    gl->pack_buffers = since(gl, 30, "GL_NV_pixel_buffer_object");
    gl->pack_rows = since(gl, 30, "GL_NV_pack_subimage");
    gl->read_bgra = gl_has_extension(gl, "GL_EXT_read_format_bgra");
    gl->read_depth = gl_has_extension(gl, "GL_NV_read_depth");
    gl->srgb_switch = gl_has_extension(gl, "GL_EXT_sRGB_write_control");
    gl->texture_levels = gl->version >= 31;
    gl->debug_output = since(gl, 32, "GL_KHR_debug");
    if (gl->debug_output && gl->version < 32) {
        gl->DebugMessageCallback =
            (PFNGLDEBUGMESSAGECALLBACKPROC)gl->resolve("glDebugMessageCallbackKHR");
        gl->DebugMessageControl =
            (PFNGLDEBUGMESSAGECONTROLPROC)gl->resolve("glDebugMessageControlKHR");
    }
}

bool gl_api_load(struct gl_api *gl, gl_resolver resolve)
{
    *gl = (struct gl_api){.resolve = resolve};
#define LOAD(result, name, ...) gl->name = (result(*)(__VA_ARGS__))resolve("gl" #name);
    GL_API_FUNCTIONS(LOAD)
#undef LOAD
    const char *version = gl->GetString ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!version)
        return false;
    gl->es = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    gl->mesa = strstr(version, " Mesa ") != NULL;
    char *minor;
    gl->version = 10 * (int)strtol(version + strcspn(version, "0123456789"), &minor, 10);
    if (*minor == '.')
        gl->version += (int)strtol(minor + 1, NULL, 10);
    if (gl->es)
        find_es_features(gl);
    else
        find_desktop_features(gl);
    gl->pack_invert = gl_has_extension(gl, "GL_MESA_pack_invert");
    gl->pack_reverse = gl_has_extension(gl, "GL_ANGLE_pack_reverse_row_order");
    return true;
}
