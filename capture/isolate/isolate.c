#include "capture/isolate/isolate.h"

#include "capture/host.h"
#include "capture/isolate/lineage.h"
#include "capture/versions.h"

#include <errno.h>
#include <unistd.h>

extern struct next_function functions[] __asm__("__start_next_functions")
    __attribute__((visibility("hidden")));
extern struct next_function functions_end[] __asm__("__stop_next_functions")
    __attribute__((visibility("hidden")));

void *isolate_find(struct next_function *function)
{
    // Programs built for glibc before 2.33 call __xstat and its like, which newer ones keep only
    // under their old versions. These are those of x86-64, AArch64 and Arm.
    static const char *const versions[] = {"GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4"};
    void *address = function->address;
    if (address)
        return address;
    int saved_errno = errno;
    address = capture_in_current_version(dlsym(RTLD_NEXT, function->name), function->name);
    for (size_t i = 0; !address && i < sizeof versions / sizeof *versions; i++)
        address = dlvsym(RTLD_NEXT, function->name, versions[i]);
    if (!address)
        dlerror(); // not the program's error to find
    errno = saved_errno;
    function->address = address;
    return address;
}

__attribute__((constructor)) static void start(void)
{
    for (struct next_function *function = functions; function != functions_end; function++)
        isolate_find(function);
    lineage_is_seeded();
}

char *isolate_variable(const char *name)
{
    size_t length = strlen(name);
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

bool isolate_is_seeded_for(const void *caller)
{
    if (!lineage_is_seeded())
        return false;
    __typeof__(&pixinspect_called_by_program) ask_hook = NEXT_NAMED("pixinspect_called_by_program");
    return !ask_hook || ask_hook(caller);
}
