// Runs a program or an apitrace recording under the hook. Any number of threads may do so at once.
#pragma once

#include "inspector/capture/record.h"
#include "inspector/cli/command.h"
#include "inspector/options/capture_options.h"
#include "inspector/process/process.h"
#include "inspector/process/symbols.h"

// A program that exits with this chose not to run, which a suite counts as a skip.
#define EXIT_CODE_SKIP 77

typedef struct capture_request {
    const settings *options; // the rows of capture.def, but for --output
    char *const *program;    // its words; or NULL and
    const char *trace;       // a recording
    const char *folder;      // for the frames and capture.json; NULL reads no pixels
    const char *frames;      // in place of --frames

    // Checks API errors and crashes, and otherwise leaves the programs alone: they keep their
    // clock, run to their own end, need draw nothing, and get a display only if --xvfb is set.
    bool watch_only;
    // If the program exits with EXIT_CODE_SKIP, that and any missing frames are no failure.
    bool may_skip;
    // If not NULL, this array gets the number of each process that is known to have been killed.
    json_t *killed;

    const char *directory;    // where the program starts; no other path is relative to it
    char *const *environment; // changes, as for environment_with
    char *const *wrapper;     // words in place of --wrapper
    process_output output;
    const char *log_path;
    // If not NULL, the absolute path of a scratch folder. A socket is made there for programs that
    // run without the tool's network, and so cannot reach its usual one.
    const char *scratch;

    // The capture_extension to switch on in the hook, and what receives its records, in order and
    // on the calling thread. Returning false ends the run with that error.
    const char *extension;
    bool (*on_record)(void *context, record *received, symbolizer *symbols, pxi_error *error);
    void *context;
    // If not 0, messages also get a "steady_count": how many came after this many frames.
    uint32_t warm_up;
} capture_request;

// Adds the keys of capture.json to `document`; docs/capture.md lists them. Among them:
//   "status"    "captured", "error" with EXIT_ERROR, or else the first of
//   "failures"  any of "crashed", "timed-out", "missing" (a wanted frame never came), "api-error"
//   "reasons"   a sentence for each failure
//   "frames"    [{"index", "file", "depth_file"}], named relative to the folder
//   "program"   {"exit_code" or "signal", "ended_early", "seconds", "output"}; the last if it
//               was logged, and the run failed, skipped or was only watched
exit_status capture_run(const capture_request *request, json_t *document, pxi_error *error);

// Fills in the program or trace and where its output goes, from `-- PROGRAM` or `FILE.trace`.
bool capture_request_from(capture_request *request, const invocation *call, pxi_error *error);

// Prints a document's API messages and its reasons for failing, and warnings on standard error.
void capture_print_findings(const json_t *document, FILE *stream);
