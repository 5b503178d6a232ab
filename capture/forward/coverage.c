#include "capture/forward/coverage.h"

#include "capture/blame/arguments.h"

#include <sys/param.h>

struct box {
    int64_t left, bottom, right, top;
};

static struct box box_of(const struct blame_image *image)
{
    return (struct box){0, 0, image->width, image->height};
}

static bool contains(struct box outer, struct box inner)
{
    return outer.left <= inner.left && outer.bottom <= inner.bottom && outer.right >= inner.right &&
           outer.top >= inner.top;
}

// Of a blit or a copy, in its source or its target.
static struct box rectangle_of(const struct gl_call *call, bool source)
{
    if (call->kind == CALL_TEXTURE) {
        int64_t x = blame_argument(call, source ? "src_x" : "x", 0);
        int64_t y = blame_argument(call, source ? "src_y" : "y", 0);
        return (struct box){x, y, x + blame_argument(call, "width", 0),
                            y + blame_argument(call, "height", 0)};
    }
    GLint x0 = blame_argument(call, source ? "src_x0" : "dst_x0", 0);
    GLint y0 = blame_argument(call, source ? "src_y0" : "dst_y0", 0);
    GLint x1 = blame_argument(call, source ? "src_x1" : "dst_x1", 0);
    GLint y1 = blame_argument(call, source ? "src_y1" : "dst_y1", 0);
    return (struct box){MIN(x0, x1), MIN(y0, y1), MAX(x0, x1), MAX(y0, y1)};
}

// Where the source has no pixels, the target may keep its own.
static bool copies_whole(const struct blame_context *context, const struct blame_write *write,
                         const struct blame_image *target)
{
    const struct gl_call *call = &write->call;
    const struct blame_image *source = &write->sources.items[0].image;
    if (target->aspect != GL_COLOR || !write->sources.count || source->aspect != GL_COLOR)
        return false;
    GLint bound = gl_integer(context->gl, GL_READ_FRAMEBUFFER_BINDING);
    GLuint framebuffer = (GLuint)blame_argument(call, "read_framebuffer", bound);
    struct box from = rectangle_of(call, true);
    return from.left < from.right && from.bottom < from.top && contains(box_of(source), from) &&
           contains(rectangle_of(call, false), box_of(target)) &&
           blame_framebuffer_spans(context, framebuffer, source);
}

static bool is_unmasked(const struct blame_context *context, const struct blame_slot *target)
{
    const struct gl_api *gl = context->gl;
    if (target->image.aspect == GL_DEPTH)
        return gl_integer(gl, GL_DEPTH_WRITEMASK);
    if (target->image.aspect == GL_STENCIL) {
        // Some drivers clamp a mask of all ones to the largest integer, and some give -1.
        return (gl_integer(gl, GL_STENCIL_WRITEMASK) & UINT8_MAX) == UINT8_MAX;
    }
    GLboolean mask[4] = {0};
    blame_colour_mask_get(context, target->draw_buffer, mask);
    // An extension may give the later draw buffers masks of their own.
    return mask[0] && mask[1] && mask[2] && mask[3] &&
           (context->indexed_masks || target->draw_buffer == 0);
}

bool coverage_fits(const struct gl_call *copy, const struct blame_image *target)
{
    return contains(box_of(target), rectangle_of(copy, false));
}

bool coverage_is_whole(const struct blame_context *context, const struct blame_write *write,
                       const struct blame_slot *target)
{
    const struct blame_image *image = &target->image;
    if (write->call.kind == CALL_TEXTURE)
        return copies_whole(context, write, image);
    struct blame_scissor scissor = blame_scissor_get(context);
    const GLint *box = scissor.box;
    struct box allowed = {box[0], box[1], (int64_t)box[0] + box[2], (int64_t)box[1] + box[3]};
    if (context->condition || context->gl->IsEnabled(GL_RASTERIZER_DISCARD) ||
        (context->gl->fixed_function && gl_integer(context->gl, GL_RENDER_MODE) != GL_RENDER) ||
        (scissor.enabled && !contains(allowed, box_of(image))) ||
        !blame_framebuffer_spans(context, write->framebuffer, image))
        return false;
    return write->call.kind == CALL_CLEAR ? is_unmasked(context, target)
                                          : copies_whole(context, write, image);
}
