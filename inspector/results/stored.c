#include "inspector/results/stored.h"

#include "golden/store.h"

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

static bool read_document(run_results *run, json_t *document, pxi_error *error)
{
    json_int_t version = json_integer_value(json_object_get(document, "schema"));
    if (version > 1)
        return pxi_fail(error, "a later release of pixinspect wrote it");
    if (version != 1 || !json_object_get(document, "results") ||
        !words_contain("suite trees changes assertions", json_get_text(document, "kind")))
        return pxi_fail(error, "it does not hold pixinspect's results");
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

// Takes the document, which is NULL if it could not be parsed.
static bool accept_document(run_results *run, json_t *document, const json_error_t *trouble,
                            pxi_error *error)
{
    bool ok = document ? read_document(run, document, error)
                       : pxi_fail(error, "damaged at line %d: %s", trouble->line, trouble->text);
    json_decref(document);
    if (!ok)
        RELEASE(run_results, run);
    return ok;
}

bool results_parse(run_results *run, const char *text, size_t size, pxi_error *error)
{
    json_error_t trouble;
    *run = (run_results){0};
    return accept_document(run, json_loadb(text, size, JSON_REJECT_DUPLICATES, &trouble), &trouble,
                           error);
}

bool results_load(run_results *run, const char *folder, const char *name, pxi_error *error)
{
    char *path = path_join(folder, name);
    struct stat status;
    json_error_t trouble;
    *run = (run_results){0};
    bool loaded =
        (stat(path, &status) == 0 ||
         pxi_fail(error, "%s; no finished run left its results in this folder", strerror(errno))) &&
        ((S_ISREG(status.st_mode) && status.st_size <= LARGEST_RESULTS_FILE) ||
         pxi_fail(error, "not a plain file of at most 1 GiB")) &&
        accept_document(run, json_load_file(path, JSON_REJECT_DUPLICATES, &trouble), &trouble,
                        error);
    if (!loaded)
        pxi_error_set(error, "%s: %s", path, error->message);
    free(path);
    return loaded;
}

bool results_save(const run_results *run, const char *folder, const char *name, pxi_error *error)
{
    json_t *document = json_pack("{s:i}", "schema", 1);
    schema_write_fields(&run_results_schema, run, document);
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
