#include "inspector/cli/results_command.h"

#include "inspector/goldens/destination.h"
#include "inspector/output/text.h"

void present_run(const invocation *call, run_results *run, const char *folder, json_t *document)
{
    if (call->json)
        schema_write_fields(&run_results_schema, run, document);
    else if (run->has_results)
        write_text(stdout, run, folder,
                   settings_flag(&call->options, OPTION_VERBOSE) ? TEXT_EVERYTHING
                   : settings_flag(&call->options, OPTION_QUIET) ? TEXT_ENDING_ONLY
                                                                 : TEXT_USUAL);
    RELEASE(run_results, run);
}

char *approval_from(approval *request, const settings *given, pxi_error *error)
{
    const suite_choice choice = suite_choice_resolve(given);
    const char *named = settings_text(given, OPTION_GOLDENS),
               *from = settings_text(given, OPTION_FROM);
    char *goldens = named ? name_as_typed(named)
                    : settings_flag(given, OPTION_APPROVE_MOVE)
                        ? goldens_folder_of_suite(choice.file, error)
                        : goldens_folder_of(&choice, from, error);
    *request = (approval){
        .results_folder = from,
        .goldens_folder = goldens,
        .suite_file = named ? NULL : choice.file,
        .variant =
            settings_flag(given, OPTION_APPROVE_COMMON) ? "" : settings_text(given, OPTION_VARIANT),
        .run = settings_text(given, OPTION_APPROVE_RUN),
        .add = settings_flag(given, OPTION_APPROVE_ADD),
        .known_wrong = settings_flag(given, OPTION_KNOWN_WRONG),
        .allow_blank = settings_flag(given, OPTION_ALLOW_BLANK),
        .dry_run = settings_flag(given, OPTION_DRY_RUN),
    };
    return goldens;
}
