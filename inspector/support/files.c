#include "inspector/support/files.h"

#include "inspector/support/support.h"

#include <ftw.h>
#include <nettle/base16.h>
#include <nettle/version.h>

digest digest_finish(struct sha256_ctx *state)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
    digest sum = {""};
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(state, bytes);
#else
    sha256_digest(state, sizeof bytes, bytes);
#endif
    base16_encode_update(sum.text, sizeof bytes, bytes);
    return sum;
}

digest digest_of(const void *bytes, size_t size)
{
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, size, bytes);
    return digest_finish(&state);
}

// Reads a whole file, copying it to `to` and summing it in `sum`. Either may be NULL.
static bool read_through(const char *path, FILE *to, digest *sum, pxi_error *error)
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
    bool read = read_through(path, NULL, sum, error);
    // Callers treat an unreadable file as changed, so a lack of memory must stop the tool.
    must_not_lack_memory(read ? 0 : errno);
    return read;
}

static bool copy_into(const char *from, pxi_output *output, digest *sum, pxi_error *error)
{
    bool copied =
        read_through(from, output->stream, sum, error) && pxi_output_commit(output, error);
    pxi_output_discard(output);
    return copied;
}

bool file_copy(const char *from, const char *to, digest *sum, pxi_error *error)
{
    pxi_output output;
    return pxi_make_parent_directories(to, error) && pxi_output_open(&output, to, error) &&
           copy_into(from, &output, sum, error);
}

bool file_replace_link(const char *from, const char *link, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open_own(&output, link, error))
        return false;
    output.durable = true;
    return copy_into(from, &output, NULL, error);
}

bool log_copy(const char *from, const char *to, pxi_error *error)
{
    text_builder log;
    bool copied = read_through(from, text_builder_open(&log), NULL, error);
    char *text = text_builder_finish(&log);
    pxi_output output;
    copied =
        copied && pxi_make_parent_directories(to, error) && pxi_output_open(&output, to, error);
    if (copied) {
        secrets_write_hidden(output.stream, text, log.size);
        copied = pxi_output_commit(&output, error);
    }
    free(text);
    return copied;
}

char *file_first_line(const char *folder, const char *name, int size)
{
    char *path = path_join(folder, name), *line = must_allocate((size_t)size, 1);
    FILE *stream = path_is_plain_file(path) ? fopen(path, "rbe") : NULL;
    if (stream && fgets(line, size, stream))
        line[strcspn(line, "\r\n")] = '\0';
    if (stream)
        fclose(stream);
    free(path);
    return line;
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

void remove_empty_folders(const char *top, const char *file)
{
    char *folder = must_copy(file);
    bool removed = true;
    for (char *slash; removed && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        char *path = path_join(top, folder);
        removed = rmdir(path) == 0;
        free(path);
    }
    free(folder);
}
