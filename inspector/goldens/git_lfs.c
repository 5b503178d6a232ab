#include "inspector/goldens/git_lfs.h"

#define POINTER_START "version https://git-lfs"
#define SUM_KEY "\noid sha256:"
enum {
    LONGEST_POINTER = 1024
};

bool lfs_parse_pointer(const char *bytes, size_t size, digest *sum)
{
    const size_t length = sizeof sum->text - 1;
    const char *key = size < LONGEST_POINTER && text_starts_with(bytes, POINTER_START)
                          ? strstr(bytes, SUM_KEY)
                          : NULL;
    if (!key || strspn(key + strlen(SUM_KEY), "0123456789abcdef") != length)
        return false;
    *sum = (digest){""};
    memcpy(sum->text, key + strlen(SUM_KEY), length);
    return true;
}

bool lfs_read_pointer(const char *path, digest *sum)
{
    char start[LONGEST_POINTER + 1] = "";
    FILE *stream = path_is_plain_file(path) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    size_t size = fread(start, 1, LONGEST_POINTER, stream);
    fclose(stream);
    return lfs_parse_pointer(start, size, sum);
}

char *lfs_find_object(const git_repository *repository, const digest *sum, const char *commit,
                      pxi_error *error)
{
    char *path = must_format("%s/%.2s/%.2s/%s", repository->lfs_objects, sum->text, sum->text + 2,
                             sum->text);
    if (path_is_plain_file(path))
        return path;
    free(path);
    char *git = git_command_for(repository);
    pxi_error_set(
        error, "its picture is in Git LFS and has not been fetched; run `%s lfs fetch origin %s`",
        git, *commit ? commit : "--all");
    free(git);
    return NULL;
}
