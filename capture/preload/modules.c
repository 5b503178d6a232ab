#include "capture/preload/modules.h"

#include "capture/keep/drivers.h"
#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"

#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

enum {
    MAX_STACK = 48,
    MAX_PINNED = 64
};

#define FRONT_LIBRARIES "libpixinspect-isolate", "libpixinspect-heap"

// Parts of file names, long enough not to catch a program's own libGLESRenderer.so.
static const char *const system_modules[] = {
    "_dri.so",
    "libGL.so",
    "libGLX.so",
    "libGLX_",
    "libEGL.so",
    "libEGL_",
    "libGLESv",
    "libOpenGL.so",
    "libGLdispatch",
    "libglapi",
    "libgallium",
    "libOSMesa",
    "libLLVM",
    "libdrm.so",
    "libdrm_",
    "libgbm.so",
    "libvulkan.so",
    "libvulkan_lvp",
    "libvulkan_radeon",
    "libvulkan_intel",
    "libvulkan_nouveau",
    "libvulkan_virtio",
    "libvulkan_gfxstream",
    "libvulkan_dzn",
    "libvulkan_freedreno",
    "libvulkan_broadcom",
    "libvulkan_panfrost",
    "libvulkan_asahi",
    "libvulkan_powervr",
    "libVkLayer",
    "swiftshader",
    "libnvidia",
    "libcuda.so",
    "amdvlk",
    "libmali.so",
    "libmali-",
    "libMali.so",
    "libd3d12",
    "libdxcore",
    "libX11",
    "libxcb",
    "libXdmcp",
    "libwayland-",
    "libpulse.so",
    "libpulsecommon",
    "libpulse-simple",
    "libasound",
    "libasyncns",
    "libsndio",
    "libpipewire",
    "libjack.so",
    "libopenal",
    "libdbus-",
    "libsystemd",
    "libudev",
    "glxtrace.so",
    "egltrace.so",
    "libpixinspect-",
    "libjemalloc",
    "libtcmalloc",
};
static const char *const relay_modules[] = {
    "libstdc++",     "libc++",   "libclang_rt.", "libasan",   "liblsan",      "libtsan",
    FRONT_LIBRARIES, "libexpat", "libz3",        "libgcrypt", "libgpg-error", "libbsd",
};

struct module {
    uintptr_t address, base;
    const char *path; // empty for the main program; NULL for generated code
};

struct stack {
    void **addresses;
    int depth, capacity;
};

static _Unwind_Reason_Code add_return_address(struct _Unwind_Context *frame, void *data)
{
    struct stack *stack = data;
    void *address = (void *)_Unwind_GetIP(frame);
    if (address)
        stack->addresses[stack->depth++] = address;
    return stack->depth < stack->capacity ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The unwinder is linked in. The C library's backtrace loads one, which cannot be done from inside
// an allocator, and unloads it under Valgrind, taking other libraries' pointers with it.
static int unwind(void **addresses, int capacity)
{
    struct stack stack = {addresses, 0, capacity};
    _Unwind_Backtrace(add_return_address, &stack);
    return stack.depth;
}

static int match_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct module *module = data;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            module->address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            module->base = info->dlpi_addr;
            module->path = info->dlpi_name;
            return 1;
        }
    }
    return 0;
}

// Unlike dladdr, this does not wait for a dlopen in another thread.
static struct module module_at(const void *address)
{
    struct module module = {.address = (uintptr_t)address};
    dl_iterate_phdr(match_module, &module);
    return module;
}

static bool is_listed(const char *path, const char *const *list, size_t count)
{
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < count; i++)
        if (strstr(slash ? slash : path, list[i]))
            return true;
    return false;
}

// clang links its sanitizers into the program, where their wrappers relay the driver's calls.
static struct {
    uintptr_t start, size;
} interceptors[12];

__attribute__((constructor)) static void find_interceptors(void)
{
    static const char *const names[HOOK_COUNT(interceptors)] = {"clock_gettime",
                                                                "gettimeofday",
                                                                "time",
                                                                "poll",
                                                                "ppoll",
                                                                "nanosleep",
                                                                "usleep",
                                                                "sleep",
                                                                "epoll_wait",
                                                                "sem_timedwait",
                                                                "pthread_cond_timedwait",
                                                                "pthread_cond_clockwait"};
    for (size_t i = 0; hook_active() && hook_config.step_ns > 0 && i < HOOK_COUNT(names); i++) {
        char name[64];
        snprintf(name, sizeof name, "__interceptor_%s", names[i]);
        void *start = (void *)lookup_global(name), *symbol = NULL;
        Dl_info info;
        if (start && dladdr1(start, &info, &symbol, RTLD_DL_SYMENT) && symbol) {
            interceptors[i].size = ((const ElfW(Sym) *)symbol)->st_size;
            interceptors[i].start = (uintptr_t)start;
        }
    }
}

bool modules_is_among(const void *address, const char *const *names, size_t count)
{
    const char *path = module_at(address).path;
    return path && is_listed(path, names, count);
}

static unsigned find_role(const void *address)
{
    for (size_t i = 0; i < HOOK_COUNT(interceptors); i++)
        if ((uintptr_t)address - interceptors[i].start < interceptors[i].size)
            return MODULE_RELAY;
    if (modules_is_among(address, relay_modules, HOOK_COUNT(relay_modules)))
        return MODULE_RELAY;
    if (modules_is_among(address, system_modules, HOOK_COUNT(system_modules)))
        return MODULE_SYSTEM;
    return MODULE_PROGRAM;
}

enum module_role modules_role(const void *address)
{
    static _Atomic uint64_t cache[1021];
    return (enum module_role)modules_remember(cache, HOOK_COUNT(cache), address, find_role);
}

struct search {
    const void *caller; // NULL once the search has got that far up the stack
    enum module_role role;
    int depth;
};

static _Unwind_Reason_Code look_behind_relays(struct _Unwind_Context *frame, void *data)
{
    struct search *search = data;
    const void *address = (const void *)_Unwind_GetIP(frame);
    if (address == search->caller)
        search->caller = NULL;
    if (address && !search->caller)
        search->role = modules_role(address);
    return search->role == MODULE_RELAY && ++search->depth < MAX_STACK ? _URC_NO_REASON
                                                                       : _URC_END_OF_STACK;
}

bool modules_called_by_program(const void *caller)
{
    struct search search = {caller, modules_role(caller), 0};
    if (search.role == MODULE_RELAY)
        _Unwind_Backtrace(look_behind_relays, &search);
    return search.role != MODULE_SYSTEM;
}

HOOK_EXPORT bool pixinspect_called_by_program(const void *caller)
{
    return modules_called_by_program(caller);
}

bool modules_called_by_gl_driver(void)
{
    static const char *const drivers[] = {"_dri.so", "libgallium", "libGLX_", "libEGL_"};
    void *stack[MAX_STACK];
    int depth = unwind(stack, MAX_STACK);
    for (int i = 0; i < depth; i++) {
        const char *path = module_at(stack[i]).path;
        if (path && is_listed(path, drivers, HOOK_COUNT(drivers)))
            return true;
    }
    return false;
}

static int match_name(struct dl_phdr_info *info, size_t size, void *name)
{
    (void)size;
    return is_listed(info->dlpi_name, name, 1);
}

bool modules_have(const char *name)
{
    return dl_iterate_phdr(match_name, (void *)&name);
}

bool modules_are_same(const void *first, const void *second)
{
    const char *path = module_at(first).path;
    return path && path == module_at(second).path;
}

bool modules_is_of_isolation(const void *address)
{
    static const char *const libraries[] = {FRONT_LIBRARIES};
    return modules_is_among(address, libraries, HOOK_COUNT(libraries));
}

bool modules_is_of_system(const void *address)
{
    static const char *const c_library[] = {"/libc.so",  "/libc-2.",   "/libpthread", "/libdl.so",
                                            "/librt.so", "linux-vdso", "linux-gate"};
    const char *path = module_at(address).path;
    return path && (is_listed(path, c_library, HOOK_COUNT(c_library)) ||
                    is_listed(path, system_modules, HOOK_COUNT(system_modules)));
}

// A copy, because programs change their environment.
static char preloaded[4096];

__attribute__((constructor)) static void remember_preloaded(void)
{
    const char *list = getenv("LD_PRELOAD");
    snprintf(preloaded, sizeof preloaded, "%s", list ? list : "");
}

bool modules_is_preloaded(const void *address)
{
    const char *path = module_at(address).path,
               *list = *preloaded ? preloaded : getenv("LD_PRELOAD");
    return path && *path && list && strstr(list, basename(path));
}

size_t modules_backtrace(const void **addresses, size_t capacity)
{
    void *stack[MAX_STACK];
    int depth = unwind(stack, MAX_STACK);
    size_t count = 0;
    for (int i = 0; i < depth && count < capacity; i++)
        if (modules_role(stack[i]) != MODULE_SYSTEM)
            addresses[count++] = stack[i];
    return count;
}

void modules_describe(const void *address, char text[MODULES_ADDRESS_SIZE])
{
    struct module module = module_at(address);
    char path[MODULES_ADDRESS_SIZE - 24] = "";
    const char *name = module.path && !*module.path ? "/proc/self/exe" : module.path;
    char *absolute = name ? realpath(name, NULL) : NULL;
    snprintf(path, sizeof path, "%s", absolute ? absolute : name ? name : "?");
    free(absolute);
    snprintf(text, MODULES_ADDRESS_SIZE, "%s+0x%zx", path, (size_t)(module.address - module.base));
}

static void pin(const char *path)
{
    if (path && *path && !lookup_library(path, RTLD_NODELETE))
        dlerror(); // not the program's error to find
}

void modules_pin(const void *address)
{
    pin(module_at(address).path);
}

struct path_list {
    const char *paths[MAX_PINNED];
    size_t count;
};

static int list_drivers(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct path_list *list = data;
    if (is_graphics_driver(info->dlpi_name))
        list->paths[list->count++] = info->dlpi_name;
    return list->count == MAX_PINNED;
}

void modules_pin_drivers(void)
{
    struct path_list list = {0};
    dl_iterate_phdr(list_drivers, &list);
    for (size_t i = 0; i < list.count; i++)
        pin(list.paths[i]);
}
