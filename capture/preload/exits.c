// Tells the tool when the program leaves of its own accord. Behind a script or a debugger the tool
// cannot see an exit status, and takes a program that goes without this word to have crashed.
#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"

#include <sys/syscall.h>
#include <unistd.h>

static void (*real_exit)(int);

// Looked up early, because _exit is called from signal handlers and after vfork.
__attribute__((constructor)) static void watch_exits(void)
{
    real_exit = (void (*)(int))lookup_next("_exit");
    if (hook_active())
        at_quick_exit(hook_say_leaving);
}

__attribute__((destructor)) static void note_exit(void)
{
    hook_say_leaving();
}

HOOK_EXPORT void _exit(int status)
{
    hook_say_leaving();
    if (real_exit)
        real_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

HOOK_EXPORT void _Exit(int status)
{
    _exit(status);
}
