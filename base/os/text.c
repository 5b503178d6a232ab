#include "base/os/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *pxi_format_text(pxi_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return text;
    pxi_fail_memory(error);
    return NULL;
}

bool pxi_bytes_contain(const void *data, size_t size, const char *text)
{
    return memmem(data, size, text, strlen(text)) != NULL;
}

bool pxi_contains_ignoring_case(const char *text, const char *part)
{
    return strcasestr(text, part) != NULL;
}

const char *pxi_describe_errno(int number, char *buffer, size_t size)
{
    return strerror_r(number, buffer, size);
}
