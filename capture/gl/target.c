#include "capture/gl/target.h"

#include "capture/gl/attachment.h"

static struct gl_plane plane(GLenum format, GLenum type, enum capture_format layout)
{
    return (struct gl_plane){format, type, {.format = layout, .bottom_up = 1}};
}

void gl_plane_set_size(struct gl_plane *target, int width, int height)
{
    target->image.width = (uint32_t)width;
    target->image.height = (uint32_t)height;
    target->image.stride = (uint32_t)width * capture_format_bytes(target->image.format);
}

struct gl_plane gl_colour_plane(GLint bits, GLint type)
{
    if (type == GL_FLOAT || type == GL_SIGNED_NORMALIZED)
        return plane(GL_RGBA, GL_FLOAT, CAPTURE_FORMAT_RGBA32F);
    if (bits > 10)
        return plane(GL_RGBA, GL_UNSIGNED_SHORT, CAPTURE_FORMAT_RGBA16);
    if (bits > 8)
        return plane(GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, CAPTURE_FORMAT_RGB10_A2);
    return plane(GL_RGBA, GL_UNSIGNED_BYTE, CAPTURE_FORMAT_RGBA8);
}

GLuint gl_read_framebuffer(const struct gl_api *gl)
{
    GLenum binding = gl->blit ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING;
    return gl->framebuffers ? (GLuint)gl_integer(gl, binding) : 0;
}

GLenum gl_read_buffer(const struct gl_api *gl)
{
    if (gl->es && !gl->blit)
        return gl_read_framebuffer(gl) ? GL_COLOR_ATTACHMENT0 : GL_BACK;
    GLenum buffer = (GLenum)gl_integer(gl, GL_READ_BUFFER);
    if (buffer == GL_FRONT || buffer == GL_LEFT)
        return GL_FRONT_LEFT;
    if (buffer == GL_BACK && !gl->es)
        return GL_BACK_LEFT;
    return buffer == GL_RIGHT ? GL_FRONT_RIGHT : buffer;
}

static GLenum choose_buffer(const struct gl_api *gl, const struct gl_source *source, bool object)
{
    if (source->reading)
        return gl_read_buffer(gl);
    if (object && source->attachment)
        return source->attachment;
    if (object) {
        GLint first = gl->es && !gl->blit ? GL_NONE : gl_integer(gl, GL_DRAW_BUFFER0);
        return first != GL_NONE ? (GLenum)first : GL_COLOR_ATTACHMENT0;
    }
    if (gl->es)
        return GL_BACK;
    if (!gl_integer(gl, GL_DOUBLEBUFFER))
        return GL_FRONT_LEFT;
    GLint drawn = source->window ? GL_BACK : gl_integer(gl, GL_DRAW_BUFFER);
    return drawn == GL_FRONT || drawn == GL_FRONT_LEFT ? GL_FRONT_LEFT : GL_BACK_LEFT;
}

static bool has_attachment(const struct gl_api *gl, GLenum attachment)
{
    return gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static bool has_format_queries(const struct gl_api *gl, const struct gl_target *target)
{
    return gl->blit && (gl->version >= 30 || target->framebuffer);
}

// Windows are stored in this order, but GLES reads it only where it is the driver's own choice.
static bool window_reads_as_bgra(const struct gl_api *gl)
{
    return gl->read_bgra &&
           (!gl->es || (gl_integer(gl, GL_IMPLEMENTATION_COLOR_READ_FORMAT) == GL_BGRA &&
                        gl_integer(gl, GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_UNSIGNED_BYTE));
}

static const char *choose_colour_format(const struct gl_api *gl, struct gl_target *target)
{
    GLint bits, type = GL_UNSIGNED_NORMALIZED;
    GLenum attachment = target->attachment;
    if (has_format_queries(gl, target)) {
        bits = gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
        type = gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    } else {
        bits = gl_integer(gl, GL_RED_BITS);
        if (gl->es && bits > 10)
            type = GL_FLOAT;
    }
    if (type == GL_INT || type == GL_UNSIGNED_INT)
        return "the colour buffer holds integers, not colours";
    if (type == GL_SIGNED_NORMALIZED && gl->es)
        return "GLES cannot read a signed normalised colour buffer as floats";
    target->colour = gl_colour_plane(bits, type);
    if (target->colour.image.format == CAPTURE_FORMAT_RGBA8 && !target->framebuffer &&
        window_reads_as_bgra(gl))
        target->colour = plane(GL_BGRA, GL_UNSIGNED_BYTE, CAPTURE_FORMAT_BGRA8);
    return NULL;
}

static void choose_depth_format(const struct gl_api *gl, struct gl_target *target)
{
    GLenum attachment = target->framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH;
    bool queries = has_format_queries(gl, target);
    if (!gl->read_depth ||
        !(queries ? has_attachment(gl, attachment) : gl_integer(gl, GL_DEPTH_BITS) > 0))
        return;
    if (queries &&
        gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        target->depth = plane(GL_DEPTH_COMPONENT, GL_FLOAT, CAPTURE_FORMAT_DEPTH32F);
    else
        target->depth = plane(GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, CAPTURE_FORMAT_DEPTH16);
}

// Mesa writes nothing for a pixel that lies outside the buffer.
static bool has_pixel(const struct gl_api *gl, const struct gl_plane *colour, int x, int y)
{
    float zeros[4] = {0}, ones[4];
    memset(ones, 0xff, sizeof ones);
    gl->ReadPixels(x, y, 1, 1, colour->format, colour->type, zeros);
    gl->ReadPixels(x, y, 1, 1, colour->format, colour->type, ones);
    return *(const char *)zeros == *(const char *)ones;
}

// The buffer's length along one axis, for which `guess` is usually right.
static int measure(const struct gl_api *gl, const struct gl_plane *colour, int guess, bool upwards)
{
    int least = 0, most = CAPTURE_MAX_SIDE + 1;
    for (int tries = 0; least < most; tries++) {
        int at = tries < 2 && guess > 0 ? guess - tries : (least + most) / 2;
        if (has_pixel(gl, colour, upwards ? 0 : at, upwards ? at : 0))
            least = at + 1;
        else if (at < most)
            most = at;
    }
    return least;
}

// A window can be resized at any time. Its buffer may then keep the size that the frame was drawn
// at, and is read at that size. If it follows at once, the frame has pixels that nothing drew.
static const char *follow_resize(const struct gl_api *gl, const struct gl_source *source,
                                 const struct gl_target *target, struct gl_attachment *size)
{
    if (size->width == source->earlier_width && size->height == source->earlier_height)
        return NULL;
    if (gl->mesa) {
        size->width = measure(gl, &target->colour, size->width, false);
        size->height = measure(gl, &target->colour, size->height, true);
    }
    GLint viewport[4] = {0};
    gl->GetIntegerv(GL_VIEWPORT, viewport);
    bool unnoticed = source->earlier_width && viewport[2] == source->earlier_width &&
                     viewport[3] == source->earlier_height;
    return unnoticed && (size->width != viewport[2] || size->height != viewport[3])
               ? GL_RESIZED_DURING_FRAME
               : NULL;
}

static const char *keep_programs_part(const struct gl_source *source, struct gl_attachment *size)
{
    if (source->program_size_is_sure &&
        (size->width < source->program_width || size->height < source->program_height))
        return "the replayer's window is smaller than the program's was. It grows only to the "
               "viewports that are set for it, and on a display not before the first frame";
    size->width = size->width < source->program_width ? size->width : source->program_width;
    size->height = size->height < source->program_height ? size->height : source->program_height;
    return NULL;
}

static struct gl_attachment find_size(const struct gl_api *gl, const struct gl_source *source,
                                      const struct gl_target *target, bool multisampled)
{
    struct gl_attachment size = {source->surface_width, source->surface_height, 0};
    if (source->width)
        return (struct gl_attachment){source->width, source->height, 0};
    if (target->framebuffer)
        size = gl_attachment_describe(gl, target->attachment, multisampled);
    if (!size.width) {
        GLint viewport[4] = {0};
        gl->GetIntegerv(GL_VIEWPORT, viewport);
        size.width = viewport[0] + viewport[2];
        size.height = viewport[1] + viewport[3];
    }
    return size;
}

// GL leaves what is read out there as it was. Other textures' sizes cannot be had without errors.
static bool reaches_past_attachment(const struct gl_api *gl, const struct gl_target *target,
                                    struct gl_attachment wanted)
{
    if (!target->framebuffer ||
        (!gl->direct_state &&
         gl_attachment_integer(gl, target->attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) !=
             GL_RENDERBUFFER))
        return false;
    struct gl_attachment size = gl_attachment_describe(gl, target->attachment, false);
    return wanted.width > size.width || wanted.height > size.height;
}

static GLuint attach_copy(const struct gl_api *gl, GLenum from, GLenum to,
                          const struct capture_image *image)
{
    GLint format = gl_attachment_describe(gl, from, true).internal_format;
    GLuint renderbuffer = 0;
    gl->GenRenderbuffers(1, &renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->RenderbufferStorage(GL_RENDERBUFFER, (GLenum)format, (GLsizei)image->width,
                            (GLsizei)image->height);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, to, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

// A multisampled framebuffer object cannot be read, only blitted.
static void resolve(const struct gl_api *gl, struct gl_target *target)
{
    const struct capture_image *image = &target->colour.image;
    GLint width = (GLint)image->width, height = (GLint)image->height;
    GLint renderbuffer = gl_integer(gl, GL_RENDERBUFFER_BINDING);
    GLbitfield planes = GL_COLOR_BUFFER_BIT;
    gl->GenFramebuffers(1, &target->resolve_framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolve_framebuffer);
    target->resolve_renderbuffers[0] =
        attach_copy(gl, target->attachment, GL_COLOR_ATTACHMENT0, image);
    if (target->depth.image.format) {
        target->resolve_renderbuffers[1] =
            attach_copy(gl, GL_DEPTH_ATTACHMENT, GL_DEPTH_ATTACHMENT, image);
        planes |= GL_DEPTH_BUFFER_BIT;
    }
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)renderbuffer);

    bool scissor = gl->IsEnabled(GL_SCISSOR_TEST);
    bool discard = gl->version >= 30 && gl->IsEnabled(GL_RASTERIZER_DISCARD);
    if (scissor)
        gl->Disable(GL_SCISSOR_TEST);
    if (discard)
        gl->Disable(GL_RASTERIZER_DISCARD);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, planes, GL_NEAREST);
    if (scissor)
        gl->Enable(GL_SCISSOR_TEST);
    if (discard)
        gl->Enable(GL_RASTERIZER_DISCARD);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolve_framebuffer);
}

const char *gl_target_open(const struct gl_api *gl, const struct gl_source *source,
                           struct gl_target *target)
{
    *target = (struct gl_target){.x = source->x, .y = source->y};
    if (gl->framebuffers) {
        target->saved_draw_framebuffer = gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
        target->saved_read_framebuffer = (GLint)gl_read_framebuffer(gl);
        target->framebuffer = source->reading  ? (GLuint)target->saved_read_framebuffer
                              : source->window ? 0
                                               : (GLuint)target->saved_draw_framebuffer;
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return target->framebuffer ? "the bound framebuffer is incomplete"
                                       : "no framebuffer is bound, and the context has no window";
    }
    target->attachment = choose_buffer(gl, source, target->framebuffer != 0);
    if (target->framebuffer && !has_attachment(gl, target->attachment))
        return "the bound framebuffer has no colour attachment";
    if (!source->reading && (!gl->es || gl->blit)) {
        target->saved_read_buffer = gl_integer(gl, GL_READ_BUFFER);
        target->read_buffer_changed = true;
        gl->ReadBuffer(target->attachment);
    }
    const char *problem = choose_colour_format(gl, target);
    if (problem)
        return problem;
    if (source->depth)
        choose_depth_format(gl, target);

    bool multisampled = target->framebuffer && gl->blit && gl_integer(gl, GL_SAMPLE_BUFFERS) > 0;
    struct gl_attachment size = find_size(gl, source, target, multisampled);
    if (!target->framebuffer && source->surface_width &&
        (problem = follow_resize(gl, source, target, &size)))
        return problem;
    if (!target->framebuffer && source->program_width && !source->width &&
        (problem = keep_programs_part(source, &size)))
        return problem;
    if (size.width <= 0 || size.height <= 0 || size.width > (int)CAPTURE_MAX_SIDE ||
        size.height > (int)CAPTURE_MAX_SIDE)
        return "the framebuffer is empty, or over 32768 pixels on a side";
    if (source->width && reaches_past_attachment(gl, target, size))
        return "the size that was given is larger than the framebuffer";
    gl_plane_set_size(&target->colour, size.width, size.height);
    gl_plane_set_size(&target->depth, size.width, size.height);
    if (multisampled)
        resolve(gl, target);
    return NULL;
}

void gl_target_close(const struct gl_api *gl, struct gl_target *target)
{
    if (target->resolve_framebuffer) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        gl->DeleteFramebuffers(1, &target->resolve_framebuffer);
        gl->DeleteRenderbuffers(2, target->resolve_renderbuffers);
    }
    if (target->read_buffer_changed)
        gl->ReadBuffer((GLenum)target->saved_read_buffer);
    if (gl->framebuffers)
        gl->BindFramebuffer(GL_FRAMEBUFFER, (GLuint)target->saved_draw_framebuffer);
    if (gl->blit)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)target->saved_read_framebuffer);
}
