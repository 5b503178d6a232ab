#include <pixinspect/capture.h>

#include "capture/gl/readback.h"
#include "capture/host.h"

struct pxi_capture {
    pxi_capture_options options;
    struct gl_api gl;
    struct gl_readback readback;
    const char *error;
};

bool pxi_capture_attached(void)
{
    return capture_host_find("pixinspect_capture_host") != NULL;
}

bool pxi_capture_mark(const char *name)
{
    const struct capture_host *host = capture_host_find("pixinspect_capture_host");
    if (host && (!name || !*name)) {
        host->problem("the program marked a frame without a name");
        return false;
    }
    return host && host->gl_mark(name);
}

static void deliver(const struct gl_frame *from, void *user)
{
    static const pxi_capture_format formats[CAPTURE_FORMAT_COUNT] = {
        [CAPTURE_FORMAT_RGBA8] = PXI_CAPTURE_RGBA8,
        [CAPTURE_FORMAT_BGRA8] = PXI_CAPTURE_BGRA8,
        [CAPTURE_FORMAT_RGB10_A2] = PXI_CAPTURE_RGB10_A2,
        [CAPTURE_FORMAT_RGBA16] = PXI_CAPTURE_RGBA16,
        [CAPTURE_FORMAT_RGBA32F] = PXI_CAPTURE_RGBA_FLOAT,
        [CAPTURE_FORMAT_DEPTH16] = PXI_CAPTURE_DEPTH16,
        [CAPTURE_FORMAT_DEPTH32F] = PXI_CAPTURE_DEPTH_FLOAT,
    };
    const pxi_capture *reader = user;
    const struct capture_image *image = &from->image;
    pxi_capture_frame frame = {
        .tag = from->tag,
        .format = formats[image->format],
        .width = image->width,
        .height = image->height,
        .top_row = (const char *)from->pixels + (size_t)image->stride * (image->height - 1),
        .stride = -(ptrdiff_t)image->stride,
        .buffered = from->method == CAPTURE_READBACK_PBO,
    };
    reader->options.on_frame(&frame, reader->options.user);
}

// An older caller's struct is shorter. A newer one's is fine while the rest of it is zero.
static bool is_understood(const pxi_capture_options *options)
{
    for (size_t at = sizeof *options; at < options->struct_size; at++)
        if (((const char *)options)[at])
            return false;
    return options->struct_size > offsetof(pxi_capture_options, depth);
}

pxi_capture *pxi_capture_create(const pxi_capture_options *options)
{
    if (!options || !is_understood(options) || !options->get_proc_address || !options->on_frame)
        return NULL;
    pxi_capture *reader = calloc(1, sizeof *reader);
    if (!reader || !gl_api_load(&reader->gl, options->get_proc_address)) {
        free(reader);
        return NULL;
    }
    memcpy(&reader->options, options,
           options->struct_size < sizeof *options ? options->struct_size : sizeof *options);
    reader->readback = (struct gl_readback){.gl = &reader->gl, .deliver = deliver, .user = reader};
    return reader;
}

bool pxi_capture_read(pxi_capture *reader, uint32_t width, uint32_t height, uint64_t tag)
{
    if (!reader)
        return false;
    struct gl_source source = {
        .depth = reader->options.depth, .width = (int)width, .height = (int)height};
    if (!width || !height || width > CAPTURE_MAX_SIDE || height > CAPTURE_MAX_SIDE)
        reader->error = "the width and the height must be from 1 to 32768";
    else
        reader->error = gl_readback_start(&reader->readback, &source, tag);
    return !reader->error;
}

bool pxi_capture_drain(pxi_capture *reader)
{
    if (!reader)
        return false;
    reader->error = gl_readback_collect(&reader->readback, true);
    return !reader->error;
}

const char *pxi_capture_error(const pxi_capture *reader)
{
    return reader ? reader->error : "the reader is NULL";
}

void pxi_capture_destroy(pxi_capture *reader)
{
    if (reader)
        gl_readback_release(&reader->readback);
    free(reader);
}
