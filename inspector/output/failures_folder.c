#include "inspector/output/failures_folder.h"

#include "inspector/output/folder.h"
#include "inspector/results/earlier.h"
#include "inspector/results/failure_records.h"

bool is_failures_folder(const char *folder)
{
    if (!path_exists(folder, PXI_RECORDS_FOLDER))
        return false;
    run_results last;
    bool is_shared =
        results_load_for_review(&last, folder, &(pxi_error){""}) && last.kind != RUN_OF_ASSERTIONS;
    if (is_shared)
        terminal_warn("%s holds another command's results, so the failures of unit tests in it are "
                      "left out; set PIXINSPECT_FAILURES to a folder of their own",
                      folder);
    RELEASE(run_results, &last);
    return !is_shared;
}

// The results' names and commands depend on the tree, and on whether it was named.
static digest stamp_tree(assertion_tree tree)
{
    char *top = path_resolve(tree.path);
    char *text = must_format("%s\n%s", top, tree.was_named ? tree.path : "");
    digest sum = digest_of(text, strlen(text));
    free(text);
    free(top);
    return sum;
}

bool failures_folder_refresh(const char *folder, assertion_tree tree, pxi_error *error)
{
    run_results run;
    bool fresh = results_load_for_review(&run, folder, &(pxi_error){""}) &&
                 text_equals(run.suite_stamp, failure_records_stamp(folder).text) &&
                 text_equals(run.file_stamp, stamp_tree(tree).text);
    RELEASE(run_results, &run);
    if (fresh)
        return true;
    results_folder output;
    if (folder_open(&output, folder, NULL, DISCARD_EARLIER, error) &&
        assertions_compare(folder, tree, &run, error)) {
        run.file_stamp = must_copy(stamp_tree(tree).text);
        folder_finish(&output, &run, false, 0, error);
        fresh = !run.is_unwritten;
    }
    folder_close(&output);
    RELEASE(run_results, &run);
    return fresh;
}
