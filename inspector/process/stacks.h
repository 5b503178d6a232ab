// Takes the stacks of running processes, to show where a program hangs.
#pragma once

#include "inspector/process/symbols.h"

// Looks at the descendants of `ancestor`, starting with `first` if that is one. Each process is
// stopped for a moment. Whatever keeps a stack from being taken is named in the report.
thread_report stacks_take(pid_t ancestor, pid_t first, symbolizer *symbols);
