#include "inspector/profile/tallies.h"

#include "inspector/profile/measure.h"

enum {
    CALLERS_LOOKED_UP = 500,
    CALLERS_LISTED = 20
};

static SCHEMA(tally_row, {"count", VALUE(tally_row, count)},
              {"bytes", VALUE(tally_row, amount), ONLY_IF(tally_row, in_bytes)},
              {"ms", VALUE(tally_row, amount), ONLY_IF(tally_row, in_ms)},
              {"stack", LIST(tally_row, stack, string), IF_SET});

SCHEMA(tally_figures, {NESTED(tally_figures, program, tally_row)},
       {"driver", NESTED(tally_figures, driver, tally_row)},
       {"callers", LIST(tally_figures, callers, tally_row)});

static void add_to_row(tally_row *row, const ledger_caller *caller, enum ledger_tally_kind kind)
{
    row->count += caller->counts[kind];
    row->amount += caller->amounts[kind];
}

static void finish_row(tally_row *row, enum ledger_tally_kind kind, double frames)
{
    row->in_bytes = kind == LEDGER_ALLOCATIONS;
    row->in_ms = !row->in_bytes;
    row->count = rounded(row->count / frames);
    row->amount = rounded(row->amount / frames / (row->in_ms ? NANOSECONDS_IN_A_MS : 1));
}

// Allocations are ranked by their number, and waits by their length.
static double weight(const ledger_caller *caller, enum ledger_tally_kind kind)
{
    return kind == LEDGER_ALLOCATIONS ? caller->counts[kind] : caller->amounts[kind];
}

static int by_falling_weight(const void *first, const void *second, void *kind)
{
    double a = weight(*(const ledger_caller *const *)first, *(enum ledger_tally_kind *)kind),
           b = weight(*(const ledger_caller *const *)second, *(enum ledger_tally_kind *)kind);
    return (a < b) - (a > b);
}

// Stacks that differ only further up than is shown make one row.
static void add_caller(tally_figures *figures, const ledger_caller *caller,
                       enum ledger_tally_kind kind, string_list stack)
{
    char *key = must_copy("");
    FOR_EACH (char *const, call, stack)
        text_append(&key, "%s\n", *call);
    tally_row *row = KEYED_ITEM(figures->callers, key);
    free(key);
    string_list_release(&row->stack);
    row->stack = stack;
    add_to_row(row, caller, kind);
}

static tally_figures *summarise(const ledger *entries, enum ledger_tally_kind kind, double frames)
{
    tally_figures *figures = must_allocate(1, sizeof *figures);
    LIST_OF(const ledger_caller *) ranked = {0};
    FOR_EACH (const ledger_caller, caller, entries->callers) {
        bool is_driver = caller - entries->callers.items == LEDGER_DRIVER;
        add_to_row(is_driver ? &figures->driver : &figures->program, caller, kind);
        if (!is_driver && caller->counts[kind])
            LIST_ADD(ranked, caller);
    }
    if (ranked.count)
        qsort_r((void *)ranked.items, ranked.count, sizeof(void *), by_falling_weight, &kind);
    symbolizer *symbols = symbolizer_create();
    for (size_t i = 0; i < PXI_MIN(ranked.count, CALLERS_LOOKED_UP); i++) {
        uint32_t number = (uint32_t)(ranked.items[i] - entries->callers.items);
        add_caller(figures, ranked.items[i], kind, ledger_stack(entries, number, symbols));
    }
    symbolizer_free(symbols);
    free((void *)ranked.items);

    if (kind == LEDGER_ALLOCATIONS)
        KEYED_RANK(tally_row, figures->callers, count, CALLERS_LISTED);
    else
        KEYED_RANK(tally_row, figures->callers, amount, CALLERS_LISTED);
    FOR_EACH (tally_row, row, figures->callers)
        finish_row(row, kind, frames);
    finish_row(&figures->program, kind, frames);
    finish_row(&figures->driver, kind, frames);
    return figures;
}

static bool measure(measurement *taken, bool of_heap, pxi_error *error)
{
    const char *purpose = of_heap ? "that counts allocations" : "that times locks";
    if (taken->request->trace)
        return pxi_fail(error, "a recording has none of its program's %s",
                        of_heap ? "heap allocations" : "locks");
    timings run;
    run_variation variation = {.tallies = of_heap ? LEDGER_HEAP_EXTENSION : LEDGER_LOCKS_EXTENSION};
    bool measured = measure_again(taken, variation, purpose, &run, error);
    double frames = (double)run.frames.count - run.ledger.measured_starts;
    if (measured && frames < 1)
        measured = pxi_fail(error, "the run %s needs a frame after the program's first", purpose);
    if (measured && of_heap) {
        taken->profile.heap = summarise(&run.ledger, LEDGER_ALLOCATIONS, frames);
    } else if (measured) {
        taken->profile.locks = summarise(&run.ledger, LEDGER_LOCKS, frames);
        taken->profile.waits = summarise(&run.ledger, LEDGER_WAITS, frames);
    }
    timings_release(&run);
    return measured;
}

bool tallies_measure(measurement *taken, const budget *allowance, pxi_error *error)
{
    bool of_heap = taken->options->heap || budget_has(allowance, LIMIT_MEAN_ALLOCATIONS) ||
                   budget_has(allowance, LIMIT_MEAN_ALLOCATED_BYTES);
    bool of_locks = taken->options->locks || budget_has(allowance, LIMIT_MEAN_LOCK_MS);
    return (!of_heap || measure(taken, true, error)) && (!of_locks || measure(taken, false, error));
}
