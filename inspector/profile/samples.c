#include "inspector/profile/samples.h"

#include "inspector/profile/hotspots.h"
#include "inspector/profile/series.h"
#include "inspector/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct period {
    int64_t start_ns, end_ns;
} period;

struct sample_table {
    period *periods;
    size_t period_count;
    bool sorted;
    hotspots spots;
    sample current;
    bool wanted; // the sample being read
};

sample_table *samples_create(void)
{
    sample_table *table = must_allocate(1, sizeof *table);
    table->spots = hotspots_create();
    return table;
}

void samples_want(sample_table *table, int64_t start_ns, int64_t end_ns)
{
    table->periods = must_grow(table->periods, table->period_count, sizeof *table->periods);
    table->periods[table->period_count++] = (period){start_ns, end_ns};
}

static int compare_periods(const void *first, const void *second)
{
    const period *a = first, *b = second;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

// Periods of several threads may overlap. Each is made to reach as far as any before it.
static void sort_periods(sample_table *table)
{
    if (table->period_count)
        qsort(table->periods, table->period_count, sizeof *table->periods, compare_periods);
    for (size_t i = 1; i < table->period_count; i++)
        if (table->periods[i].end_ns < table->periods[i - 1].end_ns)
            table->periods[i].end_ns = table->periods[i - 1].end_ns;
    table->sorted = true;
}

static bool is_wanted(sample_table *table, double time_ns)
{
    if (!table->sorted)
        sort_periods(table);
    size_t low = 0, high = table->period_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((double)table->periods[middle].start_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && time_ns <= (double)table->periods[low - 1].end_ns;
}

static void end_sample(sample_table *table)
{
    sample *current = &table->current;
    if (table->wanted)
        hotspots_add(&table->spots, current);
    for (size_t i = 0; i < current->depth; i++) {
        free(current->stack[i].function);
        free(current->stack[i].module);
    }
    current->depth = 0;
    table->wanted = false;
}

// Cuts the last word off a line and gives it.
static char *take_last_word(char *line)
{
    char *end = line + strlen(line);
    while (end > line && end[-1] == ' ')
        *--end = '\0';
    char *space = strrchr(line, ' ');
    if (!space)
        return end;
    *space = '\0';
    return space + 1;
}

// "NAME TID SECONDS: PERIOD", read from the right because a thread's name may hold spaces.
static void begin_sample(sample_table *table, char *line)
{
    sample *current = &table->current;
    char *after_time;
    current->weight = strtod(take_last_word(line), NULL);
    double seconds = strtod(take_last_word(line), &after_time);
    current->thread_id = strtol(take_last_word(line), NULL, 10);
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    snprintf(current->thread, sizeof current->thread, "%.*s", (int)length, line);
    table->wanted = *after_time == ':' && current->weight > 0 && isfinite(current->weight) &&
                    is_wanted(table, seconds * 1e9);
}

// "\tOFFSET FUNCTION (MODULE)". A C++ function has brackets of its own, but none before a path.
static void add_stack_frame(sample *current, char *line)
{
    char *function;
    uint64_t offset = strtoull(line, &function, 16);
    char *module = strstr(function, " (/");
    if (!module)
        module = strstr(function, " ([");
    if (!module || module == function || current->depth == SAMPLE_MAX_DEPTH)
        return;
    *module = '\0';
    module += strlen(" (");
    module[strlen(module) - 1] = '\0';
    function[strcspn(function, "@")] = '\0'; // a symbol's version
    bool known = strcmp(++function, "[unknown]") != 0;
    current->stack[current->depth++] =
        (stack_frame){known ? must_copy(function) : NULL, must_copy(module), offset};
}

void samples_read_line(void *context, char *line)
{
    sample_table *table = context;
    if (*line == '\t') {
        if (table->wanted)
            add_stack_frame(&table->current, line);
        return;
    }
    end_sample(table);
    if (*line)
        begin_sample(table, line);
}

void samples_finish(sample_table *table, json_t *cpu)
{
    end_sample(table);
    hotspots_finish(&table->spots, cpu);
    free(table->periods);
    free(table);
}
