#include "inspector/goldens/snapshot.h"

#include "inspector/goldens/git_lfs.h"

#include <nettle/base16.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/version.h>

static bool is_file_or_link(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode);
}

// A file that lies elsewhere has no history, so a revision could not say what it held.
static bool is_in_checkout(const char *path, const char *top)
{
    char *own = path_join(top, ".git");
    bool inside = path_is_inside(path, top) && !path_is_inside(path, own);
    free(own);
    return inside;
}

static void add_disk_file(snapshot *self, const char *folder, const char *file, const char *top)
{
    char *path = path_join(folder, file), target[PATH_MAX] = "";
    if (top ? is_in_checkout(path, top) : access(path, F_OK) == 0)
        LIST_ADD(self->files, (snapshot_file){must_copy(file), .path = must_copy(path)});
    else if (readlink(path, target, sizeof target - 1) > 0)
        LIST_ADD(self->files, (snapshot_file){must_copy(file), .broken_link = must_copy(target)});
    free(path);
}

static bool list_folder(const char *folder, pxi_paths *files, pxi_error *error)
{
    return (access(folder, F_OK) != 0 && errno == ENOENT) ||
           pxi_list_files(folder, &(pxi_listing){.wanted = is_file_or_link}, files, error);
}

bool snapshot_add_folder(snapshot *self, const char *folder, pxi_error *error)
{
    pxi_paths files = {0};
    bool listed = list_folder(folder, &files, error);
    FOR_EACH (char *const, file, files)
        add_disk_file(self, folder, *file, NULL);
    pxi_paths_release(&files);
    return listed;
}

// The goldens that a sparse checkout leaves out would look as if they had been removed.
static bool check_not_sparse(const char *folder, const char *top, pxi_error *error)
{
    string_list tagged = {0};
    char *real = path_resolve(folder);
    bool whole = git_ask(top, (char *[]){"ls-files", "-z", "-t", "--", real, NULL}, &tagged, error);
    FOR_EACH (char *const, line, tagged)
        whole = whole && (!text_starts_with(*line, "S ") || path_exists(top, *line + 2) ||
                          pxi_fail(error,
                                   "the sparse checkout leaves out %s; add its folder with `git "
                                   "sparse-checkout add`, or compare two revisions",
                                   *line + 2));
    free(real);
    string_list_release(&tagged);
    return whole;
}

bool snapshot_add_working_tree(snapshot *self, const char *folder, const char *top,
                               pxi_paths *ignored, pxi_error *error)
{
    pxi_paths files = {0};
    string_list listing = {0};
    bool listed = check_not_sparse(folder, top, error) && list_folder(folder, &files, error) &&
                  (files.count == 0 || git_ask(folder,
                                               (char *[]){"ls-files", "-z", "--others", "--ignored",
                                                          "--exclude-standard", NULL},
                                               &listing, error));
    string_map is_ignored = {0};
    FOR_EACH (char *const, file, listing)
        string_map_add(&is_ignored, *file);
    FOR_EACH (char *const, file, files)
        if (!string_map_find(&is_ignored, *file))
            add_disk_file(self, folder, *file, top);
        else if (*pxi_image_extension(*file))
            paths_add_joined(ignored, folder, *file);
    string_map_release(&is_ignored);
    string_list_release(&listing);
    pxi_paths_release(&files);
    return listed;
}

void snapshot_release(snapshot *self)
{
    FOR_EACH (snapshot_file, each, self->files) {
        free(each->file);
        free(each->path);
        free(each->broken_link);
    }
    free(self->files.items);
    git_close(self->holder);
    *self = (snapshot){0};
}

// Works out the id as git does. To ask git would run its LFS filter, which stores what it is shown.
static bool is_blob(const char *path, const git_id *blob)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    const struct nettle_hash *hash =
        strlen(blob->text) == 2 * (size_t)SHA1_DIGEST_SIZE ? &nettle_sha1 : &nettle_sha256;
    union {
        struct sha1_ctx sha1;
        struct sha256_ctx sha256;
    } state;
    uint8_t buffer[1 << 15];
    hash->init(&state);
    size_t size = (size_t)sprintf((char *)buffer, "blob %jd", (intmax_t)status.st_size) + 1;
    for (; size > 0; size = fread(buffer, 1, sizeof buffer, stream))
        hash->update(&state, size, buffer);
    fclose(stream);
#if NETTLE_VERSION_MAJOR >= 4
    hash->digest(&state, buffer);
#else
    hash->digest(&state, hash->digest_size, buffer);
#endif
    git_id id = {""};
    base16_encode_update(id.text, hash->digest_size, buffer);
    return strcmp(id.text, blob->text) == 0;
}

bool snapshot_files_look_same(const snapshot_file *first, const snapshot_file *second)
{
    if (first->broken_link || second->broken_link)
        return text_equals(first->broken_link, second->broken_link);
    return first->repository && (second->path ? is_blob(second->path, &first->blob)
                                              : text_equals(first->blob.text, second->blob.text));
}

static bool read_blob(const snapshot_file *file, git_bytes *content, pxi_error *error)
{
    *content = (git_bytes){0};
    if (file->broken_link)
        return pxi_fail(error, "it is a link to %s, which is no file of the repository",
                        file->broken_link);
    return git_read(file->repository, file->blob.text, content, error) &&
           (content->data ||
            pxi_fail(error, "the repository lacks its object %s", file->blob.text));
}

bool snapshot_file_sum(const snapshot_file *file, digest *sum, pxi_error *error)
{
    if (file->path)
        return lfs_read_pointer(file->path, sum) || file_digest(file->path, sum, error);
    git_bytes content;
    bool read = read_blob(file, &content, error);
    if (read && !lfs_parse_pointer(content, sum)) {
        struct sha256_ctx state;
        sha256_init(&state);
        sha256_update(&state, content.size, (const uint8_t *)content.data);
        *sum = digest_finish(&state);
    }
    free(content.data);
    return read;
}

static bool copy_lfs_object(git_repository *repository, const digest *sum, const char *commit,
                            const char *path, pxi_error *error)
{
    char *object = lfs_find_object(repository, sum, commit, error);
    digest found;
    bool copied =
        object && file_copy(object, path, &found, error) &&
        (strcmp(found.text, sum->text) == 0 ||
         pxi_fail(error, "Git LFS's copy is damaged; delete %s and fetch it again", object));
    free(object);
    return copied;
}

bool snapshot_extract(snapshot *self, const snapshot_file *file, const char *path, pxi_error *error)
{
    digest sum;
    if (file->path && !lfs_read_pointer(file->path, &sum))
        return file_copy(file->path, path, NULL, error);
    if (file->path)
        return (self->holder || (self->holder = git_open(self->checkout, error))) &&
               copy_lfs_object(self->holder, &sum, file->commit, path, error);
    git_bytes content;
    bool written = read_blob(file, &content, error) &&
                   (lfs_parse_pointer(content, &sum)
                        ? copy_lfs_object(file->repository, &sum, file->commit, path, error)
                        : pxi_make_parent_directories(path, error) &&
                              pxi_write_file(path, content.data, content.size, error));
    free(content.data);
    return written;
}
