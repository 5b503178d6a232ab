#include "capture/preload/reads.h"

#include "capture/gl/attachment.h"
#include "capture/preload/activity.h"
#include "capture/preload/boundary.h"
#include "capture/preload/extension.h"
#include "capture/preload/ownership.h"

#include <pthread.h>
#include <stdatomic.h>

// In any context, since contexts may share their textures.
static atomic_ulong writes;

struct request {
    GLenum format;
    bool of_texture;
    struct gl_texture texture;
    bool has_area; // otherwise it reads the whole level
    struct gl_area area;
};

static bool ends_frames(void)
{
    return hook_config.boundary == CAPTURE_BOUNDARY_READ &&
           !(hook_config.flags & CAPTURE_WATCH_ONLY);
}

bool reads_watches(enum gl_call_kind kind)
{
    bool writes_pixels = kind == CALL_DRAW || kind == CALL_BEGIN || kind == CALL_CLEAR ||
                         kind == CALL_BLIT || kind == CALL_COMPUTE || kind == CALL_TEXTURE;
    return kind == CALL_READ || (writes_pixels && ends_frames());
}

// False for a call that reads a buffer.
static bool describe_request(const struct gl_call *call, struct request *request)
{
#define AT(index) CALL_ARGUMENT(call, index, GLint)
    switch (call->id) {
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        *request = (struct request){AT(4), .has_area = true, .area = {AT(0), AT(1), AT(2), AT(3)}};
        return true;
    case CALL_glGetTexImage:
    case CALL_glGetnTexImage:
        *request = (struct request){AT(2), .of_texture = true,
                                    .texture = {GL_TEXTURE_BY_TARGET, AT(0), .level = AT(1)}};
        return true;
    case CALL_glGetTextureImage:
        *request = (struct request){AT(2), .of_texture = true,
                                    .texture = {GL_TEXTURE_BY_NAME, .name = AT(0), .level = AT(1)}};
        return true;
    case CALL_glGetTextureImageEXT:
        *request = (struct request){AT(3), .of_texture = true,
                                    .texture = {GL_TEXTURE_BY_BOTH, AT(1), AT(0), .level = AT(2)}};
        return true;
    case CALL_glGetTextureSubImage:
        *request = (struct request){AT(8), .of_texture = true,
                                    .texture = {GL_TEXTURE_BY_LAYERS, .name = AT(0), .level = AT(1),
                                                .first_layer = AT(4), .layers = AT(7)},
                                    .has_area = true, .area = {AT(2), AT(3), AT(5), AT(6)}};
        return true;
    default:
        return false;
    }
#undef AT
}

static bool is_colour(GLenum format)
{
    return (format >= GL_RED && format <= GL_LUMINANCE_ALPHA) || format == GL_RG ||
           format == GL_BGR || format == GL_BGRA || format == GL_ABGR_EXT;
}

static GLuint bound_texture(const struct gl_api *gl, GLenum target)
{
    static const GLenum bindings[][2] = {
        {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
        {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
        {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    };
    for (size_t i = 0; i < HOOK_COUNT(bindings); i++)
        if (bindings[i][0] == target)
            return (GLuint)gl_integer(gl, bindings[i][1]);
    return (GLuint)gl_integer(gl, GL_TEXTURE_BINDING_CUBE_MAP);
}

static struct read_source find_source(const struct hook_context *context,
                                      const struct request *request)
{
    const struct gl_api *gl = &context->gl;
    const struct gl_texture *texture = &request->texture;
    if (request->of_texture)
        return (struct read_source){
            GL_TEXTURE,
            texture->access == GL_TEXTURE_BY_TARGET ? bound_texture(gl, texture->target)
                                                    : texture->name,
            .target = texture->target, .level = texture->level, .layer = texture->first_layer};
    GLenum buffer = gl_read_buffer(gl);
    if (!gl_read_framebuffer(gl))
        return (struct read_source){GL_FRAMEBUFFER_DEFAULT,
                                    buffer == GL_BACK ? GL_BACK_LEFT : buffer,
                                    .surface = context->binding.read};
#define ATTACHED(what) gl_attachment_integer(gl, buffer, GL_FRAMEBUFFER_ATTACHMENT_##what)
    struct read_source source = {ATTACHED(OBJECT_TYPE), .name = ATTACHED(OBJECT_NAME)};
    if (source.kind == GL_TEXTURE) {
        source.target = ATTACHED(TEXTURE_CUBE_MAP_FACE);
        source.level = ATTACHED(TEXTURE_LEVEL);
        source.layer = gl->blit ? ATTACHED(TEXTURE_LAYER) : 0;
    }
#undef ATTACHED
    return source;
}

static bool is_same_source(const struct read_source *a, const struct read_source *b)
{
    return a->kind == b->kind && a->name == b->name && a->surface == b->surface &&
           a->target == b->target && a->level == b->level && a->layer == b->layer;
}

static struct gl_area viewport_of(const struct gl_api *gl)
{
    GLint box[4] = {0};
    gl->GetIntegerv(GL_VIEWPORT, box);
    return (struct gl_area){box[0], box[1], box[2], box[3]};
}

static int reach(int start, int length)
{
    int64_t end = (int64_t)start + length;
    return end > INT32_MAX ? INT32_MAX : end < 0 ? 0 : (int)end;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static void measure_source(struct hook_context *context, const struct request *request)
{
    const struct gl_api *gl = &context->gl;
    struct read_state *state = &context->reads;
    struct gl_attachment size = {0};
    if (request->of_texture) {
        size.width = gl_texture_integer(gl, &request->texture, GL_TEXTURE_WIDTH);
        size.height = gl_texture_integer(gl, &request->texture, GL_TEXTURE_HEIGHT);
    } else if (state->source.kind != GL_FRAMEBUFFER_DEFAULT) {
        size = gl_attachment_describe(gl, gl_read_buffer(gl), false);
    } else if (state->source.surface) {
        context->system->surface_size(context->binding.display, state->source.surface, &size.width,
                                      &size.height);
    }
    if (!size.width) { // GLES before 3.1 does not tell a texture's size
        struct gl_area view = viewport_of(gl), area = request->area;
        size.width = larger(reach(view.x, view.width), reach(area.x, area.width));
        size.height = larger(reach(view.y, view.height), reach(area.y, area.height));
    }
    state->width = size.width;
    state->height = size.height;
}

// GL gives nothing for the pixels outside the image.
static struct gl_area clip(struct gl_area area, const struct read_state *state)
{
    int right = reach(area.x, area.width), top = reach(area.y, area.height);
    struct gl_area inside = {.x = larger(area.x, 0), .y = larger(area.y, 0)};
    inside.width = (right < state->width ? right : state->width) - inside.x;
    inside.height = (top < state->height ? top : state->height) - inside.y;
    return inside;
}

static bool is_same_area(struct gl_area a, struct gl_area b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

void reads_free(struct read_state *state)
{
    for (size_t i = 0; i < HOOK_COUNT(state->planes); i++) {
        free(state->planes[i].pixels);
        state->planes[i].pixels = NULL;
    }
}

static void keep_plane(const struct gl_frame *frame, void *state)
{
    struct read_plane *plane =
        &((struct read_state *)state)->planes[capture_format_is_depth(frame->image.format)];
    size_t size = (size_t)frame->image.stride * frame->image.height;
    *plane = (struct read_plane){frame->image, malloc(size)};
    if (plane->pixels)
        memcpy(plane->pixels, frame->pixels, size);
    else
        boundary_report("out of memory");
}

// The pixels are read again, so that the program's format, packing and buffer do not matter.
static const char *fetch_pixels(struct hook_context *context, const struct request *request)
{
    struct read_state *state = &context->reads;
    bool depth = hook_config.flags & CAPTURE_WANT_DEPTH;
    reads_free(state);
    checks_discard_own(context);
    if (request->of_texture && depth)
        return "depth was asked for, but the program reads a texture, which has no depth buffer";
    if (request->of_texture) {
        struct read_plane *plane = &state->planes[0];
        plane->pixels =
            gl_texture_read(&context->gl, &request->texture, state->area, &plane->image);
        return plane->pixels ? NULL : "the texture is too large, or the driver refused to read it";
    }
    const char *problem =
        state->source.kind == GL_FRAMEBUFFER_DEFAULT ? ownership_problem(context) : NULL;
    struct gl_readback readback = {&context->gl, keep_plane, state, .synchronous = true,
                                   .owns_errors = true};
    struct gl_source source = {.reading = true,
                               .depth = depth,
                               .x = state->area.x,
                               .y = state->area.y,
                               .width = state->area.width,
                               .height = state->area.height};
    return problem ? problem : gl_readback_start(&readback, &source, 0);
}

// `request` is NULL if the pixels have been fetched. All contexts share one count of frames.
static void end_frame(struct hook_context *context, const struct request *request)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct read_state *state = &context->reads;
    state->progress = READ_TAKEN;
    pthread_mutex_lock(&lock);
    struct capture_ticket ticket = frame_begin(context_surface_key(context));
    EXTENSION_NOTIFY(frame_drawn, context, &ticket);
    if (ticket.read && request)
        boundary_report(fetch_pixels(context, request));
    checks_discard_own(context);
    for (size_t i = 0; ticket.read && i < HOOK_COUNT(state->planes); i++)
        if (state->planes[i].pixels)
            frame_send(&ticket, NULL, CAPTURE_READBACK_SYNC, &state->planes[i].image,
                       state->planes[i].pixels);
    reads_free(state);
    EXTENSION_NOTIFY(frame_presented, context, &ticket);
    frame_end(&ticket);
    pthread_mutex_unlock(&lock);
}

static void end_held_frame(struct hook_context *context)
{
    if (context->reads.progress != READ_HELD)
        return;
    context_busy++;
    checks_set_aside(context);
    end_frame(context, NULL);
    context_busy--;
}

void reads_settle(struct hook_context *context)
{
    end_held_frame(context);
    context->reads.progress = READ_NOTHING;
}

static void follow_read(struct hook_context *context, const struct request *request)
{
    struct read_state *state = &context->reads;
    struct read_source source = find_source(context, request);
    if (state->progress == READ_NOTHING || state->writes != writes ||
        !is_same_source(&source, &state->source)) {
        checks_discard_own(context);
        reads_settle(context);
        state->source = source;
        state->writes = writes;
        measure_source(context, request);
    }
    struct gl_area whole = {0, 0, state->width, state->height};
    struct gl_area area = request->has_area ? clip(request->area, state) : whole;
    if (area.width <= 0 || area.height <= 0)
        return;
    bool complete = is_same_area(area, whole) ||
                    (!request->of_texture && is_same_area(area, viewport_of(&context->gl)));
    if (!complete && state->progress == READ_TAKEN)
        return;
    bool probes = !complete && (state->progress == READ_HELD || (area.width | area.height) == 1);
    state->area = probes ? whole : area;
    state->several_layers = request->of_texture && request->texture.layers != 1 &&
                            !gl_is_cube_face(request->texture.target);
    if (complete || probes) {
        end_frame(context, request);
        return;
    }
    state->progress = READ_HELD;
    if (hook_config.flags & CAPTURE_READS_PIXELS)
        boundary_report(fetch_pixels(context, request));
}

void reads_before(struct hook_context *context, const struct gl_call *call)
{
    if (!ends_frames())
        return;
    if (call->kind == CALL_READ) {
        checks_set_aside(context); // so that an error afterwards is this call's
    } else {
        reads_settle(context);
        writes++;
    }
}

void reads_after(struct hook_context *context, const struct gl_call *call)
{
    struct request request;
    if (!describe_request(call, &request))
        return;
    bool colour = is_colour(request.format) && !(ends_frames() && checks_set_aside(context));
    activity_note(colour ? CAPTURE_ACTIVITY_READ : CAPTURE_ACTIVITY_OTHER_READ, NULL);
    if (!colour || !ends_frames())
        return;
    follow_read(context, &request);
    checks_discard_own(context);
}
