#include "inspector/process/private_folder.h"

#include <dirent.h>
#include <sys/file.h>

#define AS_FOLDER (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
enum {
    MAX_RUNS_OF_A_NAME = 1000
};

// Follows no symbolic link. A program may have made its folders read-only.
static void empty(int folder)
{
    _Alignas(struct dirent64) char entries[1024];
    fchmod(folder, S_IRWXU);
    lseek(folder, 0, SEEK_SET);
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            const char *name = entry->d_name;
            at += entry->d_reclen;
            if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
                unlinkat(folder, name, 0) == 0 || errno != EISDIR)
                continue;
            (void)!fchmodat(folder, name, S_IRWXU, 0);
            int inner = openat(folder, name, AS_FOLDER);
            if (inner >= 0) {
                empty(inner);
                close(inner);
            }
            unlinkat(folder, name, AT_REMOVEDIR);
        }
    }
}

// Once a folder has been removed, its path may be another run's.
static bool is_still_ours(const char *path, int folder)
{
    struct stat held, named;
    return fstat(folder, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino && held.st_uid == geteuid();
}

// On a file system without such locks, a folder belongs to the run that made it.
static bool take_lock(private_folder *self, bool is_new)
{
    self->lock = open(self->path, AS_FOLDER);
    self->is_locked =
        self->lock >= 0 &&
        (flock(self->lock, LOCK_EX | LOCK_NB) == 0 || (is_new && errno != EWOULDBLOCK)) &&
        is_still_ours(self->path, self->lock);
    if (self->lock >= 0 && !self->is_locked)
        close(self->lock);
    return self->is_locked;
}

bool private_folder_claim(private_folder *self, const char *name, pxi_error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    digest sum = digest_of(name, strlen(name));
    for (int number = 0; number < MAX_RUNS_OF_A_NAME; number++) {
        self->path = must_format("%s/pixinspect-%.8s-%03d", parent, sum.text, number);
        bool is_new = mkdir(self->path, S_IRWXU) == 0;
        bool exists = is_new || errno == EEXIST ||
                      pxi_fail_errno(error, "%s: cannot make a folder for the run", parent);
        if (exists && take_lock(self, is_new)) {
            empty(self->lock); // of what a power cut may have left
            return true;
        }
        text_set(&self->path, NULL);
        if (!exists)
            return false;
    }
    return pxi_fail(error, "%s: cannot lock a folder for the run; set TMPDIR to another", parent);
}

void private_folder_remove(const private_folder *self)
{
    int folder = self->is_locked ? self->lock : self->path ? open(self->path, AS_FOLDER) : -1;
    if (folder >= 0 && is_still_ours(self->path, folder)) {
        empty(folder);
        rmdir(self->path);
    }
    if (folder >= 0 && !self->is_locked)
        close(folder);
}

void private_folder_release(private_folder *self)
{
    private_folder_remove(self);
    if (self->is_locked)
        close(self->lock);
    free(self->path);
    *self = (private_folder){0};
}
