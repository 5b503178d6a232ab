// Sends each different API message once and counts its repeats, in bounded memory.
#pragma once

#include "capture/host.h"

// Call inside the API call at fault: an error gets a backtrace.
void messages_add(uintptr_t key, enum capture_message_type type, const char *id, const char *text,
                  const char *group);
// For an error that is noticed afterwards.
void messages_add_late(uintptr_t key, const char *id, const char *text, const char *group);
// Sends the counts that have built up.
void messages_flush(void);
