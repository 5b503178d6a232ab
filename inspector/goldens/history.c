#include "inspector/goldens/history.h"

#include "inspector/goldens/destination.h"
#include "inspector/suite/file/suite.h"

// The goldens may lie in a submodule. The revisions are those of the checkout that the user is in.
static git_repository *open_repository(const char *goldens, pxi_error *error)
{
    char *folder = path_resolve(goldens);
    while (access(folder, F_OK) != 0 || path_is_plain_file(folder)) {
        char *parent = path_parent(folder);
        free(folder);
        folder = parent;
    }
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

// A path as it is from the top of the repository, or NULL if it lies outside. Links in the
// repository are left for each revision to follow, since they may have led elsewhere.
static char *from_top(const history *self, const char *path)
{
    const char *top = self->repository->top, *rest = path;
    char *inner = NULL;
    for (; !inner && rest; rest = *rest ? strchrnul(rest + 1, '/') : NULL) {
        char *start = must_format("%s%.*s", *path == '/' ? "/" : "./", (int)(rest - path), path);
        char *real = path_resolve(start);
        if (name_within(real, top) && !text_starts_with(rest, "..") && !strstr(rest, "/.."))
            inner = must_format("%s/%s", real + strlen(top), rest);
        free(real);
        free(start);
    }
    char *parts = inner, *tidy = inner ? must_copy("") : NULL;
    for (const char *part; (part = strsep(&parts, "/"));)
        if (*part && strcmp(part, ".") != 0)
            text_append(&tidy, "%s%s", *tidy ? "/" : "", part);
    free(inner);
    return tidy;
}

// A revision whose suite file is absent, or cannot be read, is taken to have had today's folder.
static bool find_folder(history *self, side which, const char *suite_file, pxi_error *error)
{
    char *file = suite_file ? from_top(self, suite_file) : NULL;
    git_bytes text = {0};
    suite then = {0};
    bool found = !file || git_tree_read_file(&self->trees[which], file, &text, error);
    bool is_stated =
        text.data && suite_parse(&then, suite_file, text.data, text.size, &(pxi_error){""});
    const char *folder = is_stated ? then.goldens : self->goldens;
    found = found && ((self->folders[which] = from_top(self, folder)) ||
                      pxi_fail(error, "in %s the goldens were in %s, outside the repository",
                               self->revisions[which].label, folder));
    suite_release(&then);
    free(text.data);
    free(file);
    return found;
}

static bool list_folder(history *self, side which, const char *folder, snapshot *into,
                        pxi_paths *ignored, pxi_error *error)
{
    if (!self->revisions[which].is_working_tree)
        return git_tree_list(&self->trees[which], folder, into, error);
    char *path = path_join(self->repository->top, folder);
    bool listed = snapshot_add_working_tree(into, path, self->repository->top, ignored, error);
    free(path);
    FOR_EACH (snapshot_file, file, into->files)
        file->commit = "HEAD";
    return listed;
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
static bool follow_move(history *self, side lacking, pxi_paths *ignored, pxi_error *error)
{
    const side known = !lacking;
    const revision *after = &self->revisions[SIDE_AFTER];
    if (!*self->revisions[SIDE_BEFORE].id.text || !(*after->id.text || after->is_working_tree))
        return true;
    char *folder = NULL;
    snapshot stayed = {0};
    bool ok = ask_where_moved(self, known, &folder, error) &&
              (!folder || list_folder(self, known, folder, &stayed, ignored, error));
    if (ok && folder && stayed.files.count == 0) {
        text_set(&self->folders[lacking], folder);
        ok = list_folder(self, lacking, folder, &self->sides[lacking], ignored, error);
    }
    snapshot_release(&stayed);
    free(folder);
    return ok;
}

static bool list_sides(history *self, const char *suite_file, pxi_paths *ignored, pxi_error *error)
{
    for (side which = 0; which < SIDE_COUNT; which++) {
        self->trees[which] = git_tree_of(self->repository, &self->revisions[which].id);
        self->sides[which] = (snapshot){self->revisions[which].label, .checkout = self->goldens};
        if (!find_folder(self, which, suite_file, error) ||
            !list_folder(self, which, self->folders[which], &self->sides[which], ignored, error))
            return false;
    }
    bool had = self->sides[SIDE_BEFORE].files.count, has = self->sides[SIDE_AFTER].files.count;
    if (!had && !has)
        return pxi_fail(error, "neither %s nor %s has any goldens in %s%s",
                        self->sides[SIDE_BEFORE].label, self->sides[SIDE_AFTER].label,
                        self->goldens, ignored->count ? ", apart from those that git ignores" : "");
    return had == has || follow_move(self, had ? SIDE_AFTER : SIDE_BEFORE, ignored, error);
}

bool history_open(history *self, const changes_request *request, pxi_error *error)
{
    *self = (history){.goldens = request->suite_file
                                     ? goldens_folder_of_suite(request->suite_file, error)
                                     : name_as_typed(request->goldens_folder)};
    pxi_paths ignored = {0};
    bool opened =
        self->goldens && (self->repository = open_repository(self->goldens, error)) &&
        revisions_resolve(self->repository, request->revisions, &self->revisions[SIDE_BEFORE],
                          &self->revisions[SIDE_AFTER], error) &&
        list_sides(self, request->suite_file, &ignored, error);
    if (opened && ignored.count)
        terminal_warn("left out %s image%s that git ignores, such as %s",
                      format_count(ignored.count).text, plural(ignored.count),
                      pxi_path_below(ignored.items[0], self->repository->top));
    pxi_paths_release(&ignored);
    return opened;
}

void history_close(history *self)
{
    for (side which = 0; which < SIDE_COUNT; which++) {
        snapshot_release(&self->sides[which]);
        git_tree_release(&self->trees[which]);
        free(self->revisions[which].label);
        free(self->folders[which]);
    }
    git_close(self->repository);
    free(self->goldens);
}
