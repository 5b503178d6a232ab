// `diff` as git's external diff and difftool, where a difference is a change and not a failure.
#pragma once

#include "inspector/cli/git_calls.h"

// An external diff passes even if it could not read the file, since git would otherwise stop and
// hide all the other files. A difftool has the usual exit statuses.
exit_status diff_git_file(const invocation *call, const git_call *asked, json_t *document,
                          pxi_error *error);
// Writes the results folder of `changes`, but fails if an image differs.
exit_status diff_git_folders(const invocation *call, const char *before, const char *after,
                             json_t *document, pxi_error *error);
