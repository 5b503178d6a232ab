#include "base/error.h"

#include "base/os/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The arguments may point into the error itself, so the text is formatted in a copy.
static void set_message(pxi_error *error, const char *reason, const char *format, va_list arguments)
{
    if (!error)
        return;
    pxi_error copy;
    vsnprintf(copy.message, sizeof copy.message, format, arguments);
    size_t used = strlen(copy.message);
    if (reason)
        snprintf(copy.message + used, sizeof copy.message - used, ": %s", reason);
    *error = copy;
}

void pxi_error_set(pxi_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, NULL, format, arguments);
    va_end(arguments);
}

void pxi_error_set_errno(pxi_error *error, const char *format, ...)
{
    char buffer[128];
    const char *reason = pxi_describe_errno(errno, buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, format);
    set_message(error, reason, format, arguments);
    va_end(arguments);
}
