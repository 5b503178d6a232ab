#include "inspector/results/merge.h"
#include "inspector/cli/results_command.h"
#include "inspector/output/folder.h"

// The output folder loses its old results even if the shards do not fit, so that no old pass stays.
static exit_status merge(char *const *folders, const char *output, run_results *merged,
                         pxi_error *error)
{
    for (char *const *folder = folders; *folder; folder++)
        if (pxi_same_file(*folder, output))
            return cannot_check(error, "%s is one of the shards; give -o another folder", output);
    shard_list shards;
    results_folder folder;
    bool fit = shards_load(&shards, folders, error) && shards_check_complete(&shards, error);
    bool joined = folder_open(&folder, output, (const char *const *)folders,
                              fit ? DISCARD_EARLIER : KEEP_EARLIER, error) &&
                  fit && shards_join(&shards, output, merged, error);
    shards_release(&shards);
    exit_status status = joined ? folder_finish(&folder, merged, false, 0, error) : EXIT_ERROR;
    folder_close(&folder);
    return status;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (call->operand_count == 0)
        return cannot_check(error, "name the results folder of each shard");
    const char *output = settings_text(&call->options, OPTION_RESULTS);
    run_results merged = {0};
    exit_status status = merge(call->operands, output, &merged, error);
    present_run(call, &merged, output, document);
    return status;
}

const command merge_command = {
    .name = "merge",
    .summary = "join the results of a suite's shards",
    .usage = "DIR... [OPTION...]",
    .example = "pixinspect merge shard-1 shard-2 shard-3 -o pixinspect-out",
    .option_groups = GROUP_LISTING | GROUP_RESULTS,
    .rank = 46,
    .run = run,
};
