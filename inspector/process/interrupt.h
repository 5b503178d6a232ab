// Handles Ctrl-C, SIGTERM and SIGHUP. The handler has every supervisor end its processes, waits for
// that, and then lets the signal end the tool.
#pragma once

#include "inspector/support/support.h"

// `socket_file` is the tool's end of the supervisor's socket.
void interrupt_watch(pid_t supervisor, int socket_file);
// Call before reaping. Never returns once a signal has come, so no caller reports the child's
// death as a result.
void interrupt_unwatch(pid_t supervisor);

// While a debugger has the terminal, Ctrl-C is meant for it.
void interrupt_leave_to_child(bool leave);
// Names the one folder of files that such a signal removes; NULL for none. The caller keeps the
// path alive.
void interrupt_remove(const char *path);
