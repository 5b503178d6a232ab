#include "capture/vulkan/spans.h"

#include <stdio.h>

enum {
    TALLIES_SEARCHED = 8
};

/* Returns the list, with room for one more, or NULL. */
static void *with_room(void *items, size_t count, size_t *capacity, size_t size, size_t most)
{
    if (count < *capacity)
        return items;
    size_t wanted = count ? 2 * count : 16;
    items = wanted <= most ? reallocarray(items, wanted, size) : NULL;
    if (items)
        *capacity = wanted;
    return items;
}

/* A span takes its place in the list as it opens, so that its calls can refer to it. */
static uint32_t reserve(struct span_list *list)
{
    struct span *items =
        with_room(list->items, list->count, &list->capacity, sizeof *items, SPAN_MAX_PER_FRAME);
    if (!items) {
        list->incomplete = true;
        return PROFILE_NONE;
    }
    list->items = items;
    return (uint32_t)list->count++;
}

static void close_span(struct open_span *open, int64_t busy_ns, struct span_list *list)
{
    open->span.end_ns = busy_ns;
    if (open->index != PROFILE_NONE)
        list->items[open->index] = open->span;
}

static void begin(struct label_stack *stack, const struct event *event, int64_t busy_ns,
                  struct span_list *list)
{
    if (stack->depth == SPAN_MAX_DEPTH) {
        stack->too_deep++;
        return;
    }
    struct open_span *parent = &stack->open[stack->depth++];
    struct open_span opened = {
        .kind = event->kind,
        .index = reserve(list),
        .span = {.depth = stack->depth - 1,
                 .inferred = event->kind == EVENT_PASS_BEGIN && !*event->name,
                 .start_ns = busy_ns}};
    char name[EVENT_NAME_SIZE];
    if (opened.span.inferred) {
        if (parent->passes++ == 0)
            parent->first_pass = opened.index;
        opened.span.siblings = parent->first_pass;
        opened.span.target = event->target;
        snprintf(name, sizeof name, PROFILE_RENDER_PASS "%u", parent->passes);
    } else {
        snprintf(name, sizeof name, "%s", event->name);
    }
    snprintf(opened.span.path, sizeof opened.span.path, "%.*s%s%s",
             SPAN_PATH_SIZE - EVENT_NAME_SIZE - 1, parent->span.path, opened.span.depth ? "/" : "",
             name);
    stack->open[stack->depth] = opened;
}

/* The three kinds need not nest in each other: a label may begin in a pass and end after it. */
static void end(struct label_stack *stack, enum event_kind opener, int64_t busy_ns,
                struct span_list *list)
{
    if (stack->too_deep) {
        stack->too_deep--;
        return;
    }
    uint32_t level = stack->depth;
    while (level > 0 && stack->open[level].kind != opener)
        level--;
    if (level == 0)
        return;
    close_span(&stack->open[level], busy_ns, list);
    memmove(&stack->open[level], &stack->open[level + 1],
            (stack->depth-- - level) * sizeof *stack->open);
}

/* A draw that was timed by itself has an entry of its own, and other calls share theirs. */
static void count(const struct label_stack *stack, const struct event *event, int64_t gpu_ns,
                  struct span_list *list)
{
    struct placed_tally added = {
        event->tally, .span = stack->depth ? stack->open[stack->depth].index : PROFILE_NONE};
    added.tally.gpu_ns = event->pool ? gpu_ns : 0;
    if (event->tally.draws && event->pool && list->single_draws < SPAN_MAX_SINGLE_DRAWS) {
        list->single_draws++;
        added.tally.flags |= PROFILE_CALL_SINGLE;
        memcpy(added.pipeline, event->name, sizeof added.pipeline);
    } else if (event->tally.draws) {
        list->has_untimed_draws = true;
        added.tally.caller = NULL;
    }
    for (size_t back = 1; back <= list->tally_count && back <= TALLIES_SEARCHED; back++) {
        struct placed_tally *old = &list->tallies[list->tally_count - back];
        if (old->tally.call == added.tally.call && old->span == added.span &&
            old->tally.caller == added.tally.caller &&
            !((old->tally.flags | added.tally.flags) & PROFILE_CALL_SINGLE)) {
            tally_add(&old->tally, &added.tally);
            return;
        }
    }
    struct placed_tally *tallies = with_room(
        list->tallies, list->tally_count, &list->tally_capacity, sizeof *tallies, SPAN_MAX_TALLIES);
    list->incomplete |= !tallies;
    if (tallies)
        (list->tallies = tallies)[list->tally_count++] = added;
}

void spans_apply(struct label_stack *stack, const struct event *event, int64_t busy_ns,
                 struct span_list *list)
{
    switch (event->kind) {
    case EVENT_QUEUE_LABEL_BEGIN:
    case EVENT_LABEL_BEGIN:
    case EVENT_PASS_BEGIN:
        begin(stack, event, busy_ns, list);
        break;
    case EVENT_QUEUE_LABEL_END:
    case EVENT_LABEL_END:
    case EVENT_PASS_END:
        end(stack, event->kind - 1, busy_ns, list);
        break;
    case EVENT_CALL:
        count(stack, event, busy_ns - stack->last_event_ns, list);
        break;
    default:
        break;
    }
    stack->last_event_ns = busy_ns;
}

void spans_end_frame(struct label_stack *stack, struct span_list *list)
{
    for (uint32_t level = 1; level <= stack->depth; level++)
        close_span(&stack->open[level], stack->busy_ns, list);
}

void spans_begin_frame(struct label_stack *stack, struct span_list *list)
{
    stack->busy_ns = stack->last_event_ns = stack->open[0].passes = 0;
    for (uint32_t level = 1; level <= stack->depth; level++) {
        struct open_span *open = &stack->open[level];
        open->span.start_ns = open->passes = 0;
        open->span.continued = true;
        open->index = reserve(list);
    }
}
