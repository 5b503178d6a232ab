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
} sighting;
typedef LIST_OF(sighting) sighting_list;

typedef struct draw_table {
    const timings *run;
    const char *group;
    KEYED_LIST_OF(sighting_list) draws;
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

static sighting_list draws_of(const timed_frame *frame, const char *group)
{
    sighting_list found = {0};
    string_map passes = {0};
    FOR_EACH (const work, from, frame->works) {
        FOR_EACH (const struct profile_tally, tally, from->tallies) {
            const char *path = tally_path(from, tally);
            if (tally->flags & PROFILE_CALL_SINGLE && group_relate(path, group) != GROUP_OUTSIDE)
                LIST_ADD(found, (sighting){from, tally,
                                           (uint32_t)string_map_add(&passes, path)->number++});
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
        sighting_list found = draws_of(frame, table->group);
        if (found.count && frame->has_gpu_time) {
            add_sightings(table, &found);
            table->frames++;
            table->sightings += (double)found.count;
            table->gpu_ms += summary_gpu_ms(frame, table->group);
            table->plain_gpu_ms += summary_gpu_ms(&plain->frames.items[i], table->group);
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

static void describe(const draw_table *table, profile_result *profile)
{
    double overhead = overhead_ms(table), all_ms = table->gpu_ms - overhead * table->sightings;
    FOR_EACH (const sighting_list, draw, table->draws) {
        const sighting *seen = median_of(draw);
        const struct profile_tally *tally = seen->tally;
        double median = milliseconds_of(seen) - overhead, total = median * (double)draw->count;
        draw_figures figures = {
            .call = must_copy(text_at(seen, tally->name)),
            .group = must_copy(tally_path(seen->from, tally)),
            .caller = text_unless_empty(tally_caller(table->run, seen->from, tally)),
            .program = text_unless_empty(text_at(seen, tally->program)),
            .frame = seen->from->head->frame,
            .index = seen->index,
            .primitives = (double)tally->primitives,
            .has_primitives = !tally->uncounted_draws,
            .gpu = rounded(total / table->frames),
            .median = rounded(median),
            .share = rounded(all_ms > 0 ? PXI_MIN(total / all_ms, 1) : 0),
        };
        LIST_ADD(profile->costliest_draws, figures);
    }
}

// Returns whether the run timed any draw singly.
static bool rank(measurement *taken, const timings *run, size_t limit)
{
    draw_table table = {run, .group = taken->options->group};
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
