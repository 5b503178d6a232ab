// Every program runs as the child of a supervisor, a fork of the tool that adopts each orphan
// among the program's descendants. None of them can leave its tree, whatever session it joins.
//
// The supervisor and the tool share a socket. When the tool's side is shut down, or is closed
// because the tool was killed, the supervisor ends the whole tree.
#pragma once

#include "inspector/process/private_folder.h"

// How a process ended. The supervisor sends one for the program and for each orphan, and last of
// all one with a pid of 0, when no process is left.
typedef struct process_end {
    pid_t pid;
    int status; // as waitpid gives it
} process_end;

// Call this in the supervisor, with all signals blocked, once it has forked the program. It first
// sends the program's pid as a process_end. It makes system calls only. `temporary_folder` is as in
// process_request.
_Noreturn void supervise(pid_t program, int socket_to_tool, const private_folder *temporary_folder);

// Whether the process exists and has not begun to exit.
bool process_is_running(pid_t pid);
bool process_descends_from(pid_t pid, pid_t ancestor);
