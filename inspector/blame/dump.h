// Private to this folder.
// Saves what --dump-call asked for into FOLDER/call-K, and lists it in call.json there.
#pragma once

#include "inspector/blame/history.h"

bool blame_dump_prepare(history *past, pxi_error *error);
bool blame_dump_receive(history *past, json_t *entry, record *received, pxi_error *error);
bool blame_dump_finish(history *past, json_t *document, pxi_error *error);
