// The values that a suite file takes from the environment. They may be passwords, so whatever we
// write shows ${NAME} in their place. For any thread.
#pragma once

#include "inspector/support/json.h"

// A value of under four characters cannot be told from other text, and is not looked for.
void secrets_add(const char *name, const char *value);

void secrets_write_hidden(FILE *stream, const char *text, size_t size);
// The caller frees it.
char *secrets_hidden(const char *text);
bool secrets_are_known(void);

// Secrets are hidden in free text, such as messages and a program's output. What later commands
// must find again, such as names and statuses, stays. A value's JSON key tells which it is.
typedef enum text_role {
    ROLE_UNDECIDED,
    ROLE_FREE_TEXT,
    ROLE_NAME,
} text_role;

text_role secrets_role_below(text_role outer, const char *key);
void secrets_hide_in(json_t *value, text_role role);
