#include "inspector/cli/command.h"
#include "inspector/output/writers.h"
#include "inspector/suite/run/runner.h"

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    bool lists = settings_flag(&call->options, OPTION_LIST_TESTS);
    return (lists ? suite_list : suite_run)(&call->options, call->operands, document, error);
}

static void print(const invocation *call, const json_t *document)
{
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(document, "tests"), index, entry)
        puts(json_get_text(entry, "name"));
    write_text(stdout, document, settings_text(&call->options, OPTION_RESULTS));
}

const command test_command = {
    .name = "test",
    .summary = "run the suite, and compare each image with its golden",
    .usage = "[NAME...] [OPTION...]",
    .example = "pixinspect test\n"
               "pixinspect test gears 'svg/*/backend=gl' --repeat 5\n"
               "pixinspect test --shard 2/4 -o shard-2",
    .option_groups = "suite results variant jobs test checks verdict launch",
    .rank = 41,
    .run = run,
    .print = print,
};
