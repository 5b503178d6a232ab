// Memory that only an unloaded driver pointed to would be reported as the program's leak.
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool is_graphics_driver(const char *path)
{
    static const char *const parts[] = {"_dri.so", "libGLX_", "libEGL_", "libvulkan_"};
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strstr(slash ? slash : path, parts[i]))
            return true;
    return false;
}
