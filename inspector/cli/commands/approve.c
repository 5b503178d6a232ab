#include "inspector/goldens/approve.h"
#include "inspector/output/writers.h"
#include "inspector/support/terminal.h"

#include <stdlib.h>

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    bool all = settings_flag(given, OPTION_APPROVE_ALL);
    bool common = settings_flag(given, OPTION_APPROVE_COMMON);
    if (all == (call->operand_count > 0))
        return cannot_check(error, "name the results to approve, or else give --all");
    if (common && settings_has(given, OPTION_VARIANT))
        return cannot_check(error, "--common and --variant name different goldens; choose one");
    if (settings_flag(given, OPTION_KNOWN_WRONG) && settings_flag(given, OPTION_APPROVE_ADD))
        return cannot_check(error,
                            "an image has one known-wrong picture, so --add cannot add another");
    char *goldens = goldens_folder_of(given, error);
    const approval request = {
        .results_folder = settings_text(given, OPTION_FROM),
        .goldens_folder = goldens,
        .suite_file = suite_file_of(given),
        .names = all ? NULL : call->operands,
        .variant = common ? "" : settings_text(given, OPTION_VARIANT),
        .run = settings_text(given, OPTION_APPROVE_RUN),
        .add = settings_flag(given, OPTION_APPROVE_ADD),
        .known_wrong = settings_flag(given, OPTION_KNOWN_WRONG),
        .allow_blank = settings_flag(given, OPTION_ALLOW_BLANK),
        .dry_run = settings_flag(given, OPTION_DRY_RUN),
    };
    bool approved = goldens && approve_results(&request, document, error);
    free(goldens);
    return approved ? EXIT_PASSED : EXIT_ERROR;
}

static void print(const invocation *call, const json_t *document)
{
    const json_t *approved = json_object_get(document, "approved"), *entry, *removed;
    const json_t *refused = json_object_get(document, "refused");
    size_t index, which;
    json_array_foreach (approved, index, entry) {
        const char *why = json_get_text(entry, "why");
        printf("%-9s %s%s%s%s\n", json_get_text(entry, "action"), json_get_text(entry, "golden"),
               json_get_flag(entry, "earlier") ? " (from an earlier run)" : "", *why ? ": " : "",
               why);
        if (json_object_get(entry, "refresh")) {
            fputs("    ", stdout);
            print_plainly(stdout, json_get_text(entry, "refresh"), SIZE_MAX);
            putchar('\n');
        }
        json_array_foreach (json_object_get(entry, "removed"), which, removed)
            printf("%-9s %s\n", "removed", json_string_value(removed));
        if (json_object_get(entry, "warning"))
            terminal_warn("%s: %s", json_get_text(entry, "name"), json_get_text(entry, "warning"));
    }
    json_array_foreach (refused, index, entry)
        printf("%-9s %s: %s\n", "refused", json_get_text(entry, "name"),
               json_get_text(entry, "reason"));
    if (json_array_size(approved) + json_array_size(refused) == 0)
        puts(settings_flag(&call->options, OPTION_KNOWN_WRONG)
                 ? "nothing to pin: none of these images is an expected failure"
                 : "nothing to approve: none of these images is new or changed");
    else if (settings_flag(&call->options, OPTION_DRY_RUN))
        puts("this was a dry run: no file was changed");
}

const command approve_command = {
    .name = "approve",
    .summary = "make goldens of the images from the last run",
    .usage = "NAME... [OPTION...]\n--all [OPTION...]",
    .example = "pixinspect approve gears/frame-000030\n"
               "pixinspect approve --all --from ~/Downloads/pixinspect-out",
    .option_groups = "suite from goldens variant approve",
    .rank = 42,
    .run = run,
    .print = print,
};
