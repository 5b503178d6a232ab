// Private to this folder.
// Names the inputs of a draw that cannot be right.
#pragma once

#include "inspector/blame/history.h"

// Adds "suspects" to a call's entry if there are any. It has its "state" and its values by then.
void blame_describe_suspects(const json_t *point, json_t *entry);
