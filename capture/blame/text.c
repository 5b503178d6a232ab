#include "capture/blame/text.h"

#include "capture/preload/hook.h"

#include <inttypes.h>
#include <math.h>

void blame_text_begin(struct blame_text *text)
{
    *text = (struct blame_text){0};
    text->stream = open_memstream(&text->data, &text->size);
    if (!text->stream) {
        hook_problem("the program ran out of memory");
        hook_end_program(NULL);
    }
    fputc('{', text->stream);
}

char *blame_text_end(struct blame_text *text)
{
    fputc('}', text->stream);
    fclose(text->stream);
    return text->data;
}

void blame_text_send(struct blame_text *text, uint32_t type)
{
    const char *data = blame_text_end(text);
    hook_send(&(struct capture_outgoing){.type = type, .strings = &data, .string_count = 1});
    free(text->data);
}

static void quote(FILE *stream, const char *value)
{
    fputc('"', stream);
    for (; *value; value++) {
        if ((unsigned char)*value < ' ' || *value == '"' || *value == '\\')
            fprintf(stream, "\\u%04x", *value);
        else
            fputc(*value, stream);
    }
    fputc('"', stream);
}

static void start_value(struct blame_text *text, const char *key)
{
    if (text->needs_comma)
        fputc(',', text->stream);
    text->needs_comma = true;
    if (key) {
        quote(text->stream, key);
        fputc(':', text->stream);
    }
}

void blame_open(struct blame_text *text, const char *key, char bracket)
{
    start_value(text, key);
    fputc(bracket, text->stream);
    text->needs_comma = false;
}

void blame_close(struct blame_text *text, char bracket)
{
    fputc(bracket, text->stream);
    text->needs_comma = true;
}

void blame_put_text(struct blame_text *text, const char *key, const char *value)
{
    start_value(text, key);
    quote(text->stream, value);
}

void blame_put_flag(struct blame_text *text, const char *key, bool value)
{
    start_value(text, key);
    fputs(value ? "true" : "false", text->stream);
}

void blame_put_number(struct blame_text *text, const char *key, double value)
{
    if (!isfinite(value)) {
        blame_put_text(text, key, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
        return;
    }
    start_value(text, key);
    if (value > -1e15 && value < 1e15 && value == (double)(int64_t)value) {
        fprintf(text->stream, "%" PRId64, (int64_t)value);
        return;
    }
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtof(digits, NULL) == (float)value)
            break;
    }
    fputs(digits, text->stream);
}

void blame_put_numbers(struct blame_text *text, const char *key, const double *values, int count)
{
    if (count == 1) {
        blame_put_number(text, key, values[0]);
        return;
    }
    blame_open(text, key, '[');
    for (int i = 0; i < count; i++)
        blame_put_number(text, NULL, values[i]);
    blame_close(text, ']');
}

void blame_put_floats(struct blame_text *text, const char *key, const float *values, int count)
{
    double wide[16]; // a matrix is the largest
    for (int i = 0; i < count; i++)
        wide[i] = values[i];
    blame_put_numbers(text, key, wide, count);
}

// FNV-1a, with its offset folded in so that 0 is the start.
uint64_t blame_hash(uint64_t hash, const void *data, size_t size)
{
    const uint64_t offset = 0xcbf29ce484222325u, prime = 0x100000001b3u;
    hash ^= offset;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * prime;
    return hash ^ offset;
}

void blame_put_hash(struct blame_text *text, const char *key, uint64_t hash)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    blame_put_text(text, key, digits);
}
