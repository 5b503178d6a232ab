#include "inspector/goldens/move.h"

#include "golden/portable.h"

bool goldens_need_moving(pxi_goldens goldens)
{
    FOR_EACH (const pxi_golden, golden, goldens)
        if (!pxi_is_portable_path(golden->file))
            return true;
    return false;
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static void find_real_paths(golden_mover *self)
{
    const pxi_store *store = self->store;
    if (self->real_paths)
        return;
    self->real_paths = must_allocate(store->count, sizeof *self->real_paths);
    for (size_t index = 0; index < store->count; index++) {
        char *path = path_join(store->folder, store->goldens[index].file);
        self->real_paths[index] = path_resolve(path);
        string_map_add(&self->uses, self->real_paths[index])->number++;
        free(path);
    }
}

// The innermost symbolic link among the folders of `file` that `other` does not lie in, or NULL.
// The caller frees it.
static char *find_linked_folder(const char *store, const char *file, const char *other)
{
    char *folder = must_copy(file), *link = NULL;
    for (char *slash; !link && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        char *path = path_join(store, folder);
        link = !pxi_path_below(other, folder) && is_link(path) ? must_copy(path) : NULL;
        free(path);
    }
    free(folder);
    return link;
}

// Moving a file out of a linked folder would take it from whatever else uses that folder.
static bool check_no_linked_folder(const golden_mover *self, const char *file, const char *other,
                                   pxi_error *error)
{
    char *link = find_linked_folder(self->store->folder, file, other);
    bool none =
        !link || pxi_fail(error,
                          "%s is a link to a folder, so its goldens cannot be moved or deleted; "
                          "replace the link by a copy",
                          link);
    free(link);
    return none;
}

// Calls `visit` for the golden, and for each other one that is the same file through links.
static bool visit_aliases(const golden_mover *self, const pxi_golden *golden,
                          bool (*visit)(const golden_mover *, const pxi_golden *alias,
                                        const pxi_golden *golden, pxi_error *),
                          pxi_error *error)
{
    const pxi_store *store = self->store;
    const char *real = self->real_paths[golden - store->goldens];
    if (string_map_find(&self->uses, real)->number == 1)
        return visit(self, golden, golden, error);
    for (size_t index = 0; index < store->count; index++)
        if (strcmp(self->real_paths[index], real) == 0 &&
            !visit(self, &store->goldens[index], golden, error))
            return false;
    return true;
}

static bool check_alias(const golden_mover *self, const pxi_golden *alias, const pxi_golden *golden,
                        pxi_error *error)
{
    return check_no_linked_folder(self, alias->file, golden->file, error);
}

// A link that moved, or whose target did, might lead nowhere. So it first becomes a copy.
static bool replace_link(const golden_mover *self, const pxi_golden *alias,
                         const pxi_golden *golden, pxi_error *error)
{
    const pxi_store *store = self->store;
    char *path = path_join(store->folder, alias->file);
    bool replaced =
        !is_link(path) || file_replace_link(self->real_paths[golden - store->goldens], path, error);
    free(path);
    return replaced;
}

static bool check_movable(const golden_mover *self, const pxi_golden *golden, const char *file,
                          pxi_error *error)
{
    char *path = path_join(self->store->folder, file);
    struct stat status;
    bool movable = (lstat(path, &status) != 0 ||
                    pxi_fail(error, "%s is in the way of %s", path, golden->file)) &&
                   check_no_linked_folder(self, golden->file, file, error) &&
                   visit_aliases(self, golden, check_alias, error);
    free(path);
    return movable;
}

static bool move_file(const golden_mover *self, const pxi_golden *golden, const char *file,
                      golden_move_list *moved, pxi_error *error)
{
    const char *store = self->store->folder;
    char *from = path_join(store, golden->file), *to = path_join(store, file);
    bool done = self->dry_run ||
                (visit_aliases(self, golden, replace_link, error) &&
                 pxi_make_parent_directories(to, error) &&
                 (rename(from, to) == 0 || pxi_fail_errno(error, "%s: cannot move", from)));
    if (done)
        LIST_ADD(*moved, (golden_move){secrets_hidden(from), secrets_hidden(to)});
    if (done && !self->dry_run)
        remove_empty_folders(store, golden->file);
    free(to);
    free(from);
    return done;
}

bool move_files(golden_mover *self, pxi_goldens files, const string_list *targets,
                golden_move_list *moved, pxi_error *error)
{
    find_real_paths(self);
    bool ok = pxi_goldens_check(self->store, files, error);
    for (size_t index = 0; ok && index < targets->count; index++)
        ok = strcmp(files.items[index].file, targets->items[index]) == 0 ||
             check_movable(self, &files.items[index], targets->items[index], error);
    // Alternatives go first, since one that is left behind by its golden is refused as stale.
    for (size_t left = targets->count; ok && left > 0; left--)
        ok = strcmp(files.items[left - 1].file, targets->items[left - 1]) == 0 ||
             move_file(self, &files.items[left - 1], targets->items[left - 1], moved, error);
    return ok;
}

bool move_image(golden_mover *self, const char *name, golden_move_list *moved, pxi_error *error)
{
    pxi_goldens files = pxi_store_named(self->store, name);
    if (!goldens_need_moving(files))
        return true;
    string_list targets = {0};
    FOR_EACH (const pxi_golden, golden, files)
        string_list_take(&targets, must_have(pxi_portable_path(golden->file, NULL)));
    bool ok = move_files(self, files, &targets, moved, error);
    string_list_release(&targets);
    return ok;
}

bool delete_file(golden_mover *self, const pxi_golden *golden, pxi_error *error)
{
    find_real_paths(self);
    char *path = path_join(self->store->folder, golden->file);
    bool deleted = check_no_linked_folder(self, golden->file, "", error) &&
                   visit_aliases(self, golden, check_alias, error) &&
                   (self->dry_run ||
                    (visit_aliases(self, golden, replace_link, error) &&
                     (unlink(path) == 0 || pxi_fail_errno(error, "%s: cannot delete", path))));
    if (deleted && !self->dry_run)
        remove_empty_folders(self->store->folder, golden->file);
    free(path);
    return deleted;
}

void golden_mover_release(golden_mover *self)
{
    for (size_t index = 0; self->real_paths && index < self->store->count; index++)
        free(self->real_paths[index]);
    free(self->real_paths);
    string_map_release(&self->uses);
}
