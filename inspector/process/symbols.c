#include "inspector/process/symbols.h"

#include "base/optional.h"
#include "inspector/support/terminal.h"

#include <pthread.h>

struct symbolizer {
    LIST_OF(struct module) modules;
    LIST_OF(code_symbol) answers;
    string_map answer_numbers; // by address, counted from 1
};

#if PXI_HAVE_SYMBOLS
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

// Loaded on first use: linking libdw and its decompressors would slow every start of the tool.
#define LIBDW_FUNCTIONS(X)          \
    X(dwfl_begin)                   \
    X(dwfl_end)                     \
    X(dwfl_report_elf)              \
    X(dwfl_report_end)              \
    X(dwfl_build_id_find_elf)       \
    X(dwfl_build_id_find_debuginfo) \
    X(dwfl_module_addrname)         \
    X(dwfl_module_nextcu)           \
    X(dwarf_haspc)                  \
    X(dwarf_getsrc_die)             \
    X(dwarf_linesrc)                \
    X(dwarf_lineno)                 \
    X(dwarf_getscopes)              \
    X(dwarf_tag)                    \
    X(dwarf_diename)

static struct {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    LIBDW_FUNCTIONS(DECLARE)
    Dwfl_Callbacks callbacks;
    bool loaded;
} dw;

typedef struct module {
    char *path;
    Dwfl *session;
    Dwfl_Module *elf; // NULL if it cannot be read
} module;

static void load_libdw(void)
{
    void *library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    dw.loaded = true;
#define LOAD(name) dw.loaded &= (dw.name = dlsym(library, #name)) != NULL;
    LIBDW_FUNCTIONS(LOAD)
    // These look on this machine only; the standard ones would ask debuginfod servers.
    dw.callbacks.find_elf = dw.dwfl_build_id_find_elf;
    dw.callbacks.find_debuginfo = dw.dwfl_build_id_find_debuginfo;
}

bool symbolizer_is_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libdw);
    return dw.loaded;
}

static void close_modules(symbolizer *symbols)
{
    FOR_EACH (module, loaded, symbols->modules) {
        if (loaded->session)
            dw.dwfl_end(loaded->session);
        free(loaded->path);
    }
    free(symbols->modules.items);
}

static Dwfl_Module *open_module(symbolizer *symbols, const char *path)
{
    FOR_EACH (module, loaded, symbols->modules)
        if (strcmp(loaded->path, path) == 0)
            return loaded->elf;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    module added = {must_copy(path), dw.dwfl_begin(&dw.callbacks), NULL};
    if (added.session) {
        added.elf = dw.dwfl_report_elf(added.session, path, path, -1, 0, true);
        dw.dwfl_report_end(added.session, NULL, NULL);
    }
    LIST_ADD(symbols->modules, added);
    return added.elf;
}

// Finds the innermost function, which the symbol table does not have if it was inlined.
static void add_function(code_symbol *symbol, Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = NULL;
    int count = dw.dwarf_getscopes(unit, address, &scopes);
    for (int i = 0; i < count; i++) {
        int tag = dw.dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_subprogram)
            continue;
        const char *name = dw.dwarf_diename(&scopes[i]);
        if (name)
            text_set(&symbol->function, name);
        break;
    }
    free(scopes);
}

// Goes through the units, because clang writes no table of their addresses.
static void add_source(code_symbol *symbol, Dwfl_Module *elf, Dwarf_Addr address)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = NULL;
    while ((unit = dw.dwfl_module_nextcu(elf, unit, &bias))) {
        if (dw.dwarf_haspc(unit, address - bias) <= 0)
            continue;
        Dwarf_Line *line = dw.dwarf_getsrc_die(unit, address - bias);
        const char *file = line ? dw.dwarf_linesrc(line, NULL, NULL) : NULL;
        int number;
        if (file && dw.dwarf_lineno(line, &number) == 0) {
            symbol->file = must_copy(file);
            symbol->line = (uint32_t)number;
            symbol->has_line = true;
        }
        add_function(symbol, unit, address - bias);
        return;
    }
}

static code_symbol find_symbol(symbolizer *symbols, const char *path, uint64_t address)
{
    code_symbol symbol = {0};
    Dwfl_Module *elf = open_module(symbols, path);
    if (elf) {
        text_set(&symbol.function, dw.dwfl_module_addrname(elf, address));
        add_source(&symbol, elf, address);
    }
    return symbol;
}

#else
bool symbolizer_is_available(void)
{
    return false;
}

static void close_modules(symbolizer *symbols)
{
    (void)symbols;
}
#endif

symbolizer *symbolizer_create(void)
{
    return must_allocate(1, sizeof(symbolizer));
}

void symbolizer_free(symbolizer *symbols)
{
    close_modules(symbols);
    RELEASE_LIST(code_symbol, &symbols->answers);
    string_map_release(&symbols->answer_numbers);
    free(symbols);
}

static void warn_of_absence(void)
{
    terminal_warn("functions and source lines are not shown: %s",
                  PXI_HAVE_SYMBOLS ? "install libdw (Debian: libdw1)" : PXI_WITHOUT_SYMBOLS);
}

code_symbol symbolizer_locate(symbolizer *symbols, const char *path, uint64_t address)
{
#if PXI_HAVE_SYMBOLS
    if (symbolizer_is_available())
        return find_symbol(symbols, path, address);
#endif
    (void)symbols, (void)path, (void)address;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, warn_of_absence);
    return (code_symbol){0};
}

const code_symbol *symbolizer_lookup(symbolizer *symbols, const char *address)
{
    map_entry *known = string_map_add(&symbols->answer_numbers, address);
    if (!known->number) {
        code_symbol symbol = {0};
        char *path = must_copy(address), *plus = strrchr(path, '+');
        if (plus) {
            *plus = '\0';
            // A return address is that of the instruction after the call.
            symbol = symbolizer_locate(symbols, path, strtoull(plus + 1, NULL, 16) - 1);
        }
        symbol.module = path;
        symbol.offset = must_copy(plus ? plus + 1 : "0x0");
        LIST_ADD(symbols->answers, symbol);
        known->number = symbols->answers.count;
    }
    return &symbols->answers.items[known->number - 1];
}
