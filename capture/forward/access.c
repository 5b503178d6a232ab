#include "capture/forward/access.h"

#include "capture/blame/arguments.h"
#include "capture/blame/brackets.h"
#include "capture/forward/coverage.h"
#include "capture/memory/bindings.h"

static struct access access;
static struct blame_write flow;

static void begin(void)
{
    access.read_count = access.write_count = 0;
    access.other_effect = access.unknown = NULL;
    flow.targets.count = flow.sources.count = 0;
    flow.targets.has_gaps = flow.sources.has_gaps = false;
}

static void add_read(struct blame_image image, enum reach reach)
{
    access.reads[access.read_count++] = (struct image_read){image, reach};
}

static void add_write(struct blame_image image, bool replaces)
{
    access.writes[access.write_count++] = (struct image_write){image, replaces};
}

static void read_object(GLenum kind, GLuint name)
{
    add_read((struct blame_image){kind, .name = name}, REACH_OBJECT);
}

// Of the framebuffer that is bound.
static bool uses_only_shown_buffer(const struct gl_api *gl, bool reading)
{
    GLint buffer = gl_integer(gl, reading ? GL_READ_BUFFER : GL_DRAW_BUFFER);
    bool is_front = buffer == GL_FRONT || buffer == GL_FRONT_LEFT;
    return (reading || !gl_integer(gl, GL_DRAW_BUFFER1)) &&
           (buffer == GL_BACK || buffer == GL_BACK_LEFT || buffer == GL_NONE ||
            (is_front && !gl_integer(gl, GL_DOUBLEBUFFER)));
}

static void check_slots(const struct blame_context *context, const struct blame_slots *slots,
                        GLuint framebuffer, bool reading)
{
    if (slots->has_gaps)
        access.unknown = "uses an attachment that is deleted or empty, or has too many layers";
    for (int i = 0; i < slots->count; i++)
        if (slots->items[i].image.target == GL_TEXTURE_1D_ARRAY)
            access.unknown = "attaches a one-dimensional array texture";
    if (framebuffer || context->gl->es)
        return;
    struct blame_framebuffers saved = blame_framebuffer_bind(context, 0);
    if (!uses_only_shown_buffer(context->gl, reading))
        access.unknown = "uses a buffer of its window other than the back one";
    blame_framebuffer_restore(context, saved);
}

static GLuint read_framebuffer(const struct blame_context *context, const struct gl_call *call)
{
    GLint bound = gl_integer(context->gl, GL_READ_FRAMEBUFFER_BINDING);
    return (GLuint)blame_argument(call, "read_framebuffer", bound);
}

static void read_textures(const struct blame_context *context)
{
    struct blame_pipeline *pipeline = &flow.pipeline;
    // A program need not have a fragment shader.
    if (pipeline->program_count && context->gl->fixed_function)
        blame_pipeline_add_fixed_textures(context, pipeline);
    if (pipeline->has_gaps || pipeline->binding_count == BLAME_MAX_BINDINGS)
        access.unknown = "has shaders whose textures cannot be listed";
    for (int i = 0; i < pipeline->binding_count; i++)
        read_object(GL_TEXTURE, pipeline->bindings[i].texture);
    if (pipeline->writes_memory)
        access.other_effect = "has shaders that may write to memory";
}

static bool calls_only_geometry(const struct blame_context *context, const struct gl_call *call)
{
    GLuint name = CALL_ARGUMENT(call, 0, GLuint);
    return call->id == CALL_glCallList && name < BLAME_MAX_LISTS &&
           context->brackets->is_geometry[name] && !context->hook->shares_names;
}

static void find_for_draw(const struct blame_context *context, const struct gl_call *call)
{
    const struct gl_api *gl = context->gl;
    bool is_list = call->id == CALL_glCallList || call->id == CALL_glCallLists;
    // A list may change the draw buffers unseen. In a window that is safe, because a program that
    // reads any other than the back one is not followed.
    bool is_opaque = is_list && (flow.framebuffer || !calls_only_geometry(context, call));
    bool ignores_tests = is_opaque || call->id == CALL_glDrawPixels;
    read_textures(context);
    if (is_list)
        add_read((struct blame_image){.kind = GL_TEXTURE}, REACH_EVERY_TEXTURE);
    if (is_opaque)
        access.other_effect = "calls display lists that may change its state";
    if (gl->fixed_function && gl_integer(gl, GL_RENDER_MODE) != GL_RENDER)
        access.other_effect = "draws in selection or feedback mode";
    for (int i = 0; i < flow.targets.count; i++) {
        struct blame_image image = flow.targets.items[i].image;
        bool is_used = image.aspect == GL_COLOR || ignores_tests ||
                       gl->IsEnabled(image.aspect == GL_DEPTH ? GL_DEPTH_TEST : GL_STENCIL_TEST);
        if (is_used || context->fetches_depth)
            add_read(image, REACH_IMAGE);
        if (is_used)
            add_write(image, false);
    }
}

// For a clear or a blit.
static void find_for_transfer(const struct blame_context *context, const struct gl_call *call)
{
    for (int i = 0; i < flow.sources.count; i++)
        if (blame_call_touches(call, &flow.sources.items[i]))
            add_read(flow.sources.items[i].image, REACH_IMAGE);
    for (int i = 0; i < flow.targets.count; i++) {
        const struct blame_slot *slot = &flow.targets.items[i];
        if (blame_call_touches(call, slot))
            add_write(slot->image, coverage_is_whole(context, &flow, slot));
    }
}

static void find_for_copy(const struct blame_context *context, const struct gl_call *call)
{
    const struct blame_slot *target = flow.targets.count ? flow.targets.items : NULL;
    bool is_plain =
        target && target->image.aspect == GL_COLOR && target->image.target != GL_TEXTURE_1D_ARRAY;
    for (int i = 0; i < flow.sources.count; i++)
        if (!is_plain || flow.sources.items[i].image.aspect == GL_COLOR)
            add_read(flow.sources.items[i].image, REACH_IMAGE);
    // A dropped copy is made with no width, which would hide that it does not fit.
    if (!is_plain || call->id == CALL_glCopyTexImage2D || !coverage_fits(call, &target->image))
        access.other_effect = "copies its pictures to depth textures or to new ones";
    else
        add_write(target->image, coverage_is_whole(context, &flow, target));
}

// Under GL_GENERATE_MIPMAP, changing a part of a texture reads all of it.
static void find_automatic_mipmaps(const struct blame_context *context, const struct gl_call *call)
{
    if (!context->gl->fixed_function)
        return;
    GLuint first = CALL_ARGUMENT(call, 0, GLuint);
    GLenum target =
        blame_call_has_argument(call->id, "target") ? bindings_whole_target(first) : GL_NONE;
    GLuint name = target ? bindings_object(context->gl, target, 0) : first;
    if (name && bindings_parameter(context->gl, name, target, GL_GENERATE_MIPMAP, GL_FALSE)) {
        read_object(GL_TEXTURE, name);
        access.other_effect = "has mipmaps made by GL_GENERATE_MIPMAP";
    }
}

static void find_for_mipmaps(const struct blame_context *context, const struct gl_call *call)
{
    const struct gl_api *gl = context->gl;
    GLuint first = CALL_ARGUMENT(call, 0, GLuint);
    GLenum target = call->id == CALL_glGenerateMipmap ? first : GL_NONE;
    GLuint name = target ? bindings_object(gl, target, 0) : first;
    GLint base = bindings_parameter(gl, name, target, GL_TEXTURE_BASE_LEVEL, 0);
    GLint last = bindings_parameter(gl, name, target, GL_TEXTURE_MAX_LEVEL, 0);
    struct blame_image image = {GL_TEXTURE, GL_COLOR, name, .level = base};
    add_read(image, REACH_LEVEL);
    image.level = GENERATED_LEVELS;
    image.layer = (GLint)((GLuint)base << 8 | (last < UINT8_MAX ? (GLuint)last : UINT8_MAX));
    add_write(image, true);
}

static void find_for_download(const struct blame_context *context, const struct gl_call *call)
{
    GLuint first = CALL_ARGUMENT(call, 0, GLuint);
    access.other_effect = "reads its pictures back";
    if (call->id == CALL_glGetTexImage || call->id == CALL_glGetnTexImage) {
        read_object(GL_TEXTURE, blame_bound_texture(context, first));
    } else if (call->id != CALL_glReadPixels && call->id != CALL_glReadnPixels) {
        read_object(GL_TEXTURE, first);
    } else {
        GLuint framebuffer = read_framebuffer(context, call);
        blame_slots_add_framebuffer(context, framebuffer, true, &flow.sources);
        check_slots(context, &flow.sources, framebuffer, true);
        for (int i = 0; i < flow.sources.count; i++)
            add_read(flow.sources.items[i].image, REACH_IMAGE);
    }
}

static bool is_copy(enum gl_call_id id)
{
    return id == CALL_glCopyTexImage2D || id == CALL_glCopyTexSubImage2D ||
           id == CALL_glCopyTexSubImage3D || id == CALL_glCopyTextureSubImage2D ||
           id == CALL_glCopyTextureSubImage3D;
}

static bool makes_mipmaps(enum gl_call_id id)
{
    return id == CALL_glGenerateMipmap || id == CALL_glGenerateTextureMipmap;
}

static bool uploads_part(enum gl_call_id id)
{
    return id == CALL_glTexSubImage2D || id == CALL_glTexSubImage3D ||
           id == CALL_glTextureSubImage2D || id == CALL_glTextureSubImage3D;
}

// Other uploads read no image, and all are made, so they do not matter here.
bool access_is_known(enum gl_call_id id, enum gl_call_kind kind)
{
    if (kind == CALL_READ)
        return id != CALL_glGetBufferSubData && id != CALL_glGetNamedBufferSubData;
    return kind == CALL_DRAW || kind == CALL_BEGIN || kind == CALL_CLEAR || kind == CALL_COMPUTE ||
           id == CALL_glBlitFramebuffer || id == CALL_glBlitNamedFramebuffer || is_copy(id) ||
           makes_mipmaps(id) || uploads_part(id) || id == CALL_glCopyImageSubData;
}

static void find_by_flow(struct blame_context *context, const struct gl_call *call)
{
    bool has_source = call->kind == CALL_BLIT || call->kind == CALL_TEXTURE;
    context->skips_window_size =
        !has_source && !(call->kind == CALL_CLEAR && context->gl->IsEnabled(GL_SCISSOR_TEST));
    flow.call = *call;
    blame_flow_find(context, &flow);
    context->skips_window_size = true;
    if (blame_write_has_framebuffer(&flow))
        check_slots(context, &flow.targets, flow.framebuffer, false);
    if (has_source)
        check_slots(context, &flow.sources, read_framebuffer(context, call), true);

    if (call->kind == CALL_COMPUTE) {
        read_textures(context);
        access.other_effect = "runs compute shaders on its pictures";
    } else if (blame_write_shades(&flow)) {
        find_for_draw(context, call);
    } else if (call->kind == CALL_TEXTURE) {
        find_for_copy(context, call);
        find_automatic_mipmaps(context, call);
    } else {
        find_for_transfer(context, call);
    }
    if (context->counts_samples || context->counters)
        access.other_effect = "draws under a query or transform feedback";
}

const struct access *access_find(struct blame_context *context, const struct gl_call *call)
{
    begin();
    if (call->kind == CALL_READ) {
        find_for_download(context, call);
    } else if (makes_mipmaps(call->id)) {
        find_for_mipmaps(context, call);
    } else if (uploads_part(call->id)) {
        find_automatic_mipmaps(context, call);
    } else if (call->id == CALL_glCopyImageSubData) {
        bool is_texture = blame_argument(call, "src_target", 0) != GL_RENDERBUFFER;
        read_object(is_texture ? GL_TEXTURE : GL_RENDERBUFFER, CALL_ARGUMENT(call, 0, GLuint));
        access.other_effect = "copies its pictures with glCopyImageSubData";
    } else {
        find_by_flow(context, call);
    }
    return &access;
}

const struct access *access_of_frame(struct blame_context *context)
{
    struct blame_image window = {GL_FRAMEBUFFER_DEFAULT, GL_COLOR,
                                 .owner = context->hook->binding.draw};
    begin();
    add_read(window, REACH_IMAGE);
    window.aspect = GL_DEPTH;
    if (hook_config.flags & CAPTURE_WANT_DEPTH)
        add_read(window, REACH_IMAGE);
    return &access;
}
