#include "inspector/goldens/history.h"

#include "image/file_types.h"
#include "inspector/goldens/destination.h"
#include "inspector/goldens/git_listing.h"
#include "inspector/suite/file/suite.h"

// The goldens may lie in a submodule. The revisions are those of the checkout that the user is in.
static git_repository *open_repository(const char *goldens, pxi_error *error)
{
    char *folder = git_nearest_folder(goldens);
    git_repository *found = git_open(folder, error);
    free(folder);
    while (found && found->superproject && !path_is_inside(".", found->top)) {
        git_repository *outer = git_open(found->superproject, error);
        git_close(found);
        found = outer;
    }
    if (!found)
        pxi_error_set(error, "cannot read the history of %s: %s", goldens, error->message);
    return found;
}

// A path as it is from the top of the repository, or NULL if it lies outside. If it names a link,
// that is left for each revision to follow, since it may have led elsewhere.
static char *from_top(const history *self, const char *path)
{
    const char *top = self->repository->top;
    char *parent = path_parent(path), *real = path_resolve(parent);
    char *link = path_join(real, pxi_file_name(path)), *resolved = path_resolve(path);
    struct stat status;
    const char *full =
        name_within(real, top) && lstat(link, &status) == 0 && S_ISLNK(status.st_mode) ? link
                                                                                       : resolved;
    char *inner = name_within(full, top) ? must_copy(or_empty(pxi_path_below(full, top))) : NULL;
    free(resolved);
    free(link);
    free(real);
    free(parent);
    return inner;
}

// A revision whose suite file is absent, or cannot be read, is taken to have had today's folder.
static bool find_folder(history *self, side which, const char *suite_file, pxi_error *error)
{
    const revision *at = &self->revisions[which];
    char *file = suite_file && *at->id.text ? from_top(self, suite_file) : NULL;
    git_object text = {0};
    suite then = {0};
    bool found = !file || git_read(self->repository, &at->id, file, &text, error);
    bool is_stated = found && text.kind == GIT_FILE &&
                     suite_parse(&then, suite_file, text.data, text.size, &(pxi_error){""});
    const char *folder = is_stated ? then.goldens : self->goldens;
    found = found && ((self->folders[which] = from_top(self, folder)) ||
                      pxi_fail(error, "in %s the goldens were in %s, outside the repository",
                               at->label, folder));
    suite_release(&then);
    free(text.data);
    free(file);
    return found;
}

// If `path` is FOLDER/REST and `other` is OTHER/REST, gives OTHER for the caller to free.
static char *other_folder(const char *path, const char *folder, const char *other)
{
    const char *rest = pxi_path_below(path, folder);
    size_t length = rest && strlen(other) > strlen(rest) ? strlen(other) - strlen(rest) - 1 : 0;
    return length && other[length] == '/' && strcmp(other + length + 1, rest) == 0
               ? must_have(strndup(other, length))
               : NULL;
}

// Where git sees that files of the folder on one side lie on the other, or NULL.
static bool ask_where_moved(history *self, side known, char **folder, pxi_error *error)
{
    char *before = self->revisions[SIDE_BEFORE].id.text,
         *after = self->revisions[SIDE_AFTER].id.text;
    string_list renames = {0};
    bool asked = git_ask(self->repository->top,
                         (char *[]){*after ? "diff-tree" : "diff-index", "-z", "-M100%",
                                    "--diff-filter=R", "--name-status", *after ? "-r" : "--cached",
                                    before, *after ? after : NULL, NULL},
                         &renames, error);
    // Each rename is three strings: its status, and its path on each side.
    for (size_t at = 1; !*folder && at + SIDE_AFTER < renames.count; at += 1 + SIDE_COUNT)
        *folder = other_folder(renames.items[at + known], self->folders[known],
                               renames.items[at + !known]);
    string_list_release(&renames);
    return asked;
}

// The folder has moved only if nothing stayed behind. Otherwise some files were merely taken out of
// another folder.
static bool follow_move(history *self, side lacking, pxi_error *error)
{
    const side known = !lacking;
    const revision *after = &self->revisions[SIDE_AFTER];
    if (!*self->revisions[SIDE_BEFORE].id.text || !(*after->id.text || after->is_working_tree))
        return true;
    char *folder = NULL;
    snapshot stayed = {.label = self->sides[known].label};
    bool ok =
        ask_where_moved(self, known, &folder, error) &&
        (!folder || git_list(self->repository, &self->revisions[known], folder, &stayed, error));
    if (ok && folder && stayed.files.count == 0)
        ok = git_list(self->repository, &self->revisions[lacking], folder, &self->sides[lacking],
                      error);
    snapshot_release(&stayed);
    free(folder);
    return ok;
}

// A new golden that git ignores is no change, but its author expects to see it.
static bool warn_of_ignored(const char *folder, pxi_error *error)
{
    string_list ignored = {0};
    bool asked =
        access(folder, F_OK) != 0 ||
        git_ask(folder,
                (char *[]){"ls-files", "-z", "--others", "--ignored", "--exclude-standard", NULL},
                &ignored, error);
    size_t count = 0;
    const char *example = NULL;
    FOR_EACH (char *const, file, ignored)
        if (pxi_file_type_by_name(*file) && count++ == 0)
            example = *file;
    if (example)
        terminal_warn("left out %s image%s that git ignores, such as %s", format_count(count).text,
                      plural(count), example);
    string_list_release(&ignored);
    return asked;
}

static bool list_sides(history *self, const char *suite_file, pxi_error *error)
{
    for (side which = 0; which < SIDE_COUNT; which++) {
        self->sides[which].label = self->revisions[which].label;
        if ((self->goldens && !find_folder(self, which, suite_file, error)) ||
            !git_list(self->repository, &self->revisions[which], self->folders[which],
                      &self->sides[which], error))
            return false;
    }
    if (self->goldens && self->revisions[SIDE_AFTER].is_working_tree &&
        !warn_of_ignored(self->goldens, error))
        return false;
    bool had = self->sides[SIDE_BEFORE].files.count, has = self->sides[SIDE_AFTER].files.count;
    if (!had && !has)
        return pxi_fail(error, "neither %s nor %s has any images in %s",
                        self->sides[SIDE_BEFORE].label, self->sides[SIDE_AFTER].label,
                        self->goldens ? self->goldens : self->repository->top);
    return had == has || !self->goldens || follow_move(self, had ? SIDE_AFTER : SIDE_BEFORE, error);
}

bool history_open(history *self, const changes_request *request, pxi_error *error)
{
    *self = (history){0};
    if (request->goldens_folder)
        self->goldens = name_as_typed(request->goldens_folder);
    else if (request->suite_file &&
             !(self->goldens = goldens_folder_of_suite(request->suite_file, error)))
        return false;
    return (self->repository = open_repository(self->goldens ? self->goldens : ".", error)) &&
           revisions_resolve(self->repository, request->revisions, &self->revisions[SIDE_BEFORE],
                             &self->revisions[SIDE_AFTER], error) &&
           list_sides(self, request->suite_file, error);
}

void history_close(history *self)
{
    for (side which = 0; which < SIDE_COUNT; which++) {
        snapshot_release(&self->sides[which]);
        free(self->revisions[which].label);
        free(self->folders[which]);
    }
    git_close(self->repository);
    free(self->goldens);
}
