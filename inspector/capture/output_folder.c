#include "inspector/capture/output_folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/file.h>

#define OWNED_KEY "owned_files"
// Each file gets a line "CHECKSUM NAME" here before it gets its name, so that a run that is killed
// still owns what it wrote. Saving the whole listing for each would take quadratic time.
#define JOURNAL ".pixinspect-journal"
#define HALF_WRITTEN ".pixinspect-[0-9]*-[0-9]*.tmp"

static void note_owned(output_folder *folder, const char *name, const char *checksum)
{
    map_entry *known = string_map_add(&folder->owned_numbers, name);
    if (!known->number) {
        LIST_ADD(folder->owned, (named_text){.name = must_copy(name)});
        known->number = folder->owned.count;
    }
    text_set(&folder->owned.items[known->number - 1].text, checksum);
}

static void forget_owned(output_folder *folder)
{
    RELEASE_LIST(named_text, &folder->owned);
    string_map_release(&folder->owned_numbers);
}

static char *path_in(const output_folder *folder, const char *name)
{
    return must_format("%s/%s", folder->path, name);
}

static bool find_plain_file(const output_folder *folder, const char *name, struct stat *status)
{
    return !strchr(name, '/') && fstatat(folder->lock, name, status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISREG(status->st_mode);
}

static bool checksum_of(const output_folder *folder, const char *name, digest *sum)
{
    struct stat status;
    char *path = path_in(folder, name);
    bool read = find_plain_file(folder, name, &status) && file_digest(path, sum, NULL);
    free(path);
    return read;
}

static bool is_ours(const output_folder *folder, const char *name)
{
    const map_entry *known = string_map_find(&folder->owned_numbers, name);
    digest sum;
    return known && checksum_of(folder, name, &sum) &&
           strcmp(sum.text, folder->owned.items[known->number - 1].text) == 0;
}

// Without a checksum, a file counts as unchanged if it is no newer than its listing.
static void adopt_if_older(output_folder *folder, const char *name, struct timespec listed)
{
    struct stat status;
    digest sum;
    if (find_plain_file(folder, name, &status) &&
        (status.st_mtim.tv_sec == listed.tv_sec ? status.st_mtim.tv_nsec <= listed.tv_nsec
                                                : status.st_mtim.tv_sec < listed.tv_sec) &&
        checksum_of(folder, name, &sum))
        note_owned(folder, name, sum.text);
}

static bool refuse(const output_folder *folder, const char *name, pxi_error *error)
{
    return pxi_fail(error,
                    "%s/%s is in the way: no earlier run wrote it, or it has changed since; move "
                    "it, or give -o another folder",
                    folder->path, name);
}

// An empty listing may be replaced: a shell makes one for `--json >DIR/capture.json`.
static bool read_listing(output_folder *folder, pxi_error *error)
{
    const listing_format *format = folder->format;
    struct stat status;
    if (fstatat(folder->lock, format->name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return refuse(folder, format->name, error);
    char *path = path_in(folder, format->name);
    json_t *listing = json_load_file(path, JSON_ALLOW_NUL, NULL), *entry;
    free(path);
    json_t *owned = json_object_get(listing, OWNED_KEY);
    const json_t *files = json_object_get(listing, format->files_key);
    bool known = json_get_number(listing, "schema") == 1 && json_is_array(files) &&
                 (json_is_object(owned) || json_object_get(listing, format->other_key));
    const char *name;
    json_object_foreach (known ? owned : NULL, name, entry)
        note_owned(folder, name, or_empty(json_string_value(entry)));
    for (size_t i = 0; known && !owned && (entry = json_array_get(files, i)); i++) {
        adopt_if_older(folder, json_get_text(entry, "file"), status.st_mtim);
        adopt_if_older(folder, json_get_text(entry, "depth_file"), status.st_mtim);
    }
    json_decref(listing);
    return known || status.st_size == 0 || refuse(folder, format->name, error);
}

static void read_journal(output_folder *folder)
{
    char *path = path_in(folder, JOURNAL), line[512];
    FILE *stream = fopen(path, "re");
    free(path);
    if (!stream)
        return;
    while (fgets(line, sizeof line, stream)) {
        char *name = strchr(line, ' '), *end = strchr(line, '\n');
        if (!name || !end)
            continue;
        *name++ = *end = '\0';
        note_owned(folder, name, line);
    }
    fclose(stream);
}

static void remove_half_written(const output_folder *folder)
{
    DIR *entries = opendir(folder->path);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fnmatch(HALF_WRITTEN, entry->d_name, 0) == 0)
            unlinkat(folder->lock, entry->d_name, 0);
    closedir(entries);
}

static bool lock_folder(const output_folder *folder, pxi_error *error)
{
    if (folder->lock < 0 || access(folder->path, W_OK) != 0)
        return pxi_fail_errno(error, "cannot write in %s", folder->path);
    return flock(folder->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           pxi_fail(error, "another capture is writing to %s; give each its own folder",
                    folder->path);
}

static bool mark_unfinished(output_folder *folder, pxi_error *error)
{
    json_t *listing =
        json_pack("{s:i, s:b, s:s, s:s, s:[]}", "schema", 1, "passed", false, "status", "error",
                  "error", "the run did not finish", folder->format->files_key);
    bool saved = output_folder_save_listing(folder, must_have(listing), error);
    json_decref(listing);
    return saved;
}

bool output_folder_claim(output_folder *folder, const char *path, const listing_format *format,
                         pxi_error *error)
{
    if (!pxi_make_directories(path, error))
        return false;
    *folder = (output_folder){.path = must_copy(path), .format = format, .journal = -1};
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool claimed = lock_folder(folder, error) && read_listing(folder, error);
    if (claimed) {
        read_journal(folder);
        remove_half_written(folder);
        claimed = mark_unfinished(folder, error);
    }
    if (!claimed)
        output_folder_release(folder);
    return claimed;
}

bool output_folder_check_name(const output_folder *folder, const char *name, pxi_error *error)
{
    struct stat status;
    return fstatat(folder->lock, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
           is_ours(folder, name) || refuse(folder, name, error);
}

static bool remove_earlier_files(output_folder *folder, pxi_error *error)
{
    FOR_EACH (const named_text, file, folder->owned)
        if (is_ours(folder, file->name) && unlinkat(folder->lock, file->name, 0) != 0)
            return pxi_fail_errno(error, "cannot remove the earlier %s/%s", folder->path,
                                  file->name);
    forget_owned(folder);
    return true;
}

static bool write_journal(output_folder *folder, const char *name, const digest *sum)
{
    if (folder->journal < 0)
        folder->journal = openat(folder->lock, JOURNAL,
                                 O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    return folder->journal >= 0 && dprintf(folder->journal, "%s %s\n", sum->text, name) > 0;
}

char *output_folder_new_draft(output_folder *folder)
{
    return must_format("%s/.pixinspect-0-%u.tmp", folder->path, folder->drafts++);
}

bool output_folder_add(output_folder *folder, const char *draft, const char *name, pxi_error *error)
{
    digest sum;
    bool added = output_folder_check_name(folder, name, error) && file_digest(draft, &sum, error) &&
                 (folder->has_new_files || remove_earlier_files(folder, error)) &&
                 ((write_journal(folder, name, &sum) &&
                   renameat(folder->lock, basename(draft), folder->lock, name) == 0) ||
                  pxi_fail_errno(error, "%s/%s: cannot write", folder->path, name));
    if (added)
        note_owned(folder, name, sum.text);
    else
        unlink(draft);
    folder->has_new_files |= added;
    return added;
}

bool output_folder_save_listing(output_folder *folder, json_t *document, pxi_error *error)
{
    char *path = path_in(folder, folder->format->name);
    static const schema by_name = {.item = &named_text_schema, .kind = SCHEMA_MAP};
    json_object_set_new(document, OWNED_KEY, schema_write(&by_name, &folder->owned));
    bool saved = json_save(document, path, error);
    if (saved)
        unlinkat(folder->lock, JOURNAL, 0);
    free(path);
    return saved;
}

void output_folder_release(output_folder *folder)
{
    if (!folder->path)
        return;
    if (folder->journal >= 0)
        close(folder->journal);
    if (folder->lock >= 0) {
        flock(folder->lock, LOCK_UN); // a child that another thread has just forked shares it
        close(folder->lock);
    }
    forget_owned(folder);
    free(folder->path);
    *folder = (output_folder){0};
}
