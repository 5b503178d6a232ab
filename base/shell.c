#include "base/shell.h"

#include "base/size.h"

#include <string.h>

char *pxi_shell_quote(const char *word, pxi_error *error)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
    char *quoted = pxi_allocate(strlen(word) + 1, 4, error), *end = quoted;
    if (!quoted)
        return NULL;
    if (*word && *word != '=' && word[strspn(word, safe)] == '\0')
        return memcpy(quoted, word, strlen(word) + 1);
    *end++ = '\'';
    for (; *word; word++)
        if (*word == '\'')
            end = stpcpy(end, "'\\''");
        else
            *end++ = *word;
    *end = '\'';
    return quoted;
}
