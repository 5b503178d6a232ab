#include "capture/preload/vulkan.h"

#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"
#include "capture/preload/modules.h"
#include "capture/preload/recording.h"

#include <stdatomic.h>
#include <stdio.h>

// The type of vk_icdGetInstanceProcAddr. The hook is built without Vulkan's headers.
struct VkInstance_T;
typedef void (*driver_command)(void);
typedef driver_command (*driver_lookup)(struct VkInstance_T *instance, const char *name);

static atomic_bool looked_up;
static char *(*next_getenv)(const char *name);
// The filter is set while our layer creates an instance or a device on this thread.
static _Thread_local struct {
    capture_variable_filter filter;
    void *context;
} creating;

__attribute__((constructor)) static void find_next_getenv(void)
{
    next_getenv = (char *(*)(const char *))lookup_real_dlsym()(RTLD_NEXT, "getenv");
}

// Other libraries' constructors may call this before the hook's, and before a sanitizer is ready.
__attribute__((no_sanitize("address", "undefined"))) HOOK_EXPORT char *getenv(const char *name)
{
    char *own_trace = name[0] == 'T' && strcmp(name, "TRACE_FILE") == 0 ? recording_file() : NULL;
    if (own_trace)
        return own_trace;
    char *value = next_getenv ? next_getenv(name) : secure_getenv(name);
    return creating.filter ? (char *)creating.filter(creating.context, name, value, HOOK_CALLER())
                           : value;
}

void vulkan_set_creating(capture_variable_filter filter, void *context)
{
    creating.filter = filter;
    creating.context = context;
}

static const char *why_without_layer(void)
{
    const char *layer = getenv(CAPTURE_ENV_LAYER), *searched = getenv("XDG_DATA_DIRS");
    if (!layer)
        return "the program uses Vulkan, and this pixinspect was built without it: install the "
               "package libvulkan-dev and build it again";
    if (!searched || !strstr(searched, layer))
        return "the program uses Vulkan, and something replaced XDG_DATA_DIRS, through which "
               "pixinspect's layer is found: add to that variable instead";
    return "the program made a Vulkan instance without pixinspect's layer. The likely cause is "
           "Vulkan Configurator, or a script that sets VK_LOADER_LAYERS_DISABLE; "
           "VK_LOADER_DEBUG=layer shows which";
}

// The loader asks a driver how to destroy an instance as soon as it has made one there. Zink is a
// GL driver that runs on Vulkan, and its instances are not the program's.
static void notice_request(const void *instance, const char *name)
{
    if (!instance || creating.filter || strcmp(name, "vkDestroyInstance") != 0 ||
        modules_called_by_gl_driver())
        return;
    hook_graphics_started();
    char text[320];
    snprintf(text, sizeof text, CAPTURE_UNCHECKED_FORMAT, why_without_layer());
    if (hook_config.flags & CAPTURE_WANT_API_CHECKS)
        hook_problem(text);
}

// The loader does not say which driver it is asking, so each gets a relay function of its own.
// Their numbers are octal, from 000 to 037.
#define EIGHT_RELAYS(row, EACH) \
    EACH(row##0)                \
    EACH(row##1) EACH(row##2) EACH(row##3) EACH(row##4) EACH(row##5) EACH(row##6) EACH(row##7)
#define ALL_RELAYS(EACH) \
    EIGHT_RELAYS(00, EACH) EIGHT_RELAYS(01, EACH) EIGHT_RELAYS(02, EACH) EIGHT_RELAYS(03, EACH)
enum {
    MAX_DRIVERS = 32
};

// The loader opens and closes drivers often, so a place belongs to a file and not to an address.
static struct driver {
    _Atomic(char *) file;
    _Atomic(driver_lookup) lookup;
} drivers[MAX_DRIVERS];

#define DEFINE_RELAY(index)                                                              \
    static driver_command relay_##index(struct VkInstance_T *instance, const char *name) \
    {                                                                                    \
        notice_request(instance, name);                                                  \
        return drivers[index].lookup(instance, name);                                    \
    }
ALL_RELAYS(DEFINE_RELAY)

static driver_lookup relay_for(driver_lookup real)
{
#define NAME_RELAY(index) relay_##index,
    static const driver_lookup relays[MAX_DRIVERS] = {ALL_RELAYS(NAME_RELAY)};
    Dl_info library;
    char *file = dladdr((void *)real, &library) ? strdup(library.dli_fname) : NULL;
    for (size_t i = 0; file && i < MAX_DRIVERS; i++) {
        char *owner = NULL;
        if (!atomic_compare_exchange_strong(&drivers[i].file, &owner, file)) {
            if (strcmp(owner, file) != 0)
                continue;
            free(file);
        }
        drivers[i].lookup = real;
        return relays[i];
    }
    free(file);
    if (hook_config.flags & CAPTURE_WANT_API_CHECKS)
        hook_problem("the program opened more than 32 Vulkan drivers: name one in VK_DRIVER_FILES");
    return real;
}

void *vulkan_intercept_lookup(void *handle, const char *name)
{
    looked_up = true;
    if (handle == RTLD_NEXT || handle == RTLD_DEFAULT ||
        strcmp(name, "vk_icdGetInstanceProcAddr") != 0 || !hook_active())
        return NULL;
    driver_lookup real = (driver_lookup)lookup_real_dlsym()(handle, name);
    return real ? (void *)relay_for(real) : NULL;
}

bool vulkan_was_loaded(void)
{
    return looked_up || modules_have("libvulkan.so");
}
