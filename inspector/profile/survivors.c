#include "inspector/profile/survivors.h"

enum {
    LEAST_MARGIN = 2, // frames
    LEAST_RISES = 3
};

// An object that is younger may yet be freed, as others of its caller's were.
static uint32_t usual_life(const ledger *entries, uint32_t caller)
{
    const ledger_caller *known = &entries->callers.items[caller];
    return known->frees_new ? known->longest_life + PXI_MAX(known->longest_life / 2, LEAST_MARGIN)
                            : 0;
}

// Only some of the frames can show a caller's lasting objects, so they stand for the rest too.
static double weight_of(const gpu_object *object, growth_unit unit, uint32_t life, uint32_t frames)
{
    return (unit == IN_BYTES ? object->bytes : 1) * frames / (frames - life);
}

// The first and the last frame in which something happened, and in how many it did.
typedef struct stretch {
    uint32_t first, last, count;
} stretch;

static void extend(stretch *span, uint32_t frame)
{
    span->first = span->count++ ? span->first : frame;
    span->last = frame;
}

// What is freed within one short stretch, such as a level, does not make up for a steady rise.
static double growth_of(const double *changes, uint32_t frames)
{
    trend all = {0};
    stretch rises = {0}, falls = {0};
    double risen = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        trend_add(&all, frame, changes[frame]);
        if (changes[frame] != 0)
            extend(changes[frame] > 0 ? &rises : &falls, frame);
        risen += PXI_MAX(changes[frame], 0);
    }
    trend_settle(&all);
    bool is_steady = rises.count >= LEAST_RISES && rises.last - rises.first >= frames / 2;
    if (is_steady && falls.last - falls.first <= frames / 4)
        return risen;
    return rises.count > 1 ? trend_growth(&all) : 0;
}

double survivors_find(ledger *entries, int pool, growth_unit unit, uint32_t frames)
{
    uint32_t first = ledger_first_counted(entries);
    double *changes = must_allocate(frames, sizeof *changes);
    FOR_EACH (const gpu_object, object, entries->objects) {
        if (!object->is_alive || !object->is_new || pool_of(object) != pool)
            continue;
        uint32_t life = usual_life(entries, object->caller), frame = object->frame - first;
        if (life >= frames || frame >= frames - life)
            continue;
        double weight = weight_of(object, unit, life, frames);
        changes[frame] += weight;
        entries->callers.items[object->caller].survivors[pool][unit] += weight;
    }
    // The older objects that go at first are the ones that the youngest have replaced.
    FOR_EACH (const gpu_object, object, entries->older_freed) {
        uint32_t life = usual_life(entries, object->caller), frame = object->frame - first;
        if (pool_of(object) == pool && frame >= life && frame < frames)
            changes[frame] -= weight_of(object, unit, life, frames);
    }
    double growth = growth_of(changes, frames);
    free(changes);
    FOR_EACH (ledger_caller, caller, entries->callers)
        caller->survivors[pool][unit] *= growth > 0;
    return growth;
}
