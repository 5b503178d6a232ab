#include "inspector/profile/perf.h"

#include "inspector/profile/lines.h"
#include "inspector/profile/samples.h"
#include "inspector/profile/summary.h"
#include "inspector/support/memory.h"

#include <sys/mman.h>
#include <unistd.h>

// Not a multiple of any frame rate, so that samples do not keep meeting the same part of a frame.
#define FREQUENCY "--freq=997"
// Released code seldom has frame pointers, so callers are found in a copy of the stack.
#define CALLERS "--call-graph=dwarf,8192"
#define RECORD_WORDS(event, output)                                                      \
    "perf", "record", "--no-buildid", "--no-buildid-cache", "--clockid=CLOCK_MONOTONIC", \
        FREQUENCY, CALLERS, "--event", (char *)(event), "--output", (output)

// A file without a name leaves nothing behind, however the tool ends.
typedef struct scratch_file {
    int file;
    char path[64];
} scratch_file;

static bool scratch_open(scratch_file *scratch, pxi_error *error)
{
    scratch->file = memfd_create("perf.data", MFD_CLOEXEC);
    snprintf(scratch->path, sizeof scratch->path, "/proc/%d/fd/%d", (int)getpid(), scratch->file);
    return scratch->file >= 0 || pxi_fail_errno(error, "cannot make a file for perf's samples");
}

typedef struct complaints {
    bool unsupported, forbidden;
} complaints;

static void hear_complaint(void *context, char *line)
{
    complaints *heard = context;
    heard->unsupported |= strstr(line, "not supported") || strstr(line, "doesn't support");
    heard->forbidden |= strstr(line, "perf_event_paranoid") || strstr(line, "ermission") ||
                        strstr(line, "not permitted");
}

bool perf_check(const char *event, pxi_error *error)
{
    char *perf = process_find("perf", getenv("PATH"), NULL, NULL);
    if (!perf)
        return pxi_fail(error, "--cpu needs perf; install linux-perf (Debian), linux-tools-generic "
                               "(Ubuntu) or perf (Fedora, Arch)");
    free(perf);
    scratch_file scratch;
    if (!scratch_open(&scratch, error))
        return false;
    complaints heard = {0};
    char *words[] = {RECORD_WORDS(event, scratch.path), "--", "true", NULL};
    bool works = lines_read(words, hear_complaint, &heard, error);
    close(scratch.file);
    if (!works && heard.forbidden)
        return pxi_fail(error, "perf is not allowed to sample; run `sudo sysctl "
                               "kernel.perf_event_paranoid=2`, and give a container "
                               "--cap-add PERFMON");
    if (!works && heard.unsupported)
        return pxi_fail(error,
                        "this machine does not count %s, as few virtual machines do; use real "
                        "hardware, or --event cpu-clock or page-faults",
                        event);
    return works;
}

static void add_periods(sample_table *samples, const timings *run, const char *group)
{
    for (size_t f = 0; f < run->frame_count; f++) {
        const timed_frame *frame = &run->frames[f];
        if (!group)
            samples_want(samples, frame->times.start_ns, frame->times.end_ns);
        for (size_t w = 0; group && w < frame->work_count; w++) {
            const work *from = &frame->works[w];
            for (uint32_t i = 0; i < from->head->span_count; i++)
                if (group_relate(work_path(from, i), group) == GROUP_ITSELF)
                    samples_want(samples, from->spans[i].cpu_start_ns, from->spans[i].cpu_end_ns);
        }
    }
}

static bool read_samples(char *path, const timings *run, const char *group, json_t *cpu,
                         pxi_error *error)
{
    sample_table *samples = samples_create();
    add_periods(samples, run, group);
    char *words[] = {
        "perf",    "script", "--ns", "--no-inline", "--fields=comm,tid,time,period,ip,sym,dso",
        "--input", path,     NULL};
    bool read = lines_read(words, samples_read_line, samples, error);
    samples_finish(samples, cpu);
    return read;
}

bool perf_sample(const measurement *taken, const char *event, json_t *document, pxi_error *error)
{
    if (taken->group && profile_is_vulkan(document))
        return pxi_fail(error, "--cpu cannot be limited to a Vulkan label, which has no CPU time");
    scratch_file scratch;
    if (!scratch_open(&scratch, error))
        return false;
    char *wrapper[] = {RECORD_WORDS(event, scratch.path), "--quiet", "--", NULL};
    // Timing would show in the samples. But a group needs it: only the timer's waits keep a
    // software renderer's threads on one pass at a time.
    run_variation variation = {.without_timer = !taken->group, .wrapper = wrapper};
    json_t *cpu = json_pack("{s:s}", "event", event);
    timings run;
    bool sampled = measure_again(taken, variation, "under perf", &run, error) &&
                   read_samples(scratch.path, &run, taken->group, cpu, error);
    timings_release(&run);
    close(scratch.file);
    if (sampled && json_get_number(cpu, "samples") == 0)
        profile_warn(document, "perf took no sample in the measured frames; raise --count");
    if (sampled)
        json_object_set(document, "cpu", cpu);
    json_decref(cpu);
    return sampled;
}
