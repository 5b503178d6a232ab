#include "base/file.h"

#include "base/os/files.h"
#include "base/os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_START ".pixinspect-"

const char *pxi_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static int folder_length(const char *path)
{
    return (int)(pxi_file_name(path) - path);
}

// Tries names beside the target, because rename() is atomic only within one file system, until
// `create` makes a file of one.
static bool name_temporary(pxi_output *output, bool (*create)(pxi_output *, const char *name))
{
    static atomic_uint serial;
    do {
        char *name =
            pxi_format_text(NULL, "%.*s" TEMPORARY_START "%d-%u.tmp", folder_length(output->path),
                            output->path, (int)getpid(), atomic_fetch_add(&serial, 1));
        if (!name)
            return false;
        if (create(output, name))
            output->temporary_path = name;
        else
            free(name);
    } while (!output->temporary_path && errno == EEXIST);
    return output->temporary_path != NULL;
}

static bool create_named(pxi_output *output, const char *name)
{
    return (output->stream = fopen(name, "wbxe")) != NULL;
}

static bool create_unnamed(pxi_output *output)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(output->path), output->path);
    int file = pxi_create_unnamed_file(folder);
    if (file >= 0 && !(output->stream = fdopen(file, "wb")))
        close(file);
    return output->unnamed = output->stream != NULL;
}

static bool link_unnamed(pxi_output *output, const char *name)
{
    return pxi_link_unnamed_file(fileno(output->stream), name);
}

bool pxi_is_abandoned_output(const char *path)
{
    const char *name = pxi_file_name(path);
    if (strncmp(name, TEMPORARY_START, strlen(TEMPORARY_START)) != 0)
        return false;
    char *rest;
    long writer = strtol(name + strlen(TEMPORARY_START), &rest, 10);
    return writer > 0 && writer <= INT_MAX &&
           strcmp(rest + strspn(rest, "-0123456789"), ".tmp") == 0 && kill((pid_t)writer, 0) != 0 &&
           errno == ESRCH;
}

static bool open_output(pxi_output *output, const char *path, bool through_link, pxi_error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool in_place = exists && !S_ISREG(status.st_mode);
    *output = (pxi_output){.path = exists && !in_place && through_link ? realpath(path, NULL)
                                                                       : strdup(path)};
    if (output->path && in_place)
        output->stream = fopen(path, "wbe");
    else if (output->path && (through_link || !create_unnamed(output)))
        name_temporary(output, create_named);
    if (output->stream)
        return true;
    pxi_fail_errno(error, "%s: cannot write", path);
    pxi_output_discard(output);
    return false;
}

bool pxi_output_open(pxi_output *output, const char *path, pxi_error *error)
{
    return open_output(output, path, true, error);
}

bool pxi_output_open_own(pxi_output *output, const char *path, pxi_error *error)
{
    return open_output(output, path, false, error);
}

bool pxi_output_commit(pxi_output *output, pxi_error *error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (written && output->durable && (output->temporary_path || output->unnamed))
        written = fsync(fileno(output->stream)) == 0;
    if (written && output->unnamed)
        written = name_temporary(output, link_unnamed);
    if (written) {
        written = fclose(output->stream) == 0;
        output->stream = NULL;
    }
    if (written && output->temporary_path)
        written = rename(output->temporary_path, output->path) == 0;
    if (written) {
        free(output->temporary_path);
        output->temporary_path = NULL;
    } else {
        pxi_fail_errno(error, "%s: cannot write", output->path);
    }
    pxi_output_discard(output);
    return written;
}

void pxi_output_discard(pxi_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary_path)
        unlink(output->temporary_path);
    free(output->temporary_path);
    free(output->path);
    *output = (pxi_output){0};
}

bool pxi_write_file(const char *path, const void *data, size_t size, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    fwrite(data, 1, size, output.stream);
    return pxi_output_commit(&output, error);
}

bool pxi_make_parent_directories(const char *path, pxi_error *error)
{
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    char *parent = strndup(path, (size_t)(slash - path));
    bool made = parent ? pxi_make_directories(parent, error) : pxi_fail_memory(error);
    free(parent);
    return made;
}

bool pxi_make_directories(const char *path, pxi_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode) || pxi_fail(error, "%s: not a directory", path);
    if (!pxi_make_parent_directories(path, error))
        return false;
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           pxi_fail_errno(error, "%s: cannot create the directory", path);
}

bool pxi_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
