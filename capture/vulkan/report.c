/* Writes a frame's times in the records that `pixinspect profile` reads. */
#include "capture/preload/modules.h"
#include "capture/vulkan/spans.h"

#include <stdio.h>

/* A record's text, in which each call and each caller stands once. */
struct text {
    const struct capture_host *host;
    FILE *stream;
    struct table offsets; /* by the address of a call's name, or by a caller's */
};

static uint32_t add_text(struct text *text, const char *added)
{
    uint32_t offset = (uint32_t)ftell(text->stream);
    fwrite(added, 1, strlen(added) + 1, text->stream);
    return offset;
}

/* Without a name, it describes the address. */
static uint32_t add_once(struct text *text, const void *address, const char *name)
{
    struct entry {
        uint64_t key;
        uint32_t offset;
    } *known = table_find(&text->offsets, (uintptr_t)address);
    if (known)
        return known->offset;
    char place[MODULES_ADDRESS_SIZE];
    if (!name)
        text->host->describe_address(address, place);
    uint32_t offset = add_text(text, name ? name : place);
    if ((known = table_add(&text->offsets, (uintptr_t)address, sizeof *known)))
        known->offset = offset;
    return offset;
}

static void write_parts(struct profile_span *spans, struct text *text,
                        const struct frame_times *frame, const struct span_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct span *span = &list->items[i];
        spans[i] = (struct profile_span){.path = add_text(text, span->path),
                                         .depth = (uint16_t)span->depth,
                                         .continued = span->continued,
                                         .gpu_ns = span->end_ns - span->start_ns,
                                         .gpu_start_ns = frame->start_ns + span->start_ns,
                                         .gpu_end_ns = frame->start_ns + span->end_ns};
        if (span->inferred) {
            char look[24];
            snprintf(look, sizeof look, "%llx", (unsigned long long)span->target.look);
            spans[i].naming = PROFILE_NAMED_BY_PLACE;
            spans[i].target = span->target.images;
            spans[i].look = add_text(text, look);
            spans[i].siblings = span->siblings;
        }
    }
    struct profile_tally *tallies = (struct profile_tally *)(spans + list->count);
    uint32_t withheld = list->has_untimed_draws ? PROFILE_CALL_SINGLE : 0;
    for (size_t i = 0; i < list->tally_count; i++) {
        const struct placed_tally *placed = &list->tallies[i];
        const struct tally *tally = &placed->tally;
        tallies[i] = (struct profile_tally){
            .name = add_once(text, tally->call, tally->call),
            .span = placed->span,
            .caller = tally->caller ? add_once(text, tally->caller, NULL) : PROFILE_NONE,
            .flags = tally->flags & ~withheld,
            .count = tally->count,
            .draws = tally->draws,
            .primitives = tally->primitives,
            .uncounted_draws = tally->uncounted_draws,
            .cpu_ns = tally->cpu_ns,
            .gpu_ns = tally->gpu_ns,
            .program = *placed->pipeline ? add_text(text, placed->pipeline) : PROFILE_NONE};
    }
}

static void send_work(const struct capture_host *host, const struct frame_times *frame,
                      const struct span_list *list)
{
    size_t size = sizeof(struct profile_work) + list->count * sizeof(struct profile_span) +
                  list->tally_count * sizeof(struct profile_tally);
    char *written = NULL;
    size_t length = 0;
    struct text text = {host, .stream = open_memstream(&written, &length)};
    struct profile_work *work = text.stream ? malloc(size) : NULL, *whole = NULL;
    if (work) {
        *work = (struct profile_work){.frame = frame->ticket.index,
                                      .timer = PROFILE_TIMER_QUERY,
                                      .span_count = (uint32_t)list->count,
                                      .tally_count = (uint32_t)list->tally_count,
                                      .gpu_ns = list->busy_ns};
        write_parts((struct profile_span *)(work + 1), &text, frame, list);
    }
    bool is_sound = work && !ferror(text.stream);
    if (text.stream && fclose(text.stream) == 0 && is_sound && written)
        whole = realloc(work, size + length);
    if (whole) {
        memcpy((char *)whole + size, written, length);
        host->send(
            &(struct capture_outgoing){PROFILE_RECORD_WORK, whole, .body_size = size + length});
    } else {
        host->problem("there was no memory to report a Vulkan frame's times");
    }
    free(whole ? whole : work);
    free(written);
    table_release(&text.offsets);
}

void spans_report(const struct capture_host *host, const struct frame_times *frame,
                  const struct span_list *spans)
{
    send_work(host, frame, spans);
    struct profile_frame body = {.index = frame->ticket.index,
                                 .work_records = 1,
                                 .start_ns = frame->start_ns,
                                 .drawn_ns = frame->drawn_ns,
                                 .end_ns = frame->end_ns};
    host->send(&(struct capture_outgoing){PROFILE_RECORD_FRAME, &body, .body_size = sizeof body});
}
