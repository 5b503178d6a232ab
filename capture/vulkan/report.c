/* Writes a frame's times in the records that `pixinspect profile` reads. */
#include "capture/profile/records.h"
#include "capture/vulkan/spans.h"

static void send_work(const struct capture_host *host, const struct frame_times *frame,
                      const struct span_list *list)
{
    size_t size = sizeof(struct profile_work) + list->count * sizeof(struct profile_span);
    for (size_t i = 0; i < list->count; i++)
        size += strlen(list->items[i].path) + 1;
    struct profile_work *work = malloc(size);
    if (!work) {
        host->problem("there was no memory to report a Vulkan frame's times");
        return;
    }
    *work = (struct profile_work){.frame = frame->ticket.index,
                                  .timer = PROFILE_TIMER_QUERY,
                                  .span_count = (uint32_t)list->count,
                                  .gpu_ns = list->busy_ns};
    struct profile_span *spans = (struct profile_span *)(work + 1);
    char *text = (char *)(spans + list->count);
    char *end = text;
    for (size_t i = 0; i < list->count; i++) {
        const struct span *span = &list->items[i];
        spans[i] = (struct profile_span){.path = (uint32_t)(end - text),
                                         .depth = (uint16_t)span->depth,
                                         .continued = span->continued,
                                         .gpu_ns = span->end_ns - span->start_ns,
                                         .gpu_start_ns = frame->start_ns + span->start_ns,
                                         .gpu_end_ns = frame->start_ns + span->end_ns};
        end = stpcpy(end, span->path) + 1;
    }
    host->send(&(struct capture_outgoing){PROFILE_RECORD_WORK, work, .body_size = size});
    free(work);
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
