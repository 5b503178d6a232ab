#include "inspector/goldens/prune.h"

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (call->operand_count > 0)
        return cannot_check(error, "prune takes no names: only the whole suite shows an orphan");
    return suite_prune(&call->options, document, error) ? EXIT_PASSED : EXIT_ERROR;
}

static void print(const invocation *call, const json_t *document)
{
    const json_t *orphans = json_object_get(document, "orphans"), *orphan;
    bool deleted = json_get_flag(document, "deleted");
    size_t index;
    json_array_foreach (orphans, index, orphan)
        printf("%s %s: %s\n", deleted ? "deleted" : "orphan", json_get_text(orphan, "file"),
               json_get_text(orphan, "reason"));
    json_array_foreach (json_object_get(document, "kept"), index, orphan)
        printf("kept %s: %s\n", json_get_text(orphan, "file"), json_get_text(orphan, "reason"));
    if (json_array_size(orphans) == 0 && json_get_flag(document, "passed"))
        puts("no orphans");
    else if (!settings_flag(&call->options, OPTION_PRUNE_DELETE))
        puts("nothing was deleted; --delete does that");
}

const command prune_command = {
    .name = "prune",
    .summary = "list the goldens that no test uses, or delete them",
    .usage = "[OPTION...]",
    .example = "pixinspect prune\npixinspect prune --delete",
    .option_groups = "suite from variant prune",
    .rank = 45,
    .run = run,
    .print = print,
};
