#include "inspector/goldens/store_lock.h"

#include <sys/file.h>

static bool remove_abandoned_files(const char *folder, pxi_error *error)
{
    pxi_paths files = {0};
    bool listed =
        pxi_list_files(folder, &(pxi_listing){.wanted = pxi_is_abandoned_output}, &files, error);
    for (size_t index = 0; index < files.count; index++) {
        char *path = path_join(folder, files.items[index]);
        unlink(path);
        free(path);
    }
    pxi_paths_release(&files);
    return listed;
}

// The lock is on the folder itself, so that there is no file to leave behind or to commit.
bool store_lock_take_only(store_lock *self, const char *folder, pxi_error *error)
{
    for (;;) {
        *self = (store_lock){.made_folder = access(folder, F_OK) != 0};
        if (!pxi_make_directories(folder, error))
            return false;
        self->file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (self->file < 0 && errno == ENOENT)
            continue;
        if (self->file < 0)
            return pxi_fail_errno(error, "%s: cannot open", folder);
        self->folder = folder;
        // A network file system that cannot lock a folder refuses at once, and goes without.
        while (flock(self->file, LOCK_EX) != 0 && errno == EINTR)
            continue;
        // The last holder removes a folder that it made and left empty.
        struct stat held, named;
        if (fstat(self->file, &held) == 0 && stat(folder, &named) == 0 &&
            held.st_ino == named.st_ino)
            return true;
        close(self->file);
    }
}

bool store_lock_take(store_lock *self, const char *folder, pxi_error *error)
{
    return store_lock_take_only(self, folder, error) && remove_abandoned_files(folder, error);
}

void store_lock_release(store_lock *self)
{
    if (self->folder && self->made_folder)
        rmdir(self->folder);
    if (self->folder)
        close(self->file);
    *self = (store_lock){0};
}
