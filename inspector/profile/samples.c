#include "inspector/profile/samples.h"

#include "inspector/process/symbols.h"

#define MAPPING_MARK ": PERF_RECORD_MMAP"
// No file has code this far in, and every process has some at a higher address.
#define BEYOND_ANY_FILE (UINT64_C(1) << 30)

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

// "2 PID/TID: [START(SIZE) @ OFFSET DEVICE INODE GENERATION]: r-xp PATH". The kernel's have no 2.
static bool add_mapping(sample_reader *reader, const char *text)
{
    if (*text != '2')
        return true;
    code_mapping added;
    char rights[5];
    int path_at = 0;
    // NOLINTNEXTLINE(cert-err34-c): a number that is too large matches no address
    sscanf(text, "2 %*d/%*d: [%" SCNx64 "(%" SCNx64 ") @ %" SCNx64 " %*[^]]]: %4s %n", &added.start,
           &added.size, &added.offset, rights, &path_at);
    const char *path = text + path_at;
    if (path_at && strchr(rights, 'x') && path[0] == '/' && path[1] != '/') {
        added.path = must_copy(path);
        LIST_ADD(reader->mappings, added);
    }
    return path_at > 0;
}

static const code_mapping *find_mapping(const sample_reader *reader, const stack_frame *frame)
{
    for (size_t i = reader->mappings.count; i-- > 0;) {
        const code_mapping *mapping = &reader->mappings.items[i];
        if (frame->offset - mapping->start < mapping->size &&
            strcmp(mapping->path, frame->module) == 0)
            return mapping;
    }
    return NULL;
}

// perf 6.1 prints each frame's place in its file, and perf 6.12 its address. The number does not
// always show which it is, because a program may be loaded low. The C library's frames do.
static void place_innermost_frame(sample_reader *reader)
{
    sample *current = &reader->current;
    for (size_t i = 0; i < current->depth && !reader->has_addresses; i++)
        reader->has_addresses =
            current->stack[i].offset >= BEYOND_ANY_FILE && find_mapping(reader, &current->stack[i]);
    stack_frame *frame = current->stack;
    const code_mapping *mapping =
        current->depth && reader->has_addresses ? find_mapping(reader, frame) : NULL;
    if (mapping)
        frame->offset += mapping->offset - mapping->start;
}

static void end_sample(sample_reader *reader)
{
    sample *current = &reader->current;
    if (reader->wants_current) {
        place_innermost_frame(reader);
        hotspots_add(reader->cpu, current);
    }
    for (size_t i = 0; i < current->depth; i++) {
        free(current->stack[i].function);
        free(current->stack[i].module);
    }
    current->depth = 0;
    reader->in_sample = reader->wants_current = false;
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
static bool begin_sample(sample_reader *reader, char *line)
{
    sample *current = &reader->current;
    char *after_weight, *after_time;
    const char *weight = take_last_word(line);
    current->weight = strtod(weight, &after_weight);
    double seconds = strtod(take_last_word(line), &after_time);
    current->thread_id = (uint32_t)strtol(take_last_word(line), NULL, 10);
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    snprintf(current->thread, sizeof current->thread, "%.*s", (int)length, line);
    reader->in_sample =
        *weight && !*after_weight && isfinite(current->weight) && strcmp(after_time, ":") == 0;
    reader->wants_current =
        reader->in_sample && current->weight > 0 && is_wanted(reader, seconds * 1e9);
    return reader->in_sample;
}

// "\tOFFSET FUNCTION (MODULE)". A C++ function has brackets of its own, but none before a path.
static bool add_stack_frame(sample *current, char *line)
{
    char *function;
    uint64_t offset = strtoull(line, &function, 16);
    char *module = strstr(function, " (/");
    if (!module)
        module = strstr(function, " ([");
    if (!module) // code in a file that has no path
        module = strrchr(function, '(') ? strrchr(function, '(') - 1 : NULL;
    if (function == line || *function != ' ' || !module || module <= function ||
        module[strlen(module) - 1] != ')')
        return false;
    if (current->depth == SAMPLE_MAX_DEPTH)
        return true;
    *module = '\0';
    module += strlen(" (");
    module[strlen(module) - 1] = '\0';
    function[strcspn(function, "@")] = '\0'; // a symbol's version
    bool known = strcmp(++function, "[unknown]") != 0;
    current->stack[current->depth++] =
        (stack_frame){known ? must_copy(function) : NULL, must_copy(module), offset};
    symbol_demangle(&current->stack[current->depth - 1].function); // not every perf does
    return true;
}

bool samples_read_line(void *context, char *line)
{
    sample_reader *reader = context;
    if (*line == '\t')
        return reader->in_sample &&
               (!reader->wants_current || add_stack_frame(&reader->current, line));
    end_sample(reader);
    const char *mark = strstr(line, MAPPING_MARK);
    return !*line ||
           (mark ? add_mapping(reader, mark + strlen(MAPPING_MARK)) : begin_sample(reader, line));
}

void samples_finish(sample_reader *reader)
{
    end_sample(reader);
    hotspots_finish(reader->cpu);
    FOR_EACH (code_mapping, mapping, reader->mappings)
        free(mapping->path);
    free(reader->mappings.items);
    free(reader->periods.items);
}
