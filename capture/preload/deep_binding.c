#include "capture/preload/deep_binding.h"

#include "capture/preload/hook.h"
#include "capture/preload/imports.h"
#include "capture/preload/lookup.h"
#include "capture/preload/modules.h"
#include "capture/preload/recording.h"

#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

_Thread_local bool deep_binding_is_due;
static _Thread_local struct {
    char name[NAME_MAX + 1];         // of the file, without its folder
    const struct link_map *last_old; // the end of the loader's list before the call
    void *hook;                      // the hook's handle
} expected;

// One of the libraries that a call of dlopen has loaded.
struct library {
    const struct link_map *map;
    void *scope; // the handle of the file that was asked for, where its symbols are found first
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

static int find_segments(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct library *library = data;
    if (info->dlpi_name != library->map->l_name)
        return 0;
    library->segments = info->dlpi_phdr;
    library->segment_count = info->dlpi_phnum;
    return 1;
}

static const ElfW(Phdr) * segment_at(const struct library *library, uintptr_t offset, uint32_t type)
{
    for (size_t i = 0; i < library->segment_count; i++) {
        const ElfW(Phdr) *segment = &library->segments[i];
        if (segment->p_type == type && offset - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

// The loader has made the whole pages of the RELRO segment read-only.
static void overwrite(const struct library *library, uintptr_t offset, gl_function function)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), base = library->map->l_addr;
    uintptr_t page = (base + offset) & -page_size;
    const ElfW(Phdr) *relro = segment_at(library, offset, PT_GNU_RELRO);
    bool guarded = relro && page + page_size <= base + relro->p_vaddr + relro->p_memsz;
    if (guarded && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) {
        hook_problem("the hook cannot enter a library that is loaded with RTLD_DEEPBIND");
        return;
    }
    memcpy((void *)(base + offset), &function, sizeof function);
    if (guarded)
        mprotect((void *)page, page_size, PROT_READ);
}

// The hook's function of this name, or the one that stands before it under --record or --seed. May
// be NULL.
static gl_function find_replacement(const char *name)
{
    gl_function traced = recording_find_traced(name);
    if (traced)
        return traced;
    gl_function found = lookup_in(expected.hook, name); // this goes on to the C library
    gl_function first = found ? lookup_global(name) : NULL;
    if (first && modules_is_of_isolation((void *)first))
        return first;
    return modules_are_same((void *)found, (void *)find_replacement) ? found : NULL;
}

// A slot that is filled on the first call cannot be compared with anything yet.
static void redirect_slot(void *context, const char *name, uintptr_t offset, bool may_be_lazy)
{
    const struct library *library = context;
    gl_function hooked = find_replacement(name);
    if (!hooked)
        return;
    gl_function bound = lookup_in(library->scope, name);
    const ElfW(Phdr) *segment = segment_at(library, offset, PT_LOAD);
    if (!bound || !modules_is_of_system((void *)bound) || !segment || !(segment->p_flags & PF_W) ||
        (!may_be_lazy &&
         memcmp((void *)(library->map->l_addr + offset), &bound, sizeof bound) != 0))
        return;
    overwrite(library, offset, hooked);
}

// The loader's list does not change while dl_iterate_phdr calls one of these two.
static int find_last(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)info, (void)size, (void)unused;
    expected.last_old = expected.hook;
    while (expected.last_old->l_next)
        expected.last_old = expected.last_old->l_next;
    return 1;
}

static int find_expected(struct dl_phdr_info *info, size_t size, void *found)
{
    (void)info, (void)size;
    struct link_map *map = expected.hook;
    while (map && map != expected.last_old)
        map = map->l_next;
    while (map && (map == expected.last_old || strcmp(basename(map->l_name), expected.name) != 0))
        map = map->l_next;
    *(struct link_map **)found = map;
    return 1;
}

// In glibc a library's handle is its entry in the loader's list.
void deep_binding_expect(const char *file)
{
    Dl_info own;
    if (!file || !hook_active() || !dladdr((void *)redirect_slot, &own) ||
        !(expected.hook = lookup_library(own.dli_fname, 0)))
        return;
    snprintf(expected.name, sizeof expected.name, "%s", basename(file));
    dl_iterate_phdr(find_last, NULL);
    deep_binding_is_due = true;
}

// The file's new dependencies follow it in the list. Nothing here may call dlopen, even for a
// library that is loaded, because that would run its constructors out of turn.
void deep_binding_redirect(void)
{
    deep_binding_is_due = false;
    struct link_map *file;
    dl_iterate_phdr(find_expected, (void *)&file);
    for (struct library library = {file, .scope = file}; library.map;
         library.map = library.map->l_next) {
        if (dl_iterate_phdr(find_segments, &library))
            imports_visit(library.map, redirect_slot, &library);
    }
}

void deep_binding_report_namespace(const char *file)
{
    if (file && hook_active())
        hook_send(&(struct capture_outgoing){CAPTURE_RECORD_NAMESPACE, .strings = &file,
                                             .string_count = 1});
}
