// The hook's line to the tool. hook_send, in hook.h, sends a record over it.
#pragma once

#include "capture/host.h"

// `socket_file` may be empty.
void connection_set_address(const char *socket_name, const char *socket_file);

// Gives a descriptor of the run's capture_shared, or -1. This is safe in a signal handler.
int connection_ask_for_shared_memory(void);

// Sends a record on a connection of its own. This is safe in a signal handler and after vfork, and
// does nothing if there is no tool to tell.
void connection_send_apart(const struct capture_outgoing *record);
// Tells the tool in that way that a process has ended.
void connection_report_exit(const struct capture_exit_body *body);
// A script runs many commands and few draw. So where the run has a socket file and owes no frames,
// exits with status 0 go unreported until some process has called this, which leaves a file beside
// the socket.
void connection_ask_for_all_exits(void);

// Whether a thread is sending, or waiting for the tool to take what it sends.
bool connection_is_busy(void);
// Waits until no record is half sent, and lets no other begin. Call it just before _exit.
void connection_stop(void);
