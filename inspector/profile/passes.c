#include "inspector/profile/passes.h"

typedef struct pass {
    char *path;
    unsigned depth;
    bool inferred;
    double count, gpu_ms, cpu_ms, inner_ms;
    workload load;
    size_t last_frame; // the table's count when this last ran
    series frame_ms;   // in this run, for the frames that it ran in
    series run_medians;
    struct pass *parent, *first_child, *next_sibling; // set once all passes are known
} pass;

// A name may hold a slash, so the depth is part of a pass's key.
static char *key_of(const char *path, size_t length, unsigned depth)
{
    return must_format("%u %.*s", depth, (int)length, path);
}

// NULL for a span outside the table's group.
static pass *pass_of(pass_table *table, const work *from, const struct profile_span *span)
{
    const char *path = span_path(from, span);
    if (group_relate(path, table->group) == GROUP_OUTSIDE)
        return NULL;
    char *key = key_of(path, strlen(path), span->depth);
    pass *found = KEYED_ITEM(table->passes, key);
    free(key);
    if (!found->path)
        *found = (pass){must_copy(path), .depth = span->depth,
                        .inferred = span->naming != PROFILE_NAMED_BY_LABEL};
    return found;
}

static void add_span(pass_table *table, pass *to, const struct profile_span *span)
{
    double gpu_ms = (double)span->gpu_ns / NANOSECONDS_IN_A_MS;
    to->count += !span->continued;
    to->gpu_ms += gpu_ms;
    to->cpu_ms += (double)span_cpu_ns(span) / NANOSECONDS_IN_A_MS;
    if (to->frame_ms.count == 0 || to->last_frame != table->frames)
        LIST_ADD(to->frame_ms, 0);
    to->last_frame = table->frames;
    to->frame_ms.items[to->frame_ms.count - 1] += gpu_ms;
}

static void add_load(workload *sum, workload part)
{
    sum->draws += part.draws;
    sum->primitives += part.primitives;
    sum->raster_calls += part.raster_calls;
    sum->dispatches += part.dispatches;
}

void passes_add_frame(pass_table *table, const timed_frame *frame)
{
    table->frames++;
    FOR_EACH (const work, from, frame->works) {
        pass *to;
        FOR_EACH (const struct profile_span, span, from->spans)
            if ((to = pass_of(table, from, span)))
                add_span(table, to, span);
        FOR_EACH (const struct profile_tally, tally, from->tallies) {
            double calls = (double)tally->count;
            if (tally->span != PROFILE_NONE &&
                (to = pass_of(table, from, &from->spans.items[tally->span])))
                add_load(&to->load, (workload){(double)tally->draws, (double)tally->primitives,
                                               tally->flags & PROFILE_CALL_RASTERISES ? calls : 0,
                                               tally->flags & PROFILE_CALL_COMPUTES ? calls : 0});
        }
    }
}

void passes_end_run(pass_table *table)
{
    FOR_EACH (pass, each, table->passes) {
        if (each->frame_ms.count)
            LIST_ADD(each->run_medians, series_median(&each->frame_ms));
        RELEASE_LIST(double, &each->frame_ms);
    }
}

static pass *parent_of(pass_table *table, const pass *child)
{
    const map_entry *parent = NULL;
    for (size_t end = strlen(child->path); child->depth && !parent && end-- > 0;) {
        char *key = child->path[end] == '/' ? key_of(child->path, end, child->depth - 1) : NULL;
        parent = key ? string_map_find(&table->passes.numbers, key) : NULL;
        free(key);
    }
    return parent ? &table->passes.items[parent->number - 1] : NULL;
}

// Gives the first of the outermost passes.
static pass *link_tree(pass_table *table)
{
    pass *first = NULL;
    for (size_t i = table->passes.count; i-- > 0;) {
        pass *child = &table->passes.items[i];
        child->parent = parent_of(table, child);
        pass **list = child->parent ? &child->parent->first_child : &first;
        child->next_sibling = *list;
        *list = child;
    }
    return first;
}

static void sum_upwards(pass *parent)
{
    for (pass *child = parent->first_child; child; child = child->next_sibling) {
        sum_upwards(child);
        parent->inner_ms += child->gpu_ms;
        add_load(&parent->load, child->load);
    }
}

// Adds the pass to the profile, and then those inside it.
static void describe(pass *each, uint32_t depth, double gpu_ms, profile_result *profile)
{
    double frames = profile->timed_frames, median = series_median(&each->run_medians);
    FOR_EACH (double, run_median, each->run_medians)
        *run_median = rounded(*run_median);
    pass_figures figures = {
        .name = must_copy(each->parent     ? each->path + strlen(each->parent->path) + 1
                          : profile->group ? profile->group
                                           : each->path),
        .path = each->path,
        .depth = depth,
        .inferred = each->inferred,
        .count = each->count,
        .total = rounded(each->gpu_ms),
        .mean = rounded(each->gpu_ms / (each->count ? each->count : frames)),
        .share = rounded(gpu_ms > 0 ? each->gpu_ms / gpu_ms : 0),
        .gpu = rounded(each->gpu_ms / frames),
        .self = rounded(PXI_MAX(each->gpu_ms - each->inner_ms, 0) / frames),
        .cpu = rounded(each->cpu_ms / frames),
        .run_medians = each->run_medians,
        .load = each->load,
        .time.median = rounded(median),
    };
    LIST_ADD(profile->passes, figures);
    for (pass *child = each->first_child; child; child = child->next_sibling)
        describe(child, depth + 1, gpu_ms, profile);
}

void passes_finish(pass_table *table, double gpu_ms, profile_result *profile)
{
    for (pass *outermost = link_tree(table); outermost; outermost = outermost->next_sibling) {
        sum_upwards(outermost);
        describe(outermost, 0, gpu_ms, profile);
    }
    free(table->passes.items);
    string_map_release(&table->passes.numbers);
}

// The key has the name as well as the path, to tell a group "a/b" from "b" inside "a".
map_entry *pass_entry(string_map *map, const char *path, const char *name)
{
    char *key = must_format("%s\n%s", path, name);
    map_entry *entry = string_map_add(map, key);
    free(key);
    return entry;
}
