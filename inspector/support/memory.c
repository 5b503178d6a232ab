#include "inspector/support/memory.h"

#include "inspector/support/support.h"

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

void *must_duplicate(const void *memory, size_t size)
{
    return memory ? memcpy(must_allocate(1, size), memory, size) : NULL;
}

char *must_format_list(const char *format, va_list arguments)
{
    char *text;
    return must_have(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *must_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    return text;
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
