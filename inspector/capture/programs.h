// Private to this folder.
// The processes of a run that have spoken to the tool, and how each of them ended.
#pragma once

#include "inspector/capture/run.h"

tested_program *programs_find(const capture *run, pid_t pid);
tested_program *programs_find_or_add(capture *run, const peer *from);
void programs_receive_exit(capture *run, pid_t sender, const struct capture_exit_body *body);
// Marks the processes that still run as having outlived the run. `except` may be NULL.
void programs_mark_survivors(capture *run, const tested_program *except);
// Call once run->child_result is filled in.
void programs_collect_statuses(capture *run);
// Whether the process has reported its own exit. Only those before the first context are known.
bool programs_told_of_exit(const capture *run, pid_t pid);
void programs_release(capture *run);
