#include "inspector/suite/folder.h"

#include "base/file.h"
#include "base/size.h"
#include "inspector/launch/process.h"
#include "inspector/report/report.h"
#include "inspector/suite/files.h"
#include "inspector/suite/names.h"
#include "inspector/suite/result.h"
#include "inspector/suite/writers.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define JUNIT_FILE "junit.xml"
#define SUMMARY_FILE "summary.md"

static const char *const own_files[] = {RESULTS_FILE, JUNIT_FILE, SUMMARY_FILE, REPORT_PAGE};
static const char *const own_folders[] = {PXI_EVIDENCE_FOLDER, PXI_SCRATCH_FOLDER,
                                          PXI_REPORT_FOLDER};

static bool check_spared(const char *folder, const char *input, pxi_error *error)
{
    bool spared = true;
    for (size_t index = 0; spared && index < PXI_COUNT(own_folders); index++) {
        char *path = path_join(folder, own_folders[index]);
        spared = !path_is_inside(input, path) ||
                 pxi_fail(error, "%s is among the results that this run replaces; use another -o",
                          input);
        free(path);
    }
    return spared;
}

static bool remove_earlier(const char *folder, pxi_error *error)
{
    bool removed = true;
    for (size_t index = 0; removed && index < PXI_COUNT(own_files); index++) {
        char *path = path_join(folder, own_files[index]);
        removed = unlink(path) == 0 || errno == ENOENT ||
                  pxi_fail_errno(error, "%s: cannot remove", path);
        free(path);
    }
    for (size_t index = 0; removed && index < PXI_COUNT(own_folders); index++) {
        char *path = path_join(folder, own_folders[index]);
        removed = remove_tree(path, error);
        free(path);
    }
    return removed;
}

bool folder_open(results_folder *self, const char *path, const char *const *inputs,
                 pxi_error *error)
{
    *self = (results_folder){.path = path, .lock = -1, .started = seconds_now()};
    for (; inputs && *inputs; inputs++)
        if (!check_spared(path, *inputs, error))
            return false;
    if (!pxi_make_directories(path, error))
        return false;
    self->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->lock < 0 || access(path, W_OK) != 0)
        return pxi_fail_errno(error, "%s: cannot write", path);
    if (flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return pxi_fail(error, "another run is writing to %s; give each its own -o", path);
    return remove_earlier(path, error);
}

void folder_close(results_folder *self)
{
    if (self->lock >= 0)
        close(self->lock);
    self->lock = -1;
}

char *command_with_options(const char *start, const settings *given, const char *groups)
{
    char *line = must_copy(start);
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const option *row = &option_table[id];
        for (size_t index = 0; index < given->of[id].count && option_in_groups(id, groups);
             index++) {
            const option_value *value = &given->of[id].values[index];
            bool is_flag = row->type == TYPE_FLAG;
            char *word =
                must_format("--%s%s", row->name, is_flag && !value->number ? "=false" : "");
            command_line_add(&line, word);
            free(word);
            if (!is_flag)
                command_line_add(&line, value->text);
        }
    }
    return line;
}

static void offer_approval(const char *folder, json_t *document)
{
    char *prefix = must_copy("pixinspect approve");
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(document, "approve_options"), index, item)
        command_line_add(&prefix, json_string_value(item));
    if (strcmp(folder, RESULTS_DEFAULT_FOLDER) != 0) {
        command_line_add(&prefix, "--from");
        command_line_add(&prefix, folder);
    }
    bool dashes = false;
    json_array_foreach (json_object_get(document, "results"), index, item) {
        json_object_del(item, "approve");
        if (result_approval_obstacle(item))
            continue;
        char *line = command_line_for(prefix, json_get_text(item, "name"));
        json_set_text(item, "approve", line);
        free(line);
        dashes |= *json_get_text(item, "name") == '-';
    }
    char *all = must_format("%s --all", prefix);
    json_set_text(document, "approve_all", all);
    free(all);
    if (dashes)
        command_line_add(&prefix, "--");
    json_set_text(document, "approve_prefix", prefix);
    free(prefix);
}

static json_t *count_statuses(const json_t *results)
{
    json_t *counts = json_object();
    const char *status;
    for (size_t rank = 0; (status = status_at(rank)); rank++) {
        size_t index, count = 0;
        const json_t *result;
        json_array_foreach (results, index, result)
            count += strcmp(json_get_text(result, "status"), status) == 0;
        if (count)
            json_set_number(counts, status, (double)count);
    }
    return counts;
}

static exit_status conclude(json_t *document, bool may_be_idle, pxi_error *error)
{
    const json_t *results = json_object_get(document, "results"), *result;
    json_t *counts = count_statuses(results);
    json_object_set_new(document, "counts", counts);
    exit_status status = EXIT_PASSED;
    size_t index;
    json_array_foreach (results, index, result) {
        if (result_has(result, "error"))
            return command_error(
                error, "%s: %s%s", json_get_text(result, "name"), json_get_text(result, "error"),
                json_get_number(counts, "error") > 1 ? " (the first of several)" : "");
        if (!json_get_flag(result, "passed"))
            status = EXIT_FAILED;
    }
    if (!may_be_idle && json_get_number(counts, "skipped") == (double)json_array_size(results))
        return command_error(error, "%s, so nothing was compared",
                             json_array_size(results) ? "every test was skipped"
                                                      : "there are no images");
    return status;
}

static bool write_with(void (*writer)(FILE *, const json_t *), const char *folder, const char *name,
                       const json_t *document, pxi_error *error)
{
    char *path = path_join(folder, name);
    pxi_output output;
    bool written = pxi_output_open(&output, path, error);
    if (written) {
        writer(output.stream, document);
        written = pxi_output_commit(&output, error);
    }
    free(path);
    return written;
}

static void write_json(FILE *stream, const json_t *document)
{
    json_print(document, stream);
}

exit_status folder_finish(const results_folder *self, json_t *document, bool may_be_idle,
                          unsigned threads, pxi_error *error)
{
    exit_status status = conclude(document, may_be_idle, error);
    json_object_set_new(document, "passed", json_boolean(status == EXIT_PASSED));
    if (status == EXIT_ERROR) {
        json_set_text(document, "status", "error");
        json_set_text(document, "error", error->message);
    }
    if (!json_object_get(document, "seconds"))
        json_set_number(document, "seconds", round(1000 * (seconds_now() - self->started)) / 1000);
    offer_approval(self->path, document);
    // results.json comes last, so that a folder that has it is complete.
    if (report_write_folder(self->path, document, threads, error) &&
        write_with(write_junit, self->path, JUNIT_FILE, document, error) &&
        write_with(write_markdown, self->path, SUMMARY_FILE, document, error) &&
        write_with(write_json, self->path, RESULTS_FILE, document, error))
        return status;
    remove_earlier(self->path, NULL);
    json_object_set_new(document, "unwritten", json_true());
    return EXIT_ERROR;
}
