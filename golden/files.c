#include "golden/files.h"

#include "base/file.h"
#include "base/size.h"
#include "golden/portable.h"
#include "image/file_types.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool pxi_paths_add(pxi_paths *paths, const char *path, pxi_error *error)
{
    // The room doubles whenever the count reaches a power of two.
    if ((paths->count & (paths->count - 1)) == 0) {
        char **grown = realloc(paths->items, (2 * paths->count + 1) * sizeof *grown);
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
    const pxi_file_type *type = pxi_file_type_by_name(path);
    const char *ending = type ? strrchr(path, '.') : NULL;
    return ending && !pxi_extension_is_rare(type, ending) ? ending : path + strlen(path);
}

// macOS leaves "._NAME" beside each file it archives, and a killed write leaves its temporary.
static bool is_litter(const char *path)
{
    const char *name = pxi_file_name(path);
    return strncmp(name, "._", 2) == 0 || strncmp(name, ".pixinspect-", 12) == 0;
}

// A file that cannot be read may be an image, so it counts as one.
static bool may_hold_image(const char *path)
{
    uint8_t start[PXI_FILE_START_SIZE] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    ssize_t size = read(file, start, sizeof start);
    close(file);
    return size < 0 || pxi_file_type_by_content(start, (size_t)size);
}

bool pxi_is_image_file(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (is_litter(path) || (exists && !S_ISREG(status.st_mode)))
        return false;
    return pxi_file_type_by_name(path) || (exists && may_hold_image(path));
}

bool pxi_is_unsearched(const char *folder_name)
{
    return strcmp(folder_name, ".git") == 0 || strcmp(folder_name, PXI_EVIDENCE_FOLDER) == 0 ||
           strcmp(folder_name, PXI_SCRATCH_FOLDER) == 0 ||
           strcmp(folder_name, PXI_REPORT_FOLDER) == 0 ||
           strcmp(folder_name, PXI_RECEIPTS_FOLDER) == 0 ||
           strcmp(folder_name, PXI_FAILURES_FOLDER) == 0;
}

static const char *relative_path(const FTSENT *entry, const char *folder)
{
    const char *relative = entry->fts_path + strlen(folder);
    return relative + strspn(relative, "/");
}

static bool is_entered(const FTSENT *entry, const char *folder, const pxi_listing *listing)
{
    if (!listing->towards)
        return !pxi_is_unsearched(entry->fts_name);
    for (const char *const *path = listing->towards; *path; path++)
        if (pxi_path_below(*path, relative_path(entry, folder)))
            return true;
    // A variant's name may be what makes a file's name too long.
    return pxi_is_continued_folder(entry->fts_name);
}

static bool see_entry(FTS *walk, FTSENT *entry, const char *folder, const pxi_listing *listing,
                      pxi_paths *paths, pxi_error *error)
{
    switch (entry->fts_info) {
    case FTS_D:
        if (entry->fts_level > 0 && !is_entered(entry, folder, listing))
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
        const char *relative = relative_path(entry, folder);
        if ((listing->wanted ? listing->wanted : pxi_is_image_file)(entry->fts_path))
            return pxi_paths_add(paths, relative, error);
        return !listing->left_out || is_litter(relative) ||
               pxi_paths_add(listing->left_out, relative, error);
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
    if (listing->left_out)
        pxi_paths_sort(listing->left_out);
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
