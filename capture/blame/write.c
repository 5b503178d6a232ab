#include "capture/blame/write.h"

#include "capture/blame/arguments.h"
#include "capture/blame/lists.h"
#include "capture/blame/replay.h"
#include "capture/blame/suspects.h"
#include "capture/blame/trial.h"

enum {
    MAX_CALLERS = 8
};

static bool same_point(struct blame_point first, struct blame_point second)
{
    return first.x == second.x && first.y == second.y;
}

static bool has_point(const struct blame_write *write, struct blame_point at)
{
    for (size_t i = 0; i < write->sample_count; i++)
        if (same_point(write->samples[i].at, at))
            return true;
    return false;
}

// A point that is watched in one target is read in them all, so that depth goes with colour.
static void choose_samples(const struct blame_context *context, struct blame_write *write)
{
    const struct blame_slots *targets = &write->targets;
    struct blame_tracked *tracked[BLAME_MAX_SLOTS];
    for (int i = 0; i < targets->count; i++)
        tracked[i] = blame_track(context, &targets->items[i].image);
    for (int i = 0; i < targets->count; i++) {
        for (int probe = 0; probe < tracked[i]->probe_count; probe++) {
            struct blame_point at = tracked[i]->probes[probe].at;
            if (has_point(write, at))
                continue;
            write->samples =
                blame_resize(write->samples, write->sample_count + (size_t)targets->count,
                             sizeof *write->samples);
            for (int j = 0; j < targets->count; j++)
                write->samples[write->sample_count++] = (struct blame_sample){
                    .slot = &targets->items[j], .tracked = tracked[j], .at = at};
        }
    }
}

static struct blame_value read_sample(const struct blame_context *context,
                                      const struct blame_sample *sample)
{
    return blame_read_pixel(context, &sample->slot->image, sample->at.x, sample->at.y);
}

static bool defines_texture(const struct gl_call *call)
{
    return call->id == CALL_glTexImage2D || call->id == CALL_glTexImage3D ||
           call->id == CALL_glCopyTexImage2D;
}

// --image may name a texture that the frame only reads.
static void track_inputs(const struct blame_context *context, const struct blame_write *write)
{
    for (int i = 0; i < write->pipeline.binding_count; i++) {
        struct blame_image image = blame_binding_image(context, &write->pipeline.bindings[i]);
        for (; image.width > 0 && image.layer < image.layers; image.layer++)
            blame_track(context, &image);
    }
}

static void try_points(struct blame_context *context, struct blame_write *write)
{
    size_t count = (size_t)write->targets.count;
    if (!blame_write_shades(write) || !blame_write_has_framebuffer(write))
        return;
    for (size_t i = 0; i < write->sample_count; i += count)
        write->samples[i].verdict = blame_try(context, write, &write->samples[i], count);
}

void blame_write_begin(struct blame_context *context, const struct gl_call *call, long index)
{
    struct blame_write *write = context->write = blame_resize(NULL, 1, sizeof *write);
    memset(write, 0, sizeof *write);
    write->call = *call;
    write->index = index;
    if (call->kind == CALL_BEGIN || call->kind == CALL_LIST || call->id == CALL_glCallList) {
        write->kept_argument = CALL_ARGUMENT(call, 0, GLint);
        write->kept_arguments[0] = &write->kept_argument;
        write->call.arguments = write->kept_arguments;
    }
    blame_flow_find(context, write);
    choose_samples(context, write);
    if (blame_plan.image)
        track_inputs(context, write);
    for (size_t i = 0; i < write->sample_count; i++) {
        struct blame_sample *sample = &write->samples[i];
        sample->before = read_sample(context, sample);
        if (!defines_texture(call)) // the name may be that of a new texture
            blame_probe_check(sample->tracked, sample->at, &sample->before, index);
    }
    write->list_digest = blame_list_digest(context, call);
    if (!write->list_digest)
        try_points(context, write);
}

// The texture may have another size now, and then has no earlier values.
static void choose_samples_again(const struct blame_context *context, struct blame_write *write)
{
    struct blame_sample *old = write->samples;
    size_t old_count = write->sample_count;
    write->samples = NULL;
    write->sample_count = 0;
    blame_flow_find(context, write);
    choose_samples(context, write);
    for (size_t i = 0; i < write->sample_count && i < old_count; i++)
        if (old[i].tracked == write->samples[i].tracked)
            write->samples[i].before = old[i].before;
    free(old);
}

static bool is_upload(const struct blame_write *write)
{
    return write->call.kind == CALL_TEXTURE && strncmp(write->call.name, "glTex", 5) == 0;
}

// Storage that was only allocated holds nothing that anybody wrote.
static bool only_allocates(const struct blame_context *context, const struct gl_call *call)
{
    if (call->id != CALL_glTexImage2D && call->id != CALL_glTexImage3D)
        return false;
    return !CALL_ARGUMENT(call, call->id == CALL_glTexImage2D ? 8 : 9, const void *) &&
           !(context->gl->pack_buffers && gl_integer(context->gl, GL_PIXEL_UNPACK_BUFFER_BINDING));
}

static void put_sample(struct blame_text *text, const struct blame_sample *sample, bool covered)
{
    blame_open(text, NULL, '{');
    blame_put_text(text, "slot", sample->slot->name);
    blame_put_number(text, "image", sample->tracked->number);
    blame_put_sample_type(text, &sample->after);
    blame_put_value(text, "before", &sample->before);
    blame_put_value(text, "after", &sample->after);
    blame_put_flag(text, "changed", blame_sample_changed(sample));
    blame_put_flag(text, "covered", covered);
    blame_close(text, '}');
}

// Where depth cannot be read, a draw that got through is taken to have written it.
static bool is_covered(const struct blame_sample *sample, const struct blame_verdict *verdict,
                       enum blame_coverage coverage)
{
    GLenum aspect = sample->slot->image.aspect;
    return aspect == GL_COLOR
               ? coverage != BLAME_MISSES
               : aspect == GL_DEPTH && !sample->after.encoding && verdict->writes_depth &&
                     (verdict->passes || coverage == BLAME_COVERS);
}

// Gives whether the call has anything to do with this point.
static bool put_point(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, const struct blame_sample *samples,
                      size_t count)
{
    bool changed = false, covered[BLAME_MAX_SLOTS] = {false};
    for (size_t i = 0; i < count; i++)
        changed |= blame_sample_changed(&samples[i]);
    blame_open(text, NULL, '{');
    blame_put_number(text, "x", samples->at.x);
    blame_put_number(text, "y", samples->at.y);
    blame_open(text, "reads", '[');
    enum blame_coverage coverage = BLAME_MISSES;
    if (blame_write_shades(write))
        coverage = blame_put_sampled(text, context, write, samples, count, changed);
    bool involved = changed || coverage != BLAME_MISSES;
    for (size_t i = 0; i < count; i++) {
        if (blame_write_shades(write)) {
            covered[i] = is_covered(&samples[i], &samples->verdict, coverage);
            involved |= covered[i];
        } else if ((changed || !context->condition) && // else GL may have skipped it
                   blame_flow_covers(context, write, &samples[i])) {
            covered[i] = involved = true;
            blame_put_copied(text, context, write, &samples[i]);
        }
    }
    blame_close(text, ']');
    involved |= blame_put_verdict(text, samples, count);
    if (involved && blame_write_shades(write) && coverage != BLAME_MAY_COVER)
        blame_put_suspects(text, context, write, samples, count);
    if (blame_plan.good_values && write->index == blame_plan.detail && blame_write_shades(write))
        blame_put_effects(text, context, write, samples, count);
    blame_put_flag(text, "uncertain", coverage == BLAME_MAY_COVER);
    blame_open(text, "samples", '[');
    for (size_t i = 0; i < count; i++)
        put_sample(text, &samples[i], covered[i]);
    blame_close(text, ']');
    blame_close(text, '}');
    return involved;
}

static const char *kind_name(const struct blame_write *write)
{
    if (is_upload(write))
        return "upload";
    if (write->call.kind == CALL_COMPUTE)
        return "dispatch";
    if (blame_write_shades(write))
        return "draw";
    return strncmp(write->call.name, "glClear", 7) == 0 ? "clear" : "copy";
}

static void send_call(const struct blame_context *context, const struct blame_write *write,
                      const char *description, bool detailed)
{
    struct blame_text state;
    blame_text_begin(&state);
    if (detailed || blame_plan.comparing)
        blame_put_state(&state, context, write, detailed);
    const char *strings[2 + MAX_CALLERS] = {description, blame_text_end(&state)};
    char places[MAX_CALLERS][MODULES_ADDRESS_SIZE];
    const void *callers[MAX_CALLERS] = {write->call.caller};
    size_t count = 0;
    if (!(hook_config.flags & CAPTURE_REPLAYING)) {
        count = detailed ? modules_backtrace(callers, MAX_CALLERS) : 0;
        count += count == 0;
        callers[0] = write->call.caller; // glBegin's, if this is its glEnd
    }
    for (size_t i = 0; i < count; i++) {
        modules_describe(callers[i], places[i]);
        strings[2 + i] = places[i];
    }
    hook_send(&(struct capture_outgoing){
        .type = BLAME_RECORD_CALL, .strings = strings, .string_count = 2 + count});
    free(state.data);
}

static void report(const struct blame_context *context, const struct blame_write *write)
{
    struct blame_text text;
    blame_text_begin(&text);
    blame_put_number(&text, "index", (double)write->index);
    blame_put_text(&text, "call", write->call.kind == CALL_BEGIN ? "glEnd" : write->call.name);
    blame_put_text(&text, "kind", kind_name(write));
    blame_put_text(&text, "group", context->hook->groups.path);
    bool detailed = write->index == blame_plan.dump || write->index == blame_plan.detail;
    size_t count = (size_t)write->targets.count;
    blame_open(&text, "points", '[');
    bool untried = false;
    for (size_t i = 0; i < write->sample_count; i += count) {
        const struct blame_verdict *verdict = &write->samples[i].verdict;
        detailed |= put_point(&text, context, write, &write->samples[i], count);
        untried |= verdict->untried && !verdict->nothing_rejects;
    }
    blame_close(&text, ']');
    blame_put_flag(&text, "detailed", detailed);
    blame_put_flag(&text, "repeatable",
                   blame_plan.comparing && blame_write_shades(write) &&
                       blame_replay_is_possible(context, write));
    char *description = blame_text_end(&text);
    if (detailed || untried || blame_plan.comparing)
        send_call(context, write, description, detailed);
    free(description);
}

void blame_write_end(struct blame_context *context)
{
    struct blame_write *write = context->write;
    if (defines_texture(&write->call))
        choose_samples_again(context, write);
    if (write->pipeline.writes_memory)
        context->MemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    bool allocates = only_allocates(context, &write->call);
    for (size_t i = 0; i < write->sample_count; i++) {
        struct blame_sample *sample = &write->samples[i];
        struct blame_probe *probe = blame_probe_at(sample->tracked, sample->at);
        if (!allocates)
            sample->after = read_sample(context, sample);
        if (probe)
            probe->last = sample->after;
    }
    if (allocates)
        write->sample_count = 0;
    if (write->list_digest) {
        write->list_is_plain = write->list_digest == blame_list_digest(context, &write->call);
        try_points(context, write);
    }
    report(context, write);
    for (size_t i = 0; i < write->sample_count; i++)
        write->samples[i].tracked->rendered |= !is_upload(write);
    if (write->index == blame_plan.dump)
        blame_dump(context, write);
    blame_write_free(write);
    context->write = NULL;
}

void blame_write_free(struct blame_write *write)
{
    if (write)
        free(write->samples);
    free(write);
}
