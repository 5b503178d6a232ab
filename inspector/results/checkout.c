#include "inspector/results/checkout.h"

#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define POINTER_START "gitdir: "

char *checkout_top(const char *folder)
{
    char *place = path_resolve(folder);
    for (char *slash; (slash = strrchr(place, '/')); *slash = '\0') {
        char *mark = path_join(place, ".git");
        bool is_top = access(mark, F_OK) == 0;
        free(mark);
        if (is_top)
            return place;
    }
    free(place);
    return NULL;
}

// Empty if there is no such file. The caller frees it.
static char *first_line(const char *folder, const char *name)
{
    char *path = path_join(folder, name), line[PATH_MAX] = "";
    FILE *stream = path_is_plain_file(path) ? fopen(path, "rbe") : NULL;
    if (stream && fgets(line, sizeof line, stream))
        line[strcspn(line, "\r\n")] = '\0';
    if (stream)
        fclose(stream);
    free(path);
    return must_copy(line);
}

json_t *checkout_describe(const char *folder)
{
    char *top = checkout_top(folder);
    if (!top)
        return NULL;
    // In a worktree or a submodule, .git is a file that names the real folder.
    char *pointer = first_line(top, ".git");
    bool points = strncmp(pointer, POINTER_START, strlen(POINTER_START)) == 0;
    char *git_folder = path_join(top, points ? pointer + strlen(POINTER_START) : ".git");
    char *head = first_line(git_folder, "HEAD"), host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, strlen(host), (const uint8_t *)host);
    sha256_update(&state, strlen(top), (const uint8_t *)top);
    json_t *described =
        json_pack("{s:s, s:o}", "id", digest_finish(&state).text, "head", json_text(head));
    free(head);
    free(git_folder);
    free(pointer);
    free(top);
    return described;
}

bool checkout_has_switched(const json_t *of_run, const json_t *now)
{
    return now && strcmp(json_get_text(of_run, "id"), json_get_text(now, "id")) == 0 &&
           strcmp(json_get_text(of_run, "head"), json_get_text(now, "head")) != 0;
}
