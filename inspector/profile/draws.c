#include "inspector/profile/draws.h"

#include "inspector/profile/summary.h"

// A software renderer's round trip to its threads takes about this long.
#define MOST_OVERHEAD_MS 0.1
#define MOST_OVERHEAD_SHARE 0.98
#define ENOUGH_VULKAN_DRAWS 10000
#define LEAST_VULKAN_FRAMES 3

// One draw in one frame.
typedef struct sighting {
    const work *from;
    const struct profile_tally *tally;
    uint32_t index; // among the draws of its pass
    double rise_ms; // by how much this frame's GPU time was over the median in the first run
} sighting;
typedef LIST_OF(sighting) sighting_list;

typedef struct draw_table {
    const timings *run;
    const char *group;
    const time_figures *reported; // the profile's GPU time
    KEYED_LIST_OF(sighting_list) draws;
    double drawing_part; // of the profile's frames, the part that has draws
    double frames, sightings;
    double gpu_ms;       // of those frames
    double plain_gpu_ms; // of the same frames in the first run
} draw_table;

static const char *text_at(const sighting *seen, uint32_t offset)
{
    return offset == PROFILE_NONE ? "" : seen->from->text + offset;
}

static double milliseconds_of(const sighting *seen)
{
    return (double)seen->tally->gpu_ns / NANOSECONDS_IN_A_MS;
}

static int by_falling_size(const void *first, const void *second)
{
    const sighting *a = first, *b = second;
    if (a->tally->primitives != b->tally->primitives)
        return a->tally->primitives > b->tally->primitives ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static int by_rising_time(const void *first, const void *second)
{
    const sighting *a = first, *b = second;
    if (a->tally->gpu_ns != b->tally->gpu_ns)
        return a->tally->gpu_ns < b->tally->gpu_ns ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

static bool has_draws(const timed_frame *frame, const char *group)
{
    FOR_EACH (const work, from, frame->works)
        FOR_EACH (const struct profile_tally, tally, from->tallies)
            if (tally->draws && group_relate(tally_path(from, tally), group) != GROUP_OUTSIDE)
                return true;
    return false;
}

static double drawing_part(const measurement *taken)
{
    double drawing = 0;
    for (size_t i = 0; i < taken->run_count; i++)
        FOR_EACH (const timed_frame, frame, taken->runs[i].frames)
            drawing += frame->has_gpu_time && has_draws(frame, taken->options->group);
    return drawing / PXI_MAX(taken->profile.timed_frames, 1);
}

static sighting_list draws_of(const timed_frame *frame, const char *group, double rise_ms)
{
    sighting_list found = {0};
    string_map passes = {0};
    FOR_EACH (const work, from, frame->works) {
        FOR_EACH (const struct profile_tally, tally, from->tallies) {
            const char *path = tally_path(from, tally);
            if (tally->flags & PROFILE_CALL_SINGLE && group_relate(path, group) != GROUP_OUTSIDE)
                LIST_ADD(found,
                         (sighting){from, tally, (uint32_t)string_map_add(&passes, path)->number++,
                                    rise_ms});
        }
    }
    string_map_release(&passes);
    return found;
}

// A draw is known again by its pass, call, caller and program, and by its place in order of size
// among the draws that share those. So it may change its size, and smaller ones may come and go.
static void add_sightings(draw_table *table, sighting_list *found)
{
    qsort(found->items, found->count, sizeof *found->items, by_falling_size);
    string_map kinds = {0};
    FOR_EACH (const sighting, seen, *found) {
        const struct profile_tally *tally = seen->tally;
        char *kind =
            must_format("%s\n%s\n%s\n%s", tally_path(seen->from, tally), text_at(seen, tally->name),
                        text_at(seen, tally->caller), text_at(seen, tally->program));
        char *key = must_format("%zu %s", (size_t)string_map_add(&kinds, kind)->number++, kind);
        sighting_list *draw = KEYED_ITEM(table->draws, key);
        LIST_ADD(*draw, *seen);
        free(key);
        free(kind);
    }
    string_map_release(&kinds);
}

static void add_frames(draw_table *table, const timings *plain)
{
    for (size_t i = 0; i < PXI_MIN(table->run->frames.count, plain->frames.count); i++) {
        const timed_frame *frame = &table->run->frames.items[i];
        double plain_ms = summary_gpu_ms(&plain->frames.items[i], table->group);
        sighting_list found =
            draws_of(frame, table->group, PXI_MAX(plain_ms - table->reported->median, 0));
        if (found.count && frame->has_gpu_time) {
            add_sightings(table, &found);
            table->frames++;
            table->sightings += (double)found.count;
            table->gpu_ms += summary_gpu_ms(frame, table->group);
            table->plain_gpu_ms += plain_ms;
        }
        free(found.items);
    }
    FOR_EACH (sighting_list, draw, table->draws)
        qsort(draw->items, draw->count, sizeof *draw->items, by_rising_time);
}

static const sighting *median_of(const sighting_list *draw)
{
    return &draw->items[(draw->count - 1) / 2];
}

// The longest time may be a hiccup of the machine's. So it may exceed the next longest only by as
// much as that frame was slow in the first run too.
static double total_ms(const sighting_list *draw)
{
    const sighting *longest = &draw->items[draw->count - 1];
    double total = milliseconds_of(longest);
    if (draw->count > 1)
        total = PXI_MIN(total, milliseconds_of(longest - 1) + longest->rise_ms);
    for (const sighting *seen = draw->items; seen < longest; seen++)
        total += milliseconds_of(seen);
    return total;
}

// What it costs to time a draw by itself: its part of the time that the frames have gained. The
// runs also differ by chance, so this is kept small, and below what the cheapest draw took.
static double overhead_ms(const draw_table *table)
{
    double overhead =
        PXI_MIN((table->gpu_ms - table->plain_gpu_ms) / table->sightings, MOST_OVERHEAD_MS);
    FOR_EACH (const sighting_list, draw, table->draws)
        overhead = PXI_MIN(overhead, MOST_OVERHEAD_SHARE * milliseconds_of(median_of(draw)));
    return PXI_MAX(overhead, 0);
}

static string_list stack_of(const draw_table *table, const sighting *seen)
{
    string_list stack = {0};
    char *lines = text_unless_empty(tally_caller(table->run, seen->from, seen->tally));
    for (char *rest = lines; rest;)
        string_list_add(&stack, strsep(&rest, "\n"));
    free(lines);
    return stack;
}

static void describe(const draw_table *table, profile_result *profile)
{
    double overhead = overhead_ms(table), frame_ms = table->reported->mean;
    FOR_EACH (const sighting_list, draw, table->draws) {
        const sighting *seen = median_of(draw);
        const struct profile_tally *tally = seen->tally;
        double total = PXI_MAX(total_ms(draw) - overhead * (double)draw->count, 0);
        // The two runs differ by chance, but no draw takes longer than its frame.
        double mean = PXI_MIN(total / table->frames * table->drawing_part, frame_ms);
        string_list stack = stack_of(table, seen);
        draw_figures figures = {
            .call = must_copy(text_at(seen, tally->name)),
            .group = must_copy(tally_path(seen->from, tally)),
            .caller = stack.count ? must_copy(stack.items[0]) : NULL,
            .stack = stack,
            .program = text_unless_empty(text_at(seen, tally->program)),
            .frame = seen->from->head->frame,
            .index = seen->index,
            .primitives = (double)tally->primitives,
            .has_primitives = !tally->uncounted_draws,
            .gpu = rounded(mean),
            .median = rounded(milliseconds_of(seen) - overhead),
            .share = rounded(frame_ms > 0 ? mean / frame_ms : 0),
        };
        LIST_ADD(profile->costliest_draws, figures);
    }
}

// Returns whether the run timed any draw singly.
static bool rank(measurement *taken, const timings *run, size_t limit)
{
    draw_table table = {run, taken->options->group, &taken->profile.times[TIME_GPU],
                        .drawing_part = drawing_part(taken)};
    add_frames(&table, taken->runs);
    if (table.draws.count)
        describe(&table, &taken->profile);
    KEYED_RANK(draw_figures, taken->profile.costliest_draws, gpu, limit);
    FOR_EACH (sighting_list, draw, table.draws)
        free(draw->items);
    free(table.draws.items);
    string_map_release(&table.draws.numbers);
    return table.frames > 0;
}

void draws_find(measurement *taken, size_t limit)
{
    if (!limit || !taken->profile.load.draws || rank(taken, taken->runs, limit))
        return;
    // A Vulkan command buffer that is recorded once has its timestamps in every frame, so the way
    // to time fewer frames is to run fewer.
    measurement shorter = *taken;
    profile_options options = *taken->options;
    if (taken->profile.run.context.is_vulkan) {
        double frames = ENOUGH_VULKAN_DRAWS * taken->profile.frames / taken->profile.load.draws;
        shorter.count = (uint32_t)PXI_MIN(PXI_MAX(frames, LEAST_VULKAN_FRAMES), taken->count);
        shorter.options = &options;
        options.count = 0;
    }
    timings run;
    pxi_error error;
    if (measure_again(&shorter, (run_variation){.times_draws = true}, "for them", &run, &error))
        rank(taken, &run, limit);
    else
        capture_warn(&taken->profile.run, "single draws were not timed: %s", error.message);
    timings_release(&run);
}
