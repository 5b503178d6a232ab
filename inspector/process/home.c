#include "inspector/process/home.h"

#include "inspector/process/environment.h"

#include <dirent.h>

typedef enum base_folder {
    FOLDER_CONFIG,
    FOLDER_DATA,
    FOLDER_STATE,
    FOLDER_CACHE,
    FOLDER_HOME,
} base_folder;

static const struct {
    const char *variable, *below_home;
} base_folders[] = {
    [FOLDER_CONFIG] = {"XDG_CONFIG_HOME", "/.config"},
    [FOLDER_DATA] = {"XDG_DATA_HOME", "/.local/share"},
    [FOLDER_STATE] = {"XDG_STATE_HOME", "/.local/state"},
    [FOLDER_CACHE] = {"XDG_CACHE_HOME", "/.cache"},
    [FOLDER_HOME] = {"HOME", ""},
};

// What belongs to the machine and not to the program, and so stays in the user's own home. Without
// a variable to say so, the new home gets a symbolic link.
static const struct kept_place {
    base_folder base;
    const char *path, *variable;
} kept_places[] = {
    {FOLDER_HOME, "/.Xauthority", "XAUTHORITY"},
    {FOLDER_CACHE, "", "MESA_SHADER_CACHE_DIR"},
    {FOLDER_CACHE, "/nvidia", "__GL_SHADER_DISK_CACHE_PATH"},
    {FOLDER_CONFIG, "/vulkan", NULL},
    {FOLDER_DATA, "/vulkan", NULL},
    {FOLDER_HOME, "/.local", "PYTHONUSERBASE"},
    {FOLDER_HOME, "/.cargo", "CARGO_HOME"},
    {FOLDER_HOME, "/.rustup", "RUSTUP_HOME"},
};

// A folder that is being copied. Both paths are absolute, and `from` has no symbolic link in it.
typedef struct copying {
    const char *from, *to;
    const struct copying *outer;
} copying;

static bool copy_entry(const copying *entry, pxi_error *error);

// A link into a folder that is being copied leads into the copy. What any other leads to is copied
// in its place, so that nothing can be written through it. A broken link is left out.
static bool copy_link(const copying *link, pxi_error *error)
{
    char *target = realpath(link->from, NULL);
    if (!target)
        return true;
    const copying *holder = link->outer;
    while (holder && !path_is_inside(target, holder->from))
        holder = holder->outer;
    char *inside = holder ? must_format("%s%s", holder->to, target + strlen(holder->from)) : NULL;
    bool copied = inside ? symlink(inside, link->to) == 0 ||
                               pxi_fail_errno(error, "%s: cannot copy", link->from)
                         : copy_entry(&(copying){target, link->to, link->outer}, error);
    free(inside);
    free(target);
    return copied;
}

static bool copy_folder(const copying *folder, pxi_error *error)
{
    if (!pxi_make_directories(folder->to, error))
        return false;
    if (path_is_inside(folder->to, folder->from))
        return pxi_fail(error, "%s holds the temporary folder that it would be copied to",
                        folder->from);
    DIR *listing = opendir(folder->from);
    if (!listing)
        return pxi_fail_errno(error, "%s: cannot open", folder->from);
    bool copied = true;
    for (const struct dirent *entry; copied && (entry = readdir(listing));) {
        if (text_equals(entry->d_name, ".") || text_equals(entry->d_name, ".."))
            continue;
        char *from = path_join(folder->from, entry->d_name);
        char *to = path_join(folder->to, entry->d_name);
        copied = copy_entry(&(copying){from, to, folder}, error);
        free(from);
        free(to);
    }
    closedir(listing);
    return copied;
}

// The copy can be written to even if the model cannot. Sockets and pipes are left out.
static bool copy_entry(const copying *entry, pxi_error *error)
{
    struct stat status;
    if (lstat(entry->from, &status) != 0)
        return pxi_fail_errno(error, "%s: cannot open", entry->from);
    if (S_ISLNK(status.st_mode))
        return copy_link(entry, error);
    if (S_ISDIR(status.st_mode))
        return copy_folder(entry, error);
    if (S_ISCHR(status.st_mode)) // such as /dev/null, behind a link
        return symlink(entry->from, entry->to) == 0 ||
               pxi_fail_errno(error, "%s: cannot copy", entry->from);
    if (!S_ISREG(status.st_mode))
        return true;
    const struct timespec times[] = {status.st_atim, status.st_mtim};
    return file_copy(entry->from, entry->to, NULL, error) &&
           ((chmod(entry->to, (status.st_mode & ACCESSPERMS) | S_IWUSR) == 0 &&
             utimensat(AT_FDCWD, entry->to, times, 0) == 0) ||
            pxi_fail_errno(error, "%s: cannot copy", entry->from));
}

static bool copy_model(const char *model, const char *home, pxi_error *error)
{
    char *from = realpath(model, NULL);
    bool copied = from ? copy_folder(&(copying){from, home, NULL}, error)
                       : pxi_fail_errno(error, "%s: cannot open", model);
    free(from);
    return copied || pxi_fail(error, "the home folder cannot be copied: %s", error->message);
}

// NULL if the environment does not say where it is.
static char *users_folder(const string_list *environment, base_folder base)
{
    const char *named = or_empty(environment_get(environment, base_folders[base].variable));
    const char *home = or_empty(environment_get(environment, "HOME"));
    return *named == '/'  ? must_copy(named)
           : *home == '/' ? must_format("%s%s", home, base_folders[base].below_home)
                          : NULL;
}

static void keep_place(const struct kept_place *place, const char *home, string_list *environment)
{
    char *path = users_folder(environment, place->base);
    if (!path)
        return;
    text_append(&path, "%s", place->path);
    // Mesa makes its own cache, on a machine that has none yet too.
    bool is_there = access(path, F_OK) == 0 || !*place->path;
    if (is_there && !place->variable) {
        char *link = must_format("%s%s%s", home, base_folders[place->base].below_home, place->path);
        (void)!symlink(path, link); // the model's own folder wins
        free(link);
    } else if (is_there && !environment_get(environment, place->variable)) {
        environment_set(environment, place->variable, path);
    }
    free(path);
}

bool home_make(const char *home, const char *model, string_list *environment, pxi_error *error)
{
    bool made = !model || copy_model(model, home, error);
    string_list paths = {0};
    for (size_t i = 0; made && i < PXI_COUNT(base_folders); i++) {
        string_list_take(&paths, must_format("%s%s", home, base_folders[i].below_home));
        made = pxi_make_directories(paths.items[i], error);
    }
    for (size_t i = 0; made && i < PXI_COUNT(kept_places); i++)
        keep_place(&kept_places[i], home, environment);
    for (size_t i = 0; made && i < paths.count; i++)
        environment_set(environment, base_folders[i].variable, paths.items[i]);
    string_list_release(&paths);
    return made;
}
