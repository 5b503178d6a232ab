#include "inspector/output/folder.h"

#include "inspector/compare/renames.h"
#include "inspector/output/junit.h"
#include "inspector/output/markdown.h"
#include "inspector/output/portable_files.h"
#include "inspector/report/report.h"
#include "inspector/results/animations.h"
#include "inspector/results/earlier.h"
#include "inspector/results/offers.h"

#include <sys/file.h>

#define JUNIT_FILE "junit.xml"
#define SUMMARY_FILE "summary.md"

// A file with one of these names is taken for pixinspect's own if it starts with the first mark and
// has the second in its first 2 KB.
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

static bool check_input_is_safe(const char *folder, const char *input, pxi_error *error)
{
    bool safe = true;
    for (size_t index = 0; safe && index < PXI_COUNT(own_folders); index++) {
        char *path = path_join(folder, own_folders[index]);
        safe = !path_is_inside(input, path) ||
               pxi_fail(error, "%s is among the results that this run replaces; use another -o",
                        input);
        free(path);
    }
    return safe;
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

// Removes the last run's reports, all but the earlier failures that are being kept.
static bool remove_reports(const results_folder *self, pxi_error *error)
{
    // Save them first, since until now they are only in results.json.
    bool keeps_failures = self->kept.earlier.count > 0;
    bool removed = !keeps_failures || earlier_store(self->path, &self->kept, error);
    for (size_t index = 0; removed && index < PXI_COUNT(own_files); index++) {
        char *path = path_join(self->path, own_files[index].name);
        removed = unlink(path) == 0 || errno == ENOENT ||
                  pxi_fail_errno(error, "%s: cannot remove", path);
        free(path);
    }
    for (size_t index = 0; removed && index < PXI_COUNT(own_folders); index++) {
        char *path = path_join(self->path, own_folders[index]);
        removed = (keeps_failures && strcmp(own_folders[index], PXI_EVIDENCE_FOLDER) == 0) ||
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
        if (!check_input_is_safe(path, *inputs, error))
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
    if (earlier == KEEP_EARLIER)
        self->kept = earlier_load(path);
    return remove_reports(self, error);
}

void folder_close(results_folder *self)
{
    if (self->lock >= 0)
        close(self->lock);
    RELEASE(run_results, &self->kept);
    *self = (results_folder){.lock = -1};
}

static bool write_with(void (*writer)(FILE *, const run_results *), const char *folder,
                       const char *name, const run_results *run, pxi_error *error)
{
    char *path = path_join(folder, name);
    pxi_output output;
    bool written = pxi_output_open(&output, path, error);
    if (written) {
        writer(output.stream, run);
        written = pxi_output_commit(&output, error);
    }
    free(path);
    return written;
}

// A merged run has the sum of its shards' times instead.
static void note_time(const results_folder *self, run_results *run, bool is_merged)
{
    if (!is_merged)
        run->seconds = round(1000 * (seconds_now() - self->started)) / 1000;
}

exit_status folder_finish(results_folder *self, run_results *run, bool may_be_idle,
                          unsigned threads, pxi_error *error)
{
    exit_status status = run_conclude(run, may_be_idle, error);
    bool is_merged = run->seconds > 0;
    note_time(self, run, is_merged);
    COPY_LIST(test_result, &run->earlier, &self->kept.earlier);
    if (run->kind != RUN_OF_CHANGES)
        renames_find(run, self->path, threads);
    animations_mark_run(run);
    offer_approval(run, self->path);
    schema_make_presentable(&run_results_schema, run);
    bool has_report = make_files_portable(self->path, run, error) &&
                      report_write_folder(self->path, run, threads, error);
    // With many failures, the report takes a good part of the time.
    note_time(self, run, is_merged);
    // results.json comes last, so that a folder that has it is complete.
    if (has_report &&
        (run->kind == RUN_OF_CHANGES ||
         write_with(write_junit, self->path, JUNIT_FILE, run, error)) &&
        write_with(write_markdown, self->path, SUMMARY_FILE, run, error) &&
        results_save(run, self->path, RESULTS_FILE, error)) {
        earlier_forget(self->path);
        return status;
    }
    remove_reports(self, NULL);
    run->is_unwritten = true;
    run->passed = false;
    return EXIT_ERROR;
}
