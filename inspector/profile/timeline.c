#include "inspector/profile/timeline.h"

enum {
    FRAMES_ROW = 1,
    FIRST_TRACK_ROW
};

typedef struct timeline {
    FILE *stream;
    double origin_ns;
    json_t *named_rows;
} timeline;

static void print_text(FILE *stream, const char *text)
{
    json_t *quoted = json_text(text);
    json_dumpf(quoted, stream, JSON_ENCODE_ANY);
    json_decref(quoted);
}

static void name_row(timeline *out, uint64_t row, const char *name)
{
    if (json_object_get(out->named_rows, name))
        return;
    json_object_set_new(out->named_rows, name, json_true());
    fprintf(out->stream,
            ",\n{\"ph\": \"M\", \"name\": \"thread_name\", \"pid\": 1, \"tid\": %llu, "
            "\"args\": {\"name\": \"%s\"}}",
            (unsigned long long)row, name);
}

// Leaves the event open for its arguments. Times are in microseconds, to the nanosecond, so that
// a slice never seems to outlast its parent.
static void begin_slice(timeline *out, uint64_t row, const char *category, const char *name,
                        int64_t start_ns, int64_t end_ns)
{
    fprintf(out->stream,
            ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": %llu, \"cat\": \"%s\", \"ts\": %.3f, "
            "\"dur\": %.3f, \"name\": ",
            (unsigned long long)row, category, ((double)start_ns - out->origin_ns) / 1000,
            ((double)end_ns - (double)start_ns) / 1000);
    print_text(out->stream, name);
}

// What follows the parent's path. That is the last part, unless a name holds a slash.
static const char *own_name(const work *from, uint32_t index)
{
    const char *path = work_path(from, index);
    unsigned depth = from->spans[index].depth, slashes = 0;
    for (const char *at = path; (at = strchr(at, '/')); at++)
        slashes++;
    for (uint32_t i = 0; depth && slashes != depth && i < from->head->span_count; i++) {
        size_t length = strlen(work_path(from, i));
        if (from->spans[i].depth == depth - 1 && strncmp(path, work_path(from, i), length) == 0 &&
            path[length] == '/')
            return path + length + 1;
    }
    return depth ? basename(path) : path;
}

static void write_span(timeline *out, const work *from, uint32_t index, bool on_gpu)
{
    const struct profile_span *span = &from->spans[index];
    int64_t start = on_gpu ? span->gpu_start_ns : span->cpu_start_ns;
    int64_t end = on_gpu ? span->gpu_end_ns : span->cpu_end_ns;
    if (!start || end < start)
        return;
    uint64_t row = FIRST_TRACK_ROW + 2 * (uint64_t)from->head->track + on_gpu;
    char row_name[48];
    snprintf(row_name, sizeof row_name, "%s passes, context %u", on_gpu ? "GPU" : "CPU",
             from->head->track);
    name_row(out, row, row_name);
    const char *path = work_path(from, index);
    begin_slice(out, row, on_gpu ? "gpu" : "cpu", own_name(from, index), start, end);
    fprintf(out->stream, ", \"args\": {\"frame\": %u, \"path\": ", from->head->frame);
    print_text(out->stream, path);
    fputs("}}", out->stream);
}

static void write_frame(timeline *out, const timed_frame *frame, const char *group)
{
    const struct profile_frame *times = &frame->times;
    char name[24];
    snprintf(name, sizeof name, "frame %u", times->index);
    begin_slice(out, FRAMES_ROW, "frame", name, times->start_ns, times->end_ns);
    fputc('}', out->stream);
    begin_slice(out, FRAMES_ROW, "present", "present", times->drawn_ns, times->end_ns);
    fputc('}', out->stream);
    for (size_t w = 0; w < frame->work_count; w++) {
        const work *from = &frame->works[w];
        for (uint32_t i = 0; i < from->head->span_count; i++) {
            if (group_relate(work_path(from, i), group) == GROUP_OUTSIDE)
                continue;
            write_span(out, from, i, false);
            if (frame->has_gpu_time)
                write_span(out, from, i, true);
        }
    }
}

void timeline_write(FILE *stream, const timings *run, const char *group)
{
    timeline out = {stream, (double)run->frames[0].times.start_ns, json_object()};
    fputs("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n"
          "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1, "
          "\"args\": {\"name\": \"pixinspect profile\"}}",
          stream);
    name_row(&out, FRAMES_ROW, "Frames");
    for (size_t i = 0; i < run->frame_count; i++)
        write_frame(&out, &run->frames[i], group);
    fputs("\n]}\n", stream);
    json_decref(out.named_rows);
}
