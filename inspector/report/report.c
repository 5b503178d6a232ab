#include "inspector/report/report.h"

#include "base/file.h"
#include "base/parallel.h"
#include "inspector/report/catalogue.h"
#include "inspector/support/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

bool report_write_images(const char *path, const json_t *result, const pxi_image *actual,
                         const pxi_image *golden, const pxi_options *options, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    json_t *named = json_copy((json_t *)result);
    json_set_text(named, "name", actual->name);
    json_set_text(named, "golden", golden->name);
    scene loaded;
    scene_load_pair(&loaded, actual, golden, options);
    catalogue_print_pair(output.stream, &loaded, named);
    scene_release(&loaded);
    json_decref(named);
    return pxi_output_commit(&output, error);
}

typedef struct folder_writer {
    const char *folder;
    const json_t *results;
    atomic_bool failed;
    pxi_error *error; // belongs to the thread that set `failed`
} folder_writer;

// Files are named by number, so no test's name is ever part of a path or an address.
static bool open_data(pxi_output *output, const char *folder, size_t index, const char *extension,
                      pxi_error *error)
{
    char *path = must_format("%s/" PXI_REPORT_FOLDER "/%zu.%s", folder, index, extension);
    bool opened = pxi_make_parent_directories(path, error) && pxi_output_open(output, path, error);
    free(path);
    return opened;
}

static bool write_entry(const char *folder, size_t index, const json_t *result, pxi_error *error)
{
    pxi_output output;
    if (!open_data(&output, folder, index, "js", error))
        return false;
    scene loaded;
    catalogue_load_scene(&loaded, folder, result);
    catalogue_print_entry(output.stream, &loaded, folder, index, result);
    bool written = pxi_output_commit(&output, error);
    if (written && catalogue_has_images(result))
        written = open_data(&output, folder, index, "png", error) &&
                  scene_print_thumbnails(output.stream, &loaded, error) &&
                  pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    scene_release(&loaded);
    return written;
}

static void write_result(void *context, size_t index)
{
    folder_writer *self = context;
    const json_t *result = json_array_get(self->results, index);
    pxi_error error;
    if (!self->failed && catalogue_has_entry(result) &&
        !write_entry(self->folder, index, result, &error) && !atomic_exchange(&self->failed, true))
        pxi_fail(self->error, "%s", error.message);
}

bool report_write_folder(const char *folder, const json_t *document, unsigned threads,
                         pxi_error *error)
{
    folder_writer writer = {folder, json_object_get(document, "results"), false, error};
    pxi_parallel_for(json_array_size(writer.results), threads, write_result, &writer);
    pxi_output output;
    char *path = must_format("%s/" REPORT_PAGE, folder);
    bool opened = !writer.failed && pxi_output_open(&output, path, error);
    free(path);
    if (opened)
        catalogue_print_page(output.stream, document, NULL);
    return opened && pxi_output_commit(&output, error);
}
