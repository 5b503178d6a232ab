#include "inspector/support/text.h"

#include "base/utf8.h"
#include "inspector/support/support.h"

bool text_equals(const char *first, const char *second)
{
    return strcmp(or_empty(first), or_empty(second)) == 0;
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

char *text_unless_empty(const char *text)
{
    return text && *text ? must_copy(text) : NULL;
}

void text_set(char **text, const char *value)
{
    char *copy = value ? must_copy(value) : NULL;
    free(*text);
    *text = copy;
}

void text_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *more = must_format_list(format, arguments);
    va_end(arguments);
    size_t used = strlen(or_empty(*text)), size = strlen(more) + 1;
    *text = must_resize(*text, used + size, 1);
    memcpy(*text + used, more, size);
    free(more);
}

bool text_is_utf8(const char *text)
{
    for (size_t length = 1; *text && length; text += length)
        length = pxi_character_length(text);
    return !*text;
}

char *text_as_utf8(const char *text)
{
    char *clean = must_allocate(strlen(text) + 1, 3), *end = clean;
    while (*text) {
        size_t length = pxi_character_length(text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, "\xef\xbf\xbd");
        text += length ? length : 1;
    }
    return clean;
}

FILE *text_builder_open(text_builder *self)
{
    *self = (text_builder){0};
    return self->stream = must_have(open_memstream(&self->text, &self->size));
}

char *text_builder_finish(text_builder *self)
{
    bool whole = !ferror(self->stream);
    whole &= fclose(self->stream) == 0;
    return must_have(whole ? self->text : NULL);
}

short_text format_count(uint64_t count)
{
    short_text grouped = {""};
    char digits[21], *end = grouped.text;
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (const char *digit = digits; *digit; digit++) {
        if (digit != digits && strlen(digit) % 3 == 0)
            *end++ = ',';
        *end++ = *digit;
    }
    return grouped;
}

short_text format_box(pxi_rectangle box)
{
    short_text all;
    snprintf(all.text, sizeof all.text, "%u,%u,%u,%u", box.x, box.y, box.width, box.height);
    return all;
}

const char *text_last_line(const char *text, int *length)
{
    const char *end = text + strlen(text);
    while (end > text && strchr(" \t\r\n", end[-1]))
        end--;
    const char *newline = memrchr(text, '\n', (size_t)(end - text));
    const char *line = newline ? newline + 1 : text;
    *length = (int)(end - line);
    return line;
}
