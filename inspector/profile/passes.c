#include "inspector/profile/passes.h"

#include "base/size.h"
#include "inspector/profile/series.h"
#include "inspector/support/memory.h"

// Sums over a pass and all that is inside it.
typedef struct workload {
    double draws, primitives, raster_calls, dispatches;
} workload;

typedef struct pass {
    char *path;
    unsigned depth;
    double count, gpu_ms, cpu_ms, inner_ms;
    workload load;
    size_t last_frame; // the table's count when this last ran
    series frame_ms;   // in this run, for the frames that it ran in
    series run_medians;
    struct pass *parent, *first_child, *next_sibling;
} pass;

struct pass_table {
    const char *group;
    pass **passes; // in order of appearance
    size_t count, frames;
    json_t *places; // "DEPTH PATH" to its place among them
};

pass_table *passes_create(const char *group)
{
    pass_table *table = must_allocate(1, sizeof *table);
    *table = (pass_table){.group = group, .places = json_object()};
    return table;
}

void passes_free(pass_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        free(table->passes[i]->path);
        series_release(&table->passes[i]->frame_ms);
        series_release(&table->passes[i]->run_medians);
        free(table->passes[i]);
    }
    free(table->passes);
    json_decref(table->places);
    free(table);
}

// A name may hold a slash, so the depth is part of what a pass is.
static pass *find(pass_table *table, const char *path, size_t length, unsigned depth, bool add)
{
    char *key = must_format("%u %.*s", depth, (int)length, path);
    const json_t *place = json_object_get(table->places, key);
    pass *found = place ? table->passes[json_integer_value(place)] : NULL;
    if (!found && add) {
        found = must_allocate(1, sizeof *found);
        *found = (pass){.path = must_copy(path), .depth = depth};
        json_object_set_new_nocheck(table->places, key, json_integer((json_int_t)table->count));
        table->passes = must_grow(table->passes, table->count, sizeof(pass *));
        table->passes[table->count++] = found;
    }
    free(key);
    return found;
}

static pass *pass_of(pass_table *table, const work *from, uint32_t span)
{
    const char *path = work_path(from, span);
    if (span == PROFILE_NONE || group_relate(path, table->group) == GROUP_OUTSIDE)
        return NULL;
    return find(table, path, strlen(path), from->spans[span].depth, true);
}

static void add_span(pass_table *table, pass *to, const struct profile_span *span)
{
    double gpu_ms = (double)span->gpu_ns / NANOSECONDS_IN_A_MS;
    to->count += !span->continued;
    to->gpu_ms += gpu_ms;
    to->cpu_ms += (double)span_cpu_ns(span) / NANOSECONDS_IN_A_MS;
    if (to->frame_ms.count == 0 || to->last_frame != table->frames)
        series_add(&to->frame_ms, 0);
    to->last_frame = table->frames;
    to->frame_ms.values[to->frame_ms.count - 1] += gpu_ms;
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
    for (size_t w = 0; w < frame->work_count; w++) {
        const work *from = &frame->works[w];
        pass **of_span = must_allocate(from->head->span_count + 1, sizeof(pass *));
        for (uint32_t i = 0; i < from->head->span_count; i++)
            if ((of_span[i] = pass_of(table, from, i)))
                add_span(table, of_span[i], &from->spans[i]);
        for (uint32_t i = 0; i < from->head->tally_count; i++) {
            const struct profile_tally *tally = &from->tallies[i];
            double calls = (double)tally->count;
            if (tally->span != PROFILE_NONE && of_span[tally->span])
                add_load(&of_span[tally->span]->load,
                         (workload){(double)tally->draws, (double)tally->primitives,
                                    tally->flags & PROFILE_CALL_RASTERISES ? calls : 0,
                                    tally->flags & PROFILE_CALL_COMPUTES ? calls : 0});
        }
        free(of_span);
    }
}

void passes_end_run(pass_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        pass *each = table->passes[i];
        if (each->frame_ms.count)
            series_add(&each->run_medians, series_median(&each->frame_ms));
        series_release(&each->frame_ms);
    }
}

static pass *parent_of(pass_table *table, const pass *child)
{
    pass *parent = NULL;
    for (size_t end = strlen(child->path); child->depth && !parent && end-- > 0;)
        if (child->path[end] == '/')
            parent = find(table, child->path, end, child->depth - 1, false);
    return parent;
}

// Gives the first of the outermost passes.
static pass *link_tree(pass_table *table)
{
    pass *first = NULL;
    for (size_t i = table->count; i-- > 0;) {
        pass *child = table->passes[i];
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

static json_t *describe(const pass *each, const char *group, double frames, double gpu_ms)
{
    const char *name = each->parent ? each->path + strlen(each->parent->path) + 1
                       : group      ? group
                                    : each->path;
    unsigned depth = 0;
    for (const pass *outer = each->parent; outer; outer = outer->parent)
        depth++;
    json_t *entry = json_object();
    json_set_text(entry, "name", name);
    json_set_text(entry, "path", each->path);
    json_set_number(entry, "depth", depth);
    json_set_number(entry, "count", each->count);
    json_set_rounded(entry, "gpu_ms", each->gpu_ms / frames);
    json_set_rounded(entry, "self_ms", PXI_MAX(each->gpu_ms - each->inner_ms, 0) / frames);
    json_set_rounded(entry, "cpu_ms", each->cpu_ms / frames);
    json_set_rounded(entry, "total_ms", each->gpu_ms);
    json_set_rounded(entry, "mean_ms", each->gpu_ms / (each->count ? each->count : frames));
    json_set_rounded(entry, "median_ms", series_median(&each->run_medians));
    json_object_set_new(entry, "run_medians_ms", series_to_json(&each->run_medians));
    json_set_rounded(entry, "share", gpu_ms > 0 ? each->gpu_ms / gpu_ms : 0);
    json_set_number(entry, "draws", each->load.draws);
    json_set_number(entry, "primitives", each->load.primitives);
    json_set_number(entry, "raster_calls", each->load.raster_calls);
    json_set_number(entry, "dispatches", each->load.dispatches);
    return entry;
}

static const pass *next_in_tree(const pass *each)
{
    if (each->first_child)
        return each->first_child;
    while (each && !each->next_sibling)
        each = each->parent;
    return each ? each->next_sibling : NULL;
}

json_t *passes_describe(pass_table *table, size_t frames, double gpu_ms)
{
    pass *first = link_tree(table);
    for (pass *outermost = first; outermost; outermost = outermost->next_sibling)
        sum_upwards(outermost);
    json_t *list = json_array();
    for (const pass *each = first; each; each = next_in_tree(each))
        json_array_append_new(list, describe(each, table->group, (double)frames, gpu_ms));
    return list;
}
