#include "inspector/results/earlier.h"

#include "base/file.h"
#include "base/size.h"
#include "inspector/results/result.h"
#include "inspector/support/files.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

#define HELD_FILE PXI_EVIDENCE_FOLDER "/earlier.json"

json_t *results_with_earlier(const json_t *document)
{
    json_t *whole = json_copy((json_t *)document), *results = json_array();
    json_array_extend(results, json_object_get(document, "results"));
    json_array_extend(results, json_object_get(document, "earlier"));
    json_object_set_new(whole, "results", results);
    json_object_del(whole, "earlier");
    return whole;
}

static bool has_file(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

json_t *results_load_for_review(const char *folder, pxi_error *error)
{
    bool unfinished = !has_file(folder, RESULTS_FILE) && has_file(folder, HELD_FILE);
    json_t *document = results_load_file(folder, unfinished ? HELD_FILE : RESULTS_FILE, error);
    json_t *whole = document ? results_with_earlier(document) : NULL;
    json_decref(document);
    return whole;
}

json_t *earlier_load(const char *folder)
{
    static const char *const kept[] = {"schema", "kind", "variant", "approve_options"};
    errno = 0;
    json_t *run = results_load_for_review(folder, &(pxi_error){""}), *result;
    must_not_lack_memory(run ? 0 : errno);
    json_t *earlier = json_array();
    size_t index;
    json_array_foreach (json_object_get(run, "results"), index, result) {
        if (!result_needs_review(result))
            continue;
        json_set_text(result, "variant", results_variant(run, result));
        if (!json_get_flag(result, "earlier"))
            json_object_set(result, "checkout", json_object_get(run, "checkout"));
        json_object_set_new(result, "earlier", json_true());
        json_array_append(earlier, result);
    }
    json_t *held = json_array_size(earlier) == 0
                       ? NULL
                       : json_pack("{s:b, s:s, s:[], s:O}", "passed", false, "error",
                                   "the last run did not finish", "results", "earlier", earlier);
    for (index = 0; held && index < PXI_COUNT(kept); index++)
        json_object_set(held, kept[index], json_object_get(run, kept[index]));
    json_decref(earlier);
    json_decref(run);
    return held;
}

static pxi_paths files_named(const char *folder, const json_t *held)
{
    pxi_paths named = {0};
    size_t index;
    const char *role;
    json_t *result, *relative;
    json_array_foreach (json_object_get(held, "earlier"), index, result) {
        json_object_foreach (json_object_get(result, "files"), role, relative) {
            char *path = path_join(folder, json_string_value(relative));
            must_add_path(&named, path);
            free(path);
        }
    }
    return named;
}

// Links go too: the folder may come from anywhere, and this run will write into it.
static bool remove_all_but(char *evidence, const pxi_paths *spared, pxi_error *error)
{
    FTS *walk = fts_open((char *[]){evidence, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool sound = walk || pxi_fail_errno(error, "%s: cannot read", evidence);
    for (const FTSENT *entry; sound && (errno = 0, entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DP)
            rmdir(entry->fts_path);
        else if (entry->fts_info != FTS_D &&
                 (entry->fts_info != FTS_F || !paths_find(spared, entry->fts_path)))
            sound = remove_tree(entry->fts_path, error);
    }
    sound = sound && (errno == 0 || pxi_fail_errno(error, "%s: cannot read", evidence));
    if (walk)
        fts_close(walk);
    return sound;
}

bool earlier_store(const char *folder, const json_t *held, pxi_error *error)
{
    char *evidence = path_join(folder, PXI_EVIDENCE_FOLDER), *path = path_join(folder, HELD_FILE);
    pxi_paths spared = files_named(folder, held);
    must_add_path(&spared, path);
    pxi_paths_sort(&spared);
    bool stored = json_array_size(json_object_get(held, "earlier")) == 0
                      ? remove_tree(evidence, error)
                      : remove_all_but(evidence, &spared, error) &&
                            pxi_make_directories(evidence, error) && json_save(held, path, error);
    pxi_paths_release(&spared);
    free(path);
    free(evidence);
    return stored;
}

void earlier_forget(const char *folder)
{
    char *path = path_join(folder, HELD_FILE);
    unlink(path);
    free(path);
}
