#include "inspector/results/offers.h"

static bool has_name_like_option(const result_list *results)
{
    FOR_EACH (const test_result, result, *results)
        if (*result->name == '-')
            return true;
    return false;
}

string_list approve_options_of(const run_results *run, const char *folder, bool before_names)
{
    string_list options = {0};
    string_list_add_all(&options, run->approve_options.items);
    if (strcmp(folder, RESULTS_DEFAULT_FOLDER) != 0)
        string_list_add_all(&options, (char *[]){"--from", (char *)folder, NULL});
    if (before_names &&
        (has_name_like_option(&run->results) || has_name_like_option(&run->earlier)))
        string_list_add(&options, "--");
    return options;
}

char *approve_command_line(const string_list *options, const run_id *run)
{
    char *line = must_format("pixinspect approve%s%s", run ? " --run " : "", run ? run->text : "");
    command_line_add_all(&line, options);
    return line;
}

static void offer(char **command, bool applies, const char *prefix, const test_result *result)
{
    free(*command);
    *command = applies ? command_line_for(prefix, result->name) : NULL;
}

// An image that passed is not kept, so it must first fail in a run that forgives nothing.
static void offer_refresh(test_result *result, const char *exact_rerun, const char *folder,
                          const char *approve)
{
    char *exact = must_copy(exact_rerun), *accept = command_line_for(approve, result->name);
    if (strcmp(folder, RESULTS_DEFAULT_FOLDER) != 0) {
        command_line_add(&exact, "-o");
        command_line_add(&exact, folder);
    }
    if (result->case_name && result->compared &&
        rule_stated(&result->compared->rule, OPTION_IGNORE_HIDDEN))
        command_line_add(&exact, "--ignore-hidden=false");
    free(result->refresh);
    result->refresh = result->case_name ? command_line_for(exact, result->name) : must_copy(exact);
    text_append(&result->refresh, "; %s", accept);
    free(accept);
    free(exact);
}

static char *prefix_for(const run_results *run, const char *folder, bool before_names)
{
    string_list options = approve_options_of(run, folder, before_names);
    char *prefix = approve_command_line(&options, NULL);
    string_list_release(&options);
    return prefix;
}

void offer_approval(run_results *run, const char *folder)
{
    if (run->kind == RUN_OF_CHANGES)
        return;
    char *prefix = prefix_for(run, folder, false), *pin = must_format("%s --known-wrong", prefix);
    char *removal = must_format("%s --remove", prefix);
    for (int earlier = 0; earlier < 2; earlier++) {
        FOR_EACH (test_result, result, earlier ? run->earlier : run->results) {
            bool is_pinned = result->known_wrong && !result_differs(result);
            offer(&result->approve, !result_approval_obstacle(result), prefix, result);
            offer(&result->approve_known_wrong, !result_pinning_obstacle(result) && !is_pinned, pin,
                  result);
            offer(&result->confirm, result->predates_common && result_passes(result), prefix,
                  result);
            offer(&result->remove, !result_removal_obstacle(result) && !result->renamed_to, removal,
                  result);
            if (result->approve && result_triage(result) == PXI_TRIAGE_NOISE && !run->approve_noise)
                run->approve_noise = must_format("%s --only noise", prefix);
            if (result_status_of(result) == STATUS_TOLERATED && run->exact_rerun &&
                !result->reference && !comparison_is_across_renderers(result->compared))
                offer_refresh(result, run->exact_rerun, folder, prefix);
        }
    }
    run->approve_all = must_format("%s --all", prefix);
    run->approve_prefix = prefix_for(run, folder, true);
    if (run->unportable_goldens) {
        run->approve_move = must_copy("pixinspect approve --move");
        command_line_add_all(&run->approve_move, &run->approve_options);
    }
    free(removal);
    free(pin);
    free(prefix);
}
