#include "capture/vulkan/spans.h"

#include <stdio.h>

static void begin(struct label_stack *stack, const struct event *event, int64_t busy_ns)
{
    if (stack->depth == SPAN_MAX_DEPTH) {
        stack->too_deep++;
        return;
    }
    struct open_span *parent = &stack->open[stack->depth++];
    struct open_span opened = {.kind = event->kind,
                               .span = {.depth = stack->depth - 1, .start_ns = busy_ns}};
    char name[EVENT_NAME_SIZE];
    if (event->kind == EVENT_PASS_BEGIN && !*event->name)
        snprintf(name, sizeof name, "render pass %u", ++parent->passes);
    else
        snprintf(name, sizeof name, "%s", event->name);
    snprintf(opened.span.path, sizeof opened.span.path, "%.*s%s%s",
             SPAN_PATH_SIZE - EVENT_NAME_SIZE - 1, parent->span.path, opened.span.depth ? "/" : "",
             name);
    stack->open[stack->depth] = opened;
}

static void keep(struct span_list *list, const struct span *span)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 16;
        struct span *items = capacity <= SPAN_MAX_PER_FRAME
                                 ? reallocarray(list->items, capacity, sizeof *items)
                                 : NULL;
        if (!items) {
            list->incomplete = true;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = *span;
}

/* The three kinds need not nest in each other: a label may begin in a pass and end after it. */
static void end(struct label_stack *stack, enum event_kind opener, int64_t busy_ns,
                struct span_list *finished)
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
    stack->open[level].span.end_ns = busy_ns;
    keep(finished, &stack->open[level].span);
    memmove(&stack->open[level], &stack->open[level + 1],
            (stack->depth-- - level) * sizeof *stack->open);
}

void spans_apply(struct label_stack *stack, const struct event *event, int64_t busy_ns,
                 struct span_list *finished)
{
    if (event->kind == EVENT_QUEUE_LABEL_BEGIN || event->kind == EVENT_LABEL_BEGIN ||
        event->kind == EVENT_PASS_BEGIN)
        begin(stack, event, busy_ns);
    else
        end(stack, event->kind - 1, busy_ns, finished);
}

void spans_end_frame(struct label_stack *stack, struct span_list *finished)
{
    stack->open[0].passes = 0;
    for (uint32_t level = 1; level <= stack->depth; level++) {
        struct open_span *open = &stack->open[level];
        open->span.end_ns = stack->busy_ns;
        keep(finished, &open->span);
        open->span.start_ns = open->passes = 0;
        open->span.continued = true;
    }
    stack->busy_ns = 0;
}
