#include "inspector/profile/hotspots.h"

#include "inspector/process/symbols.h"
#include "inspector/profile/series.h"
#include "inspector/support/memory.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ROWS = 200,
    MAX_CALLERS = 8,
    MAX_ADDRESSES = 20000
};

hotspots hotspots_create(void)
{
    return (hotspots){json_object(), json_object(), json_object(), json_object(),
                      json_pack("{s:s}", "name", "all")};
}

static bool is_ours(const stack_frame *frame)
{
    return strstr(frame->module, "/libpixinspect-") != NULL;
}

// perf makes up a file name for code that has none, such as a software renderer's shaders.
static const char *module_name(const stack_frame *frame)
{
    const char *name = basename(frame->module);
    bool generated = strcmp(frame->module, "//anon") == 0 ||
                     (strncmp(name, "perf-", strlen("perf-")) == 0 && strstr(name, ".map"));
    return generated ? "[generated code]" : name;
}

static char *function_name(const stack_frame *frame)
{
    const char *module = module_name(frame);
    return frame->function ? must_copy(frame->function)
                           : must_format(*module == '[' ? "%s" : "[%s]", module);
}

static json_t *count_in(json_t *table, const char *key, const char *name, double weight)
{
    json_t *entry = json_entry(table, key);
    if (json_object_size(entry) == 0)
        json_set_text(entry, "name", name);
    json_add_number(entry, "samples", 1);
    json_add_number(entry, "events", weight);
    return entry;
}

// The stack as it is shown: without the hook, and with a run of nameless frames as one.
typedef struct shown_stack {
    size_t depth;
    char *names[SAMPLE_MAX_DEPTH];
    const char *modules[SAMPLE_MAX_DEPTH];
} shown_stack;

static void show_stack(const sample *taken, shown_stack *shown)
{
    shown->depth = 0;
    for (const stack_frame *frame = taken->stack; frame < taken->stack + taken->depth; frame++) {
        char *name = function_name(frame);
        bool repeats = shown->depth && strcmp(shown->names[shown->depth - 1], name) == 0;
        bool lost = shown->depth && strcmp(name, "[unknown]") == 0;
        if (is_ours(frame) || lost || (repeats && !frame->function)) {
            free(name);
            continue;
        }
        shown->names[shown->depth] = name;
        shown->modules[shown->depth++] = module_name(frame);
    }
    if (shown->depth == 0) {
        shown->names[0] = must_copy("[unknown]");
        shown->modules[shown->depth++] = "[unknown]";
    }
}

static void add_functions(hotspots *spots, const shown_stack *shown, double weight)
{
    json_t *met[SAMPLE_MAX_DEPTH];
    for (size_t i = 0; i < shown->depth; i++) {
        char *key = must_format("%s\n%s", shown->modules[i], shown->names[i]);
        json_t *function = met[i] = json_entry(spots->functions, key);
        if (json_object_size(function) == 0) {
            json_set_text(function, "name", shown->names[i]);
            json_set_text(function, "module", shown->modules[i]);
        }
        if (i == 0)
            count_in(spots->functions, key, shown->names[i], weight);
        free(key);
        size_t first = 0; // a recursive function is in a sample only once
        while (met[first] != function)
            first++;
        if (first == i)
            json_add_number(function, "inclusive_events", weight);
    }
    if (shown->depth > 1)
        count_in(json_entry(met[0], "callers"), shown->names[1], shown->names[1], weight);
}

static void add_to_flame(json_t *root, const sample *taken, const shown_stack *shown)
{
    json_add_number(root, "samples", 1);
    json_add_number(root, "events", taken->weight);
    json_t *node =
        count_in(json_entry(root, "children"), taken->thread, taken->thread, taken->weight);
    for (size_t i = shown->depth; i-- > 0;) {
        node =
            count_in(json_entry(node, "children"), shown->names[i], shown->names[i], taken->weight);
        if (!json_object_get(node, "module"))
            json_set_text(node, "module", shown->modules[i]);
    }
}

// The hook's own work is a sample that reaches it through nothing but the C library, the clock and
// the kernel. The program's GL calls pass through the hook too, but on into the driver.
static bool is_own_work(const sample *taken)
{
    for (const stack_frame *frame = taken->stack; frame < taken->stack + taken->depth; frame++) {
        if (is_ours(frame))
            return true;
        if (*frame->module != '[' && !strstr(frame->module, "/libc.so"))
            return false;
    }
    return false;
}

void hotspots_add(hotspots *spots, const sample *taken)
{
    if (is_own_work(taken))
        return;
    shown_stack shown;
    show_stack(taken, &shown);
    char *key = must_format("%ld", taken->thread_id);
    json_set_number(count_in(spots->threads, key, taken->thread, taken->weight), "id",
                    (double)taken->thread_id);
    free(key);
    count_in(spots->modules, shown.modules[0], shown.modules[0], taken->weight);
    add_functions(spots, &shown, taken->weight);
    add_to_flame(spots->flame, taken, &shown);
    if (taken->depth && taken->stack->function && *taken->stack->module == '/') {
        key =
            must_format("%s+%llx", taken->stack->module, (unsigned long long)taken->stack->offset);
        json_t *address = count_in(spots->addresses, key, taken->stack->module, taken->weight);
        json_set_number(address, "offset", (double)taken->stack->offset);
        free(key);
    }
    for (size_t i = 0; i < shown.depth; i++)
        free(shown.names[i]);
}

// perf gives a place in the file, and debug information is by address. Gives 0 if there is none.
static uint64_t address_of(const char *path, uint64_t offset)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    uint64_t address = 0;
    bool readable = pread(file, &header, sizeof header, 0) == sizeof header &&
                    header.e_phentsize == sizeof segment;
    for (size_t i = 0; readable && !address && i < header.e_phnum; i++) {
        off_t place = (off_t)(header.e_phoff + i * sizeof segment);
        readable = pread(file, &segment, sizeof segment, place) == sizeof segment;
        if (readable && segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            address = offset - segment.p_offset + segment.p_vaddr;
    }
    close(file);
    return address;
}

static void add_line(json_t *lines, const json_t *address, symbolizer *symbols)
{
    const char *module = json_get_text(address, "name");
    // The symbolizer takes a return address, which is one past the instruction that it looks up.
    uint64_t past = address_of(module, (uint64_t)json_get_number(address, "offset")) + 1;
    char *place = must_format("%s+0x%llx", module, (unsigned long long)past);
    json_t *symbol = schema_write(&code_symbol_schema, symbolizer_lookup(symbols, place));
    free(place);
    if (json_object_get(symbol, "line")) {
        place =
            must_format("%s:%.0f", json_get_text(symbol, "file"), json_get_number(symbol, "line"));
        json_t *line = json_entry(lines, place);
        json_set_text(line, "file", json_get_text(symbol, "file"));
        json_set_number(line, "line", json_get_number(symbol, "line"));
        json_set_text(line, "function", json_get_text(symbol, "function"));
        json_add_number(line, "samples", json_get_number(address, "samples"));
        json_add_number(line, "events", json_get_number(address, "events"));
        free(place);
    }
    json_decref(symbol);
}

static json_t *find_lines(const json_t *addresses)
{
    size_t i;
    const json_t *address;
    json_t *lines = json_object(), *busiest = json_ranked(addresses, "events", MAX_ADDRESSES);
    symbolizer *symbols = symbolizer_create();
    json_array_foreach (busiest, i, address)
        add_line(lines, address, symbols);
    symbolizer_free(symbols);
    json_decref(busiest);
    return lines;
}

// Takes the table. Functions that only call others have no events of their own, and are left out.
static json_t *rank(json_t *table, size_t limit, double events)
{
    size_t i;
    json_t *row, *rows = json_array(), *ranked = json_ranked(table, "events", limit);
    json_array_foreach (ranked, i, row) {
        double own = json_get_number(row, "events");
        if (own == 0)
            break;
        json_set_rounded(row, "share", own / events);
        if (json_object_get(row, "inclusive_events")) {
            json_set_rounded(row, "inclusive_share",
                             json_get_number(row, "inclusive_events") / events);
            json_t *callers = json_incref(json_object_get(row, "callers"));
            json_object_set_new(row, "callers", rank(callers, MAX_CALLERS, own));
        }
        json_array_append(rows, row);
    }
    json_decref(ranked);
    json_decref(table);
    return rows;
}

static void order_flame(json_t *node)
{
    size_t i;
    json_t *child, *children = json_ranked(json_object_get(node, "children"), "events", SIZE_MAX);
    json_array_foreach (children, i, child)
        order_flame(child);
    json_object_set_new(node, "children", children);
}

void hotspots_finish(hotspots *spots, json_t *cpu)
{
    double events = json_get_number(spots->flame, "events");
    json_set_number(cpu, "samples", json_get_number(spots->flame, "samples"));
    json_set_number(cpu, "events", events);
    json_object_set_new(cpu, "threads", rank(spots->threads, MAX_ROWS, events));
    json_object_set_new(cpu, "modules", rank(spots->modules, MAX_ROWS, events));
    json_object_set_new(cpu, "functions", rank(spots->functions, MAX_ROWS, events));
    json_object_set_new(cpu, "lines", rank(find_lines(spots->addresses), MAX_ROWS, events));
    json_decref(spots->addresses);
    order_flame(spots->flame);
    json_object_set_new(cpu, "flame", spots->flame);
}
