// On Ctrl-C, SIGTERM or SIGHUP, ends every child and then lets the signal end the tool.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// `child` leads a session, or else is dealt with alone. `signal_number` is what ends it.
void interrupt_watch(pid_t child, int signal_number);
// Call before reaping. Never returns once a signal has come, so no caller reports the child's
// death as a result.
void interrupt_unwatch(pid_t child);

// While a debugger has the terminal, Ctrl-C is meant for it.
void interrupt_leave_to_child(bool leave);

// Signals a child and all that it started, including those that left its process group.
// Gives whether the session has a process besides its leader, which signal 0 only asks.
bool signal_session(pid_t leader, int signal_number);
