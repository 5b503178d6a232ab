// Blame's place in the hook: watches one frame, and follows beforehand only what it cannot ask for
// later.
#include "capture/blame/brackets.h"
#include "capture/blame/shaders.h"
#include "capture/blame/write.h"
#include "capture/preload/turns.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_bool watching;
static long calls_made; // in the frame; guarded by blame_enter

static void start(void)
{
    blame_plan_read();
    watching = blame_plan.frame == 0 || blame_plan.frame == BLAME_SOUGHT_FRAME;
}

static bool is_watching(void)
{
    return watching && (blame_plan.frame != BLAME_SOUGHT_FRAME || turns_frame_is_sought());
}

static bool watches(enum gl_call_id id, enum gl_call_kind kind)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return blame_call_writes(id, kind) || blame_context_follows(id, kind);
}

static void context_enter(struct hook_context *hook)
{
    if (!hook->extension_state)
        hook->extension_state = blame_context_create(hook);
}

static void context_free(struct hook_context *hook)
{
    struct blame_context *context = hook->extension_state;
    if (context)
        blame_write_free(context->write);
    blame_context_free(context);
}

static bool starts_write(const struct gl_call *call)
{
    if (call->id == CALL_glNewList)
        return CALL_ARGUMENT(call, 1, GLenum) == GL_COMPILE_AND_EXECUTE;
    return call->id == CALL_glBegin ||
           (call->id != CALL_glEnd && blame_call_writes(call->id, call->kind));
}

static void before(struct hook_context *hook, struct gl_call *call)
{
    struct blame_context *context = hook->extension_state;
    if (!is_watching() || blame_brackets_are_open(context->brackets) || !starts_write(call))
        return;
    blame_enter(context);
    blame_write_begin(context, call, calls_made++);
    blame_leave(context);
}

static void follow_program(struct blame_context *context, const struct gl_call *call)
{
    if (call->id == CALL_glCompileShader)
        return;
    blame_enter(context);
    if (call->id == CALL_glLinkProgram)
        blame_shaders_note(context, CALL_ARGUMENT(call, 0, GLuint));
    else if (call->id == CALL_glProgramBinary)
        blame_shaders_forget(context, CALL_ARGUMENT(call, 0, GLuint));
    else if (call->id == CALL_glCreateShaderProgramv && CALL_RESULT(call, GLuint)) {
        blame_shaders_forget(context, CALL_RESULT(call, GLuint));
        blame_shaders_add(context, CALL_RESULT(call, GLuint), CALL_ARGUMENT(call, 0, GLenum),
                          CALL_ARGUMENT(call, 2, const char *const *),
                          CALL_ARGUMENT(call, 1, GLsizei));
    }
    blame_leave(context);
}

static void after(struct hook_context *hook, struct gl_call *call)
{
    struct blame_context *context = hook->extension_state;
    if (call->kind == CALL_SHADER && !blame_brackets_are_open(context->brackets))
        follow_program(context, call);
    blame_context_follow(context, call);
    if (!context->write || blame_brackets_are_open(context->brackets))
        return;
    blame_enter(context);
    blame_write_end(context);
    blame_leave(context);
}

static struct blame_image image_that_was_read(const struct blame_context *context)
{
    const struct read_source *source = &context->hook->reads.source;
    if (source->kind == GL_RENDERBUFFER)
        return blame_renderbuffer_image(context, source->name);
    if (source->kind == GL_FRAMEBUFFER_DEFAULT) {
        struct blame_image window = blame_window_image(context, source->surface);
        window.name = source->name;
        return window;
    }
    struct blame_image image =
        blame_texture_image(context, source->name, source->target, source->level);
    image.layer += source->layer;
    if (!context->gl->texture_levels) {
        image.width = context->hook->reads.width;
        image.height = context->hook->reads.height;
    }
    return image;
}

// As capture chooses it.
static struct blame_image frame_image(const struct blame_context *context)
{
    const struct gl_api *gl = context->gl;
    struct blame_slots slots = {.count = 0};
    if (hook_config.boundary == CAPTURE_BOUNDARY_SWAP)
        return blame_window_image(context, context->hook->binding.draw);
    if (hook_config.boundary == CAPTURE_BOUNDARY_READ)
        return image_that_was_read(context);
    GLint framebuffer = gl->framebuffers ? gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING) : 0;
    blame_slots_add_framebuffer(context, (GLuint)framebuffer, false, &slots);
    return slots.items[0].image;
}

static void frame_drawn(struct hook_context *hook, const struct capture_ticket *ticket)
{
    struct blame_context *context = hook->extension_state;
    bool is_the_frame = blame_plan.frame == BLAME_SOUGHT_FRAME
                            ? is_watching()
                            : (long)ticket->index == blame_plan.frame;
    if ((long)ticket->surface != blame_plan.surface || !is_the_frame)
        return;
    watching = false;
    blame_enter(context);
    struct blame_image image = frame_image(context);
    bool was_read = hook_config.boundary == CAPTURE_BOUNDARY_READ;
    struct gl_area area =
        was_read ? hook->reads.area : (struct gl_area){0, 0, image.width, image.height};
    if (was_read && image.layers > 1 && hook->reads.several_layers) {
        hook_problem("blame cannot follow a frame that is several layers of a texture");
    } else if (image.width > 0 && image.aspect == GL_COLOR) {
        struct blame_point at = {(int)(area.x + blame_plan.x),
                                 (int)(area.y + area.height - 1 - blame_plan.y)};
        const struct blame_tracked *tracked = blame_track(context, &image);
        struct blame_value value = blame_read_pixel(context, &image, at.x, at.y);
        blame_probe_check(tracked, at, &value, calls_made);
        blame_report_named(context, calls_made);
        struct blame_text text;
        blame_text_begin(&text);
        blame_put_place(&text, tracked, at);
        blame_put_value(&text, "value", &value);
        blame_put_sample_type(&text, &value);
        blame_put_number(&text, "width", area.width);
        blame_put_number(&text, "height", area.height);
        blame_put_number(&text, "index", ticket->index);
        blame_put_number(&text, "calls", (double)calls_made);
        blame_text_send(&text, BLAME_RECORD_FRAME);
    } else {
        hook_problem("the frame ended with no colour buffer bound");
    }
    blame_leave(context);
}

static void frame_presented(struct hook_context *hook, const struct capture_ticket *ticket)
{
    (void)hook;
    if ((long)ticket->surface == blame_plan.surface && (long)ticket->index + 1 == blame_plan.frame)
        watching = true;
}

static const struct capture_extension blame = {
    .name = BLAME_EXTENSION,
    .watches = watches,
    .before = before,
    .after = after,
    .context_enter = context_enter,
    .context_free = context_free,
    .reads_pixels = true,
    .frame_drawn = frame_drawn,
    .frame_presented = frame_presented,
};
CAPTURE_EXTENSION(blame);
