#include "inspector/profile/calls.h"

#include "base/size.h"
#include "inspector/profile/series.h"
#include "inspector/support/memory.h"

enum {
    MAX_SITES = 20
};

static const char *remedy_for(const char *call)
{
    if (strcmp(call, "glGetError") == 0)
        return "It makes a threaded driver catch up. Leave it out of release builds, and get "
               "errors from glDebugMessageCallback.";
    if (strcmp(call, "glFinish") == 0)
        return "It waits until the GPU is idle. Remove it, or wait on a glFenceSync from an "
               "earlier frame.";
    if (strstr(call, "BufferSubData"))
        return "It waits for whatever writes the buffer. Copy to a staging buffer, set a "
               "glFenceSync, and map the copy once the fence has passed.";
    return "Without a pixel buffer (PBO) it waits for the drawing and the copy. Bind a "
           "GL_PIXEL_PACK_BUFFER, and map it a frame or two later.";
}

void stalls_add(json_t *stalls, const char *call, double count, const char *group,
                const json_t *caller)
{
    json_t *stall = json_entry(stalls, call);
    json_set_text(stall, "call", call);
    json_add_number(stall, "count", count);
    char *place = must_copy(caller ? json_string_value(caller) : "");
    char *key = must_format("%s\n%s", group, place);
    json_t *site = json_entry(json_entry(stall, "sites"), key);
    json_set_text(site, "group", group);
    if (caller)
        json_set_text(site, "caller", place);
    json_add_number(site, "count", count);
    free(key);
    free(place);
}

json_t *stalls_describe(const json_t *stalls, double frames)
{
    size_t i;
    json_t *stall, *list = json_ranked(stalls, "count", SIZE_MAX);
    json_array_foreach (list, i, stall) {
        json_set_rounded(stall, "per_frame", json_get_number(stall, "count") / frames);
        json_set_text(stall, "remedy", remedy_for(json_get_text(stall, "call")));
        json_object_set_new(stall, "sites",
                            json_ranked(json_object_get(stall, "sites"), "count", MAX_SITES));
    }
    return list;
}

call_table calls_create(const char *group)
{
    return (call_table){group, json_object(), json_object(), json_object()};
}

static void add_tally(call_table *table, const work *from, const struct profile_tally *tally,
                      const json_t *places)
{
    const char *name = from->text + tally->name, *path = work_path(from, tally->span);
    if (tally->count == 0 || group_relate(path, table->group) == GROUP_OUTSIDE)
        return;
    double count = (double)tally->count, cpu_ms = (double)tally->cpu_ns / NANOSECONDS_IN_A_MS;
    json_t *call = json_entry(table->calls, name);
    if (json_object_size(call) == 0)
        json_set_text(call, "call", name);
    json_add_number(call, "count", count);
    json_add_number(call, "cpu_ms", cpu_ms);
    if (tally->gpu_ns)
        json_add_number(call, "gpu_ms", (double)tally->gpu_ns / NANOSECONDS_IN_A_MS);
    if (tally->flags & PROFILE_CALL_RASTERISES) {
        json_add_number(table->totals, "raster_calls", count);
        json_add_number(table->totals, "draws", (double)tally->draws);
        json_add_number(table->totals, "primitives", (double)tally->primitives);
        json_add_number(table->totals, "uncounted_draws", (double)tally->uncounted_draws);
    }
    if (tally->flags & PROFILE_CALL_COMPUTES)
        json_add_number(table->totals, "dispatches", count);
    if (tally->flags & PROFILE_CALL_STALLS) {
        bool placed = tally->caller != PROFILE_NONE;
        stalls_add(table->stalls, name, count, path,
                   placed ? json_object_get(places, from->text + tally->caller) : NULL);
        json_add_number(json_entry(table->stalls, name), "total_ms", cpu_ms);
    }
}

void calls_add_frame(call_table *table, const timed_frame *frame, const json_t *places)
{
    for (size_t w = 0; w < frame->work_count; w++)
        for (uint32_t i = 0; i < frame->works[w].head->tally_count; i++)
            add_tally(table, &frame->works[w], &frame->works[w].tallies[i], places);
}

void calls_finish(call_table *table, size_t frames, json_t *document)
{
    static const char *const totals[] = {"draws", "primitives", "uncounted_draws", "raster_calls",
                                         "dispatches"};
    for (size_t i = 0; i < PXI_COUNT(totals); i++)
        json_set_number(document, totals[i], json_get_number(table->totals, totals[i]));
    const char *name;
    json_t *call;
    json_object_foreach (table->calls, name, call) {
        // The two processors work side by side, so a call costs what the slower one needs.
        double total_ms = PXI_MAX(json_get_number(call, "cpu_ms"), json_get_number(call, "gpu_ms"));
        json_set_rounded(call, "total_ms", total_ms);
        json_set_rounded(call, "mean_ms", total_ms / json_get_number(call, "count"));
    }
    json_object_set_new(document, "calls", json_ranked(table->calls, "total_ms", SIZE_MAX));
    json_object_set_new(document, "stalls", stalls_describe(table->stalls, (double)frames));
    json_decref(table->calls);
    json_decref(table->stalls);
    json_decref(table->totals);
}
