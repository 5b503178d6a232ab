// A results folder, as `test`, `merge` and `diff DIR DIR` write it:
//
//   results.json  junit.xml  summary.md  report.html
//   pixinspect-files/   copies of the images that did not pass, and their programs' logs
//   pixinspect-work/    scratch, gone when the run ends
//   pixinspect-report/  what report.html loads
//
// results.json is {"schema", "passed", "kind": "suite" or "trees", "counts": {STATUS: N},
// "variant", "seconds", "approve_prefix", "results": [...]}, with "shard" from a shard and "error"
// after exit status 2. Appending quoted names to "approve_prefix" makes a shell command. "suite",
// "suite_file", "unclaimed" and "unused_overrides" are for `merge` and `prune`.
//
// Each result has "name", "passed", "status" and "failures", all that pair_compare() gives if a
// comparison was made, and of the following what applies. Every string is raw text.
//
//   test, case, asset   the test, one run of it (a prefix of the name), and that run's file
//   matrix              {KEY: VALUE}
//   reason, error       why it crashed, was skipped or is expected to fail; why nothing was checked
//   files               {"actual", "golden", "diff", "mask", "log", "repeat", "repeat_diff"}:
//                       paths inside the folder. Of the passes, only expected failures have any.
//   golden              the file compared with, inside the folder of goldens
//   command, rerun      shell commands: the tested program's, and ours that runs this one again
//   approve             likewise; present exactly when the image can be approved
//   output              the end of what the program printed
//   renderer, golden_renderer, messages, seconds
//   memory              [{"kind", "text", ...}], the findings of --memcheck
//   repeat              the comparison of two runs that disagreed, with "run", counted from 1
//   profile, budget     what `profile` gives, and [{"limit", "allowed", "measured", "passed"}]
//   explanation         what `blame` gives for the worst pixel
//   actual_sha256, goldens_sha256   what was reviewed, for `approve` to verify
#pragma once

#include "inspector/cli/command.h"

#define RESULTS_DEFAULT_FOLDER "pixinspect-out"
#define RESULTS_FILE "results.json"

// Reads FOLDER/results.json, which may come from anywhere. In what this returns, the keys above
// have their types, and no name or path leads out of its folder.
json_t *results_load(const char *folder, pxi_error *error);
json_t *results_parse(const char *text, size_t size, pxi_error *error);

// A short name for the images that a run left for review.
typedef struct run_id {
    char text[9];
} run_id;
run_id results_id(const json_t *document);

// The real path of one of a result's "files", which the caller frees. Refuses anything but a
// regular file inside the folder, so a symbolic link cannot lead out of it either.
char *results_file(const char *folder, const char *relative, pxi_error *error);
