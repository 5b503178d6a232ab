#include "capture/blame/read.h"

#include "capture/gl/attachment.h"
#include "capture/gl/state.h"

#include <math.h>

struct area {
    int x, y, width, height;
};

static const struct transfer {
    GLenum format, type;
    unsigned bytes;
    enum capture_format saved_as;
    const char *sample_type;
} transfers[] = {
    [BLAME_UNORM8] = {GL_RGBA, GL_UNSIGNED_BYTE, 4, CAPTURE_FORMAT_RGBA8, "unorm8"},
    [BLAME_UNORM10] = {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4, CAPTURE_FORMAT_RGB10_A2,
                       "unorm16"},
    [BLAME_UNORM16] = {GL_RGBA, GL_UNSIGNED_SHORT, 8, CAPTURE_FORMAT_RGBA16, "unorm16"},
    [BLAME_FLOAT] = {GL_RGBA, GL_FLOAT, 16, CAPTURE_FORMAT_RGBA32F, "float"},
    [BLAME_INT] = {GL_RGBA_INTEGER, GL_INT, 16, CAPTURE_FORMAT_RGBA32F, "integer"},
    [BLAME_UINT] = {GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16, CAPTURE_FORMAT_RGBA32F, "integer"},
    [BLAME_DEPTH_FIXED] = {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4, CAPTURE_FORMAT_DEPTH32F, NULL},
    [BLAME_DEPTH_FLOAT] = {GL_DEPTH_COMPONENT, GL_FLOAT, 4, CAPTURE_FORMAT_DEPTH32F, NULL},
    [BLAME_STENCIL] = {GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, 1, CAPTURE_FORMAT_DEPTH16, NULL},
};

static enum blame_encoding choose_encoding(const struct gl_api *gl, const struct blame_image *image,
                                           GLenum attachment)
{
    bool queries = gl->blit && (gl->version >= 30 || image->kind != GL_FRAMEBUFFER_DEFAULT);
    if (image->aspect == GL_STENCIL)
        return !gl->es || gl_has_extension(gl, "GL_NV_read_stencil") ? BLAME_STENCIL
                                                                     : BLAME_UNREADABLE;
    GLint type =
        queries ? gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
                : GL_UNSIGNED_NORMALIZED;
    if (image->aspect == GL_DEPTH)
        return !gl->read_depth    ? BLAME_UNREADABLE
               : type == GL_FLOAT ? BLAME_DEPTH_FLOAT
                                  : BLAME_DEPTH_FIXED;
    if (type != GL_UNSIGNED_NORMALIZED)
        return type == GL_INT ? BLAME_INT : type == GL_UNSIGNED_INT ? BLAME_UINT : BLAME_FLOAT;
    GLint bits = queries ? gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE)
                         : gl_integer(gl, GL_RED_BITS);
    return bits > 10 ? BLAME_UNORM16 : bits > 8 ? BLAME_UNORM10 : BLAME_UNORM8;
}

// GL_NV_read_depth gives a fixed-point depth in 16 bits, or in the upper 24 of a word. Only Mesa
// goes beyond it. The values are widened to whole words by repeating their bits.
static void read_narrow_depth(const struct gl_api *gl, struct area area, void *pixels)
{
    bool in_words = gl_has_extension(gl, "GL_NV_read_depth_stencil");
    gl->ReadPixels(area.x, area.y, area.width, area.height, GL_DEPTH_COMPONENT,
                   in_words ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_SHORT, pixels);
    uint32_t *words = pixels;
    for (size_t i = (size_t)area.width * (size_t)area.height; i-- > 0;) {
        uint16_t narrow;
        memcpy(&narrow, (const char *)pixels + i * sizeof narrow, sizeof narrow);
        words[i] = in_words ? (words[i] & ~0xffu) | words[i] >> 24 : narrow * 0x10001u;
    }
}

// From the framebuffer that is bound. The caller frees *pixels, even if they are unreadable.
static enum blame_encoding read_bound(const struct blame_context *context,
                                      const struct blame_image *image, GLenum attachment,
                                      struct area area, void **pixels)
{
    const struct gl_api *gl = context->gl;
    enum blame_encoding encoding = choose_encoding(gl, image, attachment);
    if (encoding == BLAME_UNREADABLE)
        return encoding;
    const struct transfer *transfer = &transfers[encoding];
    *pixels = blame_resize(NULL, (size_t)area.width * (size_t)area.height, transfer->bytes);
    checks_discard_own(context->hook);
    if (encoding == BLAME_DEPTH_FIXED && gl->es && !gl->mesa)
        read_narrow_depth(gl, area, *pixels);
    else
        gl->ReadPixels(area.x, area.y, area.width, area.height, transfer->format, transfer->type,
                       *pixels);
    return gl->GetError() == GL_NO_ERROR ? encoding : BLAME_UNREADABLE;
}

static enum blame_encoding read_window(const struct blame_context *context,
                                       const struct blame_image *image, struct area area,
                                       void **pixels)
{
    const struct gl_api *gl = context->gl;
    const struct hook_context *hook = context->hook;
    struct binding readable = hook->binding;
    readable.read = image->owner;
    bool rebind = readable.read != hook->binding.read;
    if (rebind && !hook->system->make_current(&readable))
        return BLAME_UNREADABLE;
    struct blame_framebuffers saved = blame_framebuffer_bind(context, 0);
    GLenum buffer = image->aspect != GL_COLOR ? image->aspect : gl->es ? GL_BACK : image->name;
    bool select = image->aspect == GL_COLOR && (!gl->es || gl->blit);
    GLint selected = select ? gl_integer(gl, GL_READ_BUFFER) : GL_NONE;
    if (select)
        gl->ReadBuffer(buffer);
    enum blame_encoding encoding = read_bound(context, image, buffer, area, pixels);
    if (select)
        gl->ReadBuffer((GLenum)selected);
    blame_framebuffer_restore(context, saved);
    if (rebind)
        hook->system->make_current(&hook->binding);
    return encoding;
}

// Gives the framebuffer, which is left bound, or 0 if the image cannot be part of one.
static GLuint wrap(const struct blame_context *context, const struct blame_image *image)
{
    const struct gl_api *gl = context->gl;
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    blame_image_attach(context, image, blame_image_attachment(image));
    if (image->aspect != GL_COLOR && gl->blit) {
        context->DrawBuffers(1, &(GLenum){GL_NONE});
        gl->ReadBuffer(GL_NONE);
    }
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return framebuffer;
    gl->DeleteFramebuffers(1, &framebuffer);
    return 0;
}

static void blit_unhindered(const struct blame_context *context, struct area from, struct area to,
                            GLenum aspect)
{
    const struct gl_api *gl = context->gl;
    struct blame_scissor scissor = blame_scissor_get(context), off = scissor;
    bool discard = gl->version >= 30 && gl->IsEnabled(GL_RASTERIZER_DISCARD);
    off.enabled = false;
    if (scissor.enabled)
        blame_scissor_set(context, off);
    if (discard)
        gl->Disable(GL_RASTERIZER_DISCARD);
    if (context->condition)
        context->EndConditionalRender();
    gl->BlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y,
                        to.x + to.width, to.y + to.height,
                        aspect == GL_COLOR   ? GL_COLOR_BUFFER_BIT
                        : aspect == GL_DEPTH ? GL_DEPTH_BUFFER_BIT
                                             : GL_STENCIL_BUFFER_BIT,
                        GL_NEAREST);
    if (context->condition)
        context->BeginConditionalRender(context->condition, context->condition_mode);
    if (discard)
        gl->Enable(GL_RASTERIZER_DISCARD);
    if (scissor.enabled)
        blame_scissor_set(context, scissor);
}

// Samples can only be read through a copy, which GLES wants at the same coordinates.
static enum blame_encoding read_resolved(const struct blame_context *context,
                                         const struct blame_image *image, GLuint source,
                                         struct area area, void **pixels)
{
    const struct gl_api *gl = context->gl;
    struct area to = gl->es ? area : (struct area){0, 0, area.width, area.height};
    struct blame_image copy = blame_renderbuffer_create(context, image->aspect, image->format,
                                                        to.x + to.width, to.y + to.height);
    enum blame_encoding encoding = BLAME_UNREADABLE;
    GLuint framebuffer = wrap(context, &copy);
    if (framebuffer) {
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, source);
        checks_discard_own(context->hook);
        blit_unhindered(context, area, to, image->aspect);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        if (gl->GetError() == GL_NO_ERROR)
            encoding = read_bound(context, &copy, blame_image_attachment(image), to, pixels);
        gl->DeleteFramebuffers(1, &framebuffer);
    }
    gl->DeleteRenderbuffers(1, &copy.name);
    return encoding;
}

static enum blame_encoding read_object(const struct blame_context *context,
                                       const struct blame_image *image, struct area area,
                                       void **pixels)
{
    if (!context->gl->framebuffers)
        return BLAME_UNREADABLE;
    struct blame_framebuffers saved = blame_framebuffer_bind(context, 0);
    enum blame_encoding encoding = BLAME_UNREADABLE;
    GLuint framebuffer = wrap(context, image);
    if (framebuffer) {
        encoding = image->samples > 0
                       ? read_resolved(context, image, framebuffer, area, pixels)
                       : read_bound(context, image, blame_image_attachment(image), area, pixels);
        context->gl->DeleteFramebuffers(1, &framebuffer);
    }
    blame_framebuffer_restore(context, saved);
    return encoding;
}

// Desktop GL can also give a texture that cannot be drawn to, such as a compressed one.
static enum blame_encoding download(const struct blame_context *context,
                                    const struct blame_image *image, void **pixels)
{
    const struct gl_api *gl = context->gl;
    GLenum target = image->target;
    if (target == GL_TEXTURE_CUBE_MAP)
        target = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)image->layer;
    else if (image->layers > 1 || image->samples)
        return BLAME_UNREADABLE;
    GLuint bound = blame_bound_texture(context, target);
    *pixels = blame_resize(*pixels, (size_t)image->width * (size_t)image->height, 4);
    gl->BindTexture(image->target, image->name);
    checks_discard_own(context->hook);
    context->GetTexImage(target, image->level, GL_RGBA, GL_UNSIGNED_BYTE, *pixels);
    bool read = gl->GetError() == GL_NO_ERROR;
    gl->BindTexture(image->target, bound);
    return read ? BLAME_UNORM8 : BLAME_UNREADABLE;
}

static enum blame_encoding read_area(const struct blame_context *context,
                                     const struct blame_image *image, struct area area,
                                     void **pixels)
{
    struct gl_pack_state pack;
    gl_pack_state_reset(context->gl, &pack);
    enum blame_encoding encoding = image->kind == GL_FRAMEBUFFER_DEFAULT
                                       ? read_window(context, image, area, pixels)
                                       : read_object(context, image, area, pixels);
    if (encoding == BLAME_UNREADABLE && image->kind == GL_TEXTURE && !context->gl->es &&
        area.width == image->width && area.height == image->height)
        encoding = download(context, image, pixels);
    gl_pack_state_restore(context->gl, &pack);
    return encoding;
}

static double decode(enum blame_encoding encoding, const void *pixels, size_t sample)
{
    switch (encoding) {
    case BLAME_UNORM10: {
        uint32_t maximum = sample == 3 ? 3 : 1023;
        uint32_t widened =
            ((*(const uint32_t *)pixels >> 10 * sample & maximum) * 65535 + maximum / 2) / maximum;
        return widened;
    }
    case BLAME_UNORM16:
        return ((const uint16_t *)pixels)[sample];
    case BLAME_FLOAT:
    case BLAME_DEPTH_FLOAT:
        return ((const float *)pixels)[sample];
    case BLAME_INT:
        return ((const int32_t *)pixels)[sample];
    case BLAME_UINT:
        return ((const uint32_t *)pixels)[sample];
    case BLAME_DEPTH_FIXED:
        return ((const uint32_t *)pixels)[sample] / (double)UINT32_MAX;
    default:
        return ((const uint8_t *)pixels)[sample];
    }
}

static int channel_count(enum blame_encoding encoding)
{
    return encoding == BLAME_UNREADABLE ? 0 : encoding < BLAME_DEPTH_FIXED ? 4 : 1;
}

struct blame_value blame_read_pixel(const struct blame_context *context,
                                    const struct blame_image *image, int x, int y)
{
    struct blame_value value = {BLAME_UNREADABLE, {0}};
    void *pixel = NULL;
    if (x >= 0 && y >= 0 && x < image->width && y < image->height)
        value.encoding = read_area(context, image, (struct area){x, y, 1, 1}, &pixel);
    for (int i = 0; pixel && i < channel_count(value.encoding); i++)
        value.channels[i] = decode(value.encoding, pixel, (size_t)i);
    free(pixel);
    return value;
}

void *blame_read_image(const struct blame_context *context, const struct blame_image *image,
                       struct capture_image *layout)
{
    void *pixels = NULL;
    enum blame_encoding encoding = BLAME_UNREADABLE;
    if (image->width > 0 && image->width <= (int)CAPTURE_MAX_SIDE &&
        image->height <= (int)CAPTURE_MAX_SIDE)
        encoding =
            read_area(context, image, (struct area){0, 0, image->width, image->height}, &pixels);
    if (encoding == BLAME_UNREADABLE) {
        free(pixels);
        return NULL;
    }
    uint32_t format = transfers[encoding].saved_as, width = (uint32_t)image->width;
    *layout = (struct capture_image){format, width, (uint32_t)image->height,
                                     width * capture_format_bytes(format), .bottom_up = 1};
    if (encoding <= BLAME_FLOAT)
        return pixels;
    size_t samples = (size_t)width * layout->height * (size_t)channel_count(encoding);
    void *converted = blame_resize(NULL, layout->height, layout->stride);
    for (size_t i = 0; i < samples; i++) {
        if (encoding == BLAME_STENCIL)
            ((uint16_t *)converted)[i] = (uint16_t)(decode(encoding, pixels, i) * 257);
        else
            ((float *)converted)[i] = (float)decode(encoding, pixels, i);
    }
    free(pixels);
    return converted;
}

bool blame_value_equal(const struct blame_value *first, const struct blame_value *second)
{
    for (int i = 0; i < 4; i++)
        if (first->channels[i] != second->channels[i] &&
            !(isnan(first->channels[i]) && isnan(second->channels[i])))
            return false;
    return first->encoding == second->encoding;
}

void blame_put_value(struct blame_text *text, const char *key, const struct blame_value *value)
{
    if (value->encoding != BLAME_UNREADABLE)
        blame_put_numbers(text, key, value->channels, channel_count(value->encoding));
}

void blame_put_sample_type(struct blame_text *text, const struct blame_value *value)
{
    if (transfers[value->encoding].sample_type)
        blame_put_text(text, "sample_type", transfers[value->encoding].sample_type);
}
