// Private to this folder.
// Says why a draw did not write a pixel that it covers.
#pragma once

#include "inspector/blame/history.h"

// If the point was rejected, adds "reason", "test", "written_by" and "text" to the call's entry,
// which has its "state" and its "target" by then.
void blame_describe_rejection(const history *past, const json_t *call, const json_t *point,
                              json_t *entry);
