#include "capture/gl/readback.h"

#include "capture/gl/state.h"

#define ONE_SECOND_NS 1000000000u

static const char driver_refused[] = "the driver refused to read the framebuffer";

static size_t plane_bytes(const struct capture_image *image)
{
    return (size_t)image->stride * image->height;
}

static size_t frame_bytes(const struct capture_image planes[2])
{
    return plane_bytes(&planes[0]) + plane_bytes(&planes[1]);
}

static void deliver(const struct gl_readback *readback, uint64_t tag, enum capture_readback method,
                    const struct capture_image planes[2], const char *pixels)
{
    for (int i = 0; i < 2 && planes[i].format; i++) {
        struct gl_frame frame = {tag, method, planes[i], pixels};
        readback->deliver(&frame, readback->user);
        pixels += plane_bytes(&planes[i]);
    }
}

static void discard_errors(const struct gl_readback *readback)
{
    // A lost context reports its error for ever.
    for (int i = 0; i < 8 && readback->owns_errors && readback->gl->GetError(); i++)
        continue;
}

// `destination` is an address, or an offset into the bound pack buffer.
static bool read_planes(const struct gl_readback *readback, const struct gl_target *target,
                        uintptr_t destination)
{
    const struct gl_plane *planes[] = {&target->colour, &target->depth};
    discard_errors(readback);
    for (int i = 0; i < 2 && planes[i]->image.format; i++) {
        const struct capture_image *image = &planes[i]->image;
        readback->gl->ReadPixels(target->x, target->y, (GLsizei)image->width,
                                 (GLsizei)image->height, planes[i]->format, planes[i]->type,
                                 (void *)destination);
        destination += plane_bytes(image);
    }
    return !readback->owns_errors || readback->gl->GetError() == GL_NO_ERROR;
}

static bool read_into_slot(struct gl_readback *readback, const struct gl_target *target,
                           struct gl_readback_slot *slot)
{
    const struct gl_api *gl = readback->gl;
    size_t size = frame_bytes(slot->planes);
    if (!slot->buffer)
        gl->GenBuffers(1, &slot->buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, slot->buffer);
    if (slot->capacity != size)
        gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    slot->capacity = size;
    if (read_planes(readback, target, 0))
        slot->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return slot->fence != NULL;
}

static const char *collect_slot(struct gl_readback *readback, struct gl_readback_slot *slot,
                                bool wait)
{
    const struct gl_api *gl = readback->gl;
    if (!slot->fence)
        return NULL;
    GLenum status;
    do
        status =
            gl->ClientWaitSync(slot->fence, GL_SYNC_FLUSH_COMMANDS_BIT, wait ? ONE_SECOND_NS : 0);
    while (wait && status == GL_TIMEOUT_EXPIRED);
    if (status == GL_TIMEOUT_EXPIRED)
        return NULL;
    gl->DeleteSync(slot->fence);
    slot->fence = NULL;
    if (status == GL_WAIT_FAILED)
        return "waiting for a pixel buffer failed";

    GLint bound = gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, slot->buffer);
    const char *pixels =
        gl->MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)slot->capacity, GL_MAP_READ_BIT);
    if (pixels)
        deliver(readback, slot->tag, CAPTURE_READBACK_PBO, slot->planes, pixels);
    bool intact = pixels && gl->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)bound);
    return intact ? NULL : "the driver could not map a pixel buffer";
}

const char *gl_readback_start(struct gl_readback *readback, const struct gl_source *source,
                              uint64_t tag)
{
    const struct gl_api *gl = readback->gl;
    struct gl_readback_slot *slot = &readback->slots[readback->next];
    readback->next ^= 1;
    struct gl_pack_state saved;
    struct gl_target target;
    char *pixels = NULL;

    gl_pack_state_reset(gl, &saved);
    const char *problem = gl_target_open(gl, source, &target);
    if (!problem && source->depth && !target.depth.image.format)
        problem = gl->read_depth ? "depth was asked for, but the framebuffer has no depth buffer"
                                 : "depth was asked for, but this GLES lacks GL_NV_read_depth";
    slot->tag = tag;
    slot->planes[0] = target.colour.image;
    slot->planes[1] = target.depth.image;
    if (!problem && gl->fenced_buffers && !readback->synchronous) {
        problem = read_into_slot(readback, &target, slot) ? NULL : driver_refused;
    } else if (!problem) {
        pixels = calloc(1, frame_bytes(slot->planes));
        if (!pixels)
            problem = "out of memory";
        else if (!read_planes(readback, &target, (uintptr_t)pixels))
            problem = driver_refused;
    }
    gl_target_close(gl, &target);
    gl_pack_state_restore(gl, &saved);

    const char *earlier = collect_slot(readback, &readback->slots[readback->next], true);
    if (pixels && !problem)
        deliver(readback, tag, CAPTURE_READBACK_SYNC, slot->planes, pixels);
    free(pixels);
    return problem ? problem : earlier;
}

const char *gl_readback_collect(struct gl_readback *readback, bool wait)
{
    // gl_readback_start has collected the other slot.
    return collect_slot(readback, &readback->slots[readback->next ^ 1], wait);
}

const char *gl_readback_release(struct gl_readback *readback)
{
    const char *problem = gl_readback_collect(readback, true);
    for (int i = 0; i < 2; i++) {
        if (readback->slots[i].buffer)
            readback->gl->DeleteBuffers(1, &readback->slots[i].buffer);
        readback->slots[i] = (struct gl_readback_slot){0};
    }
    return problem;
}
