#include "inspector/results/checkout.h"

#define POINTER_START "gitdir: "

SCHEMA(checkout, {"id", VALUE(checkout, id)}, {"head", VALUE(checkout, head)});

char *checkout_top(const char *folder)
{
    char *place = path_resolve(folder);
    for (char *slash; (slash = strrchr(place, '/')); *slash = '\0') {
        if (path_exists(place, ".git"))
            return place;
    }
    free(place);
    return NULL;
}

checkout *checkout_describe(const char *folder)
{
    char *top = checkout_top(folder);
    if (!top)
        return NULL;
    // In a worktree or a submodule, .git is a file that names the real folder.
    char *pointer = file_first_line(top, ".git", PATH_MAX);
    bool points = text_starts_with(pointer, POINTER_START);
    char *git_folder = path_join(top, points ? pointer + strlen(POINTER_START) : ".git");
    char *head = file_first_line(git_folder, "HEAD", PATH_MAX), host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, strlen(host), (const uint8_t *)host);
    sha256_update(&state, strlen(top), (const uint8_t *)top);
    checkout *described =
        DUPLICATE(&(checkout){must_copy(digest_finish(&state).text), text_as_utf8(head)});
    free(head);
    free(git_folder);
    free(pointer);
    free(top);
    return described;
}

bool checkout_has_switched(const checkout *of_run, const checkout *now)
{
    return of_run && now && text_equals(of_run->id, now->id) &&
           !text_equals(of_run->head, now->head);
}
