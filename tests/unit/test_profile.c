// The arithmetic of `profile`, on numbers written down here.
#include "tests/unit/support.h"

#include "inspector/profile/bottleneck.h"
#include "inspector/profile/samples.h"
#include "inspector/profile/summary.h"
#include "inspector/profile/timeline.h"

#define MS INT64_C(1000000)

// As the Vulkan layer sends it: a span comes after those inside it.
typedef struct work_body {
    struct profile_work head;
    struct profile_span spans[2];
    struct profile_tally tally;
    char text[16];
} work_body;

static const work_body sound_work = {
    {.timer = PROFILE_TIMER_QUERY, .span_count = 2, .tally_count = 1, .gpu_ns = 8 * MS},
    {{.path = 0, .depth = 1, .gpu_ns = 2 * MS}, {.path = 6, .gpu_ns = 6 * MS}},
    {.name = 10, .caller = PROFILE_NONE, .count = 4, .cpu_ns = MS},
    "a/b/c\0a/b\0glFoo",
};

static bool receive(timings *run, uint32_t type, const void *body, size_t size)
{
    return timings_receive(run, &(record){type, body, .body_size = size}, NULL, NULL);
}

static void receive_frame(timings *run, uint32_t index)
{
    int64_t start = (1 + index) * (20 * MS);
    struct profile_frame frame = {index,           1, start, start + 15 * MS, start + 20 * MS,
                                  .own_ns = 3 * MS};
    ck_assert(receive(run, PROFILE_RECORD_FRAME, &frame, sizeof frame));
}

START_TEST(a_frame_whose_work_never_came_is_left_out_of_gpu_time)
{
    timings run = {0};
    receive_frame(&run, 0);
    receive_frame(&run, 1);
    ck_assert(receive(&run, PROFILE_RECORD_WORK, &sound_work, sizeof sound_work));
    timings_finish(&run);
    profile_result profile = {0};
    ck_assert(summary_add(&profile, &run, 1, NULL));
    ck_assert_double_eq(profile.fps, 50);
    ck_assert_double_eq(profile.times[TIME_CPU].mean, 12);
    ck_assert_double_eq(profile.times[TIME_PRESENT].total, 10);
    ck_assert_double_eq(profile.times[TIME_GPU].mean, 8);
    ck_assert_uint_eq(profile.timed_frames, 1);
    ck_assert_str_eq(profile.passes.items[0].name, "a/b");
    ck_assert_double_eq(profile.passes.items[0].self, 4);
    ck_assert_str_eq(profile.passes.items[1].name, "c");
    ck_assert_double_eq(profile.calls.items[0].mean, 0.25);
    RELEASE(profile_result, &profile);
    timings_release(&run);
}
END_TEST

START_TEST(a_damaged_record_is_refused_or_harmless)
{
    random_seed(7);
    int refused = 0, cases = case_count(2000);
    FILE *sink = fopen("/dev/null", "w");
    for (int i = 0; i < cases; i++) {
        work_body body = sound_work;
        for (int changes = 0; changes < 3; changes++)
            random_fill((char *)&body + random_below(sizeof body), 1);
        timings run = {0};
        receive_frame(&run, 0);
        size_t size = i % 4 ? sizeof body : random_below(sizeof body);
        refused += !receive(&run, PROFILE_RECORD_WORK, &body, size);
        timings_finish(&run);
        profile_result profile = {0};
        ck_assert(summary_add(&profile, &run, 1, NULL));
        ck_assert_double_ge(profile.times[TIME_GPU].max, 0);
        timeline_write(sink, &run, NULL);
        RELEASE(profile_result, &profile);
        timings_release(&run);
    }
    fclose(sink);
    ck_assert(refused > 0 && refused < cases);
}
END_TEST

static int64_t as_perfetto_reads(const json_t *event, const char *key)
{
    return (int64_t)(json_number_value(json_object_get(event, key)) * 1000.0);
}

// Each frame holds a slice, "present", that ends with it.
START_TEST(nested_slices_keep_their_nanoseconds_in_perfetto)
{
    enum {
        FRAMES = 2000,
        FRAME_NS = 16666667
    };
    timings run = {0};
    for (uint32_t index = 0; index < FRAMES; index++) {
        int64_t start = (INT64_C(1) << 54) + (int64_t)index * FRAME_NS;
        struct profile_frame frame = {.index = index,
                                      .start_ns = start,
                                      .drawn_ns = start + 1000 + index,
                                      .end_ns = start + FRAME_NS - index};
        ck_assert(receive(&run, PROFILE_RECORD_FRAME, &frame, sizeof frame));
    }
    timings_finish(&run);
    FILE *file = tmpfile();
    timeline_write(file, &run, NULL);
    rewind(file);
    json_t *document = json_loadf(file, 0, NULL);
    const json_t *events = json_object_get(document, "traceEvents");
    ck_assert_uint_eq(json_array_size(events), 2 + 2 * FRAMES);
    for (int64_t index = 0; index < FRAMES; index++) {
        const json_t *outer = json_array_get(events, (size_t)(2 + 2 * index));
        const json_t *inner = json_array_get(events, (size_t)(3 + 2 * index));
        ck_assert_int_eq(as_perfetto_reads(outer, "ts"), index * FRAME_NS);
        ck_assert_int_eq(as_perfetto_reads(inner, "ts"), index * FRAME_NS + 1000 + index);
        ck_assert_int_eq(as_perfetto_reads(inner, "ts") + as_perfetto_reads(inner, "dur"),
                         as_perfetto_reads(outer, "ts") + as_perfetto_reads(outer, "dur"));
    }
    json_decref(document);
    fclose(file);
    timings_release(&run);
}
END_TEST

static const struct {
    double full_ms, cut_ms;
    int draws, dispatches;
    const char *bound;
} experiments[] = {
    {51, 38, 1, 0, "vertex"},  {59, 0.06, 1, 0, "fragment"},
    {10, 4.5, 1, 0, "mixed"},  {10, 12, 1, 0, "vertex"},
    {10, 9, 1, 1, "mixed"},    {10, 9, 0, 0, "mixed"},
    {10, 3, 1, 0, "fragment"}, {10, 3.1, 1, 0, "mixed"},
    {10, 5.9, 1, 0, "mixed"},  {10, 6, 1, 0, "vertex"},
    {0, 0, 1, 0, ""},
};

static pass_figures one_pass(double median_ms, int draws, int dispatches)
{
    return (pass_figures){"a", "a", .load = {draws, .raster_calls = 1, .dispatches = dispatches},
                          .time.median = median_ms};
}

START_TEST(the_bottleneck_follows_from_the_time_that_is_left)
{
    pass_figures full =
        one_pass(experiments[_i].full_ms, experiments[_i].draws, experiments[_i].dispatches);
    pass_figures cut = one_pass(experiments[_i].cut_ms, experiments[_i].draws, 0);
    profile_result profile = {.frames = 1, .passes = {&full, 1}};
    bottleneck_judge(&profile, &(profile_result){.frames = 1, .passes = {&cut, 1}});
    ck_assert_str_eq(full.time.has_bound ? bound_name(full.time.bound) : "", experiments[_i].bound);
    free(profile.bottleneck);
}
END_TEST

START_TEST(samples_are_weighed_and_the_hooks_own_are_dropped)
{
    char script[] = "game 7  0.900000000:  500 \n"
                    "\t  10 warm_up (/absent/game)\n\n"
                    "Web Content 8  1.100000000:  30 \n"
                    "\t  20 apply<int (int)> (/absent/my (old) game)\n"
                    "\t  20 apply<int (int)> (/absent/my (old) game)\n"
                    "\t  30 main (/absent/game)\n\n"
                    "game 7  1.200000000:  10 \n"
                    "\t  40 [unknown] (/absent/driver.so)\n"
                    "\t  50 [unknown] (/absent/driver.so)\n"
                    "\t  60 glClear (/absent/libpixinspect-hook.so)\n"
                    "\t  30 _ZN4Game3runEv (/absent/game)\n\n"
                    "game 7  1.300000000:  500 \n"
                    "\t  70 sendmsg@@GLIBC_2.2.5 (/absent/libc.so.6)\n"
                    "\t  80 hook_send (/absent/libpixinspect-hook.so)\n";
    cpu_figures cpu = {0};
    sample_reader reader = {.cpu = &cpu};
    LIST_ADD(reader.periods, (period){1000 * MS, 2000 * MS});
    for (char *rest = script, *line; (line = strsep(&rest, "\n"));)
        ck_assert(samples_read_line(&reader, line));
    samples_finish(&reader);
    ck_assert_double_eq(cpu.flame.samples, 2);
    ck_assert_str_eq(cpu.threads.items[0].name, "Web Content");
    ck_assert_str_eq(cpu.modules.items[0].name, "my (old) game");
    ck_assert_str_eq(cpu.functions.items[0].name, "apply<int (int)>");
    ck_assert_double_eq(cpu.functions.items[0].inclusive_share, 0.75);
    ck_assert_str_eq(cpu.functions.items[1].below.items[0].name, "Game::run()");
    RELEASE(cpu_figures, &cpu);
}
END_TEST

START_TEST(a_damaged_ledger_is_refused)
{
    static const struct ledger_entry damaged[] = {
        {LEDGER_TALLY + 1, .text_size = 4},
        {LEDGER_OBJECT, LEDGER_OBJECT_KINDS, .text_size = 4},
        {LEDGER_OBJECT, .caller = LEDGER_MAX_CALLERS, .text_size = 4},
        {LEDGER_OBJECT, .text_size = 2},
        {LEDGER_OBJECT, .text_size = 3},
        {LEDGER_OBJECT, .text_size = 5},
        {LEDGER_TALLY, .kind = LEDGER_TALLY_KINDS},
    };
    struct {
        struct ledger_entry entry;
        char text[4];
    } body = {{LEDGER_OBJECT, .text_size = 4, .amount = 7}, "a\0b"};
    timings run = {0};
    ck_assert(receive(&run, LEDGER_RECORD, &body, sizeof body.entry + 4));
    ck_assert(!receive(&run, LEDGER_RECORD, &body, sizeof body.entry - 1));
    for (size_t i = 0; i < PXI_COUNT(damaged); i++) {
        body.entry = damaged[i];
        size_t size = sizeof body.entry + PXI_MIN(body.entry.text_size, sizeof body.text);
        ck_assert_msg(!receive(&run, LEDGER_RECORD, &body, size), "entry %zu", i);
    }
    ck_assert_double_eq(run.ledger.bytes, 7);
    timings_release(&run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_frame_whose_work_never_came_is_left_out_of_gpu_time);
    tcase_add_test(tests, a_damaged_record_is_refused_or_harmless);
    tcase_add_test(tests, nested_slices_keep_their_nanoseconds_in_perfetto);
    tcase_add_loop_test(tests, the_bottleneck_follows_from_the_time_that_is_left, 0,
                        sizeof experiments / sizeof *experiments);
    tcase_add_test(tests, samples_are_weighed_and_the_hooks_own_are_dropped);
    tcase_add_test(tests, a_damaged_ledger_is_refused);
}
