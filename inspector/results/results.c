// Reads a results folder, trusting nothing in it.
#include "inspector/results/results.h"

#include "base/size.h"
#include "golden/store.h"
#include "inspector/options/options.h"
#include "inspector/results/result.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_RESULTS_FILE (1 << 30)

// The keys of an object that have each type, if they are there at all.
typedef struct shape {
    const char *texts, *text_lists, *object_lists, *objects, *text_maps;
} shape;

static const shape document_shape = {
    .texts = "kind variant suite suite_file error approve_prefix exact_rerun",
    .text_lists = "approve_options",
    .object_lists = "results unclaimed earlier shared_goldens",
    .objects = "shard counts unused_overrides left_out",
    .text_maps = "suite_parts",
};

static const shape result_shape = {
    .texts =
        "name status test case asset reason error golden command rerun approve output renderer "
        "golden_renderer actual_sha256 mode variant test_sha256 asset_sha256",
    .text_lists = "failures warnings",
    .object_lists = "messages memory budget regions causes",
    .objects = "repeat profile explanation metrics rule",
    .text_maps = "files matrix goldens_sha256",
};

static bool all_are(json_t *container, json_type kind, json_type type)
{
    if (json_typeof(container) != kind)
        return false;
    size_t index;
    const char *key;
    json_t *item;
    bool all = true;
    json_array_foreach (container, index, item)
        all &= json_typeof(item) == type;
    json_object_foreach (container, key, item)
        all &= json_typeof(item) == type;
    return all;
}

static bool check_shape(json_t *object, const shape *wanted, pxi_error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        bool right = words_contain(wanted->texts, key)     ? json_is_string(value)
                     : words_contain(wanted->objects, key) ? json_is_object(value)
                     : words_contain(wanted->text_lists, key)
                         ? all_are(value, JSON_ARRAY, JSON_STRING)
                     : words_contain(wanted->object_lists, key)
                         ? all_are(value, JSON_ARRAY, JSON_OBJECT)
                         : !words_contain(wanted->text_maps, key) ||
                               all_are(value, JSON_OBJECT, JSON_STRING);
        if (!right)
            return pxi_fail(error, "\"%s\" has the wrong type", key);
    }
    return true;
}

static bool is_a_status(const char *text)
{
    size_t index = 0;
    while (status_at(index) && strcmp(status_at(index), text) != 0)
        index++;
    return status_at(index) != NULL;
}

static bool check_verdict(const json_t *result, pxi_error *error)
{
    const char *status = json_get_text(result, "status");
    const json_t *failures = json_object_get(result, "failures"), *failure;
    bool passed = json_get_flag(result, "passed");
    bool agree = is_a_status(status) && failures && passed == status_text_passes(status) &&
                 (passed ? json_array_size(failures) == 0 : result_has(result, status));
    size_t index;
    json_array_foreach (failures, index, failure)
        agree &= is_a_status(json_string_value(failure)) &&
                 !status_text_passes(json_string_value(failure));
    return agree || pxi_fail(error, "the status, failures and verdict of '%s' do not agree",
                             json_get_text(result, "name"));
}

static bool check_path(const char *path, const char *folder, pxi_error *error)
{
    return (pxi_is_inner_path(path) && (!folder || pxi_path_below(path, folder))) ||
           pxi_fail(error, "the path '%s' leads outside its folder", path);
}

static bool check_depth(const json_t *comparison, pxi_error *error)
{
    double depth = json_get_number(comparison, "depth");
    return depth == 0 || depth == 8 || depth == 16 || depth == 32 ||
           pxi_fail(error, "\"depth\" is not 8, 16 or 32");
}

static bool check_result(json_t *result, pxi_error *error)
{
    const char *variant = json_get_text(result, "variant");
    bool sound = check_shape(result, &result_shape, error) &&
                 (!*variant || pxi_check_variant(variant, error)) &&
                 check_path(json_get_text(result, "name"), NULL, error) &&
                 check_verdict(result, error) && check_depth(result, error) &&
                 check_depth(json_object_get(result, "repeat"), error) &&
                 (!json_object_get(result, "golden") ||
                  check_path(json_get_text(result, "golden"), NULL, error));
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(result, "files"), key, value)
        sound = sound && check_path(json_string_value(value), PXI_EVIDENCE_FOLDER, error);
    json_object_foreach (json_object_get(result, "goldens_sha256"), key, value)
        sound = sound && check_path(key, NULL, error);
    return sound;
}

static bool check_document(json_t *document, pxi_error *error)
{
    if (json_integer_value(json_object_get(document, "schema")) > 1)
        return pxi_fail(error, "a later release of pixinspect wrote it");
    if (json_integer_value(json_object_get(document, "schema")) != 1 ||
        !json_object_get(document, "results") ||
        !words_contain("suite trees", json_get_text(document, "kind")))
        return pxi_fail(error, "it does not hold pixinspect's results");
    const char *variant = json_get_text(document, "variant");
    bool sound = check_shape(document, &document_shape, error) &&
                 (!*variant || pxi_check_variant(variant, error));
    size_t index;
    json_t *result;
    json_array_foreach (json_object_get(document, "results"), index, result)
        sound = sound && check_result(result, error);
    json_array_foreach (json_object_get(document, "unclaimed"), index, result)
        sound = sound && check_result(result, error);
    json_array_foreach (json_object_get(document, "earlier"), index, result)
        sound = sound && check_result(result, error);
    const char *place;
    json_object_foreach (json_object_get(document, "unused_overrides"), place, result)
        sound = sound && check_result(result, error);
    return sound;
}

static json_t *accept_document(json_t *document, const json_error_t *trouble, pxi_error *error)
{
    if (!document)
        pxi_error_set(error, "damaged at line %d: %s", trouble->line, trouble->text);
    else if (check_document(document, error))
        return document;
    json_decref(document);
    return NULL;
}

json_t *results_parse(const char *text, size_t size, pxi_error *error)
{
    json_error_t trouble;
    return accept_document(json_loadb(text, size, JSON_REJECT_DUPLICATES, &trouble), &trouble,
                           error);
}

json_t *results_load(const char *folder, pxi_error *error)
{
    return results_load_file(folder, RESULTS_FILE, error);
}

json_t *results_load_file(const char *folder, const char *name, pxi_error *error)
{
    char *path = path_join(folder, name);
    struct stat status;
    json_t *document = NULL;
    json_error_t trouble;
    if (stat(path, &status) != 0)
        pxi_error_set(error, "%s; no finished run left its results in this folder",
                      strerror(errno));
    else if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_RESULTS_FILE)
        pxi_error_set(error, "not a plain file of at most 1 GiB");
    else
        document = accept_document(json_load_file(path, JSON_REJECT_DUPLICATES, &trouble), &trouble,
                                   error);
    if (!document)
        pxi_error_set(error, "%s: %s", path, error->message);
    free(path);
    return document;
}

const char *results_suite_file(const json_t *document)
{
    const char *named =
        json_string_value(json_array_get(json_object_get(document, "approve_options"), 1));
    return named ? named : option_table[OPTION_CONFIG].fallback;
}

const json_t *results_run_of(const json_t *document, const json_t *result)
{
    return json_get_flag(result, "earlier") ? result : document;
}

const char *results_variant(const json_t *document, const json_t *result)
{
    return json_get_text(results_run_of(document, result), "variant");
}

run_id results_id(const json_t *document)
{
    struct sha256_ctx state;
    sha256_init(&state);
    size_t index;
    const json_t *result;
    json_array_foreach (json_object_get(document, "results"), index, result) {
        const char *name = json_get_text(result, "name");
        const char *sum = json_get_text(result, "actual_sha256");
        sha256_update(&state, *sum ? strlen(name) + 1 : 0, (const uint8_t *)name);
        sha256_update(&state, strlen(sum), (const uint8_t *)sum);
        // The variant decides which golden is written. Stored reports of results without stamps
        // give an id that does not cover it.
        const char *variant =
            json_object_get(result, "test_sha256") ? results_variant(document, result) : "";
        sha256_update(&state, strlen(variant), (const uint8_t *)variant);
    }
    run_id id = {""};
    memcpy(id.text, digest_finish(&state).text, sizeof id.text - 1);
    return id;
}

char *results_file(const char *folder, const char *relative, pxi_error *error)
{
    if (!check_path(relative, NULL, error))
        return NULL;
    char *path = path_join(folder, relative), *real = realpath(path, NULL);
    struct stat status;
    bool sound =
        (real && stat(real, &status) == 0) || pxi_fail_errno(error, "%s: cannot open", path);
    sound = sound && ((S_ISREG(status.st_mode) && path_is_inside(real, folder)) ||
                      pxi_fail(error, "%s: not a plain file inside the results folder", path));
    free(path);
    if (sound)
        return real;
    free(real);
    return NULL;
}
