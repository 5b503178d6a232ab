#include "inspector/profile/timings.h"

#define MAX_BYTES ((size_t)1 << 30)
// Eleven days: far past any frame, and small enough for sums not to overflow a double's digits.
#define MAX_DURATION_NS INT64_C(1000000000000000)

static bool is_duration(int64_t nanoseconds)
{
    return nanoseconds >= 0 && nanoseconds <= MAX_DURATION_NS;
}

static bool is_period(int64_t start, int64_t end)
{
    return start >= 0 && end >= start && is_duration(end - start);
}

static bool is_wanted(const timings *run, uint32_t frame)
{
    return frame >= run->warm_up && (!run->wanted || frame - run->warm_up < run->wanted);
}

static bool receive_frame(timings *run, const record *received)
{
    const struct profile_frame *frame = received->body;
    if (received->body_size != sizeof *frame || !is_period(frame->start_ns, frame->drawn_ns) ||
        !is_period(frame->drawn_ns, frame->end_ns) || !is_duration(frame->own_ns))
        return false;
    // Until the tool knows which process presents, a second one may send frames of its own.
    if (frame->index < run->presented)
        return true;
    run->presented = frame->index + 1;
    if (is_wanted(run, frame->index)) {
        LIST_ADD(run->frames, (timed_frame){*frame, .length_ns = frame->end_ns - frame->start_ns});
        run->bytes += sizeof(timed_frame);
    }
    return true;
}

static bool contents_are_sound(const work *added, size_t text_size)
{
    const struct profile_work *head = added->head;
    if (head->timer >= PROFILE_TIMER_COUNT || !is_duration(head->gpu_ns) ||
        (text_size && added->text[text_size - 1] != '\0'))
        return false;
    FOR_EACH (const struct profile_span, span, added->spans) {
        if (span->path >= text_size || span->look >= text_size || !is_duration(span->gpu_ns) ||
            !is_duration(span->own_ns) || !is_period(span->cpu_start_ns, span->cpu_end_ns))
            return false;
    }
    FOR_EACH (const struct profile_tally, tally, added->tallies) {
        if (tally->name >= text_size || !is_duration(tally->cpu_ns) ||
            !is_duration(tally->gpu_ns) ||
            (tally->span != PROFILE_NONE && tally->span >= head->span_count) ||
            (tally->caller != PROFILE_NONE && tally->caller >= text_size) ||
            (tally->flags & PROFILE_CALL_SINGLE && tally->program != PROFILE_NONE &&
             tally->program >= text_size))
            return false;
    }
    return true;
}

static char *describe_callers(const char *addresses, symbolizer *symbols)
{
    char *lines = must_copy(addresses), *all = NULL;
    for (char *rest = lines, *address; (address = strsep(&rest, "\n"));) {
        char *caller = symbol_describe(symbolizer_lookup(symbols, address));
        text_append(&all, "%s%s", caller, rest ? "\n" : "");
        free(caller);
    }
    free(lines);
    return all;
}

static void look_up_callers(timings *run, const work *added, symbolizer *symbols)
{
    FOR_EACH (const struct profile_tally, tally, added->tallies) {
        if (!symbols || tally->caller == PROFILE_NONE)
            continue;
        map_entry *known = string_map_add(&run->callers_by_address, added->text + tally->caller);
        if (!known->pointer) {
            known->pointer = describe_callers(known->key, symbols);
            string_list_take(&run->callers, known->pointer);
        }
    }
}

static bool receive_work(timings *run, const record *received, symbolizer *symbols)
{
    const struct profile_work *head = received->body;
    if (received->body_size < sizeof *head)
        return false;
    uint64_t text_start = sizeof *head + (uint64_t)head->span_count * sizeof(struct profile_span) +
                          (uint64_t)head->tally_count * sizeof(struct profile_tally);
    if (text_start > received->body_size)
        return false;
    if (!is_wanted(run, head->frame))
        return true;
    struct profile_work *copy =
        memcpy(must_allocate(1, received->body_size), head, received->body_size);
    const struct profile_span *spans = (const void *)(copy + 1);
    work added = {copy,
                  {spans, head->span_count},
                  {(const void *)(spans + head->span_count), head->tally_count},
                  (const char *)copy + text_start,
                  .arrival = run->works.count};
    if (!contents_are_sound(&added, received->body_size - text_start)) {
        free(added.head);
        return false;
    }
    added.paths = must_allocate(head->span_count, sizeof *added.paths);
    for (size_t i = 0; i < head->span_count; i++)
        added.paths[i] = added.text + spans[i].path;
    look_up_callers(run, &added, symbols);
    LIST_ADD(run->works, added);
    run->bytes += received->body_size;
    return true;
}

bool timings_receive(void *context, record *received, symbolizer *symbols, pxi_error *error)
{
    timings *run = context;
    if (received->type == LEDGER_RECORD)
        return ledger_receive(&run->ledger, received, run->warm_up, run->wanted) ||
               pxi_fail(error, "the program sent a damaged record of its memory");
    bool ok = received->type == PROFILE_RECORD_FRAME
                  ? receive_frame(run, received)
                  : received->type == PROFILE_RECORD_WORK && receive_work(run, received, symbols);
    if (!ok)
        return pxi_fail(error, "the program sent a damaged timing record");
    return run->bytes <= MAX_BYTES ||
           pxi_fail(error, "the timings of %zu frames fill 1 GiB; ask for fewer with --count",
                    run->frames.count);
}

// GL's records count on through a change of surface, and Vulkan's may be late.
void timings_end_steps(void *context, uint32_t frames)
{
    timings *run = context;
    run->warm_up = PXI_MAX(run->presented, frames) + run->warm_up_after_steps;
}

static int compare_works(const void *first, const void *second)
{
    const work *a = first, *b = second;
    if (a->head->frame != b->head->frame)
        return a->head->frame < b->head->frame ? -1 : 1;
    if (a->head->track != b->head->track)
        return a->head->track < b->head->track ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void timings_finish(timings *run)
{
    if (run->works.count)
        qsort(run->works.items, run->works.count, sizeof(work), compare_works);
    size_t next = 0;
    FOR_EACH (timed_frame, frame, run->frames) {
        uint32_t timed = 0, disjoint = 0;
        for (; next < run->works.count && run->works.items[next].head->frame <= frame->times.index;
             next++) {
            const struct profile_work *head = run->works.items[next].head;
            if (head->frame < frame->times.index)
                continue;
            if (frame->works.count++ == 0)
                frame->works.items = &run->works.items[next];
            timed += head->timer != PROFILE_TIMER_OFF;
            disjoint |= head->disjoint;
        }
        frame->has_gpu_time = timed == frame->times.work_records && !disjoint;
    }
}

void timings_release(timings *run)
{
    FOR_EACH (work, each, run->works) {
        free(each->head);
        free(each->paths);
    }
    string_map_release(&run->paths);
    free(run->works.items);
    free(run->frames.items);
    ledger_release(&run->ledger);
    string_list_release(&run->callers);
    string_map_release(&run->callers_by_address);
    *run = (timings){0};
}

group_relation group_relate(const char *path, const char *group)
{
    if (!group)
        return GROUP_INSIDE;
    size_t length = strlen(group);
    for (const char *at = path; *at && (at = strstr(at, group)); at++)
        if ((at == path || at[-1] == '/') && (at[length] == '\0' || at[length] == '/'))
            return at[length] ? GROUP_INSIDE : GROUP_ITSELF;
    return GROUP_OUTSIDE;
}

const char *tally_path(const work *from, const struct profile_tally *tally)
{
    return tally->span == PROFILE_NONE ? "" : span_path(from, &from->spans.items[tally->span]);
}

const char *tally_caller(const timings *run, const work *from, const struct profile_tally *tally)
{
    const map_entry *caller = NULL;
    if (tally->caller != PROFILE_NONE)
        caller = string_map_find(&run->callers_by_address, from->text + tally->caller);
    return caller ? caller->pointer : NULL;
}

int64_t span_cpu_ns(const struct profile_span *span)
{
    return PXI_MAX(span->cpu_end_ns - span->cpu_start_ns - span->own_ns, 0);
}
