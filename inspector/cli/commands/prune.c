#include "inspector/goldens/prune.h"
#include "inspector/cli/command.h"

static void print_report(const prune_report *report, bool deletes, bool finished)
{
    FOR_EACH (const unused_golden, orphan, report->orphans)
        printf("%s %s: %s\n", report->deleted ? "deleted" : "orphan", orphan->file, orphan->reason);
    FOR_EACH (const unused_golden, kept, report->kept)
        printf("kept %s: %s\n", kept->file, kept->reason);
    if (report->orphans.count == 0 && finished)
        puts("no orphans");
    else if (!deletes)
        puts("nothing was deleted; --delete does that");
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    if (call->operand_count > 0)
        return cannot_check(error, "prune takes no names: only the whole suite shows an orphan");
    const prune_request request = {suite_choice_resolve(given), settings_text(given, OPTION_FROM),
                                   settings_has(given, OPTION_FROM),
                                   settings_flag(given, OPTION_PRUNE_DELETE)};
    prune_report report = {0};
    bool finished = prune_goldens(&request, &report, error);
    if (report.has_kept && command_present(call, &prune_report_schema, &report, document))
        print_report(&report, request.deletes, finished);
    RELEASE(prune_report, &report);
    return finished ? EXIT_PASSED : EXIT_ERROR;
}

const command prune_command = {
    .name = "prune",
    .summary = "list the goldens that no test uses, or delete them",
    .usage = "[OPTION...]",
    .example = "pixinspect prune\npixinspect prune --delete",
    .option_groups = GROUP_SUITE | GROUP_GOLDENS | GROUP_FROM | GROUP_VARIANT | GROUP_PRUNE,
    .rank = 45,
    .run = run,
};
