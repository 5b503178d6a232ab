// Which folder of goldens a run's images are approved into.
#include "inspector/goldens/approve.h"

#include "base/file.h"
#include "inspector/results/earlier.h"
#include "inspector/suite/file/suite.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"

#include <string.h>
#include <unistd.h>

// Two suites share one results folder by default, so a forgotten -c would cross them.
static bool check_same_file(const json_t *run, const settings *options, pxi_error *error)
{
    const char *used = results_suite_file(run);
    return settings_has(options, OPTION_CONFIG) || access(used, F_OK) != 0 ||
           pxi_same_file(used, settings_text(options, OPTION_CONFIG)) ||
           pxi_fail(error, "these results are of the suite %s; name it with -c", used);
}

// One test in common is enough, since the suite may have changed since the run.
static bool check_same_tests(const json_t *run, const suite *source, pxi_error *error)
{
    const char *stranger = NULL;
    size_t index;
    const json_t *result;
    json_array_foreach (json_object_get(run, "results"), index, result) {
        const char *test = json_get_text(result, "test");
        for (size_t known = 0; known < source->test_count; known++)
            if (strcmp(source->tests[known].name, test) == 0)
                return true;
        stranger = *test ? test : stranger;
    }
    return !stranger || pxi_fail(error, "these results are of another suite: %s has no test '%s'",
                                 source->tree.file_name, stranger);
}

static char *goldens_of_suite(const json_t *run, const settings *options, pxi_error *error)
{
    if (!check_same_file(run, options, error))
        return NULL;
    suite source;
    bool fits = suite_load(&source, settings_text(options, OPTION_CONFIG), error) &&
                check_same_tests(run, &source, error);
    char *folder = fits ? must_copy(source.goldens) : NULL;
    suite_release(&source);
    return folder;
}

char *goldens_folder_of(const settings *options, pxi_error *error)
{
    if (settings_has(options, OPTION_GOLDENS))
        return name_as_typed(settings_text(options, OPTION_GOLDENS));
    json_t *run = results_load_for_review(settings_text(options, OPTION_FROM), &(pxi_error){""});
    char *folder = NULL;
    // The trees of `diff` have nothing to do with a suite file that happens to be here.
    if (strcmp(json_get_text(run, "kind"), "trees") == 0)
        pxi_error_set(error, "these results compare two trees; name the golden one with --goldens");
    else
        folder = goldens_of_suite(run, options, error);
    json_decref(run);
    return folder;
}

const char *suite_file_of(const settings *options)
{
    return settings_has(options, OPTION_GOLDENS) ? NULL : settings_text(options, OPTION_CONFIG);
}
