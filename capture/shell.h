// For the libraries that put something in front of a command of system or popen.
#pragma once

#include <stdio.h>

// Writes the text as one word of the shell's.
static inline void capture_put_quoted(FILE *stream, const char *text)
{
    fputc('\'', stream);
    for (; *text; text++)
        *text == '\'' ? fputs("'\\''", stream) : fputc(*text, stream);
    fputc('\'', stream);
}
