// Collects the entries of capture/memory/records.h, and sends them at the end of each frame.
// Any thread may call these.
#pragma once

#include "capture/host.h"
#include "capture/memory/records.h"

// These three are described in capture/host.h.
bool ledger_wants_objects(void);
void ledger_enter(struct ledger_object *object, const void *caller);
void ledger_remove(struct ledger_object *object);

// Counts a GL call that was looked at, so that the tool knows what the ledger has cost.
void ledger_count_call(void);
void ledger_add_tally(enum ledger_tally_kind kind, uint32_t caller, uint64_t count,
                      uint64_t amount);

// Follows the same surface as the profiler, and does nothing in any other run.
void ledger_end_frame(const struct capture_ticket *ticket);
