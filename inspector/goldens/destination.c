#include "inspector/goldens/destination.h"

#include "inspector/goldens/approval.h"
#include "inspector/results/earlier.h"
#include "inspector/suite/file/suite.h"

// Suites share a results folder by default. Without this check, a forgotten -c would approve one
// suite's images into the other's goldens.
static bool check_same_file(const run_results *run, const suite_choice *choice, pxi_error *error)
{
    const char *used = run_suite_file(run);
    return choice->was_named || access(used, F_OK) != 0 || pxi_same_file(used, choice->file) ||
           pxi_fail(error, "these results are of the suite %s; name it with -c", used);
}

// Other results have nothing to do with a suite file that happens to be here.
static bool check_of_suites_goldens(const run_results *run, const char *folder, pxi_error *error)
{
    if (run->kind == RUN_OF_CHANGES)
        return approval_refuse_changes(folder, error);
    if (run->kind == RUN_OF_TREES)
        return pxi_fail(error,
                        "these results compare two trees; name the golden one with --goldens");
    return !run_goldens_folder(run) ||
           pxi_fail(error,
                    "these results were held to the goldens in %s; name that folder with --goldens",
                    run_goldens_folder(run));
}

// One test in common is enough, since the suite may have changed since the run.
static bool check_same_tests(const run_results *run, const suite *source, pxi_error *error)
{
    const char *unknown = NULL;
    FOR_EACH (const test_result, result, run->results) {
        if (result->test && suite_find_test(source, result->test))
            return true;
        unknown = result->test ? result->test : unknown;
    }
    return !unknown || pxi_fail(error, "these results are of another suite: %s has no test '%s'",
                                source->file, unknown);
}

char *goldens_folder_of(const suite_choice *choice, const char *results_folder, pxi_error *error)
{
    // Results that cannot be loaded are reported by whatever needs them next.
    run_results run;
    results_load_for_review(&run, results_folder, &(pxi_error){""});
    suite source = {0};
    bool fits = check_of_suites_goldens(&run, results_folder, error) &&
                check_same_file(&run, choice, error) && suite_load(&source, choice->file, error) &&
                check_same_tests(&run, &source, error);
    char *folder = fits ? must_copy(source.goldens) : NULL;
    suite_release(&source);
    RELEASE(run_results, &run);
    return folder;
}

char *goldens_folder_of_suite(const char *suite_file, pxi_error *error)
{
    suite source = {0};
    char *folder = suite_load(&source, suite_file, error) ? must_copy(source.goldens) : NULL;
    suite_release(&source);
    return folder;
}
