#include "inspector/goldens/git_tree.h"

// Git's other modes are those of stat().
#define MODE_OF_SUBMODULE 0160000
enum {
    MOST_LINKS_FOLLOWED = 40
};

typedef struct tree_node {
    struct tree_node *parent;
    char *path;
    unsigned mode;
    git_id id;
    git_repository *repository;
    const char *commit; // of that repository
    char *target;       // of a link, once it has been read
    LIST_OF(struct tree_node *) children;
    bool is_read, is_being_listed;
} tree_node;

static tree_node *add_node(git_tree *self, tree_node node)
{
    tree_node *added = DUPLICATE(&node);
    LIST_ADD(self->nodes, added);
    string_map_add(&self->by_path, added->path)->pointer = added;
    return added;
}

git_tree git_tree_of(git_repository *repository, const git_id *commit)
{
    git_tree self = {0};
    if (*commit->text) {
        self.root = add_node(&self, (tree_node){.path = must_copy(""),
                                                .mode = S_IFDIR,
                                                .id = *commit,
                                                .repository = repository});
        self.root->commit = self.root->id.text;
    }
    return self;
}

void git_tree_release(git_tree *self)
{
    FOR_EACH (tree_node *, node, self->nodes) {
        free((*node)->path);
        free((*node)->target);
        free((*node)->children.items);
        free(*node);
    }
    FOR_EACH (git_repository *, submodule, self->submodules)
        git_close(*submodule);
    free(self->submodules.items);
    free(self->nodes.items);
    string_map_release(&self->by_path);
    *self = (git_tree){0};
}

static bool is_folder(const tree_node *node)
{
    return node && (S_ISDIR(node->mode) || node->mode == MODE_OF_SUBMODULE);
}

static bool enter_submodule(git_tree *self, tree_node *node, pxi_error *error)
{
    char *folder = path_join(self->root->repository->top, node->path);
    char *quoted = shell_quote(folder);
    git_repository *submodule = NULL;
    if (path_exists(folder, ".git"))
        submodule = git_open(folder, error);
    else
        pxi_error_set(error,
                      "the submodule %s is not checked out; run `git submodule update --init %s`",
                      node->path, quoted);
    free(quoted);
    free(folder);
    if (!submodule)
        return false;
    LIST_ADD(self->submodules, submodule);
    node->repository = submodule;
    node->commit = node->id.text;
    return true;
}

static bool fail_absent(const tree_node *node, pxi_error *error)
{
    char *quoted = shell_quote(node->repository->top);
    if (node->mode == MODE_OF_SUBMODULE)
        pxi_error_set(error,
                      "the submodule %s lacks the commit %s; run `git -C %s fetch origin %s`",
                      node->path, node->id.text, quoted, node->id.text);
    else
        pxi_error_set(error, "the repository lacks the object %s, for %s", node->id.text,
                      node->path);
    free(quoted);
    return false;
}

static bool read_node(const tree_node *node, git_bytes *content, pxi_error *error)
{
    char *name = must_format("%s%s", node->id.text, is_folder(node) ? "^{tree}" : "");
    bool read = git_read(node->repository, name, content, error) &&
                (content->data || fail_absent(node, error));
    free(name);
    return read;
}

// Each entry is its mode in octal, a space, its name, a zero, and the bytes of its id.
static bool add_children(git_tree *self, tree_node *folder, git_bytes tree, pxi_error *error)
{
    size_t id_size = strlen(folder->id.text) / 2;
    for (char *at = tree.data, *end = at + tree.size; at < end;) {
        tree_node child = {folder, .mode = (unsigned)strtoul(at, &at, 8),
                           .repository = folder->repository, .commit = folder->commit};
        const char *name = at + (*at == ' ');
        at += strlen(at) + 1;
        if (end - at < (ptrdiff_t)id_size || !*name || strchr(name, '/') ||
            strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            return pxi_fail(error, "the tree %s is damaged; `git fsck` says how", folder->id.text);
        for (size_t index = 0; index < id_size; index++)
            sprintf(child.id.text + 2 * index, "%02x", (unsigned char)*at++);
        child.path = path_join(folder->path, name);
        tree_node *added = add_node(self, child);
        LIST_ADD(folder->children, added);
    }
    return true;
}

static bool read_folder(git_tree *self, tree_node *folder, pxi_error *error)
{
    git_bytes tree = {0};
    folder->is_read =
        folder->is_read ||
        ((folder->mode != MODE_OF_SUBMODULE || enter_submodule(self, folder, error)) &&
         read_node(folder, &tree, error) && add_children(self, folder, tree, error));
    free(tree.data);
    return folder->is_read;
}

static bool follow_path(git_tree *self, tree_node **node, const char *path, unsigned *links,
                        pxi_error *error);

// Replaces a link by what it leads to, which is NULL if the revision has no such thing.
static bool follow_link(git_tree *self, tree_node **node, unsigned *links, pxi_error *error)
{
    tree_node *link = *node;
    if (!link || !S_ISLNK(link->mode))
        return true;
    git_bytes content;
    if (!link->target) {
        if (!read_node(link, &content, error))
            return false;
        link->target = content.data;
    }
    const char *path = link->target;
    *node = link->parent;
    if (*path == '/') {
        path = pxi_path_below(path, self->root->repository->top);
        *node = self->root;
    }
    if (!path || ++*links > MOST_LINKS_FOLLOWED)
        *node = NULL;
    return !*node || follow_path(self, node, path, links, error);
}

// Moves from a folder along a path, and ends at NULL if that leads nowhere.
static bool follow_path(git_tree *self, tree_node **node, const char *path, unsigned *links,
                        pxi_error *error)
{
    char *parts = must_copy(path), *rest = parts;
    bool ok = true;
    for (const char *part; ok && *node && (part = strsep(&rest, "/"));) {
        if (!is_folder(*node)) {
            *node = NULL;
        } else if (strcmp(part, "..") == 0) {
            *node = (*node)->parent;
        } else if (*part && strcmp(part, ".") != 0 && (ok = read_folder(self, *node, error))) {
            char *child = path_join((*node)->path, part);
            const map_entry *found = string_map_find(&self->by_path, child);
            free(child);
            *node = found ? found->pointer : NULL;
            ok = follow_link(self, node, links, error);
        }
    }
    free(parts);
    return ok;
}

bool git_tree_read_file(git_tree *self, const char *path, git_bytes *content, pxi_error *error)
{
    tree_node *node = self->root;
    *content = (git_bytes){0};
    return follow_path(self, &node, path, &(unsigned){0}, error) &&
           (!node || is_folder(node) || read_node(node, content, error));
}

// A link to a folder that is being listed is passed over, as it is on disk.
static bool list_below(git_tree *self, tree_node *folder, const char *shown_as, snapshot *into,
                       pxi_error *error)
{
    if (folder->is_being_listed)
        return true;
    bool ok = read_folder(self, folder, error);
    folder->is_being_listed = true;
    for (size_t index = 0; ok && index < folder->children.count; index++) {
        tree_node *entry = folder->children.items[index], *node = entry;
        const char *name = pxi_file_name(entry->path);
        char *file = path_join(shown_as, name);
        ok = follow_link(self, &node, &(unsigned){0}, error);
        if (ok && is_folder(node))
            ok = pxi_is_unsearched(name) || list_below(self, node, file, into, error);
        else if (ok && node)
            LIST_ADD(into->files,
                     (snapshot_file){must_copy(file), .blob = node->id,
                                     .repository = node->repository, .commit = node->commit});
        else if (ok)
            LIST_ADD(into->files,
                     (snapshot_file){must_copy(file), .broken_link = must_copy(entry->target)});
        free(file);
    }
    folder->is_being_listed = false;
    return ok;
}

bool git_tree_list(git_tree *self, const char *folder, snapshot *into, pxi_error *error)
{
    tree_node *node = self->root;
    return follow_path(self, &node, folder, &(unsigned){0}, error) &&
           (!is_folder(node) || list_below(self, node, "", into, error));
}
