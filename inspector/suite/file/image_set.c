#include "inspector/suite/file/image_set.h"

#include "inspector/suite/file/glob.h"
#include "inspector/suite/file/yaml.h"

static void add_image(image_set *set, const char *path, const char *relative)
{
    char *name = path_stem(relative);
    must_add_path(&set->paths, path);
    must_add_path(&set->names, name);
    free(name);
}

// `prefix` goes before the name of each.
static bool add_folder(image_set *set, const char *folder, const char *prefix, pxi_error *error)
{
    pxi_paths files = {0}, others = {0};
    bool listed = pxi_list_files(folder, &(pxi_listing){.left_out = &others}, &files, error);
    paths_add_below(&set->left_out, folder, &others);
    pxi_paths_release(&others);
    for (size_t index = 0; index < files.count; index++) {
        char *path = path_join(folder, files.items[index]);
        char *relative = path_join(prefix, files.items[index]);
        add_image(set, path, relative);
        free(relative);
        free(path);
    }
    pxi_paths_release(&files);
    return listed;
}

typedef struct entry {
    char *name, *path;
} entry;

static int by_name(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

// Sorts, and drops what two patterns both matched.
static bool put_in_order(image_set *set, pxi_error *error)
{
    size_t count = set->names.count, kept = 0, pair[2];
    entry *all = must_allocate(count + 1, sizeof *all);
    for (size_t index = 0; index < count; index++)
        all[index] = (entry){set->names.items[index], set->paths.items[index]};
    qsort(all, count, sizeof *all, by_name);
    for (size_t index = 0; index < count; index++) {
        if (index + 1 < count && by_name(&all[index], &all[index + 1]) == 0) {
            free(all[index].name);
            free(all[index].path);
        } else {
            set->names.items[kept] = all[index].name;
            set->paths.items[kept++] = all[index].path;
        }
    }
    free(all);
    set->names.count = set->paths.count = kept;
    for (size_t index = 0; index < kept; index++)
        if (!name_check(set->names.items[index], error))
            return false;
    return !names_collide(set->names.items, kept, false, pair) ||
           pxi_fail(error,
                    "the names of %s and %s collide, since case and extension are ignored; rename "
                    "one of them",
                    set->paths.items[pair[0]], set->paths.items[pair[1]]);
}

bool image_set_of_folder(image_set *set, const char *folder, pxi_error *error)
{
    *set = (image_set){0};
    return add_folder(set, folder, "", error) && put_in_order(set, error);
}

static bool add_matches(image_set *set, const glob_scope *scope, const char *pattern,
                        pxi_error *error)
{
    pxi_paths matches = {0};
    size_t fixed = glob_fixed_length(scope, pattern), before = set->paths.count;
    bool ok = glob_require(scope, pattern, &matches, error);
    for (size_t index = 0; ok && index < matches.count; index++) {
        const char *spelt = matches.items[index];
        char *path = path_join(scope->folder, spelt);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            ok = add_folder(set, path, strcmp(spelt, pattern) == 0 ? "" : spelt + fixed, error);
        else if (pxi_is_image_file(path))
            add_image(set, path, spelt + fixed);
        else
            must_add_path(&set->left_out, path);
        free(path);
    }
    pxi_paths_release(&matches);
    return ok && (set->paths.count > before ||
                  pxi_fail(error, "'%s' matches nothing that is an image", pattern));
}

bool image_set_check_apart(const image_set *set, const char *goldens, pxi_error *error)
{
    char *store = realpath(goldens, NULL);
    bool apart = true;
    for (size_t index = 0; store && apart && index < set->paths.count; index++) {
        char *path = realpath(set->paths.items[index], NULL);
        apart = !path || !pxi_path_below(path, store) ||
                pxi_fail(error, "%s is among the goldens; name the images that your build makes",
                         set->paths.items[index]);
        free(path);
    }
    free(store);
    return apart;
}

bool image_set_of_patterns(image_set *set, const suite *source, const recipe *made,
                           pxi_error *error)
{
    *set = (image_set){0};
    const glob_scope scope = {source->folder, source->goldens, source->own_goldens};
    case_command filled = case_command_of(made, NULL);
    size_t next = 0;
    bool ok = true;
    while (ok && next < filled.subject.count)
        ok = add_matches(set, &scope, filled.subject.items[next++], error);
    case_command_release(&filled);
    return (ok && put_in_order(set, error) && image_set_check_apart(set, scope.excluded, error)) ||
           fail_at(source->tree, node_item(made->values.chosen->test->subject, next - 1), error,
                   "images: %s", error->message);
}

const char *image_set_find(const image_set *set, const char *name)
{
    char **found = paths_find(&set->names, name);
    return found ? set->paths.items[found - set->names.items] : NULL;
}

void image_set_release(image_set *set)
{
    pxi_paths_release(&set->paths);
    pxi_paths_release(&set->names);
    pxi_paths_release(&set->left_out);
}
