// Private to this folder.
// junit.xml, for CI systems.
#pragma once

#include "inspector/results/run.h"

void write_junit(FILE *stream, const run_results *run);
