#include "capture/profile/batch.h"

#include "capture/preload/hook.h"
#include "capture/preload/modules.h"

#include <unistd.h>

enum {
    FIRST_CAPACITY = 16,
    CALLERS_OF_A_DRAW = 3,
    FULL_SIZE = CAPTURE_MAX_BODY / 4,
    FULL_MEASUREMENTS = 16384
};

static void *or_give_up(void *memory)
{
    if (!memory) {
        hook_problem("the program ran out of memory");
        _exit(125);
    }
    return memory;
}

void *profile_allocate(size_t size)
{
    return or_give_up(calloc(1, size));
}

// Capacities are powers of two, so the count alone says what an array's is.
static size_t capacity_for(size_t count)
{
    size_t capacity = FIRST_CAPACITY;
    while (capacity < count)
        capacity *= 2;
    return count ? capacity : 0;
}

static void *grown(void *items, size_t count, size_t added, size_t size)
{
    size_t needed = capacity_for(count + added);
    return needed > capacity_for(count) ? or_give_up(realloc(items, needed * size)) : items;
}

struct batch *batch_create(uint32_t frame, uint32_t track)
{
    struct batch *batch = profile_allocate(sizeof *batch);
    batch->head = (struct profile_work){.frame = frame, .track = track};
    batch->span = PROFILE_NONE;
    return batch;
}

void batch_free(struct batch *batch)
{
    free(batch->spans);
    free(batch->parents);
    free(batch->tallies);
    free(batch->text);
    free(batch->measurements);
    free(batch);
}

static size_t body_size(const struct batch *batch)
{
    return sizeof batch->head + batch->head.span_count * sizeof *batch->spans +
           batch->head.tally_count * sizeof *batch->tallies + batch->text_size;
}

bool batch_is_full(const struct batch *batch)
{
    return body_size(batch) > FULL_SIZE || batch->measurement_count > FULL_MEASUREMENTS;
}

static char *append(char *end, const void *part, size_t size)
{
    return size ? mempcpy(end, part, size) : end;
}

void batch_send(const struct batch *batch)
{
    char *body = profile_allocate(body_size(batch));
    char *end = append(body, &batch->head, sizeof batch->head);
    end = append(end, batch->spans, batch->head.span_count * sizeof *batch->spans);
    end = append(end, batch->tallies, batch->head.tally_count * sizeof *batch->tallies);
    append(end, batch->text, batch->text_size);
    hook_send(&(struct capture_outgoing){PROFILE_RECORD_WORK, body, .body_size = body_size(batch)});
    free(body);
}

static uint32_t add_text(struct batch *batch, const char *text, size_t length)
{
    uint32_t offset = (uint32_t)batch->text_size;
    batch->text = grown(batch->text, batch->text_size, length + 1, 1);
    *append(batch->text + offset, text, length) = '\0';
    batch->text_size += length + 1;
    return offset;
}

void batch_open_span(struct batch *batch, const char *path, size_t length, bool continued,
                     int64_t now)
{
    uint32_t index = batch->head.span_count++, parent = batch->span;
    batch->spans = grown(batch->spans, index, 1, sizeof *batch->spans);
    batch->parents = grown(batch->parents, index, 1, sizeof *batch->parents);
    batch->spans[index] = (struct profile_span){
        .path = add_text(batch, path, length),
        .depth = parent == PROFILE_NONE ? 0 : batch->spans[parent].depth + 1,
        .continued = continued,
        .cpu_start_ns = now,
    };
    batch->parents[index] = parent;
    batch->span = index;
}

void batch_close_span(struct batch *batch, int64_t now)
{
    batch->spans[batch->span].cpu_end_ns = now;
    batch->span = batch->parents[batch->span];
}

static uint32_t name_of(struct batch *batch, enum gl_call_id id)
{
    if (!batch->names[id]) {
        const char *name = id == CALL_glBegin ? "glBegin/glEnd" : gl_call_name(id);
        batch->names[id] = add_text(batch, name, strlen(name)) + 1;
    }
    return batch->names[id] - 1;
}

static uint32_t add_caller(struct batch *batch, const void *caller)
{
    char place[MODULES_ADDRESS_SIZE];
    modules_describe(caller, place);
    return add_text(batch, place, strlen(place));
}

static uint32_t add_tally(struct batch *batch, enum gl_call_id id, const void *caller,
                          uint32_t flags)
{
    struct profile_tally tally = {name_of(batch, id), batch->span, PROFILE_NONE, .flags = flags,
                                  .program = PROFILE_NONE};
    if (caller)
        tally.caller = add_caller(batch, caller);
    uint32_t index = batch->head.tally_count++;
    batch->tallies = grown(batch->tallies, index, 1, sizeof *batch->tallies);
    batch->tallies[index] = tally;
    return index;
}

uint32_t batch_tally(struct batch *batch, enum gl_call_id id, const void *stall_caller)
{
    uint32_t latest = batch->latest[id];
    if (latest && batch->tallies[latest - 1].span == batch->span &&
        batch->latest_stall_caller[id] == stall_caller)
        return latest - 1;
    uint32_t index = add_tally(batch, id, stall_caller, stall_caller ? PROFILE_CALL_STALLS : 0);
    batch->latest[id] = index + 1;
    batch->latest_stall_caller[id] = stall_caller;
    return index;
}

uint32_t batch_tally_draw(struct batch *batch, const struct gl_call *call, const char *program)
{
    uint32_t index = add_tally(batch, call->id, call->caller, PROFILE_CALL_SINGLE);
    const void *stack[CALLERS_OF_A_DRAW];
    size_t depth = call->caller ? modules_backtrace(stack, CALLERS_OF_A_DRAW) : 0;
    for (size_t i = 1; i < depth && !modules_is_of_system(stack[i]); i++) {
        batch->text[batch->text_size - 1] = '\n';
        add_caller(batch, stack[i]);
    }
    if (*program)
        batch->tallies[index].program = add_text(batch, program, strlen(program));
    return index;
}

void batch_expect(struct batch *batch, struct measurement measurement)
{
    batch->measurements =
        grown(batch->measurements, batch->measurement_count, 1, sizeof *batch->measurements);
    batch->measurements[batch->measurement_count++] = measurement;
}

void batch_add_own_time(struct batch *batch, int64_t nanoseconds)
{
    for (uint32_t index = batch->span; index != PROFILE_NONE; index = batch->parents[index])
        batch->spans[index].own_ns += nanoseconds;
}

void batch_add_time(struct batch *batch, const struct measurement *stretch, int64_t start,
                    int64_t end)
{
    batch->head.gpu_ns += end - start;
    if (stretch->tally != PROFILE_NONE)
        batch->tallies[stretch->tally].gpu_ns += end - start;
    for (uint32_t index = stretch->span; index != PROFILE_NONE; index = batch->parents[index]) {
        struct profile_span *span = &batch->spans[index];
        span->gpu_ns += end - start;
        if (!span->gpu_start_ns)
            span->gpu_start_ns = start;
        span->gpu_end_ns = end;
    }
}
