#include "inspector/results/stored.h"

#include "golden/store.h"
#include "inspector/support/long_json.h"

#define LARGEST_RESULTS_FILE (1 << 30)

static bool check_path(const char *path, const char *folder, pxi_error *error)
{
    return (pxi_is_inner_path(path) && (!folder || pxi_path_below(path, folder))) ||
           pxi_fail(error, "the path '%s' leads outside its folder", path);
}

static bool check_variant(const char *variant, pxi_error *error)
{
    return !variant || !*variant || pxi_check_variant(variant, error);
}

static bool check_depth(const comparison *compared, pxi_error *error)
{
    return !compared || compared->depth == 0 || compared->depth == 8 || compared->depth == 16 ||
           compared->depth == 32 || pxi_fail(error, "\"depth\" is not 8, 16 or 32");
}

static bool check_result(const test_result *result, pxi_error *error)
{
    bool ok = check_variant(result->variant, error) &&
              check_path(or_empty(result->name), NULL, error) &&
              check_depth(result->compared, error) &&
              (!result->repeat || check_depth(&result->repeat->compared, error)) &&
              (!result->frame || check_path(or_empty(result->frame->animation), NULL, error)) &&
              (!result->golden || check_path(result->golden, NULL, error));
    for (file_role role = 0; role < FILE_ROLE_COUNT; role++)
        ok = ok &&
             (!result->files[role] || check_path(result->files[role], PXI_EVIDENCE_FOLDER, error));
    FOR_EACH (const named_text, golden, result->goldens_sha256)
        ok = ok && check_path(golden->name, NULL, error);
    return ok;
}

// A fault in a result waits until the rest is read, which may show that this is another kind of
// file.
typedef struct result_reader {
    result_list *results;
    pxi_error fault;
} result_reader;

static void take_result(void *context, json_t *item)
{
    result_reader *self = context;
    if (*self->fault.message)
        return;
    test_result result = {0};
    pxi_error error;
    if (!schema_read(&test_result_schema, &result, item, &error))
        pxi_fail(&self->fault, "%s",
                 *error.message ? error.message : "\"results\" has the wrong type");
    LIST_ADD(*self->results, result);
}

static bool read_document(run_results *run, json_t *document, const pxi_error *fault,
                          pxi_error *error)
{
    json_int_t version = json_integer_value(json_object_get(document, "schema"));
    if (version > 1)
        return pxi_fail(error, "a later release of pixinspect wrote it");
    if (version != 1 || !json_object_get(document, "results") ||
        !words_contain("suite trees changes assertions", json_get_text(document, "kind")))
        return pxi_fail(error, "it does not hold pixinspect's results");
    if (*fault->message)
        return pxi_fail(error, "%s", fault->message);
    bool ok = schema_read(&run_results_schema, run, document, error) &&
              check_variant(run->variant, error);
    const result_list *lists[] = {&run->results, &run->unclaimed, &run->earlier};
    for (size_t index = 0; index < PXI_COUNT(lists); index++)
        FOR_EACH (const test_result, result, *lists[index])
            ok = ok && check_result(result, error);
    FOR_EACH (const unused_override, unused, run->unused_overrides)
        ok = ok && check_result(&unused->error, error);
    return ok;
}

bool results_parse(run_results *run, const char *text, size_t size, pxi_error *error)
{
    *run = (run_results){0};
    result_reader reader = {&run->results, {""}};
    json_t *document =
        long_json_parse(text, size, &(long_list){"results", take_result, &reader}, error);
    bool ok = document && read_document(run, document, &reader.fault, error);
    json_decref(document);
    if (!ok)
        RELEASE(run_results, run);
    return ok;
}

static bool parse_file(run_results *run, const char *path, size_t size, pxi_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return pxi_fail_errno(error, "cannot open");
    char *text = must_allocate(size, 1);
    size = fread(text, 1, size, stream);
    bool parsed = (!ferror(stream) || pxi_fail_errno(error, "cannot read")) &&
                  results_parse(run, text, size, error);
    free(text);
    fclose(stream);
    return parsed;
}

bool results_load(run_results *run, const char *folder, const char *name, pxi_error *error)
{
    char *path = path_join(folder, name);
    struct stat status;
    *run = (run_results){0};
    bool loaded =
        (stat(path, &status) == 0 ||
         pxi_fail(error, "%s; no finished run left its results in this folder", strerror(errno))) &&
        ((S_ISREG(status.st_mode) && status.st_size <= LARGEST_RESULTS_FILE) ||
         pxi_fail(error, "not a plain file of at most 1 GiB")) &&
        parse_file(run, path, (size_t)status.st_size, error);
    if (!loaded)
        pxi_error_set(error, "%s: %s", path, error->message);
    free(path);
    return loaded;
}

bool results_save(const run_results *run, const char *folder, const char *name, pxi_error *error)
{
    json_t *document = json_pack("{s:i}", "schema", 1);
    run_write(run, document);
    if (run->error)
        json_set_text(document, "status", status_name(STATUS_ERROR));
    char *path = path_join(folder, name);
    bool saved = json_save(document, path, error);
    free(path);
    json_decref(document);
    return saved;
}

char *results_file(const char *folder, const char *relative, pxi_error *error)
{
    if (!check_path(relative, NULL, error))
        return NULL;
    char *path = path_join(folder, relative), *real = realpath(path, NULL);
    struct stat status;
    bool ok = (real && stat(real, &status) == 0) || pxi_fail_errno(error, "%s: cannot open", path);
    ok = ok && ((S_ISREG(status.st_mode) && path_is_inside(real, folder)) ||
                pxi_fail(error, "%s: not a plain file inside the results folder", path));
    free(path);
    if (ok)
        return real;
    free(real);
    return NULL;
}
