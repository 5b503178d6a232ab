// The values that a suite file takes from the environment. They may be passwords, so whatever we
// write shows ${NAME} in their place. For any thread.
#pragma once

#include "inspector/support/json.h"

// A value of under four characters cannot be told from other text, and is not looked for.
void secrets_add(const char *name, const char *value);

void secrets_write_hidden(FILE *stream, const char *text, size_t size);
// The caller frees it.
char *secrets_hidden(const char *text);
// The same as a JSON string.
json_t *secrets_hidden_json(const char *text);
// Rewrites the free text of a document, such as messages and a program's output. What later
// commands must find again, such as names and statuses, stays.
void secrets_hide_in(json_t *document);
