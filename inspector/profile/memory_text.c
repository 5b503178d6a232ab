#include "inspector/profile/memory_text.h"

enum {
    LARGEST_SHOWN = 3,
    CALLERS_SHOWN = 5,
    CALLS_SHOWN = 3,
    LONGEST_CALL = 160
};

#define PRINT_HEADING(format, ...)                                                \
    printf("\n%s" format "%s\n", terminal_style(stdout, STYLE_BOLD), __VA_ARGS__, \
           terminal_style(stdout, STYLE_PLAIN))

static short_text format_bytes(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < PXI_COUNT(units); unit++)
        bytes /= 1000;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}

// `start` goes before the first call, and the others are set below it.
static void print_stack(const string_list *stack, const char *start, int indent)
{
    for (size_t i = 0; i < PXI_MIN(stack->count, CALLS_SHOWN); i++) {
        printf("%*s%s", i || *start ? indent : 0, "", i ? "by " : start);
        print_plainly(stdout, stack->items[i], LONGEST_CALL);
        putchar('\n');
    }
}

static void print_object(const object_figures *object)
{
    if (object->label) {
        print_plainly(stdout, object->label, SIZE_MAX);
        printf(": ");
    }
    print_plainly(stdout, object->description, SIZE_MAX);
    printf("%s\n", object->is_unsized ? ", of unknown size" : "");
}

static void print_growth(const memory_figures *memory)
{
    if (!memory->growth[IN_BYTES] && !memory->growth[IN_OBJECTS]) {
        puts("  It does not grow.");
        return;
    }
    printf("  %sIt grows by %s and %.3g object%s a frame:%s\n",
           terminal_style(stdout, STYLE_CAUTION), format_bytes(memory->growth[IN_BYTES]).text,
           memory->growth[IN_OBJECTS], memory->growth[IN_OBJECTS] == 1 ? "" : "s",
           terminal_style(stdout, STYLE_PLAIN));
    for (size_t i = 0; i < PXI_MIN(memory->growing.count, CALLERS_SHOWN); i++) {
        const object_figures *row = &memory->growing.items[i];
        printf("  %8.3g %9s  like ", row->growth[IN_OBJECTS],
               format_bytes(row->growth[IN_BYTES]).text);
        print_object(row);
        print_stack(&row->stack, "made at ", 24);
    }
}

static void print_gpu_memory(const memory_figures *memory, bool has_group)
{
    static const char *const kinds[] = {"textures", "buffers", "render targets",
                                        "device memory, holding these"};
    PRINT_HEADING("GPU memory%s: %s, and %s at its peak", has_group ? " of all groups" : "",
                  format_bytes(memory->bytes).text, format_bytes(memory->peak_bytes).text);
    for (object_kind kind = 0; kind < LEDGER_OBJECT_KINDS; kind++)
        if (memory->kinds[kind].count)
            printf("  %-28s %7.0f %9s\n", kinds[kind], memory->kinds[kind].count,
                   format_bytes(memory->kinds[kind].bytes).text);
    if (memory->unsized)
        printf("  The size of %.0f of these is not known, and is left out.\n", memory->unsized);
    for (size_t i = 0; i < PXI_MIN(memory->largest.count, LARGEST_SHOWN); i++) {
        printf("  %-8s %9s  ", i ? "" : "largest",
               format_bytes(memory->largest.items[i].bytes).text);
        print_object(&memory->largest.items[i]);
    }
    if (memory->has_growth)
        print_growth(memory);
}

static void print_row(const tally_row *row, const char *name)
{
    printf("  %9.6g ", row->count);
    if (row->in_bytes)
        printf("%10s  %s", format_bytes(row->amount).text, name);
    else
        printf("%7.3f ms  %s", row->amount, name);
}

static void print_tallies(const char *title, const tally_figures *figures)
{
    if (!figures)
        return;
    PRINT_HEADING("%s, a frame, from a run of its own", title);
    print_row(&figures->driver, "in the driver and the window system\n");
    print_row(&figures->program, figures->callers.count ? "in the program:\n" : "in the program\n");
    for (size_t i = 0; i < PXI_MIN(figures->callers.count, CALLERS_SHOWN); i++) {
        const tally_row *caller = &figures->callers.items[i];
        print_row(caller, caller->stack.count ? "  " : "  (no caller is known)\n");
        print_stack(&caller->stack, "", 28);
    }
}

void memory_print(const profile_result *profile)
{
    if (profile->memory)
        print_gpu_memory(profile->memory, profile->group != NULL);
    print_tallies("Heap allocations", profile->heap);
    print_tallies("Blocked on locks", profile->locks);
    print_tallies("Other waits of the thread that presents", profile->waits);
}
