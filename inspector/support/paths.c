#include "inspector/support/paths.h"

#include "inspector/support/support.h"

#include <libgen.h>

char *path_join(const char *folder, const char *path)
{
    while (strncmp(path, "./", 2) == 0 && path[2] && path[2] != '/')
        path += 2;
    if (*path == '/' || !*folder || strcmp(folder, ".") == 0)
        return must_copy(path);
    return must_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

char *path_parent(const char *path)
{
    char *copy = must_copy(path), *parent = must_copy(dirname(copy));
    free(copy);
    return parent;
}

char *path_stem(const char *path)
{
    return must_have(strndup(path, (size_t)(pxi_image_extension(path) - path)));
}

// NULL if there is no such file. A lack of memory must not pass for that.
static char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    return real || errno == ENOMEM ? must_have(real) : NULL;
}

bool path_is_plain_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_inside(const char *path, const char *folder)
{
    char *inner = real_path(path), *outer = real_path(folder);
    bool inside = inner && outer && (strcmp(outer, "/") == 0 || name_within(inner, outer));
    free(inner);
    free(outer);
    return inside;
}

char *path_resolve(const char *path)
{
    char *resolved = real_path(*path == '/' ? "/" : ".");
    if (!resolved)
        return must_copy(path);
    char *parts = must_copy(path), *rest = parts;
    for (const char *part; (part = strsep(&rest, "/"));) {
        if (!*part || strcmp(part, ".") == 0)
            continue;
        if (strcmp(part, "..") == 0) {
            char *slash = strrchr(resolved, '/');
            if (slash)
                slash[slash == resolved] = '\0';
            continue;
        }
        char *joined = path_join(resolved, part), *real = real_path(joined);
        free(resolved);
        resolved = must_copy(real ? real : joined);
        free(real);
        free(joined);
    }
    free(parts);
    return resolved;
}

bool path_exists(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

void must_add_path(pxi_paths *paths, const char *path)
{
    if (!pxi_paths_add(paths, path, NULL))
        free(must_have(NULL));
}

void paths_add_joined(pxi_paths *paths, const char *folder, const char *path)
{
    char *joined = path_join(folder, path);
    must_add_path(paths, joined);
    free(joined);
}

void paths_add_below(pxi_paths *paths, const char *folder, const pxi_paths *relative)
{
    FOR_EACH (char *const, path, *relative)
        paths_add_joined(paths, folder, *path);
}

static int against_path(const void *path, const void *item)
{
    return strcmp(path, *(char *const *)item);
}

char **paths_find(const pxi_paths *paths, const char *path)
{
    return paths->count
               ? bsearch(path, paths->items, paths->count, sizeof *paths->items, against_path)
               : NULL;
}
