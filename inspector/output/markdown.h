// Private to this folder.
// summary.md, for a CI job's summary page or a comment on a change.
#pragma once

#include "inspector/results/run.h"

void write_markdown(FILE *stream, const run_results *run);
