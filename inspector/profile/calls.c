#include "inspector/profile/calls.h"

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
    if (strcmp(call, "vkQueueWaitIdle") == 0)
        return "It waits until the queue is empty, so the CPU and the GPU take turns. Give each "
               "frame in flight a VkFence, and wait on that of an earlier frame.";
    if (strcmp(call, "vkDeviceWaitIdle") == 0)
        return "It waits until every queue is empty. Keep it for resizing and exit, and free or "
               "reuse a frame's resources once its VkFence has passed.";
    if (strstr(call, "BufferSubData"))
        return "It waits for whatever writes the buffer. Copy to a staging buffer, set a "
               "glFenceSync, and map the copy once the fence has passed.";
    return "Without a pixel buffer (PBO) it waits for the drawing and the copy. Bind a "
           "GL_PIXEL_PACK_BUFFER, and map it a frame or two later.";
}

stall *stalls_add(stall_list *stalls, const char *call, double count, const char *group,
                  const char *caller)
{
    stall *entry = KEYED_ITEM(*stalls, call);
    if (!entry->call)
        *entry = (stall){must_copy(call), .remedy = must_copy(remedy_for(call))};
    entry->count += count;
    char *key = must_format("%s\n%s", group, or_empty(caller));
    occurrence *site = KEYED_ITEM(entry->sites, key);
    free(key);
    if (!site->group)
        *site = (occurrence){must_copy(group), .caller = text_unless_empty(caller)};
    site->count += count;
    return entry;
}

void stalls_finish(stall_list *stalls, double frames)
{
    FOR_EACH (stall, each, *stalls) {
        each->per_frame = rounded(each->count / frames);
        KEYED_RANK(occurrence, each->sites, count, MAX_SITES);
    }
    KEYED_RANK(stall, *stalls, count, SIZE_MAX);
}

static void add_tally(profile_result *profile, const timings *run, const work *from,
                      const struct profile_tally *tally)
{
    const char *name = from->text + tally->name, *path = tally_path(from, tally);
    if (tally->count == 0 || group_relate(path, profile->group) == GROUP_OUTSIDE)
        return;
    double count = (double)tally->count, cpu_ms = (double)tally->cpu_ns / NANOSECONDS_IN_A_MS;
    call_figures *call = KEYED_ITEM(profile->calls, name);
    if (!call->call)
        call->call = must_copy(name);
    call->count += count;
    call->cpu += cpu_ms;
    call->gpu += (double)tally->gpu_ns / NANOSECONDS_IN_A_MS;
    if (tally->flags & PROFILE_CALL_RASTERISES) {
        profile->load.raster_calls += count;
        profile->load.draws += (double)tally->draws;
        profile->load.primitives += (double)tally->primitives;
        profile->uncounted_draws += (double)tally->uncounted_draws;
    }
    if (tally->flags & PROFILE_CALL_COMPUTES)
        profile->load.dispatches += count;
    if (tally->flags & PROFILE_CALL_STALLS) {
        stall *entry =
            stalls_add(&profile->stalls, name, count, path, tally_caller(run, from, tally));
        entry->total += cpu_ms;
        entry->was_timed = true;
    }
}

void calls_add_frame(profile_result *profile, const timings *run, const timed_frame *frame)
{
    FOR_EACH (const work, from, frame->works)
        FOR_EACH (const struct profile_tally, tally, from->tallies)
            add_tally(profile, run, from, tally);
}

void calls_finish(profile_result *profile)
{
    FOR_EACH (call_figures, call, profile->calls) {
        // The two processors work side by side, so a call costs what the slower one needs.
        double total = PXI_MAX(call->cpu, call->gpu);
        call->total = rounded(total);
        call->mean = rounded(total / call->count);
    }
    KEYED_RANK(call_figures, profile->calls, total, SIZE_MAX);
    stalls_finish(&profile->stalls, profile->frames);
}
