#include "inspector/results/merge.h"
#include "inspector/output/writers.h"

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (call->operand_count == 0)
        return cannot_check(error, "name the results folder of each shard");
    return results_merge(call->operands, call->operand_count,
                         settings_text(&call->options, OPTION_RESULTS), document, error);
}

static void print(const invocation *call, const json_t *document)
{
    write_text(stdout, document, settings_text(&call->options, OPTION_RESULTS));
}

const command merge_command = {
    .name = "merge",
    .summary = "join the results of a suite's shards",
    .usage = "DIR... [OPTION...]",
    .example = "pixinspect merge shard-1 shard-2 shard-3 -o pixinspect-out",
    .option_groups = "results",
    .rank = 46,
    .run = run,
    .print = print,
};
