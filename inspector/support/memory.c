#include "inspector/support/memory.h"

#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool report_as_json;

void *must_have(void *memory)
{
    if (memory)
        return memory;
    fputs("pixinspect: out of memory\n", stderr);
    if (report_as_json)
        puts("{\"schema\": 1, \"passed\": false, \"status\": \"error\", "
             "\"error\": \"out of memory\"}");
    exit(2);
}

void *must_allocate(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

void *must_resize(void *memory, size_t count, size_t size)
{
    return must_have(reallocarray(memory, count ? count : 1, size ? size : 1));
}

char *must_copy(const char *text)
{
    return must_have(strdup(text));
}

char *must_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

static void *allocate_for_json(size_t size)
{
    return must_have(malloc(size));
}

void memory_set_up(bool json)
{
    report_as_json = json;
    json_set_alloc_funcs(allocate_for_json, free);
}

void must_not_lack_memory(int error_number)
{
    if (error_number == ENOMEM)
        free(must_have(NULL));
}
