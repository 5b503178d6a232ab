#include "inspector/goldens/git_listing.h"

#include "image/file_types.h"

#define MODE_OF_LINK "120000"
#define MODE_OF_SUBMODULE "160000"

typedef struct listing {
    snapshot *into;
    const char *top; // of the outermost checkout
    bool is_of_named_images;
    // The folders that are being listed have the number 1. A link back to one is passed over.
    string_map open_folders;
    pxi_error *error;
} listing;

static bool is_wanted(const listing *self, const char *file)
{
    char *parts = must_copy(file), *rest = parts;
    bool is_searched = true;
    for (const char *part; (part = strsep(&rest, "/"));)
        is_searched &= !pxi_is_unsearched(part);
    free(parts);
    return is_searched && (!self->is_of_named_images || pxi_file_type_by_name(file));
}

static void add_file(listing *self, const char *file, snapshot_file found)
{
    found.file = must_copy(file);
    LIST_ADD(self->into->files, found);
}

// `git ls-tree` gives records of the form "MODE TYPE ID\tPATH".
static git_id id_in_record(const char *record)
{
    git_id id = {""};
    sscanf(record, "%*s %*s %64s", id.text);
    return id;
}

static bool list_committed(listing *self, git_repository *repository, const git_id *commit,
                           const char *path, const char *shown_as);

static bool fail_not_checked_out(listing *self, const git_repository *outer, const char *folder)
{
    char *git = git_command_for(outer);
    pxi_error_set(self->error,
                  "the submodule %s is not checked out; run `%s submodule update --init`", folder,
                  git);
    free(git);
    return false;
}

// Lists `rest` in the submodule that a record names, and that lies at `path`.
static bool list_submodule(listing *self, const git_repository *outer, const char *record,
                           const char *path, const char *rest, const char *shown_as)
{
    char *folder = path_join(outer->top, path);
    const git_id commit = id_in_record(record);
    git_repository *inner = NULL;
    bool listed = (path_exists(folder, ".git") || fail_not_checked_out(self, outer, folder)) &&
                  (inner = snapshot_open_repository(self->into, folder, self->error)) &&
                  revision_check_fetched(inner, &commit, self->error) &&
                  list_committed(self, inner, &commit, rest, shown_as);
    free(folder);
    return listed;
}

// To git, a path that lies in a submodule does not exist.
static bool list_through_submodule(listing *self, git_repository *repository, const git_id *commit,
                                   const char *path, const char *shown_as)
{
    bool ok = true;
    for (const char *rest = path; ok && *rest; rest += *rest == '/') {
        rest = strchrnul(rest, '/');
        char *start = must_have(strndup(path, (size_t)(rest - path)));
        char *record =
            git_line(repository->top,
                     (char *[]){"ls-tree", (char *)commit->text, "--", start, NULL}, self->error);
        ok = record &&
             (!text_starts_with(record, MODE_OF_SUBMODULE) ||
              list_submodule(self, repository, record, start, rest + (*rest == '/'), shown_as));
        free(record);
        free(start);
    }
    return ok;
}

static bool list_tree(listing *self, git_repository *repository, const git_id *commit,
                      const git_id *tree, const char *folder, const char *shown_as)
{
    map_entry *open = string_map_add(&self->open_folders, tree->text);
    if (open->number)
        return true;
    open->number = 1;
    string_list records = {0};
    bool ok = git_ask(repository->top, (char *[]){"ls-tree", "-r", "-z", (char *)tree->text, NULL},
                      &records, self->error);
    for (size_t index = 0; ok && index < records.count; index++) {
        const char *record = records.items[index], *name = strchr(record, '\t') + 1;
        if (!is_wanted(self, name))
            continue;
        char *path = path_join(folder, name), *file = path_join(shown_as, name);
        if (text_starts_with(record, MODE_OF_LINK))
            ok = list_committed(self, repository, commit, path, file);
        else if (text_starts_with(record, MODE_OF_SUBMODULE))
            ok = list_submodule(self, repository, record, path, "", file);
        else
            add_file(self, file,
                     (snapshot_file){.blob = id_in_record(record), *commit, repository});
        free(file);
        free(path);
    }
    string_list_release(&records);
    open->number = 0;
    return ok;
}

// `shown_as` is "" for the folder of goldens itself.
static bool list_committed(listing *self, git_repository *repository, const git_id *commit,
                           const char *path, const char *shown_as)
{
    git_object found;
    bool read = git_read(repository, commit, path, &found, self->error);
    free(found.data);
    if (!read)
        return false;
    if (found.kind == GIT_FOLDER)
        return list_tree(self, repository, commit, &found.id, path, shown_as);
    if (!*shown_as && found.kind == GIT_ABSENT)
        return list_through_submodule(self, repository, commit, path, shown_as);
    if (!*shown_as)
        return pxi_fail(self->error, "in %s, %s leads to no folder of the repository",
                        self->into->label, path);
    add_file(self, shown_as,
             found.kind == GIT_FILE ? (snapshot_file){.blob = found.id, *commit, repository}
                                    : (snapshot_file){0});
    return true;
}

// What lies elsewhere has no history. Nor may a pull request's link bring it into a report.
static bool is_in_checkout(const listing *self, const char *path)
{
    char *own = path_join(self->top, ".git");
    bool inside = path_is_inside(path, self->top) && !path_is_inside(path, own);
    free(own);
    return inside;
}

static bool list_on_disk(listing *self, const char *folder, const char *shown_as);

// `git ls-files -t` gives records of the form "TAG PATH". The tag S marks a file that a sparse
// checkout leaves out, which must not look as if it had been removed.
static bool add_on_disk(listing *self, git_repository *repository, const char *record,
                        const char *path, const char *file)
{
    struct stat status;
    if (lstat(path, &status) != 0 && *record == 'S')
        return pxi_fail(self->error,
                        "the sparse checkout leaves out %s; add its folder with `git "
                        "sparse-checkout add`, or compare two revisions",
                        file);
    if (lstat(path, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR ||
               pxi_fail_errno(self->error, "%s: cannot read", path);
    if (!is_in_checkout(self, path))
        add_file(self, file, (snapshot_file){0});
    else if (path_is_plain_file(path))
        add_file(self, file,
                 (snapshot_file){.path = must_copy(path), .commit = {"HEAD"}, repository});
    else
        return list_on_disk(self, path, file);
    return true;
}

static bool list_on_disk(listing *self, const char *folder, const char *shown_as)
{
    char *real = path_resolve(folder);
    map_entry *open = string_map_add(&self->open_folders, real);
    free(real);
    if (open->number)
        return true;
    open->number = 1;
    // Git starts in the folder, so that it finds the repository which holds it. If the folder is
    // absent, a listing from further up may tell why.
    char *start = git_nearest_folder(open->key);
    const char *rest = pxi_path_below(open->key, start);
    string_list records = {0};
    git_repository *repository = snapshot_open_repository(self->into, start, self->error);
    bool ok = repository && git_ask(start,
                                    (char *[]){"ls-files", "-z", "-t", "--cached", "--others",
                                               "--exclude-standard", NULL},
                                    &records, self->error);
    for (size_t index = 0; ok && index < records.count; index++) {
        const char *record = records.items[index], *name = record + strlen("S ");
        const char *inner = rest ? pxi_path_below(name, rest) : name;
        char *path = path_join(start, name), *file = path_join(shown_as, or_empty(inner));
        if (text_equals(name, "./")) // git's word for the submodule that it was started in
            ok = fail_not_checked_out(self, repository, start);
        else if (inner && is_wanted(self, inner))
            ok = add_on_disk(self, repository, record, path, file);
        free(file);
        free(path);
    }
    string_list_release(&records);
    free(start);
    open->number = 0;
    return ok;
}

bool git_list(git_repository *repository, const revision *at, const char *folder, snapshot *into,
              pxi_error *error)
{
    listing self = {into, repository->top, .is_of_named_images = !folder, .error = error};
    char *path = path_join(repository->top, or_empty(folder));
    bool listed = at->is_working_tree ? list_on_disk(&self, path, "")
                                      : !*at->id.text || list_committed(&self, repository, &at->id,
                                                                        or_empty(folder), "");
    string_map_release(&self.open_folders);
    free(path);
    return listed;
}
