#include "golden/files.h"

#include "base/size.h"

#include <errno.h>
#include <fts.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *pxi_format_text(pxi_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return text;
    pxi_fail_memory(error);
    return NULL;
}

bool pxi_paths_add(pxi_paths *paths, const char *path, pxi_error *error)
{
    // The room doubles whenever the count reaches a power of two.
    if ((paths->count & (paths->count - 1)) == 0) {
        char **grown = reallocarray(paths->items, 2 * paths->count + 1, sizeof *grown);
        if (!grown)
            return pxi_fail_memory(error);
        paths->items = grown;
    }
    if (!(paths->items[paths->count] = strdup(path)))
        return pxi_fail_memory(error);
    paths->count++;
    return true;
}

static int by_bytes(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

void pxi_paths_sort(pxi_paths *paths)
{
    if (paths->count == 0)
        return;
    qsort(paths->items, paths->count, sizeof *paths->items, by_bytes);
    size_t kept = 1;
    for (size_t index = 1; index < paths->count; index++) {
        if (strcmp(paths->items[index], paths->items[kept - 1]) == 0)
            free(paths->items[index]);
        else
            paths->items[kept++] = paths->items[index];
    }
    paths->count = kept;
}

void pxi_paths_release(pxi_paths *paths)
{
    while (paths->count)
        free(paths->items[--paths->count]);
    free(paths->items);
    paths->items = NULL;
}

const char *pxi_image_extension(const char *path)
{
    static const char *const endings[] = {".png", ".exr", ".hdr", ".jpg",  ".jpeg", ".bmp",
                                          ".tga", ".ppm", ".pgm", ".pbm",  ".pnm",  ".pam",
                                          ".gif", ".tif", ".pfm", ".tiff", ".webp", ".avif"};
    const char *dot = strrchr(path, '.');
    for (size_t index = 0; dot && dot > path && dot[-1] != '/' && index < PXI_COUNT(endings);
         index++)
        if (strcasecmp(dot, endings[index]) == 0)
            return dot;
    return path + strlen(path);
}

bool pxi_is_image_file(const char *path)
{
    // macOS leaves "._NAME" beside each file it archives, and a killed write leaves its temporary.
    const char *name = basename(path);
    if (strncmp(name, "._", 2) == 0 || strncmp(name, ".pixinspect-", 12) == 0)
        return false;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return false;
    if (*pxi_image_extension(path))
        return true;
    pxi_image *image = exists ? pxi_image_open(path, NULL) : NULL;
    pxi_image_close(image);
    return image != NULL;
}

bool pxi_is_unsearched(const char *folder_name)
{
    return strcmp(folder_name, ".git") == 0 || strcmp(folder_name, PXI_EVIDENCE_FOLDER) == 0 ||
           strcmp(folder_name, PXI_SCRATCH_FOLDER) == 0 ||
           strcmp(folder_name, PXI_REPORT_FOLDER) == 0 ||
           strcmp(folder_name, PXI_FAILURES_FOLDER) == 0;
}

static bool see_entry(FTS *walk, FTSENT *entry, const char *folder, const pxi_listing *listing,
                      pxi_paths *paths, pxi_error *error)
{
    switch (entry->fts_info) {
    case FTS_D:
        if (entry->fts_level > 0 && (listing->shallow || pxi_is_unsearched(entry->fts_name)))
            fts_set(walk, entry, FTS_SKIP);
        return true;
    case FTS_DP:
    case FTS_DC:
        return true;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        errno = entry->fts_errno;
        return pxi_fail_errno(error, "%s: cannot read", entry->fts_path);
    default:
        if (entry->fts_level == 0)
            return pxi_fail(error, "%s: not a directory", folder);
        const char *relative = entry->fts_path + strlen(folder);
        return !(listing->wanted ? listing->wanted : pxi_is_image_file)(entry->fts_path) ||
               pxi_paths_add(paths, relative + strspn(relative, "/"), error);
    }
}

bool pxi_list_files(const char *folder, const pxi_listing *listing, pxi_paths *paths,
                    pxi_error *error)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return pxi_fail_errno(error, "%s: cannot read", folder);
    bool sound = true;
    for (FTSENT *entry; sound && (errno = 0, entry = fts_read(walk));)
        sound = see_entry(walk, entry, folder, listing, paths, error);
    if (sound && errno)
        sound = pxi_fail_errno(error, "%s: cannot read", folder);
    fts_close(walk);
    pxi_paths_sort(paths);
    return sound;
}

bool pxi_is_inner_path(const char *path)
{
    for (const char *letter = path; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            return false;
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") >= length)
            return false;
        if (!*(path += length))
            return true;
    }
}

const char *pxi_path_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}
