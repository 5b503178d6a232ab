#include "inspector/goldens/approve.h"
#include "inspector/cli/results_command.h"

static void print_entry(const approval_entry *entry)
{
    printf("%-9s %s%s%s%s%s%s\n", golden_action_name(entry->action), entry->golden,
           entry->renamed_from ? ", which was " : "", or_empty(entry->renamed_from),
           entry->is_earlier ? " (from an earlier run)" : "", entry->why_unchanged ? ": " : "",
           or_empty(entry->why_unchanged));
    if (entry->refresh) {
        fputs("    ", stdout);
        print_plainly(stdout, entry->refresh, SIZE_MAX);
        putchar('\n');
    }
    FOR_EACH (char *const, removed, entry->removed)
        if (!entry->renamed_from)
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
             : request->only.count  ? "nothing to approve: no result of that kind awaits a decision"
             : request->remove      ? "nothing to remove: none of these images is missing"
             : request->known_wrong ? "nothing to pin: none of these images is an expected failure"
                                    : "nothing to approve: none of these images is new or changed");
    else if (request->dry_run)
        puts("this was a dry run: no file was changed");
}

// `others` ends with OPTION_TOTAL.
static bool check_approves_no_image(const settings *given, option_id flag, const option_id *others,
                                    pxi_error *error)
{
    for (; settings_flag(given, flag) && *others != OPTION_TOTAL; others++)
        if (settings_has(given, *others))
            return pxi_fail(error, "--%s approves no image, so it takes no --%s",
                            option_table[flag].name, option_table[*others].name);
    return true;
}

static bool check_usage(const invocation *call, pxi_error *error)
{
    static const option_id not_with_move[] = {
        OPTION_APPROVE_ALL,  OPTION_APPROVE_ADD,    OPTION_KNOWN_WRONG,     OPTION_APPROVE_COMMON,
        OPTION_VARIANT,      OPTION_ALLOW_BLANK,    OPTION_APPROVE_RUN,     OPTION_FROM,
        OPTION_APPROVE_ONLY, OPTION_APPROVE_REMOVE, OPTION_CHANGE_RENDERER, OPTION_TOTAL};
    static const option_id not_with_remove[] = {OPTION_APPROVE_ADD, OPTION_KNOWN_WRONG,
                                                OPTION_ALLOW_BLANK, OPTION_CHANGE_RENDERER,
                                                OPTION_TOTAL};
    const settings *given = &call->options;
    bool all = settings_flag(given, OPTION_APPROVE_ALL), has_names = call->operand_count > 0;
    if (!check_approves_no_image(given, OPTION_APPROVE_MOVE, not_with_move, error) ||
        !check_approves_no_image(given, OPTION_APPROVE_REMOVE, not_with_remove, error))
        return false;
    if (settings_flag(given, OPTION_APPROVE_MOVE))
        return !has_names || pxi_fail(error, "--move is for all the goldens, so it takes no names");
    if (has_names ? all : !all && !settings_has(given, OPTION_APPROVE_ONLY))
        return pxi_fail(error, "name the results to approve, or else give --all or --only");
    if (settings_flag(given, OPTION_APPROVE_COMMON) && settings_has(given, OPTION_VARIANT))
        return pxi_fail(error, "--common and --variant name different goldens; choose one");
    return !settings_flag(given, OPTION_KNOWN_WRONG) || !settings_flag(given, OPTION_APPROVE_ADD) ||
           pxi_fail(error, "an image has one known-wrong picture, so --add cannot add another");
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    bool only_moves = settings_flag(given, OPTION_APPROVE_MOVE);
    if (!check_usage(call, error))
        return EXIT_ERROR;
    approval request;
    approval_report report = {0};
    char *goldens = approval_from(&request, given, error);
    request.names = call->operand_count ? call->operands : NULL;
    request.remove = settings_flag(given, OPTION_APPROVE_REMOVE);
    FOR_EACH_VALUE (kind, given, OPTION_APPROVE_ONLY)
        string_list_add(&request.only, kind->text);
    bool approved =
        goldens && (only_moves ? approve_moves : approve_results)(&request, &report, error);
    if (report.was_tried && command_present(call, &approval_report_schema, &report, document))
        print_report(&request, &report, only_moves);
    RELEASE(approval_report, &report);
    string_list_release(&request.only);
    free(goldens);
    return approved ? EXIT_PASSED : EXIT_ERROR;
}

const command approve_command = {
    .name = "approve",
    .summary = "make goldens of the images from the last run",
    .usage = "NAME... [OPTION...]\n--all [OPTION...]\n--only KIND [OPTION...]\n--move [OPTION...]",
    .example = "pixinspect approve gears/frame-000030\n"
               "pixinspect approve --only noise\n"
               "pixinspect approve --all --from ~/Downloads/pixinspect-out\n"
               "pixinspect approve --all --from build/pixinspect-failures",
    .option_groups = GROUP_SUITE | GROUP_FROM | GROUP_GOLDENS | GROUP_VARIANT | GROUP_APPROVE,
    .rank = 42,
    .run = run,
};
