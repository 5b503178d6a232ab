#include "inspector/output/folder.h"

#include "base/file.h"
#include "base/size.h"
#include "inspector/output/writers.h"
#include "inspector/process/process.h"
#include "inspector/report/report.h"
#include "inspector/results/earlier.h"
#include "inspector/results/result.h"
#include "inspector/suite/run/commands.h"
#include "inspector/support/clock.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define JUNIT_FILE "junit.xml"
#define SUMMARY_FILE "summary.md"

enum {
    MOST_LEFT_OUT_NAMED = 100
};

// A file of one of these names is ours if it starts with the first text and soon has the second.
static const struct {
    const char *name, *marks[2];
} own_files[] = {
    {RESULTS_FILE, {"{\n \"schema\": 1,", "\"kind\": \""}},
    {JUNIT_FILE, {"<?xml", "<testsuites name=\"pixinspect\""}},
    {SUMMARY_FILE, {"## pixinspect: ", ""}},
    {REPORT_PAGE, {"<!doctype html>", "<title>pixinspect</title>"}},
};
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

static bool check_own_file(const char *path, const char *const marks[2], pxi_error *error)
{
    if (access(path, F_OK) != 0)
        return true;
    char start[2048] = "";
    bool plain = path_is_plain_file(path);
    FILE *stream = plain ? fopen(path, "rbe") : NULL;
    if (plain && !stream)
        return pxi_fail_errno(error, "%s: cannot open", path);
    bool empty = stream && fread(start, 1, sizeof start - 1, stream) == 0 && feof(stream);
    if (stream)
        fclose(stream);
    return empty || (strstr(start, marks[0]) == start && strstr(start, marks[1])) ||
           pxi_fail(error,
                    "%s is not from pixinspect, and the results would replace it; move it, or use "
                    "another -o",
                    path);
}

static bool check_own_files(const char *folder, pxi_error *error)
{
    bool own = true;
    for (size_t index = 0; own && index < PXI_COUNT(own_files); index++) {
        char *path = path_join(folder, own_files[index].name);
        own = check_own_file(path, own_files[index].marks, error);
        free(path);
    }
    return own;
}

// Leaves only the failures that the folder holds.
static bool clear(const results_folder *self, pxi_error *error)
{
    // What is held is stored before results.json, its old place, goes.
    bool removed = !self->held || earlier_store(self->path, self->held, error);
    for (size_t index = 0; removed && index < PXI_COUNT(own_files); index++) {
        char *path = path_join(self->path, own_files[index].name);
        removed = unlink(path) == 0 || errno == ENOENT ||
                  pxi_fail_errno(error, "%s: cannot remove", path);
        free(path);
    }
    for (size_t index = 0; removed && index < PXI_COUNT(own_folders); index++) {
        char *path = path_join(self->path, own_folders[index]);
        removed = (self->held && strcmp(own_folders[index], PXI_EVIDENCE_FOLDER) == 0) ||
                  remove_tree(path, error);
        free(path);
    }
    return removed;
}

bool folder_open(results_folder *self, const char *path, const char *const *inputs,
                 earlier_failures earlier, pxi_error *error)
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
    if (!check_own_files(path, error))
        return false;
    self->held = earlier == KEEP_EARLIER ? earlier_load(path) : NULL;
    return clear(self, error);
}

void folder_close(results_folder *self)
{
    if (self->lock >= 0)
        close(self->lock);
    json_decref(self->held);
    *self = (results_folder){.lock = -1};
}

void document_add_left_out(json_t *document, size_t count, const pxi_paths *paths)
{
    if (count == 0)
        return;
    json_t *files = json_array();
    for (size_t index = 0; index < PXI_MIN(paths->count, MOST_LEFT_OUT_NAMED); index++)
        json_array_append_new(files, secrets_hidden_json(paths->items[index]));
    json_object_set_new(document, "left_out",
                        json_pack("{s:I, s:o}", "count", (json_int_t)count, "files", files));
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
            return cannot_check(
                error, "%s: %s%s", json_get_text(result, "name"), json_get_text(result, "error"),
                json_get_number(counts, "error") > 1 ? " (the first of several)" : "");
        if (!json_get_flag(result, "passed"))
            status = EXIT_FAILED;
    }
    if (!may_be_idle && json_get_number(counts, "skipped") == (double)json_array_size(results))
        return cannot_check(error, "%s, so nothing was compared",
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
    if (json_array_size(json_object_get(self->held, "earlier")))
        json_object_set(document, "earlier", json_object_get(self->held, "earlier"));
    commands_offer_approval(document, self->path);
    secrets_hide_in(document, ROLE_UNDECIDED);
    json_t *to_review = results_with_earlier(document);
    // results.json comes last, so that a folder that has it is complete.
    bool written = report_write_folder(self->path, to_review, threads, error) &&
                   write_with(write_junit, self->path, JUNIT_FILE, document, error) &&
                   write_with(write_markdown, self->path, SUMMARY_FILE, document, error) &&
                   write_with(write_json, self->path, RESULTS_FILE, document, error);
    json_decref(to_review);
    if (written) {
        earlier_forget(self->path);
        return status;
    }
    clear(self, NULL);
    json_object_set_new(document, "unwritten", json_true());
    return EXIT_ERROR;
}
