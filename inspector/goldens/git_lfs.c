#include "inspector/goldens/git_lfs.h"

#include "inspector/results/checkout.h"

#define POINTER_START "version https://git-lfs"
#define SUM_KEY "\noid sha256:"
enum {
    LONGEST_POINTER = 1024
};

bool lfs_parse_pointer(git_bytes content, digest *sum)
{
    const size_t length = sizeof sum->text - 1;
    const char *key =
        content.size < LONGEST_POINTER && text_starts_with(content.data, POINTER_START)
            ? strstr(content.data, SUM_KEY)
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
    return lfs_parse_pointer((git_bytes){start, size}, sum);
}

static bool find_objects(git_repository *repository, pxi_error *error)
{
    char *named = git_line(repository->top, (char *[]){"config", "lfs.storage", NULL}, error);
    if (!named)
        return false;
    char *storage = path_join(repository->git_folder, *named ? named : "lfs");
    repository->lfs_objects = path_join(storage, "objects");
    free(storage);
    free(named);
    return true;
}

// "origin" if there is such a remote, and else the first. The caller frees it.
static char *usual_remote(const git_repository *repository)
{
    string_list remotes = {0};
    git_ask(repository->top, (char *[]){"remote", NULL}, &remotes, &(pxi_error){""});
    const char *chosen = NULL;
    FOR_EACH (char *const, name, remotes)
        chosen = !chosen || strcmp(*name, "origin") == 0 ? *name : chosen;
    char *copy = must_copy(chosen ? chosen : "origin");
    string_list_release(&remotes);
    return copy;
}

static void fail_unfetched(git_repository *repository, const char *commit, pxi_error *error)
{
    if (!repository->remote)
        repository->remote = usual_remote(repository);
    char *line = must_copy("git");
    char *here = checkout_top("."), *program = process_find("git-lfs", NULL, NULL, NULL);
    if (!text_equals(here, repository->top)) {
        command_line_add(&line, "-C");
        command_line_add(&line, repository->top);
    }
    text_append(&line, " lfs fetch");
    command_line_add(&line, repository->remote);
    command_line_add(&line, commit ? commit : "--all");
    pxi_error_set(error, "its picture is in Git LFS and has not been fetched; %srun `%s`",
                  program ? "" : "git-lfs is not installed, so install it and ", line);
    free(program);
    free(here);
    free(line);
}

char *lfs_find_object(git_repository *repository, const digest *sum, const char *commit,
                      pxi_error *error)
{
    if (!repository->lfs_objects && !find_objects(repository, error))
        return NULL;
    char *path = must_format("%s/%.2s/%.2s/%s", repository->lfs_objects, sum->text, sum->text + 2,
                             sum->text);
    if (path_is_plain_file(path))
        return path;
    free(path);
    fail_unfetched(repository, commit, error);
    return NULL;
}
