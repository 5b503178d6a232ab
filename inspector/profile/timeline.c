#include "inspector/profile/timeline.h"

#include <math.h>

enum {
    FRAMES_ROW = 1,
    FIRST_TRACK_ROW
};

typedef struct timeline {
    FILE *stream;
    int64_t origin_ns;
    string_map named_rows;
} timeline;

static void print_text(FILE *stream, const char *text)
{
    json_t *quoted = json_text(text);
    json_dumpf(quoted, stream, JSON_ENCODE_ANY);
    json_decref(quoted);
}

static void name_row(timeline *out, uint64_t row, const char *name)
{
    if (string_map_add(&out->named_rows, name)->number++)
        return;
    fprintf(out->stream,
            ",\n{\"ph\": \"M\", \"name\": \"thread_name\", \"pid\": 1, \"tid\": %llu, "
            "\"args\": {\"name\": \"%s\"}}",
            (unsigned long long)row, name);
}

// Times come from the tested program, so the difference may overflow. It then wraps.
static double nanoseconds_between(int64_t start, int64_t end)
{
    return (double)(int64_t)((uint64_t)end - (uint64_t)start);
}

// Perfetto multiplies by 1000 and truncates. The nearest double can come out a nanosecond short,
// and a slice that then outlasts its parent is dropped. So this takes the next double in that case.
static void print_microseconds(FILE *stream, double ns)
{
    double nearest = ns / 1000;
    if (trunc(nearest * 1000) == ns)
        fprintf(stream, "%.3f", nearest);
    else
        fprintf(stream, "%.17g", nextafter(nearest, ns));
}

// Leaves the event open for its arguments.
static void begin_slice(timeline *out, uint64_t row, const char *category, const char *name,
                        int64_t start_ns, int64_t end_ns)
{
    fprintf(out->stream, ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": %llu, \"cat\": \"%s\", \"ts\": ",
            (unsigned long long)row, category);
    print_microseconds(out->stream, nanoseconds_between(out->origin_ns, start_ns));
    fputs(", \"dur\": ", out->stream);
    print_microseconds(out->stream, nanoseconds_between(start_ns, end_ns));
    fputs(", \"name\": ", out->stream);
    print_text(out->stream, name);
}

// What follows the parent's path. That is the last part, unless a name holds a slash.
static const char *own_name(const work *from, const struct profile_span *span)
{
    const char *path = span_path(from, span);
    unsigned slashes = 0;
    for (const char *at = path; (at = strchr(at, '/')); at++)
        slashes++;
    if (span->depth == 0 || slashes == span->depth)
        return span->depth ? basename(path) : path;
    FOR_EACH (const struct profile_span, outer, from->spans) {
        size_t length = strlen(span_path(from, outer));
        if (outer->depth == span->depth - 1 && strncmp(path, span_path(from, outer), length) == 0 &&
            path[length] == '/')
            return path + length + 1;
    }
    return basename(path);
}

static void write_span(timeline *out, const work *from, const struct profile_span *span,
                       bool on_gpu)
{
    int64_t start = on_gpu ? span->gpu_start_ns : span->cpu_start_ns;
    int64_t end = on_gpu ? span->gpu_end_ns : span->cpu_end_ns;
    if (!start || end < start)
        return;
    uint64_t row = FIRST_TRACK_ROW + 2 * (uint64_t)from->head->track + on_gpu;
    char row_name[48];
    snprintf(row_name, sizeof row_name, "%s passes, context %u", on_gpu ? "GPU" : "CPU",
             from->head->track);
    name_row(out, row, row_name);
    begin_slice(out, row, on_gpu ? "gpu" : "cpu", own_name(from, span), start, end);
    fprintf(out->stream, ", \"args\": {\"frame\": %u, \"path\": ", from->head->frame);
    print_text(out->stream, span_path(from, span));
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
    FOR_EACH (const work, from, frame->works) {
        FOR_EACH (const struct profile_span, span, from->spans) {
            if (group_relate(span_path(from, span), group) == GROUP_OUTSIDE)
                continue;
            write_span(out, from, span, false);
            if (frame->has_gpu_time)
                write_span(out, from, span, true);
        }
    }
}

void timeline_write(FILE *stream, const timings *run, const char *group)
{
    timeline out = {stream, .origin_ns = run->frames.items[0].times.start_ns};
    fputs("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n"
          "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1, "
          "\"args\": {\"name\": \"pixinspect profile\"}}",
          stream);
    name_row(&out, FRAMES_ROW, "Frames");
    FOR_EACH (const timed_frame, frame, run->frames)
        write_frame(&out, frame, group);
    fputs("\n]}\n", stream);
    string_map_release(&out.named_rows);
}
