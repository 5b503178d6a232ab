#include "capture/profile/inference.h"

#include <stdio.h>

// Filling a buffer is the CPU's work, and often comes long before the first draw.
enum activity activity_of(const struct gl_call *call)
{
    switch (call->kind) {
    case CALL_DRAW:
    case CALL_BEGIN:
    case CALL_CLEAR:
        return ACTIVITY_DRAWING;
    case CALL_BLIT:
        return ACTIVITY_BLITTING;
    case CALL_COMPUTE:
        return ACTIVITY_COMPUTING;
    case CALL_TEXTURE:
        return ACTIVITY_TRANSFERRING;
    case CALL_READ:
        return ACTIVITY_READING;
    default:
        return call->id == CALL_glCopyBufferSubData || call->id == CALL_glCopyNamedBufferSubData
                   ? ACTIVITY_TRANSFERRING
                   : ACTIVITY_NONE;
    }
}

// By its label, or by a new size or format for an image that stays attached.
static bool may_rename_a_target(enum gl_call_id id)
{
    return id == CALL_glObjectLabel || id == CALL_glTexImage2D || id == CALL_glTexImage3D ||
           id == CALL_glTexImage2DMultisample || id == CALL_glTextureImage2DEXT ||
           id == CALL_glRenderbufferStorage || id == CALL_glRenderbufferStorageMultisample ||
           id == CALL_glNamedRenderbufferStorage ||
           id == CALL_glNamedRenderbufferStorageMultisample;
}

void inference_follow(struct inference *inference, const struct gl_api *gl,
                      const struct gl_call *call)
{
    inference->reattached |= call->kind == CALL_ATTACH;
    if (call->id == CALL_glBindFramebuffer && CALL_ARGUMENT(call, 0, GLenum) != GL_READ_FRAMEBUFFER)
        inference->bound = CALL_ARGUMENT(call, 1, GLuint);
    else if (call->id == CALL_glDeleteFramebuffers && inference->bound)
        inference->bound = (GLuint)gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    if (call->kind == CALL_ATTACH || may_rename_a_target(call->id))
        targets_doubt(&inference->targets);
}

static GLuint framebuffer_of(const struct inference *inference, const struct gl_call *call)
{
    switch (call->id) {
    case CALL_glClearNamedFramebufferiv:
    case CALL_glClearNamedFramebufferuiv:
    case CALL_glClearNamedFramebufferfv:
    case CALL_glClearNamedFramebufferfi:
        return CALL_ARGUMENT(call, 0, GLuint);
    case CALL_glBlitNamedFramebuffer:
        return CALL_ARGUMENT(call, 1, GLuint);
    default:
        return inference->bound;
    }
}

// These read what has been drawn, so a software renderer has to draw it first.
static bool copies_pixels(enum gl_call_id id)
{
    return id == CALL_glCopyTexImage2D || id == CALL_glCopyTexSubImage2D ||
           id == CALL_glCopyTexSubImage3D || id == CALL_glCopyTextureSubImage2D ||
           id == CALL_glCopyTextureSubImage3D || id == CALL_glCopyImageSubData ||
           id == CALL_glGenerateMipmap || id == CALL_glGenerateTextureMipmap;
}

static bool has_target(enum activity activity)
{
    return activity == ACTIVITY_DRAWING || activity == ACTIVITY_BLITTING;
}

// An upload between two draws to one target does not interrupt their pass.
static bool carries_on(const struct inference *inference, const struct gl_call *call)
{
    enum activity activity = activity_of(call);
    if (activity == ACTIVITY_TRANSFERRING && inference->activity == ACTIVITY_DRAWING &&
        !copies_pixels(call->id))
        activity = ACTIVITY_DRAWING;
    return activity == inference->activity &&
           (!has_target(activity) ||
            (framebuffer_of(inference, call) == inference->framebuffer && !inference->reattached));
}

static void open_pass(struct inference *inference, struct meter *meter, bool continued)
{
    static const char *const names[] = {[ACTIVITY_DRAWING] = "",
                                        [ACTIVITY_BLITTING] = "blit to ",
                                        [ACTIVITY_COMPUTING] = "compute",
                                        [ACTIVITY_TRANSFERRING] = "transfers",
                                        [ACTIVITY_READING] = "readback"};
    int64_t start = profile_now();
    struct batch *batch = meter->batch;
    struct target target = {0};
    if (has_target(inference->activity))
        target = targets_find(&inference->targets, meter->context, inference->framebuffer);
    char name[sizeof target.description + 16];
    snprintf(name, sizeof name, "%s%s", names[inference->activity], target.description);
    meter_add_own_time(meter, profile_now() - start);
    batch_open_span(batch, name, strlen(name), continued, profile_now());
    struct profile_span *span = &batch->spans[batch->span];
    span->naming =
        has_target(inference->activity) ? PROFILE_NAMED_BY_TARGET : PROFILE_NAMED_BY_WORK;
    span->target = target.object ^ (uint64_t)target.level << 40 ^ (uint64_t)target.kind << 48;
    span->look = span->path + (uint32_t)(strlen(name) - strlen(target.description));
}

void inference_place(struct inference *inference, struct meter *meter, const struct gl_call *call)
{
    int depth = meter->context->groups.depth;
    struct batch *batch = meter_batch(meter, depth);
    bool continued = inference->frame == batch->head.frame && carries_on(inference, call);
    if (!continued) {
        inference_end_part(inference, meter);
        inference->activity = activity_of(call);
        inference->framebuffer = framebuffer_of(inference, call);
        inference->frame = batch->head.frame;
        inference->reattached = false;
    }
    if (batch->span == PROFILE_NONE)
        open_pass(inference, meter, continued);
}

void inference_end_part(struct inference *inference, struct meter *meter)
{
    meter_end_part(meter);
    inference->activity = ACTIVITY_NONE;
    struct batch *batch = meter->batch;
    if (batch && batch->span != PROFILE_NONE &&
        batch->spans[batch->span].naming != PROFILE_NAMED_BY_LABEL)
        batch_close_span(batch, profile_now());
}
