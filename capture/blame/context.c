#include "capture/blame/context.h"

#include "capture/blame/brackets.h"
#include "capture/blame/lists.h"
#include "capture/preload/enum_names.h"

#include <pthread.h>
#include <unistd.h>

_Atomic uint64_t blame_links[BLAME_KEPT_PROGRAMS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool offers(const struct gl_api *gl, int desktop, int es, const char *desktop_extension)
{
    if (gl->es)
        return gl->version >= es;
    return gl->version >= desktop || (desktop_extension && gl_has_extension(gl, desktop_extension));
}

static void find_features(struct blame_context *context)
{
    const struct gl_api *gl = context->gl;
    context->shaders = gl->version >= 20;
    context->samplers = offers(gl, 33, 30, "GL_ARB_sampler_objects");
    context->pipelines = offers(gl, 41, 31, "GL_ARB_separate_shader_objects");
    context->storage_buffers = offers(gl, 43, 31, "GL_ARB_shader_storage_buffer_object");
    context->has_atomic_counters = offers(gl, 42, 31, "GL_ARB_shader_atomic_counters");
    context->fetches_depth =
        gl->es && gl_has_extension(gl, "GL_ARM_shader_framebuffer_fetch_depth_stencil");
    context->texture_storage = offers(gl, 42, 30, "GL_ARB_texture_storage");
    context->stencil_texturing = offers(gl, 43, 31, "GL_ARB_stencil_texturing");
    context->uniform_blocks = offers(gl, 31, 30, NULL);
    context->indexed_masks = offers(gl, 30, 32, NULL);
    context->layered_targets = gl->version >= 32;
    context->indexed_scissors = !gl->es && offers(gl, 41, 0, "GL_ARB_viewport_array");
    context->float_targets =
        offers(gl, 30, 32, NULL) || gl_has_extension(gl, "GL_EXT_color_buffer_float");
    context->draw_buffers = offers(gl, 20, 30, NULL) ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
    if (context->draw_buffers > BLAME_MAX_DRAW_BUFFERS)
        context->draw_buffers = BLAME_MAX_DRAW_BUFFERS;
}

struct blame_context *blame_context_create(struct hook_context *hook)
{
    const struct gl_api *gl = &hook->gl;
    struct blame_context *context = blame_resize(NULL, 1, sizeof *context);
    *context = (struct blame_context){.hook = hook, .gl = gl};
#define LOAD(result, name, ...) context->name = (result(*)(__VA_ARGS__))gl->resolve("gl" #name);
    BLAME_FUNCTIONS(LOAD)
#undef LOAD
    if (gl->es && gl->version < 32)
        context->GetObjectLabel = (PFNGLGETOBJECTLABELPROC)gl->resolve("glGetObjectLabelKHR");
    find_features(context);
    context->brackets = blame_resize(NULL, 1, sizeof *context->brackets);
    memset(context->brackets, 0, sizeof *context->brackets);
    context->linked = blame_resize(NULL, BLAME_KEPT_PROGRAMS, sizeof *context->linked);
    memset(context->linked, 0, BLAME_KEPT_PROGRAMS * sizeof *context->linked);
    return context;
}

void blame_context_free(struct blame_context *context)
{
    if (!context)
        return;
    for (size_t i = 0; i < BLAME_KEPT_PROGRAMS; i++)
        free(context->linked[i].textures);
    free(context->linked);
    free(context->brackets->partial_lists);
    free(context->brackets);
    free(context->twins);
    free(context);
}

static void note_query(struct blame_context *context, GLenum kind, bool begins)
{
    if (kind == GL_SAMPLES_PASSED || kind == GL_ANY_SAMPLES_PASSED ||
        kind == GL_ANY_SAMPLES_PASSED_CONSERVATIVE)
        context->counts_samples = begins;
    else if (kind != GL_TIME_ELAPSED)
        context->counters += begins ? 1 : -(context->counters > 0);
}

static void follow_query(struct blame_context *context, const struct gl_call *call)
{
    switch (call->id) {
    case CALL_glBeginQuery:
    case CALL_glBeginQueryIndexed:
        note_query(context, CALL_ARGUMENT(call, 0, GLenum), true);
        break;
    case CALL_glEndQuery:
    case CALL_glEndQueryIndexed:
        note_query(context, CALL_ARGUMENT(call, 0, GLenum), false);
        break;
    case CALL_glBeginTransformFeedback:
        context->counters++;
        break;
    case CALL_glEndTransformFeedback:
        context->counters -= context->counters > 0;
        break;
    case CALL_glBeginConditionalRender:
        context->condition = CALL_ARGUMENT(call, 0, GLuint);
        context->condition_mode = CALL_ARGUMENT(call, 1, GLenum);
        break;
    case CALL_glEndConditionalRender:
        context->condition = 0;
        break;
    default:
        break;
    }
}

bool blame_context_follows(enum gl_call_id id, enum gl_call_kind kind)
{
    return kind == CALL_DRAW || kind == CALL_BEGIN || kind == CALL_LIST || kind == CALL_QUERY ||
           kind == CALL_SHADER || id == CALL_glBindTexture || blame_lists_watch(id);
}

void blame_context_follow(struct blame_context *context, const struct gl_call *call)
{
    if (call->id == CALL_glBindTexture)
        context->texture_targets[CALL_ARGUMENT(call, 1, GLuint) % BLAME_TARGET_HINTS] =
            (uint16_t)CALL_ARGUMENT(call, 0, GLenum);
    else if (call->kind == CALL_QUERY)
        follow_query(context, call);
    else if (call->id == CALL_glCreateShaderProgramv)
        blame_links[CALL_RESULT(call, GLuint) % BLAME_KEPT_PROGRAMS]++;
    else if (call->id == CALL_glLinkProgram || call->id == CALL_glProgramBinary)
        blame_links[CALL_ARGUMENT(call, 0, GLuint) % BLAME_KEPT_PROGRAMS]++;
    blame_lists_follow(context, call);
    blame_brackets_follow(context->brackets, call);
}

void blame_enter(struct blame_context *context)
{
    static locale_t plain;
    const struct gl_api *gl = context->gl;
    pthread_mutex_lock(&lock);
    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    context->locale = uselocale(plain);
    checks_set_aside(context->hook);
    context->debug_paused = gl->debug_output && gl->IsEnabled(GL_DEBUG_OUTPUT);
    if (context->debug_paused)
        gl->Disable(GL_DEBUG_OUTPUT);
}

void blame_leave(struct blame_context *context)
{
    checks_discard_own(context->hook);
    if (context->debug_paused)
        context->gl->Enable(GL_DEBUG_OUTPUT);
    uselocale(context->locale);
    pthread_mutex_unlock(&lock);
}

uintptr_t blame_name_space(const struct blame_context *context)
{
    return context->hook->shares_names ? 0 : (uintptr_t)context->hook->binding.context;
}

struct blame_framebuffers blame_framebuffer_bind(const struct blame_context *context, GLuint name)
{
    const struct gl_api *gl = context->gl;
    struct blame_framebuffers saved = {0};
    if (!gl->framebuffers)
        return saved;
    saved.draw = gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    saved.read = gl->blit ? gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING) : saved.draw;
    gl->BindFramebuffer(GL_FRAMEBUFFER, name);
    return saved;
}

void blame_framebuffer_restore(const struct blame_context *context, struct blame_framebuffers saved)
{
    const struct gl_api *gl = context->gl;
    if (gl->framebuffers)
        gl->BindFramebuffer(GL_FRAMEBUFFER, (GLuint)saved.draw);
    if (saved.read != saved.draw)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)saved.read);
}

void blame_colour_mask_get(const struct blame_context *context, int draw_buffer, GLboolean mask[4])
{
    if (context->indexed_masks)
        context->GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)draw_buffer, mask);
    else
        context->GetBooleanv(GL_COLOR_WRITEMASK, mask);
}

void blame_colour_mask_set(const struct blame_context *context, int draw_buffer,
                           const GLboolean mask[4])
{
    if (context->indexed_masks)
        context->ColorMaski((GLuint)draw_buffer, mask[0], mask[1], mask[2], mask[3]);
    else
        context->ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

struct blame_scissor blame_scissor_get(const struct blame_context *context)
{
    struct blame_scissor scissor = {.enabled = context->gl->IsEnabled(GL_SCISSOR_TEST)};
    context->gl->GetIntegerv(GL_SCISSOR_BOX, scissor.box);
    return scissor;
}

void blame_scissor_set(const struct blame_context *context, struct blame_scissor scissor)
{
    const GLint *box = scissor.box;
    if (context->indexed_scissors) {
        (scissor.enabled ? context->Enablei : context->Disablei)(GL_SCISSOR_TEST, 0);
        context->ScissorIndexed(0, box[0], box[1], box[2], box[3]);
    } else {
        (scissor.enabled ? context->gl->Enable : context->gl->Disable)(GL_SCISSOR_TEST);
        context->Scissor(box[0], box[1], box[2], box[3]);
    }
}

bool blame_scissor_passes(const struct blame_context *context, int x, int y)
{
    struct blame_scissor scissor = blame_scissor_get(context);
    int64_t across = (int64_t)x - scissor.box[0], up = (int64_t)y - scissor.box[1];
    return !scissor.enabled ||
           (across >= 0 && up >= 0 && across < scissor.box[2] && up < scissor.box[3]);
}

void blame_put_enum(struct blame_text *text, const char *key, GLenum value)
{
    const char *name = gl_enum_name(value);
    char number[16];
    if (!name)
        snprintf(number, sizeof number, "0x%04X", value);
    blame_put_text(text, key, name ? name : number);
}

void blame_object_label(const struct blame_context *context, GLenum kind, GLuint name,
                        char label[BLAME_LABEL_SIZE])
{
    *label = '\0';
    // An object that was deleted while in use is still there, but has no name to ask by.
    bool exists = name && context->gl->debug_output &&
                  (kind == GL_TEXTURE        ? context->IsTexture(name)
                   : kind == GL_RENDERBUFFER ? context->IsRenderbuffer(name)
                                             : true);
    if (exists)
        context->GetObjectLabel(kind, name, BLAME_LABEL_SIZE, NULL, label);
}

void blame_put_object(struct blame_text *text, const struct blame_context *context, GLenum kind,
                      GLuint name)
{
    char label[BLAME_LABEL_SIZE];
    blame_object_label(context, kind, name, label);
    blame_put_number(text, "name", name);
    if (*label)
        blame_put_text(text, "label", label);
}
