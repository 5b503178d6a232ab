#include "capture/preload/imports.h"

#include <string.h>

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

static uintptr_t dynamic_value(const struct link_map *library, intptr_t tag)
{
    const ElfW(Dyn) *entry = library->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// On most processors the loader has added the library's base already.
static const char *dynamic_table(const struct link_map *library, intptr_t tag)
{
    uintptr_t value = dynamic_value(library, tag), base = library->l_addr;
    return (const char *)(value < base ? base + value : value);
}

// Both kinds of relocation start with the same two members.
static void visit_table(const struct link_map *library, intptr_t tag, intptr_t size_tag,
                        import_visitor *visit, void *context)
{
    uintptr_t kind = tag == DT_JMPREL ? dynamic_value(library, DT_PLTREL) : (uintptr_t)tag;
    size_t step = kind == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    const char *table = dynamic_table(library, tag), *names = dynamic_table(library, DT_STRTAB);
    const ElfW(Sym) *symbols = (const void *)dynamic_table(library, DT_SYMTAB);
    for (size_t at = 0, size = dynamic_value(library, size_tag); at < size; at += step) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        const ElfW(Sym) *symbol = &symbols[SYMBOL_INDEX(relocation->r_info)];
        if (symbol->st_name && symbol->st_shndx == SHN_UNDEF)
            visit(context, names + symbol->st_name, relocation->r_offset, tag == DT_JMPREL);
    }
}

void imports_visit(const struct link_map *library, import_visitor *visit, void *context)
{
    visit_table(library, DT_RELA, DT_RELASZ, visit, context);
    visit_table(library, DT_REL, DT_RELSZ, visit, context);
    visit_table(library, DT_JMPREL, DT_PLTRELSZ, visit, context);
}

struct search {
    const char *name;
    bool found;
};

static void compare_name(void *context, const char *name, uintptr_t offset, bool may_be_lazy)
{
    (void)offset, (void)may_be_lazy;
    struct search *search = context;
    search->found |= strcmp(name, search->name) == 0;
}

bool imports_include(const void *address, const char *name)
{
    Dl_info info;
    void *library = NULL;
    struct search search = {name, false};
    if (dladdr1(address, &info, &library, RTLD_DL_LINKMAP) && ((struct link_map *)library)->l_ld)
        imports_visit(library, compare_name, &search);
    return search.found;
}
