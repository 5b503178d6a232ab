#include "inspector/suite/file/sharing.h"

#include "inspector/results/checkout.h"
#include "inspector/suite/file/yaml.h"

#include <fts.h>

enum {
    DEEPEST_SEARCH = 5 // levels below each starting folder
};

static const char *ending_of(const char *name)
{
    return or_empty(strrchr(name, '.'));
}

static bool is_named_as_suite(const char *name, const suite *own)
{
    const char *ending = ending_of(name);
    return *ending &&
           (words_contain(".yml .yaml", ending) || strcmp(ending, ending_of(own->file)) == 0);
}

static void add_files_below(char *root, const char *goldens, const suite *own, pxi_paths *files)
{
    FTS *walk = must_have(
        fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL));
    for (FTSENT *entry; (errno = 0, entry = fts_read(walk));) {
        const char *name = entry->fts_name;
        if (entry->fts_info == FTS_D &&
            (entry->fts_level == DEEPEST_SEARCH || pxi_is_unsearched(name) ||
             strcmp(name, "node_modules") == 0 || strcmp(entry->fts_path, goldens) == 0))
            fts_set(walk, entry, FTS_SKIP);
        else if (is_named_as_suite(name, own) ||
                 (entry->fts_level == 1 && !pxi_file_type_by_name(name)))
            must_add_path(files, entry->fts_path);
        must_not_lack_memory(entry->fts_errno);
    }
    must_not_lack_memory(errno);
    fts_close(walk);
}

// Lists the files that could be other suite files. It looks beside this suite file, beside the
// goldens, in the current directory and at the top of the checkout, and for YAML files below those.
static pxi_paths find_candidates(const suite *source, const char *goldens)
{
    char *starts[] = {path_resolve(source->folder), path_parent(goldens), path_resolve("."),
                      checkout_top(source->folder)};
    pxi_paths roots = {0}, files = {0};
    for (size_t index = 0; index < PXI_COUNT(starts); index++) {
        if (starts[index])
            must_add_path(&roots, starts[index]);
        free(starts[index]);
    }
    pxi_paths_sort(&roots);
    for (size_t index = 0; index < roots.count; index++)
        add_files_below(roots.items[index], goldens, source, &files);
    pxi_paths_release(&roots);
    pxi_paths_sort(&files);
    return files;
}

static bool has_line_of_tests(const char *path)
{
    FILE *stream = fopen(path, "rbe");
    must_not_lack_memory(stream ? 0 : errno);
    char line[256];
    bool found = false;
    while (stream && !found && fgets(line, sizeof line, stream))
        found = text_starts_with(line, "tests:");
    if (stream)
        fclose(stream);
    return found;
}

// A file with a mistake may not have got as far as naming its goldens. It is then taken to share
// them if it lies beside this suite or beside the goldens, or if a variable says where they are.
static bool may_share(const suite *own, const char *goldens, const char *path)
{
    suite other;
    errno = 0;
    if (!suite_load(&other, path, &(pxi_error){""}))
        must_not_lack_memory(errno);
    const node *root = other.tree ? other.tree->root : NULL, *tests = node_get(root, "tests");
    bool is_suite = root ? tests && tests->kind == NODE_LIST && tests->count &&
                               node_get(tests->values[0], "name")
                         : is_named_as_suite(path, own) && has_line_of_tests(path);
    const node *named = node_get(root, "goldens");
    bool may_be_anywhere = named && strstr(named->text, "{env:");
    char *theirs = other.goldens ? path_resolve(other.goldens) : NULL;
    char *folder = path_parent(path), *beside_goldens = path_parent(goldens);
    bool shares = is_suite && (theirs ? name_within(theirs, goldens) || name_within(goldens, theirs)
                                      : may_be_anywhere || pxi_same_file(folder, own->folder) ||
                                            pxi_same_file(folder, beside_goldens));
    free(beside_goldens);
    free(folder);
    free(theirs);
    suite_release(&other);
    return shares;
}

// Suites that share their goldens are taken to share a folder that stands in for those, too.
static bool shares_replaced_goldens(const suite *own, const char *path)
{
    char *replaced = own->own_goldens ? path_resolve(own->own_goldens) : NULL;
    bool shares = replaced && may_share(own, replaced, path);
    free(replaced);
    return shares;
}

static bool list_goldens_in_use(const plan *whole, const char *suite_file, golden_use *uses,
                                pxi_paths *in_use, pxi_error *error)
{
    const suite_choice choice = {.file = suite_file,
                                 .variant = whole->choice.variant,
                                 .goldens = shares_replaced_goldens(&whole->source, suite_file)
                                                ? whole->choice.goldens
                                                : NULL};
    plan other;
    bool ok = plan_open_unlisted(&other, choice, error) && plan_list_goldens(&other, error);
    bool *used = ok ? uses(&other) : NULL;
    char *folder = ok ? path_resolve(other.store.folder) : NULL;
    for (size_t index = 0; ok && index < other.store.count; index++)
        if (used[index])
            paths_add_joined(in_use, folder, other.store.goldens[index].file);
    pxi_paths_sort(in_use);
    free(folder);
    free(used);
    plan_release(&other);
    return ok || pxi_fail(error, "%s may use these goldens too, and cannot be read: %s", suite_file,
                          error->message);
}

static void find_suites(sharing *self, const suite *own, const char *goldens)
{
    pxi_paths candidates = find_candidates(own, goldens);
    char *here = path_resolve(".");
    for (size_t index = 0; index < candidates.count; index++) {
        const char *path = candidates.items[index], *below = pxi_path_below(path, here);
        if (path_is_plain_file(path) && !pxi_same_file(path, own->file) &&
            (may_share(own, goldens, path) || shares_replaced_goldens(own, path)))
            must_add_path(&self->suites, below ? below : path);
    }
    free(here);
    pxi_paths_release(&candidates);
}

bool sharing_find(sharing *self, const plan *whole, golden_use *uses, pxi_error *error)
{
    const pxi_store *store = &whole->store;
    *self = (sharing){.users = must_allocate(store->count + 1, sizeof *self->users)};
    char *goldens = path_resolve(store->folder);
    find_suites(self, &whole->source, goldens);
    bool ok = true;
    for (size_t other = 0; ok && other < self->suites.count; other++) {
        pxi_paths in_use = {0};
        ok = list_goldens_in_use(whole, self->suites.items[other], uses, &in_use, error);
        for (size_t index = 0; index < store->count; index++) {
            char *path = path_join(goldens, store->goldens[index].file);
            if (paths_find(&in_use, path))
                self->users[index] = self->suites.items[other];
            free(path);
        }
        pxi_paths_release(&in_use);
    }
    free(goldens);
    return ok;
}

void sharing_release(sharing *self)
{
    pxi_paths_release(&self->suites);
    free(self->users);
}
