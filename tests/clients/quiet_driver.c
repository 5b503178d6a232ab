// Preloaded behind the hook, this makes the driver one whose debug output says nothing. With
// $NO_ERRORS_AT_ALL its glGetError says nothing either.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void (*function)(void);

static int nothing(void)
{
    return 0;
}

__attribute__((visibility("default"))) function eglGetProcAddress(const char *name)
{
    if (strcmp(name, "glDebugMessageCallback") == 0 ||
        (getenv("NO_ERRORS_AT_ALL") && strcmp(name, "glGetError") == 0))
        return (function)nothing;
    // Recurses for ever unless the hook's dlsym leaves RTLD_NEXT its meaning.
    return ((function(*)(const char *))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}
