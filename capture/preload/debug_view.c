#include "capture/preload/debug_view.h"

#include <stdlib.h>
#include <string.h>

struct debug_rule {
    GLenum source, type, severity;
    GLuint id;
    int depth; // a rule lasts until its debug group is popped
    bool has_id, enabled;
};

void debug_view_start(struct debug_view *view, const struct gl_api *gl)
{
    GLint capacity = gl_integer(gl, GL_MAX_DEBUG_LOGGED_MESSAGES);
    view->started = true;
    view->output = gl->IsEnabled(GL_DEBUG_OUTPUT);
    view->log_capacity = capacity < DEBUG_VIEW_MAX_LOG ? capacity : DEBUG_VIEW_MAX_LOG;
}

void debug_view_free(struct debug_view *view)
{
    while (view->log_count > 0)
        free((void *)view->log[--view->log_count].text);
    free(view->rules);
}

static bool covers(GLenum rule, GLenum value)
{
    return rule == GL_DONT_CARE || rule == value;
}

static bool passes_filters(const struct debug_view *view, const struct debug_message *message)
{
    for (size_t i = view->rule_count; i-- > 0;) {
        const struct debug_rule *rule = &view->rules[i];
        if (covers(rule->source, message->source) && covers(rule->type, message->type) &&
            covers(rule->severity, message->severity) && (!rule->has_id || rule->id == message->id))
            return rule->enabled;
    }
    return message->severity != GL_DEBUG_SEVERITY_LOW;
}

void debug_view_deliver(struct debug_view *view, const struct debug_message *message)
{
    if (!view->output || !passes_filters(view, message))
        return;
    if (view->callback) {
        view->callback(message->source, message->type, message->id, message->severity,
                       message->length, message->text, view->user);
    } else if (view->log_count < view->log_capacity) {
        struct debug_message *entry = &view->log[view->log_count];
        *entry = *message;
        entry->text = strndup(message->text, (size_t)message->length);
        if (entry->text) {
            entry->length = (GLsizei)strlen(entry->text);
            view->log_count++;
        }
    }
}

// A rule replaces its twin, so that a program that sets filters every frame needs no more room.
static void add_rule(struct debug_view *view, struct debug_rule rule)
{
    size_t kept = 0;
    for (size_t i = 0; i < view->rule_count; i++) {
        const struct debug_rule *old = &view->rules[i];
        if (old->source != rule.source || old->type != rule.type || old->id != rule.id ||
            old->severity != rule.severity || old->has_id != rule.has_id ||
            old->depth != rule.depth)
            view->rules[kept++] = *old;
    }
    view->rule_count = kept;
    struct debug_rule *grown = realloc(view->rules, (kept + 1) * sizeof *grown);
    if (grown) {
        view->rules = grown;
        grown[view->rule_count++] = rule;
    }
}

// The call goes on as one that enables, which changes nothing but lets the driver find mistakes.
static void control(struct debug_view *view, struct gl_call *call, int depth)
{
    GLsizei count = CALL_ARGUMENT(call, 3, GLsizei);
    const GLuint *ids = CALL_ARGUMENT(call, 4, const GLuint *);
    struct debug_rule rule = {.source = CALL_ARGUMENT(call, 0, GLenum),
                              .type = CALL_ARGUMENT(call, 1, GLenum),
                              .severity = CALL_ARGUMENT(call, 2, GLenum),
                              .depth = depth,
                              .has_id = count != 0,
                              .enabled = CALL_ARGUMENT(call, 5, GLboolean)};
    CALL_ARGUMENT(call, 5, GLboolean) = GL_TRUE;
    if (count == 0)
        add_rule(view, rule);
    if (rule.source == GL_DONT_CARE || rule.type == GL_DONT_CARE || rule.severity != GL_DONT_CARE)
        return;
    for (GLsizei i = 0; ids && i < count; i++) {
        rule.id = ids[i];
        add_rule(view, rule);
    }
}

static void read_log(struct debug_view *view, struct gl_call *call)
{
    GLsizei room = CALL_ARGUMENT(call, 1, GLsizei);
    GLchar *text = CALL_ARGUMENT(call, 7, GLchar *);
    if (text && room < 0)
        return; // the driver raises the error
    GLuint count = 0;
    for (; count < CALL_ARGUMENT(call, 0, GLuint) && (int)count < view->log_count; count++) {
        const struct debug_message *entry = &view->log[count];
        GLsizei size = entry->length + 1;
        if (text && size > room)
            break;
        if (text) {
            text = mempcpy(text, entry->text, (size_t)size);
            room -= size;
        }
        const GLuint fields[] = {entry->source, entry->type, entry->id, entry->severity,
                                 (GLuint)size};
        for (int i = 0; i < 5; i++)
            if (CALL_ARGUMENT(call, 2 + i, GLuint *))
                CALL_ARGUMENT(call, 2 + i, GLuint *)[count] = fields[i];
        free((void *)entry->text);
    }
    view->log_count -= (int)count;
    memmove(view->log, view->log + count, (size_t)view->log_count * sizeof *view->log);
    CALL_RESULT(call, GLuint) = count;
    call->skip = true;
}

static void set_switch(struct debug_view *view, struct gl_call *call)
{
    GLenum name = CALL_ARGUMENT(call, 0, GLenum);
    if (name != GL_DEBUG_OUTPUT && name != GL_DEBUG_OUTPUT_SYNCHRONOUS)
        return;
    *(name == GL_DEBUG_OUTPUT ? &view->output : &view->synchronous) = call->id == CALL_glEnable;
    call->skip = true;
}

void debug_view_before(struct debug_view *view, struct gl_call *call, int depth)
{
    switch (call->id) {
    case CALL_glEnable:
    case CALL_glDisable:
        set_switch(view, call);
        break;
    case CALL_glDebugMessageCallback:
        view->callback = CALL_ARGUMENT(call, 0, GLDEBUGPROC);
        view->user = CALL_ARGUMENT(call, 1, const void *);
        call->skip = true;
        break;
    case CALL_glDebugMessageControl:
        control(view, call, depth);
        break;
    case CALL_glGetDebugMessageLog:
        read_log(view, call);
        break;
    case CALL_glPopDebugGroup:
        while (depth > 0 && view->rule_count && view->rules[view->rule_count - 1].depth == depth)
            view->rule_count--;
        break;
    default:
        break;
    }
}

// Negative for state that is not kept here.
static GLint value_of(const struct debug_view *view, const struct gl_call *call)
{
    switch (CALL_ARGUMENT(call, 0, GLenum)) {
    case GL_DEBUG_OUTPUT:
        return view->output;
    case GL_DEBUG_OUTPUT_SYNCHRONOUS:
        return view->synchronous;
    case GL_DEBUG_LOGGED_MESSAGES:
        return view->log_count;
    case GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH:
        return view->log_count ? view->log[0].length + 1 : 0;
    default:
        return -1;
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ANSWER(type, value)                              \
    if (value_of(view, call) >= 0)                       \
        *CALL_ARGUMENT(call, 1, type *) = (type)(value); \
    break
// NOLINTEND(bugprone-macro-parentheses)

void debug_view_after(const struct debug_view *view, struct gl_call *call)
{
    switch (call->id) {
    case CALL_glIsEnabled:
        if (value_of(view, call) >= 0)
            CALL_RESULT(call, GLboolean) = value_of(view, call) > 0;
        break;
    case CALL_glGetBooleanv:
        ANSWER(GLboolean, value_of(view, call) > 0);
    case CALL_glGetIntegerv:
        ANSWER(GLint, value_of(view, call));
    case CALL_glGetInteger64v:
        ANSWER(GLint64, value_of(view, call));
    case CALL_glGetFloatv:
        ANSWER(GLfloat, value_of(view, call));
    case CALL_glGetDoublev:
        ANSWER(GLdouble, value_of(view, call));
    case CALL_glGetPointerv:
        if (CALL_ARGUMENT(call, 0, GLenum) == GL_DEBUG_CALLBACK_FUNCTION)
            *CALL_ARGUMENT(call, 1, void **) = (void *)view->callback;
        else if (CALL_ARGUMENT(call, 0, GLenum) == GL_DEBUG_CALLBACK_USER_PARAM)
            *CALL_ARGUMENT(call, 1, const void **) = view->user;
        break;
    default:
        break;
    }
}
