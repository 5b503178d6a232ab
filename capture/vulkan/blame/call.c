#include "capture/vulkan/blame/call.h"

#include "capture/preload/modules.h"
#include "capture/vulkan/blame/dump.h"
#include "capture/vulkan/blame/frame.h"
#include "capture/vulkan/blame/inputs.h"
#include "capture/vulkan/blame/state.h"
#include "capture/vulkan/blame/suspects.h"
#include "capture/vulkan/blame/trial.h"

enum {
    BEFORE,
    AFTER,
    SOURCE
};

void call_add_target(struct call *call, struct target target)
{
    for (size_t i = 0; i < call->targets.count; i++)
        if (call->targets.items[i].site.plane == target.site.plane)
            return;
    if (target.site.plane)
        *LIST_APPEND(call->targets) = target;
}

void call_number(struct run *run, struct call *call, const struct command *command,
                 const char *kind)
{
    call->command = command;
    call->kind = kind;
    call->group = run_group(run);
    call->index = frame_count_call();
}

void call_release(struct call *call)
{
    free(call->targets.items);
    free(call->regions.items);
    free(call->inputs.items);
    free(call->samples.items);
    *call = (struct call){0};
}

// False outside the region.
static bool trace_back(const struct region *region, struct blame_point at, struct blame_point *from)
{
    for (int axis = 0; axis < 2; axis++) {
        const int *to = region->to[axis], *source = region->from[axis];
        double centre = (axis ? at.y : at.x) + 0.5;
        if ((centre < to[0]) == (centre < to[1]))
            return false;
        *(axis ? &from->y : &from->x) =
            (int)(source[0] + (centre - to[0]) * (source[1] - source[0]) / (to[1] - to[0]));
    }
    return true;
}

static void add_sample(struct run *run, struct call *call, const struct target *target,
                       struct blame_point at)
{
    struct sample *sample = LIST_APPEND(call->samples);
    *sample = (struct sample){.target = target, .at = at};
    for (size_t i = 0; i < call->regions.count; i++) {
        const struct region *region = &call->regions.items[i];
        struct blame_point from;
        if (region->target == target->site.plane && trace_back(region, at, &from)) {
            sample->region = region;
            sample->from = from;
        }
    }
    if (!call->resolves)
        sample->readings[BEFORE] = reading_request(run, &target->before, at);
    const struct site *source = sample->region ? &sample->region->source : NULL;
    if (source && source->plane && plane_probe(source->plane, sample->from))
        sample->readings[SOURCE] = reading_request(run, source, sample->from);
}

// A point that is watched in one target is read in them all, so that depth goes with colour.
void call_begin(struct run *run, struct call *call)
{
    for (size_t i = 0; i < call->targets.count && !run->why_blind; i++) {
        const struct plane *plane = call->targets.items[i].site.plane;
        for (size_t probe = 0; probe < plane->probes.count; probe++) {
            struct blame_point at = plane->probes.items[probe].at;
            bool is_new = true;
            for (size_t earlier = 0; earlier < i; earlier++)
                is_new &= !plane_probe(call->targets.items[earlier].site.plane, at);
            for (size_t k = 0; is_new && k < call->targets.count; k++)
                add_sample(run, call, &call->targets.items[k], at);
        }
    }
}

static void collect(struct run *run, struct call *call)
{
    struct sample *samples = call->samples.items;
    for (size_t i = 0; i < call->samples.count; i++)
        samples[i].readings[AFTER] = reading_request(run, &samples[i].target->site, samples[i].at);
    run_flush(run);
    for (size_t i = 0; i < call->samples.count; i++) {
        struct sample *sample = &samples[i];
        const struct plane *plane = sample->target->site.plane;
        struct probe *probe = plane_probe(plane, sample->at);
        sample->before = reading_result(run, &sample->readings[BEFORE]);
        sample->after = reading_result(run, &sample->readings[AFTER]);
        sample->source = reading_result(run, &sample->readings[SOURCE]);
        plane_check(plane, sample->at, &sample->before, call->index);
        if (sample->source.count)
            plane_check(sample->region->source.plane, sample->from, &sample->source, call->index);
        if (probe && call->resolves)
            sample->before = probe->last;
        if (!sample->before.count && !sample->region)
            sample->before = sample->after;
        if (probe)
            probe->last = sample->after;
    }
}

// What was thrown away may happen to be what the call writes, as in a scene that stands still. It
// is a write all the same.
static void replace_undefined(const struct call *call, struct sample *sample, bool has_passed)
{
    const struct plane *plane = sample->target->site.plane;
    struct probe *probe = plane_probe(plane, sample->at);
    if (!probe || !probe->is_undefined)
        return;
    bool is_written = sample->region || sample_is_changed(sample);
    if (has_passed && !is_written && sample->target->is_attached) {
        struct fixed_state state = bindings_fixed_state(call->bound);
        is_written = plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT
                         ? state.colour_masks[sample->target->colour_index] != 0
                         : plane->aspect == VK_IMAGE_ASPECT_DEPTH_BIT && state.depth_test &&
                               state.depth_write;
    }
    if (is_written) {
        sample->before = (struct pixel){0};
        probe->is_undefined = false;
    }
}

static void put_sample(struct blame_text *text, const struct sample *sample, bool covered)
{
    blame_open(text, NULL, '{');
    blame_put_text(text, "slot", sample->target->slot);
    blame_put_number(text, "image", sample->target->site.plane->number);
    pixel_put_type(text, &sample->after);
    pixel_put(text, "before", &sample->before);
    pixel_put(text, "after", &sample->after);
    blame_put_flag(text, "changed", sample_is_changed(sample));
    blame_put_flag(text, "covered", covered);
    blame_close(text, '}');
}

static void put_copied(struct blame_text *text, const struct sample *sample)
{
    const struct plane *source = sample->region ? sample->region->source.plane : NULL;
    if (!source || !plane_contains(source, sample->from))
        return;
    blame_open(text, NULL, '{');
    plane_put_place(text, source, sample->from);
    blame_put_text(text, "position", "exact");
    blame_put_text(text, "slot", sample->target->slot);
    blame_close(text, '}');
}

// Which texel went through the buffer is not known.
static void put_uploaded(struct blame_text *text, const struct buffer *buffer)
{
    if (!buffer || !buffer->copied_from)
        return;
    blame_open(text, NULL, '{');
    blame_put_number(text, "image", buffer->copied_from->number);
    blame_put_text(text, "position", "unknown");
    blame_close(text, '}');
}

static void put_verdict(struct blame_text *text, const struct verdict *verdict)
{
    if (verdict->untried)
        blame_put_text(text, "untried", verdict->untried);
    if (!verdict->reason)
        return;
    blame_open(text, "rejected", '{');
    blame_put_text(text, "reason", verdict->reason);
    if (verdict->face)
        blame_put_text(text, "face", verdict->face);
    if (verdict->by)
        blame_put_text(text, "by", verdict->by);
    pixel_put(text, "fragment_depth", &verdict->depth);
    blame_close(text, '}');
}

// Gives whether the call has anything to do with this point.
static bool put_point(struct blame_text *text, struct run *run, struct call *call,
                      struct sample *samples)
{
    size_t count = call->targets.count;
    struct verdict verdict = {0};
    if (call_is_draw(call))
        verdict = trial_judge(run, call, samples);
    bool changed = false, reached = false;
    for (size_t i = 0; i < count; i++) {
        replace_undefined(call, &samples[i], verdict.passes && !verdict.reason);
        changed |= sample_is_changed(&samples[i]);
        reached |= samples[i].region != NULL;
    }
    bool uncertain = call->bound && !changed && (verdict.untried || !call_is_draw(call));
    bool shaded = call->bound && !verdict.reason && (changed || verdict.passes || uncertain);
    blame_open(text, NULL, '{');
    blame_put_number(text, "x", samples->at.x);
    blame_put_number(text, "y", samples->at.y);
    blame_put_flag(text, "uncertain", uncertain);
    put_verdict(text, &verdict);
    if (shaded)
        inputs_find(run, call, true);
    blame_open(text, "reads", '[');
    if (shaded)
        inputs_put_reads(text, call, samples->at);
    for (size_t i = 0; i < count; i++)
        put_copied(text, &samples[i]);
    if (reached)
        put_uploaded(text, OBJECT_FIND(run->device, BUFFER, call->uploaded));
    blame_close(text, ']');
    if (shaded && call_is_draw(call))
        suspects_put(text, run, call, samples->at);
    blame_open(text, "samples", '[');
    for (size_t i = 0; i < count; i++) {
        bool is_colour = samples[i].target->site.plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        put_sample(text, &samples[i], samples[i].region || (shaded && is_colour));
    }
    blame_close(text, ']');
    blame_close(text, '}');
    return changed || reached || shaded || verdict.reason;
}

static void send_call(struct run *run, struct call *call, const char *description, bool detailed)
{
    const struct command *command = call->command;
    struct blame_text state;
    blame_text_begin(&state);
    state_put(&state, run, call, detailed);
    const char *strings[2 + MAX_CALLERS] = {description, blame_text_end(&state)};
    char places[MAX_CALLERS][MODULES_ADDRESS_SIZE];
    size_t count = detailed || !command->caller_count ? command->caller_count : 1;
    for (size_t i = 0; i < count; i++) {
        run->device->layer->host->describe_address(command->callers[i], places[i]);
        strings[2 + i] = places[i];
    }
    hook_send(&(struct capture_outgoing){
        .type = BLAME_RECORD_CALL, .strings = strings, .string_count = 2 + count});
    free(state.data);
}

static void report(struct run *run, struct call *call)
{
    struct blame_text text;
    record_begin(&text);
    blame_put_number(&text, "index", (double)call->index);
    blame_put_text(&text, "call", command_kinds[call->command->call].name);
    blame_put_text(&text, "kind", call->kind);
    blame_put_text(&text, "group", call->group);
    bool detailed = call->index == blame_plan.dump || call->index == blame_plan.detail;
    blame_open(&text, "points", '[');
    for (size_t i = 0; i < call->samples.count; i += call->targets.count)
        detailed |= put_point(&text, run, call, &call->samples.items[i]);
    blame_close(&text, ']');
    blame_put_flag(&text, "detailed", detailed);
    char *description = blame_text_end(&text);
    if (detailed || blame_plan.comparing)
        send_call(run, call, description, detailed);
    free(description);
}

// The image that --image names may be one that the frame only reads.
static void look_at_named(struct run *run, const struct site *site)
{
    struct blame_point at = {(int)blame_plan.x, (int)blame_plan.y};
    struct probe *probe =
        site->plane && site->plane->is_named ? plane_probe(site->plane, at) : NULL;
    if (!probe || probe->last.count)
        return;
    struct reading reading = reading_request(run, site, at);
    run_flush(run);
    probe->last = reading_result(run, &reading);
}

void call_end(struct run *run, struct call *call)
{
    if (!run->why_blind)
        collect(run, call);
    report(run, call);
    for (size_t i = 0; i < call->targets.count; i++) {
        struct plane *plane = call->targets.items[i].site.plane;
        plane->is_drawn |= strcmp(call->kind, "upload") != 0;
        if (run->why_blind)
            plane_lose(plane, call->index, run->why_blind);
        else
            plane->lost = NULL;
    }
    for (size_t i = 0; i < call->inputs.count && !run->why_blind; i++)
        look_at_named(run, &call->inputs.items[i].site);
    for (size_t i = 0; i < call->regions.count && !run->why_blind; i++)
        look_at_named(run, &call->regions.items[i].source);
    if (call->index == blame_plan.dump)
        dump_call(run, call);
    call_release(call);
}

void call_end_unread(struct run *run, struct call *call, const char *why)
{
    const char *earlier = run->why_blind;
    run->why_blind = why;
    call->samples.count = 0;
    if (call->command) {
        inputs_find(run, call, false);
        report(run, call);
    }
    if (call->command && call->index == blame_plan.dump)
        dump_call(run, call);
    run->why_blind = earlier;
    call_release(call);
}

void call_end_unattributed(struct run *run, struct call *call, const char *why)
{
    collect(run, call);
    for (size_t i = 0; i < call->samples.count; i++)
        if (sample_is_changed(&call->samples.items[i]))
            plane_lose(call->samples.items[i].target->site.plane, call->index, why);
    for (size_t i = 0; i < call->targets.count; i++)
        call->targets.items[i].site.plane->is_drawn = true;
    call_end_unread(run, call, why);
}
