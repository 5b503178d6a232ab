#include "image/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

bool pxi_load_library(const char *library, const char *names, void *table, const char *needed_by,
                      pxi_error *error)
{
    errno = 0;
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL), *function = handle;
    for (char *slot = table; function && *names; names += strlen(names) + 1) {
        function = dlsym(handle, names);
        memcpy(slot, &function, sizeof function);
        slot += sizeof function;
    }
    if (function)
        return true;
    if (errno == ENOMEM)
        return pxi_fail_memory(error);
    return pxi_fail(error, "%s: needs the library %s: %s", needed_by, library, dlerror());
}
