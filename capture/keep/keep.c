// Preloaded for a memory check, to keep graphics drivers loaded. Other libraries unload as usual.
#include "capture/keep/drivers.h"

#include <dlfcn.h>
#include <link.h>

int dlclose(void *handle)
{
    struct link_map *library;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0 && is_graphics_driver(library->l_name))
        return 0;
    int (*real)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    return real(handle);
}
