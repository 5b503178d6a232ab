#include "inspector/profile/perf.h"

#include "inspector/process/process.h"
#include "inspector/profile/lines.h"
#include "inspector/profile/samples.h"

#include <sys/mman.h>

// Not a multiple of any frame rate, so that samples do not keep meeting the same part of a frame.
#define FREQUENCY "--freq=997"
// Released code seldom has frame pointers, so callers are found in a copy of the stack.
#define CALLERS "--call-graph=dwarf,8192"
#define SAMPLE_FIELDS "--fields=comm,tid,time,period,ip,sym,dso"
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

bool perf_check(const char *event, pxi_error *error)
{
    char *perf = process_find("perf", NULL, NULL, NULL);
    if (!perf)
        return pxi_fail(error, "--cpu needs perf; install linux-perf (Debian), linux-tools-generic "
                               "(Ubuntu) or perf (Fedora, Arch)");
    free(perf);
    scratch_file scratch;
    if (!scratch_open(&scratch, error))
        return false;
    char *words[] = {RECORD_WORDS(event, scratch.path), "--", "true", NULL};
    process_result result;
    bool works = process_run(&(process_request){.words = words}, &result, error) &&
                 process_check(words, &result, error);
    const char *said = or_empty(result.output_tail);
    bool unsupported = strstr(said, "not supported") || strstr(said, "doesn't support");
    bool forbidden = strstr(said, "perf_event_paranoid") || strstr(said, "ermission") ||
                     strstr(said, "not permitted");
    process_result_release(&result);
    close(scratch.file);
    if (!works && forbidden)
        return pxi_fail(error, "perf is not allowed to sample; run `sudo sysctl "
                               "kernel.perf_event_paranoid=2`, and give a container "
                               "--cap-add PERFMON. Some kernels let only root sample stacks");
    if (!works && unsupported)
        return pxi_fail(error,
                        "this machine does not count %s, as few virtual machines do; use real "
                        "hardware, or --event cpu-clock or page-faults",
                        event);
    return works;
}

static void add_periods(sample_reader *reader, const timed_frame *frame, const char *group)
{
    if (!group)
        LIST_ADD(reader->periods, (period){frame->times.start_ns, frame->times.end_ns});
    FOR_EACH (const work, from, frame->works)
        FOR_EACH (const struct profile_span, span, from->spans)
            if (group_relate(span_path(from, span), group) == GROUP_ITSELF)
                LIST_ADD(reader->periods, (period){span->cpu_start_ns, span->cpu_end_ns});
}

// NULL if perf fails.
static cpu_figures *read_samples(char *path, const timings *run, const char *group,
                                 pxi_error *error)
{
    sample_reader reader = {.cpu = must_allocate(1, sizeof(cpu_figures))};
    FOR_EACH (const timed_frame, frame, run->frames)
        add_periods(&reader, frame, group);
    char *words[] = {"perf",        "script",  "--ns", "--no-inline", "--show-mmap-events",
                     SAMPLE_FIELDS, "--input", path,   NULL};
    bool read = lines_read(words, samples_read_line, &reader, error);
    samples_finish(&reader);
    if (read)
        return reader.cpu;
    RELEASE(cpu_figures, reader.cpu);
    free(reader.cpu);
    return NULL;
}

bool perf_sample(measurement *taken, const char *event, pxi_error *error)
{
    profile_result *profile = &taken->profile;
    const char *group = taken->options->group;
    if (group && profile->run.context.is_vulkan)
        return pxi_fail(error, "--cpu cannot be limited to a Vulkan label, which has no CPU time");
    scratch_file scratch;
    if (!scratch_open(&scratch, error))
        return false;
    char *wrapper[] = {RECORD_WORDS(event, scratch.path), "--quiet", "--", NULL};
    // The timer is left off, since its own work would show in the samples. Sampling one group needs
    // it, though: only the timer's waits keep a software renderer's threads on one pass at a time.
    run_variation variation = {.without_timer = !group,
                               .wrapper = {wrapper, PXI_COUNT(wrapper) - 1}};
    timings run;
    if (measure_again(taken, variation, "under perf", &run, error))
        profile->cpu = read_samples(scratch.path, &run, group, error);
    timings_release(&run);
    close(scratch.file);
    if (!profile->cpu)
        return false;
    profile->cpu->event = must_copy(event);
    if (profile->cpu->flame.samples == 0)
        capture_warn(&profile->run, "perf took no sample in the measured frames; raise --count");
    return true;
}
