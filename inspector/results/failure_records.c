#include "inspector/results/failure_records.h"

#include "diff/metrics/map.h"
#include "inspector/results/stored.h"

#include <dirent.h>

typedef struct record_reader {
    const char *failures;
    failure_record *record;
    named_texts options;
} record_reader;

// The folders that hold a record, from the folder of failures.
static string_list list_records(const char *failures)
{
    string_list folders = {0};
    char *path = path_join(failures, PXI_RECORDS_FOLDER);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        must_not_lack_memory(errno);
    for (int index = 0; index < count; index++) {
        char *folder = path_join(path, entries[index]->d_name);
        // One that cannot be entered is listed, so that loading it reports the fault.
        if (path_exists(folder, PXI_RECORD_FILE) || (errno != ENOENT && errno != ENOTDIR))
            string_list_take(&folders, path_join(PXI_RECORDS_FOLDER, entries[index]->d_name));
        free(folder);
        free(entries[index]);
    }
    free(entries);
    free(path);
    return folders;
}

// Frees the name, and returns the path.
static char *find_file(const record_reader *self, char *name, pxi_error *error)
{
    char *relative = must_format("%s/%s", self->record->folder, name);
    char *path = results_file(self->failures, relative, error);
    free(relative);
    free(name);
    return path;
}

static bool check_golden(const char *file, pxi_error *error)
{
    return name_check(file, error) &&
           (*pxi_image_extension(file) || pxi_fail(error, "'%s' is not an image's name", file));
}

// Frees the path, which is NULL if the copy was not found.
static bool add_copy(named_texts *list, const char *name, char *path)
{
    bool found = path != NULL;
    if (found)
        named_texts_add(list, name, path);
    free(path);
    return found;
}

// The library gives a mode or a metric by its number. One that is unknown stays as it is.
static const char *as_typed(const char *key, const char *value)
{
    unsigned number = (unsigned)strtoul(value, NULL, 10);
    const char *name = strcmp(key, "mode") == 0      ? mode_name(number)
                       : strcmp(key, "metrics") == 0 ? pxi_metric_name(number)
                                                     : NULL;
    return name ? name : value;
}

static bool read_line(record_reader *self, char *key, pxi_error *error)
{
    failure_record *record = self->record;
    char *value = strchr(key, '='), *end = value ? strchr(value, '\n') : NULL;
    if (!end)
        return pxi_fail(error, "the record is damaged");
    *value++ = *end = '\0';
    if (strcmp(key, "compared") == 0 || strcmp(key, "replaced") == 0) {
        size_t number = record->goldens.count;
        record->was_compared |= number == 0 && strcmp(key, "compared") == 0;
        return check_golden(value, error) &&
               add_copy(
                   &record->goldens, value,
                   find_file(self,
                             must_format(PXI_RECORD_GOLDEN, number, pxi_image_extension(value)),
                             error));
    }
    if (strcmp(key, "mask") == 0)
        return add_copy(&self->options, key, find_file(self, must_copy(value), error));
    if (strcmp(key, "tree") == 0)
        text_set(&record->tree, *value ? value : "/");
    else if (strcmp(key, "file") == 0)
        text_set(&record->file, value);
    else
        named_texts_add(&self->options, key, as_typed(key, value));
    return true;
}

static bool read_record(record_reader *self, pxi_error *error)
{
    failure_record *record = self->record;
    char *path = find_file(self, must_copy(PXI_RECORD_FILE), error), *line = NULL;
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    size_t room = 0;
    bool sound = path && (stream || pxi_fail_errno(error, "%s: cannot open", path)) &&
                 ((getline(&line, &room, stream) > 0 && strcmp(line, PXI_RECORD_START) == 0) ||
                  pxi_fail(error, "it is not a record that this release can read"));
    while (sound && getline(&line, &room, stream) > 0)
        sound = read_line(self, line, error);
    sound = sound &&
            ((feof(stream) && record->file && record->tree && *record->tree == '/') ||
             pxi_fail(error, "the record is damaged")) &&
            check_golden(record->file, error) &&
            (record->actual = find_file(
                 self, must_format(PXI_RECORD_ACTUAL, pxi_image_extension(record->file)), error)) &&
            rule_of_texts(&record->rule, &self->options, error);
    if (stream)
        fclose(stream);
    free(line);
    free(path);
    return sound;
}

failure_record_list failure_records_load(const char *failures)
{
    failure_record_list all = {0};
    string_list folders = list_records(failures);
    FOR_EACH (char *const, folder, folders) {
        failure_record next = {.folder = must_copy(*folder)};
        record_reader reader = {.failures = failures, .record = &next};
        pxi_error error;
        if (!read_record(&reader, &error))
            next.error = must_copy(error.message);
        RELEASE_LIST(named_text, &reader.options);
        LIST_ADD(all, next);
    }
    string_list_release(&folders);
    return all;
}

void failure_records_release(failure_record_list *all)
{
    FOR_EACH (failure_record, each, *all) {
        free(each->folder);
        free(each->error);
        free(each->tree);
        free(each->file);
        free(each->actual);
        RELEASE_LIST(named_text, &each->goldens);
        RELEASE(rule, &each->rule);
    }
    free(all->items);
}

static void stamp_file(struct sha256_ctx *state, const char *failures, const char *folder,
                       const char *name)
{
    char *path = must_format("%s/%s/%s", failures, folder, name);
    struct stat status = {0};
    stat(path, &status);
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_ctim.tv_sec,
                              (uint64_t)status.st_ctim.tv_nsec};
    sha256_update(state, sizeof facts, (const uint8_t *)facts);
    free(path);
}

digest failure_records_stamp(const char *failures)
{
    struct sha256_ctx state;
    sha256_init(&state);
    stamp_file(&state, failures, PXI_RECORDS_FOLDER, ".");
    string_list folders = list_records(failures);
    FOR_EACH (char *const, folder, folders)
        stamp_file(&state, failures, *folder, PXI_RECORD_FILE);
    string_list_release(&folders);
    return digest_finish(&state);
}
