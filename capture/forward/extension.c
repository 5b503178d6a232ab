// --fast-forward's place in the hook: keeps calls of unwanted frames from drawing, and gives up as
// soon as that could show. images.h has the rule.
#include "capture/blame/arguments.h"
#include "capture/blame/brackets.h"
#include "capture/forward/images.h"
#include "capture/preload/osmesa.h"

#include <fnmatch.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

// The lock guards all of this, and images.h.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_stopped; // nothing has been dropped, and nothing will be
static bool has_dropped, frame_is_unwanted, has_presented;
static uint64_t dropped_in_frame;
static const char *reason_told;

static bool is_unfollowed[CALL_ID_COUNT];
// What the hook has changed so that a call draws nothing.
static _Thread_local bool is_discarding, is_scissoring;
static _Thread_local struct blame_scissor own_scissor; // the program's

static void tell(enum forward_record_type type, forward_set kept, const char *reason)
{
    struct forward_body body = {dropped_in_frame, kept};
    hook_send(&(struct capture_outgoing){
        type, &body, sizeof body, (const char *[]){reason ? reason : ""}, .string_count = 1});
    dropped_in_frame = 0;
}

// The tool runs the program again, so nothing that it would do from here on matters.
static _Noreturn void abandon(forward_set kept, const char *reason)
{
    tell(FORWARD_RECORD_TOO_LATE, kept, reason);
    _exit(0);
}

// For a program that does what cannot be followed. Call with the lock held.
static void stop(const char *reason)
{
    if (has_dropped)
        abandon(FORWARD_EVERYTHING, reason);
    if (!atomic_exchange(&has_stopped, true))
        tell(FORWARD_RECORD_FRAME, FORWARD_EVERYTHING, reason);
}

static void lock_and_stop(const char *reason)
{
    pthread_mutex_lock(&lock);
    stop(reason);
    pthread_mutex_unlock(&lock);
}

static void images_escape(const char *function)
{
    char reason[128];
    snprintf(reason, sizeof reason, "calls %s, which cannot be followed", function);
    lock_and_stop(reason);
}

static void start(void)
{
    const char *kept = getenv(FORWARD_ENV_KEPT);
    images_start(kept ? strtoull(kept, NULL, 10) : 0);
}

// Among the calls that the hook wraps for other purposes.
static bool cannot_be_followed(enum gl_call_id id, enum gl_call_kind kind)
{
    static const char *const patterns[] = {
        "glAccum",           "glCopyPixels",     "glCopyTexImage1D", "glCopy*EXT",
        "glGenerate*EXT",    "glTextureView",    "*Multiview*",      "glDrawMeshTasks*",
        "gl*StorageMem*EXT", "glEGLImageTarget*"};
    for (size_t i = 0; i < HOOK_COUNT(patterns); i++)
        if (fnmatch(patterns[i], gl_call_name(id), 0) == 0)
            return true;
    return kind == CALL_UNFOLLOWED;
}

static bool defines_texture(enum gl_call_id id)
{
    return id == CALL_glTexImage2D || id == CALL_glTexImage3D || id == CALL_glCopyTexImage2D ||
           id == CALL_glTexStorage2D || id == CALL_glTexStorage3D ||
           id == CALL_glCompressedTexImage2D || id == CALL_glCompressedTexImage3D;
}

static bool deletes_images(enum gl_call_id id)
{
    return id == CALL_glDeleteTextures || id == CALL_glDeleteRenderbuffers;
}

static bool attaches_image(enum gl_call_id id, enum gl_call_kind kind)
{
    return kind == CALL_ATTACH && id != CALL_glDeleteFramebuffers;
}

static bool concerns_images(enum gl_call_id id, enum gl_call_kind kind)
{
    return access_is_known(id, kind) || defines_texture(id) || deletes_images(id) ||
           attaches_image(id, kind);
}

static bool watches(enum gl_call_id id, enum gl_call_kind kind)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    is_unfollowed[id] = cannot_be_followed(id, kind);
    return is_unfollowed[id] || concerns_images(id, kind) || blame_context_follows(id, kind);
}

static void context_enter(struct hook_context *hook)
{
    if (hook->extension_state)
        return;
    struct blame_context *context = hook->extension_state = blame_context_create(hook);
    context->skips_window_size = true;
}

static void context_free(struct hook_context *hook)
{
    pthread_mutex_lock(&lock);
    images_forget_context(hook);
    pthread_mutex_unlock(&lock);
    blame_context_free(hook->extension_state);
}

static const char *why_unfit(const struct blame_context *context)
{
    const struct gl_api *gl = context->gl;
    if (osmesa_is_current())
        return "uses OSMesa, which draws in the program's own memory";
    if (gl->version < (gl->es ? 31 : 30))
        return "has a context older than GL 3.0 or GLES 3.1";
    // Atomic counters came before the means to ask whether a shader has them.
    if (!context->storage_buffers && context->has_atomic_counters)
        return "has a context that cannot tell whether shaders write to memory";
    // A call that fails may not have done what it seemed to, and the program may act on the error.
    if (context->hook->checks.errors_taken && has_presented)
        return "raises GL errors";
    return NULL;
}

// Gives whether the program is still followed. Call leave() either way.
static bool enter(struct blame_context *context)
{
    pthread_mutex_lock(&lock);
    blame_enter(context);
    const char *reason = why_unfit(context);
    context->hook->checks.errors_taken = 0;
    if (reason)
        stop(reason);
    return !has_stopped;
}

static void leave(struct blame_context *context)
{
    blame_leave(context);
    pthread_mutex_unlock(&lock);
}

static void empty_argument(struct gl_call *call, int index)
{
    if (CALL_ARGUMENT(call, index, GLsizei) > 0)
        CALL_ARGUMENT(call, index, GLsizei) = 0;
}

// A call is still made, with nothing to draw, so that it raises the errors that it would have.
static void drop(const struct blame_context *context, struct gl_call *call)
{
    const struct gl_api *gl = context->gl;
    int count =
        call->id == CALL_glBitmap || call->id == CALL_glDrawPixels
            ? 0
            : blame_argument_index(call->id, call->kind == CALL_TEXTURE ? "width" : "count");
    has_dropped = true;
    dropped_in_frame++;
    if (count >= 0) {
        empty_argument(call, count);
    } else if (call->id == CALL_glClear) {
        CALL_ARGUMENT(call, 0, GLbitfield) &=
            ~(GLbitfield)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    } else if (call->kind == CALL_BLIT) {
        own_scissor = blame_scissor_get(context);
        blame_scissor_set(context, (struct blame_scissor){.enabled = true});
        is_scissoring = true;
    } else if (call->kind == CALL_TEXTURE) {
        // Making mipmaps can only fail where it would have failed since the texture was defined.
        call->skip = true;
    } else {
        is_discarding = !gl->IsEnabled(GL_RASTERIZER_DISCARD);
        gl->Enable(GL_RASTERIZER_DISCARD);
    }
}

static void decide(struct blame_context *context, struct gl_call *call)
{
    const struct access *access = access_find(context, call);
    struct decision decision = {.unknown = access->unknown};
    if (!access->unknown && access->read_count + access->write_count > 0)
        decision = images_decide(context->hook, access, frame_is_unwanted);
    if (decision.unknown)
        stop(decision.unknown);
    else if (decision.fate == FATE_TOO_LATE)
        abandon(images_needed(), access->other_effect ? access->other_effect : images_reason());
    else if (decision.fate == FATE_DROPPED)
        drop(context, call);
}

static void follow_objects(const struct blame_context *context, const struct gl_call *call)
{
    if (defines_texture(call->id) && !call->skip)
        images_note_definition(context->hook,
                               blame_bound_texture(context, CALL_ARGUMENT(call, 0, GLenum)));
    if (attaches_image(call->id, call->kind)) {
        bool is_renderbuffer = strstr(call->name, "Renderbuffer");
        bool has_target = is_renderbuffer || fnmatch("*Texture[123]D*", call->name, 0) == 0;
        if (!images_note_attachment(context->hook, is_renderbuffer ? GL_RENDERBUFFER : GL_TEXTURE,
                                    CALL_ARGUMENT(call, has_target ? 3 : 2, GLuint)))
            stop("draws to too many images");
    }
    if (!deletes_images(call->id))
        return;
    const GLuint *names = CALL_ARGUMENT(call, 1, const GLuint *);
    GLenum kind = call->id == CALL_glDeleteTextures ? GL_TEXTURE : GL_RENDERBUFFER;
    for (GLsizei i = 0; names && i < CALL_ARGUMENT(call, 0, GLsizei); i++)
        images_note_deletion(context->hook, kind, names[i]);
}

// A display list is followed only if it can do no more than draw and clear with the shaders in use.
static bool spoils_list(const struct blame_brackets *brackets, const struct gl_call *call)
{
    if (call->kind == CALL_DRAW || call->kind == CALL_BEGIN || call->id == CALL_glClear)
        return brackets->list_mode != GL_COMPILE;
    return concerns_images(call->id, call->kind) || call->kind == CALL_QUERY ||
           call->id == CALL_glUseProgram;
}

static const char *why_out_of_reach(const struct blame_brackets *brackets,
                                    const struct gl_call *call)
{
    bool begins_query = call->id == CALL_glBeginQuery || call->id == CALL_glBeginQueryIndexed;
    if (call->id == CALL_glQueryCounter ||
        (begins_query && CALL_ARGUMENT(call, 0, GLenum) == GL_TIME_ELAPSED))
        return "times its drawing, and may act on the times";
    if (brackets->partial_count || (brackets->list_mode && spoils_list(brackets, call)))
        return "compiles a display list that cannot be followed";
    return NULL;
}

static void before(struct hook_context *hook, struct gl_call *call)
{
    struct blame_context *context = hook->extension_state;
    if (has_stopped)
        return;
    if (is_unfollowed[call->id]) {
        images_escape(call->name);
        return;
    }
    const char *reason = why_out_of_reach(context->brackets, call);
    if (reason) {
        lock_and_stop(reason);
        return;
    }
    if (blame_brackets_are_open(context->brackets) || call->id == CALL_glEnd ||
        !concerns_images(call->id, call->kind))
        return;
    if (enter(context)) {
        if (access_is_known(call->id, call->kind))
            decide(context, call);
        follow_objects(context, call);
    }
    leave(context);
}

static void after(struct hook_context *hook, struct gl_call *call)
{
    struct blame_context *context = hook->extension_state;
    blame_context_follow(context, call);
    if (is_discarding && !context->brackets->in_primitive) {
        hook->gl.Disable(GL_RASTERIZER_DISCARD);
        is_discarding = false;
    }
    if (is_scissoring)
        blame_scissor_set(context, own_scissor);
    is_scissoring = false;
}

static int find_interop(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "/libOpenCL.so") || strstr(library->dlpi_name, "/libcuda.so");
}

static void frame_drawn(struct hook_context *hook, const struct capture_ticket *ticket)
{
    struct blame_context *context = hook->extension_state;
    if (has_stopped)
        return;
    bool has_interop = dl_iterate_phdr(find_interop, NULL);
    if (enter(context)) {
        if (has_interop)
            stop("has loaded OpenCL or CUDA, which can read its pictures");
        else if (ticket->read && !images_can_show(hook, access_of_frame(context)))
            abandon(images_needed(), images_reason());
    }
    leave(context);
}

static void frame_presented(struct hook_context *hook, const struct capture_ticket *ticket)
{
    if (has_stopped)
        return;
    pthread_mutex_lock(&lock);
    images_end_frame(hook->binding.draw);
    if (dropped_in_frame || images_reason() != reason_told)
        tell(FORWARD_RECORD_FRAME, images_needed(), reason_told = images_reason());
    frame_is_unwanted = !ticket->next_wanted && ticket->index < hook_config.frames.last;
    has_presented = true;
    pthread_mutex_unlock(&lock);
}

static const struct capture_extension forward = {
    .name = FORWARD_EXTENSION,
    .watches = watches,
    .before = before,
    .after = after,
    .context_enter = context_enter,
    .context_free = context_free,
    .frame_drawn = frame_drawn,
    .frame_presented = frame_presented,
    .images_escape = images_escape,
};
CAPTURE_EXTENSION(forward);
