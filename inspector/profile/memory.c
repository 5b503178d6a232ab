#include "inspector/profile/memory.h"

#include "inspector/profile/series.h"
#include "inspector/profile/survivors.h"

enum {
    OBJECTS_LISTED = 10
};

static const char *object_kind_name(unsigned kind)
{
    return NAME_AT(kind, "texture", "buffer", "target", "device-memory");
}

static ENUM_SCHEMA(object_kind, object_kind_name);

static SCHEMA(object_total, {"count", VALUE(object_total, count)},
              {"bytes", VALUE(object_total, bytes)});

static SCHEMA(object_figures, {"kind", NESTED(object_figures, kind, object_kind)},
              {"description", VALUE(object_figures, description)},
              {"label", VALUE(object_figures, label), IF_SET},
              {"bytes", VALUE(object_figures, bytes)},
              {"unsized", VALUE(object_figures, is_unsized), IF_SET},
              {"growth_bytes", VALUE(object_figures, growth[IN_BYTES]),
               ONLY_IF(object_figures, has_growth)},
              {"growth_objects", VALUE(object_figures, growth[IN_OBJECTS]),
               ONLY_IF(object_figures, has_growth)},
              {"stack", LIST(object_figures, stack, string)});

#define TOTAL(kind) NESTED(memory_figures, kinds[kind], object_total)
#define GROWTH(unit) VALUE(memory_figures, growth[unit]), ONLY_IF(memory_figures, has_growth)

SCHEMA(memory_figures, {"bytes", VALUE(memory_figures, bytes)},
       {"peak_bytes", VALUE(memory_figures, peak_bytes)}, {"growth_bytes", GROWTH(IN_BYTES)},
       {"growth_objects", GROWTH(IN_OBJECTS)}, {"textures", TOTAL(LEDGER_TEXTURE)},
       {"buffers", TOTAL(LEDGER_BUFFER)}, {"targets", TOTAL(LEDGER_TARGET)},
       {"device_memory", TOTAL(LEDGER_DEVICE_MEMORY), ONLY_IF(memory_figures, has_device_memory)},
       {"unsized", VALUE(memory_figures, unsized)},
       {"largest", LIST(memory_figures, largest, object_figures)},
       {"growing", LIST(memory_figures, growing, object_figures)});

static object_figures figures_of(const gpu_object *object)
{
    return (object_figures){
        must_copy(object->description), text_unless_empty(object->label),
        .bytes = object->bytes,         .kind = object->kind,
        .caller = object->caller,       .is_unsized = object->flags & LEDGER_UNSIZED};
}

// A leak must not hide behind other memory that is freed once, or that varies a lot, so what the
// callers do steadily is added up too, and so are the objects that last.
static double find_growth(ledger *entries, growth_unit unit, uint32_t frames)
{
    double growth = 0;
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        double drift = 0;
        FOR_EACH (ledger_caller, caller, entries->callers) {
            trend_settle(&caller->trends[pool][unit]);
            drift += trend_drift(&caller->trends[pool][unit]);
        }
        trend_settle(&entries->trends[pool][unit]);
        growth = fmax(growth, fmax(trend_growth(&entries->trends[pool][unit]), drift));
        growth = fmax(growth, survivors_find(entries, pool, unit, frames));
    }
    return growth;
}

// Each caller is shown with one of its objects.
static void list_growing(memory_figures *memory, const ledger *entries, double frames)
{
    FOR_EACH (const gpu_object, object, entries->objects) {
        if (!object->is_alive)
            continue;
        const ledger_caller *caller = &entries->callers.items[object->caller];
        double growth[GROWTH_UNITS];
        for (growth_unit unit = 0; unit < GROWTH_UNITS; unit++)
            growth[unit] = fmax(trend_growth(&caller->trends[pool_of(object)][unit]),
                                caller->survivors[pool_of(object)][unit]);
        if (!growth[IN_BYTES] && !growth[IN_OBJECTS])
            continue;
        char key[24];
        snprintf(key, sizeof key, "%u %d", object->caller, pool_of(object));
        object_figures *row = KEYED_ITEM(memory->growing, key);
        RELEASE(object_figures, row);
        *row = figures_of(object);
        row->has_growth = true;
        for (growth_unit unit = 0; unit < GROWTH_UNITS; unit++)
            row->growth[unit] = rounded(growth[unit] / frames);
    }
    KEYED_RANK(object_figures, memory->growing, growth[IN_BYTES], OBJECTS_LISTED);
}

static void add_stacks(memory_figures *memory, const ledger *entries)
{
    symbolizer *symbols = symbolizer_create();
    FOR_EACH (object_figures, row, memory->largest)
        row->stack = ledger_stack(entries, row->caller, symbols);
    FOR_EACH (object_figures, row, memory->growing)
        row->stack = ledger_stack(entries, row->caller, symbols);
    symbolizer_free(symbols);
}

memory_figures *memory_summarise(ledger *entries, size_t frames, bool names_callers)
{
    if (!entries->has_begun)
        return NULL;
    memory_figures *memory = must_allocate(1, sizeof *memory);
    *memory = (memory_figures){entries->bytes, entries->peak_bytes,
                               .has_growth = frames > entries->measured_starts,
                               .peak_is_too_low = entries->peak_unsized > 0,
                               .growth_is_too_low = entries->unsized_changed};
    FOR_EACH (const gpu_object, object, entries->objects) {
        if (!object->is_alive)
            continue;
        memory->kinds[object->kind].count++;
        memory->kinds[object->kind].bytes += object->bytes;
        memory->unsized += object->flags & LEDGER_UNSIZED ? 1 : 0;
        // Device memory would only list the large images a second time.
        if (object->kind == LEDGER_DEVICE_MEMORY)
            memory->has_device_memory = true;
        else
            LIST_ADD(memory->largest, figures_of(object));
    }
    KEYED_RANK(object_figures, memory->largest, bytes, OBJECTS_LISTED);

    double counted = (double)frames - entries->measured_starts;
    for (growth_unit unit = 0; memory->has_growth && unit < GROWTH_UNITS; unit++)
        memory->growth[unit] = rounded(find_growth(entries, unit, (uint32_t)counted) / counted);
    if (memory->growth[IN_BYTES] || memory->growth[IN_OBJECTS])
        list_growing(memory, entries, counted);
    if (names_callers)
        add_stacks(memory, entries);
    return memory;
}
