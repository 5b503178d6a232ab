#include "inspector/goldens/snapshot.h"

#include "inspector/goldens/git_lfs.h"

git_repository *snapshot_open_repository(snapshot *self, const char *folder, pxi_error *error)
{
    git_repository *repository = git_open(folder, error);
    LIST_ADD(self->opened, repository);
    return repository;
}

void snapshot_release(snapshot *self)
{
    FOR_EACH (snapshot_file, each, self->files) {
        free(each->file);
        free(each->path);
    }
    FOR_EACH (git_repository *, repository, self->opened)
        git_close(*repository);
    free(self->files.items);
    free(self->opened.items);
    *self = (snapshot){0};
}

static bool read_blob(const snapshot_file *file, git_object *blob, pxi_error *error)
{
    if (snapshot_is_broken_link(file))
        return pxi_fail(error, "it is a link that leads to no file of the repository");
    return git_read(file->repository, &file->blob, NULL, blob, error) &&
           (blob->kind == GIT_FILE ||
            pxi_fail(error, "the repository lacks its object %s", file->blob.text));
}

static bool sum_content(const snapshot_file *file, digest *sum)
{
    if (file->path)
        return lfs_read_pointer(file->path, sum) || file_digest(file->path, sum, NULL);
    git_object blob = {0};
    bool read = read_blob(file, &blob, &(pxi_error){""});
    if (read && !lfs_parse_pointer(blob.data, blob.size, sum))
        *sum = digest_of(blob.data, blob.size);
    free(blob.data);
    return read;
}

// `git diff` is not asked about the working tree. It would trust the index, which can be told to
// overlook a file, and would run the LFS filter, which stores what it is shown.
bool snapshot_files_are_same(const snapshot_file *first, const snapshot_file *second)
{
    digest one, other;
    return (*first->blob.text && text_equals(first->blob.text, second->blob.text)) ||
           (sum_content(first, &one) && sum_content(second, &other) &&
            text_equals(one.text, other.text));
}

static bool copy_lfs_object(const snapshot_file *file, const digest *sum, const char *path,
                            pxi_error *error)
{
    char *object = lfs_find_object(file->repository, sum, file->commit.text, error);
    digest found;
    bool copied =
        object && file_copy(object, path, &found, error) &&
        (text_equals(found.text, sum->text) ||
         pxi_fail(error, "Git LFS's copy is damaged; delete %s and fetch it again", object));
    free(object);
    return copied;
}

bool snapshot_extract(const snapshot_file *file, const char *path, pxi_error *error)
{
    digest sum;
    if (file->path)
        return lfs_read_pointer(file->path, &sum) ? copy_lfs_object(file, &sum, path, error)
                                                  : file_copy(file->path, path, NULL, error);
    git_object blob = {0};
    bool written = read_blob(file, &blob, error) &&
                   (lfs_parse_pointer(blob.data, blob.size, &sum)
                        ? copy_lfs_object(file, &sum, path, error)
                        : pxi_make_parent_directories(path, error) &&
                              pxi_write_file(path, blob.data, blob.size, error));
    free(blob.data);
    return written;
}
