#include "inspector/profile/hotspots.h"

#include "inspector/process/symbols.h"
#include "inspector/profile/series.h"

#include <link.h>

enum {
    MAX_ROWS = 200,
    MAX_CALLERS = 8,
    MAX_ADDRESSES = 20000
};

typedef hotspot flame_node;
static const schema hotspot_schema, flame_node_schema;

static SCHEMA(hotspot, {"name", VALUE(hotspot, name), IF_SET},
              {"module", VALUE(hotspot, module), IF_SET}, {"id", VALUE(hotspot, thread_id), IF_SET},
              {"samples", VALUE(hotspot, samples)}, {"events", VALUE(hotspot, events)},
              {"share", VALUE(hotspot, share)}, {"file", VALUE(hotspot, file), IF_SET},
              {"function", VALUE(hotspot, function), IF_SET},
              {"line", VALUE(hotspot, line), ONLY_IF(hotspot, is_line)},
              {"inclusive_events", VALUE(hotspot, inclusive_events), IF_SET},
              {"inclusive_share", VALUE(hotspot, inclusive_share), ONLY_IF(hotspot, is_function)},
              {"callers", LIST(hotspot, below, hotspot), ONLY_IF(hotspot, is_function)});

static SCHEMA(flame_node, {"name", VALUE(hotspot, name)},
              {"module", VALUE(hotspot, module), IF_SET},
              {"samples", VALUE(hotspot, samples), IF_SET},
              {"events", VALUE(hotspot, events), IF_SET},
              {"children", LIST(hotspot, below, flame_node)});

SCHEMA(cpu_figures, {"event", VALUE(cpu_figures, event)},
       {"samples", VALUE(cpu_figures, flame.samples)}, {"events", VALUE(cpu_figures, flame.events)},
       {"threads", LIST(cpu_figures, threads, hotspot)},
       {"modules", LIST(cpu_figures, modules, hotspot)},
       {"functions", LIST(cpu_figures, functions, hotspot)},
       {"lines", LIST(cpu_figures, lines, hotspot)},
       {"flame", NESTED(cpu_figures, flame, flame_node)});

static bool is_ours(const stack_frame *frame)
{
    return module_is_ours(frame->module);
}

// perf makes up a file name for code that has none, such as a software renderer's shaders.
static const char *module_name(const stack_frame *frame)
{
    const char *name = basename(frame->module);
    bool generated = strcmp(frame->module, "//anon") == 0 ||
                     (text_starts_with(name, "perf-") && strstr(name, ".map"));
    return generated ? "[generated code]" : name;
}

static char *function_name(const stack_frame *frame)
{
    const char *module = module_name(frame);
    return frame->function ? must_copy(frame->function)
                           : must_format(*module == '[' ? "%s" : "[%s]", module);
}

static hotspot *count_in(hotspot_list *list, const char *key, const char *name, double weight)
{
    hotspot *spot = KEYED_ITEM(*list, key);
    if (!spot->name)
        spot->name = must_copy(name);
    spot->samples++;
    spot->events += weight;
    return spot;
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

static void add_functions(hotspot_list *functions, const shown_stack *shown, double weight)
{
    ptrdiff_t met[SAMPLE_MAX_DEPTH];
    for (size_t i = 0; i < shown->depth; i++) {
        char *key = must_format("%s\n%s", shown->modules[i], shown->names[i]);
        hotspot *function = KEYED_ITEM(*functions, key);
        if (!function->name)
            *function = (hotspot){must_copy(shown->names[i]), must_copy(shown->modules[i]),
                                  .is_function = true};
        if (i == 0)
            count_in(functions, key, shown->names[0], weight);
        if (i == 0 && shown->depth > 1)
            count_in(&function->below, shown->names[1], shown->names[1], weight);
        free(key);
        met[i] = function - functions->items;
        size_t first = 0; // a recursive function is in a sample only once
        while (met[first] != met[i])
            first++;
        if (first == i)
            function->inclusive_events += weight;
    }
}

static void add_to_flame(flame_node *root, const sample *taken, const shown_stack *shown)
{
    root->samples++;
    root->events += taken->weight;
    flame_node *node = count_in(&root->below, taken->thread, taken->thread, taken->weight);
    for (size_t i = shown->depth; i-- > 0;) {
        node = count_in(&node->below, shown->names[i], shown->names[i], taken->weight);
        if (!node->module)
            node->module = must_copy(shown->modules[i]);
    }
}

// A sample is the hook's own work if only the C library, the clock and the kernel lie above the
// hook on its stack. The program's GL calls pass through the hook too, but go on into the driver.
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

void hotspots_add(cpu_figures *cpu, const sample *taken)
{
    if (is_own_work(taken))
        return;
    shown_stack shown;
    show_stack(taken, &shown);
    char *key = must_format("%u", taken->thread_id);
    count_in(&cpu->threads, key, taken->thread, taken->weight)->thread_id = taken->thread_id;
    free(key);
    count_in(&cpu->modules, shown.modules[0], shown.modules[0], taken->weight);
    add_functions(&cpu->functions, &shown, taken->weight);
    add_to_flame(&cpu->flame, taken, &shown);
    const stack_frame *top = taken->stack;
    if (taken->depth && top->function && *top->module == '/') {
        key = must_format("%s+%llx", top->module, (unsigned long long)top->offset);
        count_in(&cpu->instructions, key, top->module, taken->weight)->offset = top->offset;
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

static void add_line(hotspot_list *lines, const hotspot *instruction, symbolizer *symbols)
{
    const char *module = instruction->name;
    code_symbol symbol =
        symbolizer_locate(symbols, module, address_of(module, instruction->offset));
    if (symbol.has_line) {
        char *key = must_format("%s:%u", symbol.file, symbol.line);
        hotspot *line = KEYED_ITEM(*lines, key);
        free(key);
        text_set(&line->file, symbol.file);
        text_set(&line->function, or_empty(symbol.function));
        line->line = symbol.line;
        line->is_line = true;
        line->samples += instruction->samples;
        line->events += instruction->events;
    }
    RELEASE(code_symbol, &symbol);
}

// Functions that only call others have no events of their own, and are left out.
static void rank(hotspot_list *list, size_t limit, double events)
{
    size_t busy = 0;
    FOR_EACH (hotspot, spot, *list) {
        busy += spot->events > 0;
        spot->share = rounded(spot->events / events);
        spot->inclusive_share = rounded(spot->inclusive_events / events);
        rank(&spot->below, MAX_CALLERS, spot->events);
    }
    KEYED_RANK(hotspot, *list, events, busy < limit ? busy : limit);
}

static void order_flame(flame_node *node)
{
    KEYED_RANK(flame_node, node->below, events, SIZE_MAX);
    FOR_EACH (flame_node, child, node->below)
        order_flame(child);
}

void hotspots_finish(cpu_figures *cpu)
{
    symbolizer *symbols = symbolizer_create();
    KEYED_RANK(hotspot, cpu->instructions, events, MAX_ADDRESSES);
    FOR_EACH (const hotspot, instruction, cpu->instructions)
        add_line(&cpu->lines, instruction, symbols);
    RELEASE_LIST(hotspot, &cpu->instructions);
    symbolizer_free(symbols);
    rank(&cpu->threads, MAX_ROWS, cpu->flame.events);
    rank(&cpu->modules, MAX_ROWS, cpu->flame.events);
    rank(&cpu->functions, MAX_ROWS, cpu->flame.events);
    rank(&cpu->lines, MAX_ROWS, cpu->flame.events);
    cpu->flame.name = must_copy("all");
    order_flame(&cpu->flame);
}
