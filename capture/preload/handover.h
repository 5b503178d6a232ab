// Carries the count of frames across exec, in a variable of the new program's environment. Its
// surfaces are numbered from 0 again, and each goes on from where the old one of that number was.
#pragma once

#include "capture/host.h"

// Takes the value of CAPTURE_ENV_HANDOVER, which may be NULL or meant for another process.
void handover_receive(const char *value);
// The index of the first frame that this program presents on the surface with this number.
uint32_t handover_first_frame(uint32_t surface);

// These enclose each frame. They hold a thread back while another one calls exec.
void handover_frame_begins(void);
void handover_frame_ended(const struct capture_ticket *ticket);

// See capture/host.h.
void handover_set_delivery(void (*deliver)(void));

// Sends all that is pending, and gives "NAME=VALUE" for the new program. In a process that has used
// no graphics, such as a child of vfork, it changes nothing and gives NULL.
const char *handover_prepare(void);
// Lets the process go on after exec has failed. Takes the result of handover_prepare.
void handover_cancel(const char *prepared);
