#include "inspector/support/files.h"

#include "base/file.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/secrets.h"

#include <errno.h>
#include <ftw.h>
#include <nettle/base16.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

digest digest_finish(struct sha256_ctx *state)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
    digest sum = {""};
    sha256_digest(state, sizeof bytes, bytes);
    base16_encode_update(sum.text, sizeof bytes, bytes);
    return sum;
}

// `to` and `sum` may each be NULL.
static bool pour(const char *path, FILE *to, digest *sum, pxi_error *error)
{
    FILE *from = fopen(path, "rbe");
    if (!from)
        return pxi_fail_errno(error, "%s: cannot open", path);
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t buffer[1 << 15];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, from)) > 0;) {
        if (sum)
            sha256_update(&state, size, buffer);
        if (to)
            fwrite(buffer, 1, size, to);
    }
    bool whole = !ferror(from) || pxi_fail_errno(error, "%s: cannot read", path);
    fclose(from);
    if (sum)
        *sum = digest_finish(&state);
    return whole;
}

bool file_digest(const char *path, digest *sum, pxi_error *error)
{
    errno = 0;
    bool read = pour(path, NULL, sum, error);
    // Callers take a file that cannot be read for one that has changed.
    must_not_lack_memory(read ? 0 : errno);
    return read;
}

bool file_copy(const char *from, const char *to, digest *sum, pxi_error *error)
{
    pxi_output output;
    if (!pxi_make_parent_directories(to, error) || !pxi_output_open(&output, to, error))
        return false;
    bool copied = pour(from, output.stream, sum, error) && pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return copied;
}

bool log_copy(const char *from, const char *to, pxi_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *memory = must_have(open_memstream(&text, &size));
    bool copied = pour(from, memory, NULL, error) && (!ferror(memory) || pxi_fail_memory(error));
    fclose(memory);
    pxi_output output;
    copied =
        copied && pxi_make_parent_directories(to, error) && pxi_output_open(&output, to, error);
    if (copied) {
        secrets_write_hidden(output.stream, must_have(text), size);
        copied = pxi_output_commit(&output, error);
    }
    free(text);
    return copied;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool remove_tree(const char *path, pxi_error *error)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           pxi_fail_errno(error, "%s: cannot remove", path);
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
