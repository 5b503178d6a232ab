#include "inspector/cli/results_command.h"

#include "golden/failures.h"
#include "inspector/goldens/destination.h"
#include "inspector/output/failures_folder.h"
#include "inspector/output/text.h"

void present_run(const invocation *call, run_results *run, const char *folder, json_t *document)
{
    if (call->json)
        run_write(run, document);
    else if (run->has_results)
        write_text(stdout, run, folder,
                   settings_flag(&call->options, OPTION_VERBOSE) ? TEXT_EVERYTHING
                   : settings_flag(&call->options, OPTION_QUIET) ? TEXT_ENDING_ONLY
                                                                 : TEXT_USUAL);
    RELEASE(run_results, run);
}

// Where there is a suite, the failures of unit tests are never taken for what was meant.
static const char *results_to_read(const settings *given, const suite_choice *choice)
{
    const char *from = settings_text(given, OPTION_FROM);
    bool has_only_failures = !settings_has(given, OPTION_FROM) && access(from, F_OK) != 0 &&
                             !choice->was_named && access(choice->file, F_OK) != 0 &&
                             path_exists(pxi_failures_folder(), PXI_RECORDS_FOLDER);
    return has_only_failures ? pxi_failures_folder() : from;
}

// The checkout that the user stands in, or else the current directory. The failures themselves have
// no say in it, since they may come from anywhere.
static char *tree_around_here(void)
{
    char *top = checkout_top(".");
    if (!top || pxi_same_file(top, "."))
        text_set(&top, ".");
    return top;
}

char *approval_from(approval *request, const settings *given, pxi_error *error)
{
    const suite_choice choice = suite_choice_resolve(given);
    const char *named = settings_text(given, OPTION_GOLDENS),
               *from = results_to_read(given, &choice);
    bool only_moves = settings_flag(given, OPTION_APPROVE_MOVE);
    bool of_assertions = !only_moves && is_failures_folder(from);
    char *goldens = named           ? name_as_typed(named)
                    : only_moves    ? goldens_folder_of_suite(choice.file, error)
                    : of_assertions ? tree_around_here()
                                    : goldens_folder_of(&choice, from, error);
    if (of_assertions &&
        !failures_folder_refresh(from, (assertion_tree){goldens, named != NULL}, error))
        text_set(&goldens, NULL);
    *request = (approval){
        .results_folder = from,
        .goldens_folder = goldens,
        .suite_file = named || of_assertions ? NULL : choice.file,
        .variant =
            settings_flag(given, OPTION_APPROVE_COMMON) ? "" : settings_text(given, OPTION_VARIANT),
        .run = settings_text(given, OPTION_APPROVE_RUN),
        .names_goldens = named != NULL,
        .add = settings_flag(given, OPTION_APPROVE_ADD),
        .known_wrong = settings_flag(given, OPTION_KNOWN_WRONG),
        .allow_blank = settings_flag(given, OPTION_ALLOW_BLANK),
        .change_renderer = settings_flag(given, OPTION_CHANGE_RENDERER),
        .dry_run = settings_flag(given, OPTION_DRY_RUN),
    };
    return goldens;
}
