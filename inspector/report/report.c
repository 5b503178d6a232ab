#include "inspector/report/report.h"

#include "base/parallel.h"
#include "inspector/report/catalogue.h"
#include "inspector/results/offers.h"

#include <nettle/base16.h>
#include <stdatomic.h>
#include <sys/random.h>

bool report_write_images(const char *path, const comparison *compared, const pxi_image *actual,
                         const pxi_image *golden, const pxi_options *options, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    test_result result = {.name = (char *)actual->name,
                          .golden = (char *)golden->name,
                          .compared = (comparison *)compared,
                          .verdict.warnings = compared->warnings};
    verdict_add(&result.verdict, compared->status);
    scene loaded;
    scene_open_pair(&loaded, actual, golden, options, compared);
    catalogue_print_pair(output.stream, &loaded, &result);
    scene_close(&loaded);
    return pxi_output_commit(&output, error);
}

enum {
    STAMP_BYTES = 6
};

typedef struct folder_writer {
    const char *folder;
    // Names the subfolder of this run's data, so a page that is left open can never load another's.
    char stamp[2 * STAMP_BYTES + 1];
    const test_result *results;
    atomic_bool failed;
    pxi_error *error; // belongs to the thread that set `failed`
} folder_writer;

// Files are named by number, so no test's name is ever part of a path or an address.
static bool open_data(pxi_output *output, const folder_writer *self, size_t index,
                      const char *extension, pxi_error *error)
{
    char *path = must_format("%s/" PXI_REPORT_FOLDER "/%s/%zu.%s", self->folder, self->stamp, index,
                             extension);
    bool opened = pxi_make_parent_directories(path, error) && pxi_output_open(output, path, error);
    free(path);
    return opened;
}

static bool write_entry(const folder_writer *self, size_t index, const test_result *result,
                        pxi_error *error)
{
    const char *folder = self->folder;
    pxi_output output;
    if (!open_data(&output, self, index, "js", error))
        return false;
    scene loaded;
    thumbnails *drawn = NULL;
    scene_open(&loaded, folder, result);
    catalogue_print_entry(output.stream, &loaded, folder, index, result,
                          catalogue_has_images(result) ? &drawn : NULL);
    bool written = pxi_output_commit(&output, error);
    if (written && drawn)
        written = open_data(&output, self, index, "png", error) &&
                  thumbnails_print(output.stream, drawn, error) &&
                  pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    thumbnails_free(drawn);
    scene_close(&loaded);
    return written;
}

static void write_result(void *context, size_t index)
{
    folder_writer *self = context;
    const test_result *result = &self->results[index];
    pxi_error error;
    if (!self->failed && catalogue_has_entry(result) && !write_entry(self, index, result, &error) &&
        !atomic_exchange(&self->failed, true))
        pxi_fail(self->error, "%s", error.message);
}

// An open page keeps loading this script, to learn when a later run has replaced its own.
static bool write_stamp(const folder_writer *self, pxi_error *error)
{
    pxi_output output;
    char *path = must_format("%s/" PXI_REPORT_FOLDER "/stamp.js", self->folder);
    bool opened = pxi_make_parent_directories(path, error) && pxi_output_open(&output, path, error);
    if (opened)
        fprintf(output.stream, "self.latestStamp = \"%s\";\n", self->stamp);
    free(path);
    return opened && pxi_output_commit(&output, error);
}

bool report_write_folder(const char *folder, const run_results *run, unsigned threads,
                         pxi_error *error)
{
    folder_writer writer = {.folder = folder, .error = error};
    uint8_t random[STAMP_BYTES];
    if (getentropy(random, sizeof random) != 0)
        return pxi_fail_errno(error, "cannot get random bytes for the report");
    base16_encode_update(writer.stamp, sizeof random, random);
    // The page lists the earlier failures among the results. This copy only borrows them.
    run_results shown = *run;
    shown.results = shown.earlier = (result_list){0};
    for (int earlier = 0; earlier < 2; earlier++)
        FOR_EACH (const test_result, result, earlier ? run->earlier : run->results)
            LIST_ADD(shown.results, *result);
    writer.results = shown.results.items;
    pxi_parallel_for(shown.results.count, threads, write_result, &writer);
    pxi_output output;
    char *path = must_format("%s/" REPORT_PAGE, folder);
    page_commands commands = {.options = approve_options_of(run, folder, false)};
    bool opened = !writer.failed && pxi_output_open(&output, path, error);
    if (opened)
        catalogue_print_page(output.stream, &shown, &commands, writer.stamp, NULL);
    string_list_release(&commands.options);
    free(path);
    free(shown.results.items);
    return opened && pxi_output_commit(&output, error) && write_stamp(&writer, error);
}
