#include "inspector/goldens/approve.h"
#include "inspector/cli/results_command.h"

static void print_entry(const approval_entry *entry)
{
    printf("%-9s %s%s%s%s\n", golden_action_name(entry->action), entry->golden,
           entry->is_earlier ? " (from an earlier run)" : "", entry->why_unchanged ? ": " : "",
           or_empty(entry->why_unchanged));
    if (entry->refresh) {
        fputs("    ", stdout);
        print_plainly(stdout, entry->refresh, SIZE_MAX);
        putchar('\n');
    }
    FOR_EACH (char *const, removed, entry->removed)
        printf("%-9s %s\n", "removed", *removed);
    if (entry->warning)
        terminal_warn("%s: %s", entry->name, entry->warning);
}

static void print_report(const approval *request, const approval_report *report, bool only_moves)
{
    FOR_EACH (const golden_move, move, report->moved)
        printf("%-9s %s to %s\n", "moved", move->from, move->to);
    FOR_EACH (const approval_entry, entry, report->approved)
        print_entry(entry);
    FOR_EACH (const approval_entry, entry, report->refused)
        printf("%-9s %s: %s\n", "refused", entry->name, entry->refusal);
    if (report->approved.count + report->refused.count + report->moved.count == 0)
        puts(only_moves             ? "nothing to move: Windows can hold the path of every golden"
             : request->known_wrong ? "nothing to pin: none of these images is an expected failure"
                                    : "nothing to approve: none of these images is new or changed");
    else if (request->dry_run)
        puts("this was a dry run: no file was changed");
}

static bool check_move_stands_alone(const invocation *call, pxi_error *error)
{
    static const option_id others[] = {
        OPTION_APPROVE_ALL, OPTION_APPROVE_ADD, OPTION_KNOWN_WRONG, OPTION_APPROVE_COMMON,
        OPTION_VARIANT,     OPTION_ALLOW_BLANK, OPTION_APPROVE_RUN, OPTION_FROM};
    for (size_t index = 0; index < PXI_COUNT(others); index++)
        if (settings_has(&call->options, others[index]))
            return pxi_fail(error, "--move approves no image, so it takes no --%s",
                            option_table[others[index]].name);
    return call->operand_count == 0 ||
           pxi_fail(error, "--move is for all the goldens, so it takes no names");
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    bool all = settings_flag(given, OPTION_APPROVE_ALL);
    bool common = settings_flag(given, OPTION_APPROVE_COMMON);
    bool only_moves = settings_flag(given, OPTION_APPROVE_MOVE);
    if (only_moves && !check_move_stands_alone(call, error))
        return EXIT_ERROR;
    if (!only_moves && all == (call->operand_count > 0))
        return cannot_check(error, "name the results to approve, or else give --all");
    if (common && settings_has(given, OPTION_VARIANT))
        return cannot_check(error, "--common and --variant name different goldens; choose one");
    if (settings_flag(given, OPTION_KNOWN_WRONG) && settings_flag(given, OPTION_APPROVE_ADD))
        return cannot_check(error,
                            "an image has one known-wrong picture, so --add cannot add another");
    approval request;
    approval_report report = {0};
    char *goldens = approval_from(&request, given, error);
    request.names = all ? NULL : call->operands;
    bool approved =
        goldens && (only_moves ? approve_moves : approve_results)(&request, &report, error);
    if (report.was_tried && command_present(call, &approval_report_schema, &report, document))
        print_report(&request, &report, only_moves);
    RELEASE(approval_report, &report);
    free(goldens);
    return approved ? EXIT_PASSED : EXIT_ERROR;
}

const command approve_command = {
    .name = "approve",
    .summary = "make goldens of the images from the last run",
    .usage = "NAME... [OPTION...]\n--all [OPTION...]\n--move [OPTION...]",
    .example = "pixinspect approve gears/frame-000030\n"
               "pixinspect approve --all --from ~/Downloads/pixinspect-out",
    .option_groups = GROUP_SUITE | GROUP_FROM | GROUP_GOLDENS | GROUP_VARIANT | GROUP_APPROVE,
    .rank = 42,
    .run = run,
};
