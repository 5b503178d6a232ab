#include "inspector/profile/samples.h"

static int compare_periods(const void *first, const void *second)
{
    const period *a = first, *b = second;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

// Periods of several threads may overlap. Each is made to reach as far as any before it.
static void sort_periods(sample_reader *reader)
{
    if (reader->periods.count)
        qsort(reader->periods.items, reader->periods.count, sizeof(period), compare_periods);
    for (size_t i = 1; i < reader->periods.count; i++)
        if (reader->periods.items[i].end_ns < reader->periods.items[i - 1].end_ns)
            reader->periods.items[i].end_ns = reader->periods.items[i - 1].end_ns;
    reader->is_sorted = true;
}

static bool is_wanted(sample_reader *reader, double time_ns)
{
    if (!reader->is_sorted)
        sort_periods(reader);
    size_t low = 0, high = reader->periods.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((double)reader->periods.items[middle].start_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && time_ns <= (double)reader->periods.items[low - 1].end_ns;
}

static void end_sample(sample_reader *reader)
{
    sample *current = &reader->current;
    if (reader->wants_current)
        hotspots_add(reader->cpu, current);
    for (size_t i = 0; i < current->depth; i++) {
        free(current->stack[i].function);
        free(current->stack[i].module);
    }
    current->depth = 0;
    reader->wants_current = false;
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
static void begin_sample(sample_reader *reader, char *line)
{
    sample *current = &reader->current;
    char *after_time;
    current->weight = strtod(take_last_word(line), NULL);
    double seconds = strtod(take_last_word(line), &after_time);
    current->thread_id = (uint32_t)strtol(take_last_word(line), NULL, 10);
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    snprintf(current->thread, sizeof current->thread, "%.*s", (int)length, line);
    reader->wants_current = *after_time == ':' && current->weight > 0 &&
                            isfinite(current->weight) && is_wanted(reader, seconds * 1e9);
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
    sample_reader *reader = context;
    if (*line == '\t') {
        if (reader->wants_current)
            add_stack_frame(&reader->current, line);
        return;
    }
    end_sample(reader);
    if (*line)
        begin_sample(reader, line);
}

void samples_finish(sample_reader *reader)
{
    end_sample(reader);
    hotspots_finish(reader->cpu);
    free(reader->periods.items);
}
