#include "inspector/process/symbols.h"

#include "base/optional.h"
#include "inspector/support/terminal.h"

#include <dlfcn.h>
#include <pthread.h>

struct symbolizer {
    LIST_OF(struct module) modules;
    LIST_OF(code_symbol) answers;
    string_map answer_numbers; // by address, counted from 1
};

#if PXI_HAVE_SYMBOLS
#include <dwarf.h>
#include <elfutils/libdwfl.h>

enum {
    MAX_CALLS = 64 // of one thread
};

// Loaded on first use: linking libdw and its decompressors would slow every start of the tool.
#define LIBDW_FUNCTIONS(X)          \
    X(dwfl_begin)                   \
    X(dwfl_end)                     \
    X(dwfl_report_elf)              \
    X(dwfl_report_end)              \
    X(dwfl_build_id_find_elf)       \
    X(dwfl_build_id_find_debuginfo) \
    X(dwfl_linux_proc_report)       \
    X(dwfl_linux_proc_attach)       \
    X(dwfl_linux_proc_find_elf)     \
    X(dwfl_getthread_frames)        \
    X(dwfl_frame_pc)                \
    X(dwfl_addrmodule)              \
    X(dwfl_module_info)             \
    X(dwfl_module_getelf)           \
    X(dwfl_module_addrname)         \
    X(dwfl_module_nextcu)           \
    X(dwarf_haspc)                  \
    X(dwarf_getsrc_die)             \
    X(dwarf_linesrc)                \
    X(dwarf_lineno)                 \
    X(dwarf_getscopes)              \
    X(dwarf_getscopes_die)          \
    X(dwarf_hasattr_integrate)      \
    X(dwarf_attr)                   \
    X(dwarf_attr_integrate)         \
    X(dwarf_formstring)             \
    X(dwarf_formudata)              \
    X(dwarf_getsrcfiles)            \
    X(dwarf_filesrc)                \
    X(dwarf_tag)                    \
    X(dwarf_diename)

static struct {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    LIBDW_FUNCTIONS(DECLARE)
    Dwfl_Callbacks callbacks, process_callbacks;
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
    dw.process_callbacks = dw.callbacks;
    dw.process_callbacks.find_elf = dw.dwfl_linux_proc_find_elf;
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

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dw.dwarf_formudata(dw.dwarf_attr(entry, name, &attribute), &number);
    return number;
}

static void move_to_call(code_symbol *symbol, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files;
    if (dw.dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return;
    text_set(&symbol->file,
             dw.dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL));
    symbol->line = (uint32_t)number_of(inlined, DW_AT_call_line);
}

// Finds the innermost function, which the symbol table does not have if it was inlined. The C
// library's headers wrap many calls in artificial functions, which would hide who made the call,
// and so would the templates of the C++ library.
static void add_function(code_symbol *symbol, Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *innermost = NULL, *scopes = NULL;
    int count = dw.dwarf_getscopes(unit, address, &innermost) > 0
                    ? dw.dwarf_getscopes_die(innermost, &scopes)
                    : 0;
    for (int i = 0; i < count; i++) {
        int tag = dw.dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_subprogram)
            continue;
        if (tag != DW_TAG_subprogram && (dw.dwarf_hasattr_integrate(&scopes[i], DW_AT_artificial) ||
                                         is_cxx_library_header(symbol->file))) {
            move_to_call(symbol, unit, &scopes[i]);
            continue;
        }
        // In C++ only the mangled name has the class. For a function without linkage, only the
        // symbol table has that name.
        Dwarf_Attribute attribute;
        const char *name = dw.dwarf_formstring(
            dw.dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
        if (!text_starts_with(or_empty(name), "_Z"))
            name = tag == DW_TAG_subprogram && text_starts_with(or_empty(symbol->function), "_Z")
                       ? NULL
                       : dw.dwarf_diename(&scopes[i]);
        if (name)
            text_set(&symbol->function, name);
        break;
    }
    free(scopes);
    free(innermost);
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
        symbol_demangle(&symbol.function);
    }
    return symbol;
}

typedef struct unwinding {
    symbolizer *symbols;
    Dwfl *process;
    thread_stack *thread;
} unwinding;

static int add_call(Dwfl_Frame *frame, void *argument)
{
    const unwinding *job = argument;
    Dwarf_Addr address, bias = 0;
    bool is_running; // and so not waiting for a call to return
    if (!dw.dwfl_frame_pc(frame, &address, &is_running))
        return DWARF_CB_ABORT;
    Dwfl_Module *elf = dw.dwfl_addrmodule(job->process, address);
    const char *path = elf && dw.dwfl_module_getelf(elf, &bias)
                           ? dw.dwfl_module_info(elf, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
                           : "?";
    char *place = must_format("%s+0x%" PRIx64, path, address - bias + is_running);
    code_symbol call;
    COPY(code_symbol, &call, symbolizer_lookup(job->symbols, place));
    LIST_ADD(job->thread->stack, call);
    free(place);
    return job->thread->stack.count < MAX_CALLS ? DWARF_CB_OK : DWARF_CB_ABORT;
}

// Returns how many threads it has dealt with. It stops at one that cannot be read, because libdw
// would abort on the next.
static size_t unwind_some(symbolizer *symbols, thread_stack *threads, size_t count)
{
    Dwfl *process = dw.dwfl_begin(&dw.process_callbacks);
    if (!process)
        return count;
    bool attached = dw.dwfl_linux_proc_report(process, threads->process_id) == 0 &&
                    dw.dwfl_report_end(process, NULL, NULL) == 0 &&
                    dw.dwfl_linux_proc_attach(process, threads->process_id, true) == 0;
    size_t done = attached ? 0 : count;
    while (done < count && (done == 0 || threads[done - 1].stack.count > 0)) {
        dw.dwfl_getthread_frames(process, threads[done].thread_id, add_call,
                                 &(unwinding){symbols, process, &threads[done]});
        done++;
    }
    dw.dwfl_end(process);
    return done;
}

void symbolizer_unwind(symbolizer *symbols, thread_stack *threads, size_t count)
{
    for (size_t done = 0; done < count && symbolizer_is_available();)
        done += unwind_some(symbols, threads + done, count - done);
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

void symbolizer_unwind(symbolizer *symbols, thread_stack *threads, size_t count)
{
    (void)symbols, (void)threads, (void)count;
}
#endif

// Loaded on first use, as libdw is.
static char *(*demangler)(const char *name, char *buffer, size_t *size, int *status);

static void load_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_NOW | RTLD_LOCAL);
    demangler = library ? dlsym(library, "__cxa_demangle") : NULL;
}

void symbol_demangle(char **name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!*name || !text_starts_with(*name, "_Z"))
        return;
    (*name)[strcspn(*name, "@")] = '\0'; // a symbol's version
    pthread_once(&once, load_demangler);
    char *plain = demangler ? demangler(*name, NULL, NULL, &(int){0}) : NULL;
    if (plain)
        text_set(name, plain);
    free(plain);
}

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

const char *symbolizer_absence(void)
{
    return PXI_HAVE_SYMBOLS ? "install libdw (Debian: libdw1)" : PXI_WITHOUT_SYMBOLS;
}

static void warn_of_absence(void)
{
    terminal_warn("functions and source lines are not shown: %s", symbolizer_absence());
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
