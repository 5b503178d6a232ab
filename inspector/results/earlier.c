#include "inspector/results/earlier.h"

#include <fts.h>

#define KEPT_FILE PXI_EVIDENCE_FOLDER "/earlier.json"

bool results_load_for_review(run_results *run, const char *folder, pxi_error *error)
{
    bool unfinished = !path_exists(folder, RESULTS_FILE) && path_exists(folder, KEPT_FILE);
    bool loaded = results_load(run, folder, unfinished ? KEPT_FILE : RESULTS_FILE, error);
    results_move(&run->results, &run->earlier);
    return loaded;
}

run_results earlier_load(const char *folder)
{
    run_results run;
    errno = 0;
    if (!results_load_for_review(&run, folder, &(pxi_error){""}))
        must_not_lack_memory(errno);
    run_results kept = {.kind = run.kind,
                        .has_begun = true,
                        .has_results = true,
                        .error = must_copy("the last run did not finish")};
    text_set(&kept.variant, run.variant);
    string_list_add_all(&kept.approve_options, run.approve_options.items);
    FOR_EACH (test_result, result, run.results) {
        if (!result_needs_review(result))
            continue;
        text_set(&result->variant, run_variant(&run, result));
        if (!result->is_earlier && !result->checkout && run.checkout)
            COPY(checkout, result->checkout = must_allocate(1, sizeof(checkout)), run.checkout);
        result->is_earlier = true;
        LIST_ADD(kept.earlier, result_take(result));
    }
    RELEASE(run_results, &run);
    return kept;
}

// Symbolic links are always removed: the folder may be a download, and this run writes into it.
static bool remove_all_but(char *evidence, const pxi_paths *spared, pxi_error *error)
{
    FTS *walk = fts_open((char *[]){evidence, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool ok = walk || pxi_fail_errno(error, "%s: cannot read", evidence);
    for (const FTSENT *entry; ok && (errno = 0, entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DP)
            rmdir(entry->fts_path);
        else if (entry->fts_info != FTS_D &&
                 (entry->fts_info != FTS_F || !paths_find(spared, entry->fts_path)))
            ok = remove_tree(entry->fts_path, error);
    }
    ok = ok && (errno == 0 || pxi_fail_errno(error, "%s: cannot read", evidence));
    if (walk)
        fts_close(walk);
    return ok;
}

bool earlier_store(const char *folder, const run_results *kept, pxi_error *error)
{
    char *evidence = path_join(folder, PXI_EVIDENCE_FOLDER);
    pxi_paths spared = {0};
    paths_add_joined(&spared, folder, KEPT_FILE);
    FOR_EACH (const test_result, result, kept->earlier)
        for (file_role role = 0; role < FILE_ROLE_COUNT; role++)
            if (result->files[role])
                paths_add_joined(&spared, folder, result->files[role]);
    pxi_paths_sort(&spared);
    bool stored = kept->earlier.count == 0 ? remove_tree(evidence, error)
                                           : remove_all_but(evidence, &spared, error) &&
                                                 pxi_make_directories(evidence, error) &&
                                                 results_save(kept, folder, KEPT_FILE, error);
    pxi_paths_release(&spared);
    free(evidence);
    return stored;
}

void earlier_forget(const char *folder)
{
    char *path = path_join(folder, KEPT_FILE);
    unlink(path);
    free(path);
}
