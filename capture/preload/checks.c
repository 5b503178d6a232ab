#include "capture/preload/checks.h"

#include "capture/memory/ledger.h"
#include "capture/preload/context.h"
#include "capture/preload/enum_names.h"
#include "capture/preload/hook.h"
#include "capture/preload/messages.h"

#include <glob.h>
#include <stdio.h>

// GLX_CONTEXT_OPENGL_NO_ERROR_ARB and EGL_CONTEXT_OPENGL_NO_ERROR_KHR
#define CONTEXT_NO_ERROR 0x31B3
#define NOT_A_CAPABILITY 0xFFFFu
// GL has a flag for each kind of error, and a lost context raises its own for ever.
enum {
    MAX_PENDING_ERRORS = 8
};

static enum capture_message_type classify(GLenum type)
{
    switch (type) {
    case GL_DEBUG_TYPE_ERROR:
        return CAPTURE_MESSAGE_ERROR;
    case GL_DEBUG_TYPE_PERFORMANCE:
        return CAPTURE_MESSAGE_PERFORMANCE;
    case GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR:
        return CAPTURE_MESSAGE_UNDEFINED;
    case GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR:
        return CAPTURE_MESSAGE_DEPRECATED;
    case GL_DEBUG_TYPE_PORTABILITY:
        return CAPTURE_MESSAGE_PORTABILITY;
    default:
        return CAPTURE_MESSAGE_OTHER;
    }
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *text, const void *user)
{
    struct hook_context *context = (struct hook_context *)user;
    if (context_busy) {
        context->checks.heard = true;
        return;
    }
    if (type != GL_DEBUG_TYPE_PUSH_GROUP && type != GL_DEBUG_TYPE_POP_GROUP) {
        // An inserted message with a length need not be terminated.
        char terminated[4096];
        snprintf(terminated, sizeof terminated, "%.*s", length, text);
        messages_add(context_surface_key(context), classify(type), "", terminated,
                     context->groups.path);
    }
    debug_view_deliver(&context->checks.view,
                       &(struct debug_message){source, type, id, severity, length, text});
}

// A driver may run the program's calls on a thread of its own, which synchronous debug output
// stops. Mesa calls that thread "PROGRAM:gl0". Of other drivers nothing is known.
static bool may_have_command_thread(const struct gl_api *gl)
{
    glob_t threads;
    if (!gl->mesa || glob("/proc/self/task/*/comm", GLOB_NOSORT, NULL, &threads) != 0)
        return true;
    bool found = false;
    for (size_t i = 0; i < threads.gl_pathc && !found; i++) {
        char name[32];
        FILE *file = fopen(threads.gl_pathv[i], "re");
        found = file && fgets(name, sizeof name, file) && strstr(name, "gl0\n");
        if (file)
            fclose(file);
    }
    globfree(&threads);
    return found;
}

// Drivers may offer debug output and say nothing outside debug contexts, and errors can be switched
// off in ways that no query shows. So the hook makes one mistake and sees who reports it.
uint32_t checks_start(struct hook_context *context)
{
    const struct gl_api *gl = &context->gl;
    struct gl_checks *checks = &context->checks;
    bool has_flags = gl->version >= (gl->es ? 32 : 30);
    // Each question that the ledger asks of GL waits for that thread too.
    bool synchronises =
        ledger_wants_objects() || (hook_config.flags & CAPTURE_WANT_API_CHECKS && gl->debug_output);
    uint32_t stops_thread = synchronises && *hook_config.tool && may_have_command_thread(gl)
                                ? CAPTURE_CHECKS_STOP_THREAD
                                : 0;
    if (!(hook_config.flags & CAPTURE_WANT_API_CHECKS) ||
        (has_flags && gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT))
        return stops_thread;
    if (gl->debug_output) {
        debug_view_start(&checks->view, gl);
        gl->DebugMessageCallback(on_message, context);
        gl->DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
        gl->Enable(GL_DEBUG_OUTPUT);
        gl->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS); // for backtraces, and to know whose call it was
    }
    checks_discard_own(context);
    checks->heard = false;
    gl->Enable(NOT_A_CAPABILITY);
    bool flagged = gl->GetError() != GL_NO_ERROR;
    if (checks->heard)
        checks->active = CAPTURE_CHECK_GL_DEBUG_OUTPUT;
    else if (flagged)
        checks->active = CAPTURE_CHECK_GL_GET_ERROR;
    return checks->active | stops_thread;
}

void checks_free(struct gl_checks *checks)
{
    debug_view_free(&checks->view);
}

static void record_polled(struct hook_context *context, GLenum error)
{
    context->checks.errors_taken += error != GL_NO_ERROR;
    if (error == GL_NO_ERROR || context->checks.active != CAPTURE_CHECK_GL_GET_ERROR)
        return;
    char text[96];
    const char *name = gl_error_name(error);
    snprintf(text, sizeof text, "%s%s (0x%04x) from glGetError", name ? "GL_" : "",
             name ? name : "An unknown error", error);
    messages_add_late(context_surface_key(context), "", text, context->groups.path);
}

bool checks_set_aside(struct hook_context *context)
{
    int found = 0;
    for (GLenum error; found < MAX_PENDING_ERRORS && (error = context->gl.GetError()); found++) {
        record_polled(context, error);
        if (!context->checks.set_aside)
            context->checks.set_aside = error;
    }
    return found > 0;
}

void checks_discard_own(struct hook_context *context)
{
    for (int i = 0; i < MAX_PENDING_ERRORS && context->gl.GetError(); i++)
        continue;
}

void checks_poll(struct hook_context *context)
{
    if (context->checks.active == CAPTURE_CHECK_GL_GET_ERROR)
        checks_set_aside(context);
}

GLenum checks_program_error(struct hook_context *context, GLenum from_driver)
{
    record_polled(context, from_driver);
    // GL keeps the first error and records no other until it has been asked for.
    GLenum first = context->checks.set_aside;
    context->checks.set_aside = GL_NO_ERROR;
    return first ? first : from_driver;
}

int *checks_keep_errors_on(const int *attributes, int terminator)
{
    if (!attributes || !hook_active() || !(hook_config.flags & CAPTURE_WANT_API_CHECKS))
        return NULL;
    size_t length = 0, kept = 0;
    while (attributes[length] != terminator)
        length += 2;
    int *copy = malloc((length + 1) * sizeof *copy);
    if (!copy)
        return NULL;
    for (size_t i = 0; i < length; i += 2) {
        if (attributes[i] != CONTEXT_NO_ERROR) {
            copy[kept++] = attributes[i];
            copy[kept++] = attributes[i + 1];
        }
    }
    copy[kept] = terminator;
    return copy;
}
