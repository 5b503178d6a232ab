// The HTML inspector. Both forms open from disk, with no server and no network.
#pragma once

#include "inspector/results/run.h"

// One self-contained page for two images, given their comparison under `options`. It
// takes them open, because a pipe cannot be opened twice.
bool report_write_images(const char *path, const comparison *compared, const pxi_image *actual,
                         const pxi_image *golden, const pxi_options *options, pxi_error *error);

// report.html in a results folder, and the scripts in PXI_REPORT_FOLDER that it loads on demand.
// Everything is read from the folder, so it works as well
// on merged results. An image that cannot be read is shown as such, and is not an error here.
bool report_write_folder(const char *folder, const run_results *run, unsigned threads,
                         pxi_error *error);

#define REPORT_PAGE "report.html"
