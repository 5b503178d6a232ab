#include "inspector/support/json.h"

#include "inspector/support/support.h"

// Nine digits give back every float exactly; the tenth keeps sums of them honest.
#define SIGNIFICANT_DIGITS 10

json_t *json_text(const char *text)
{
    char *clean = text_is_utf8(text) ? NULL : text_as_utf8(text);
    json_t *value = json_string_nocheck(clean ? clean : text);
    free(clean);
    return value;
}

json_t *json_measure(double value)
{
    if (!isfinite(value))
        return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    bool whole = fabs(value) < 0x1p53 && value == floor(value);
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

double json_measure_value(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? strtod(text, NULL) : json_number_value(value);
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_text(text));
}

void json_set_number(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_measure(value));
}

const char *json_get_text(const json_t *object, const char *key)
{
    return or_empty(json_string_value(json_object_get(object, key)));
}

double json_get_number(const json_t *object, const char *key)
{
    return json_measure_value(json_object_get(object, key));
}

bool json_get_flag(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

static char *dump(const json_t *value)
{
    return must_have(json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)));
}

// A frozen item is a string that starts with a zero byte, as no other string can.
json_t *json_freeze(json_t *item)
{
    char *text = dump(item), *frozen = must_allocate(3, strlen(text) + 1), *end = frozen + 1;
    // It will stand two levels deep.
    for (const char *from = text; *from; from++) {
        *end++ = *from;
        if (*from == '\n')
            end = stpcpy(end, "  ");
    }
    json_decref(item);
    item = json_stringn_nocheck(frozen, (size_t)(end - frozen));
    free(frozen);
    free(text);
    return item;
}

static bool is_frozen(const json_t *item)
{
    return json_string_length(item) > 0 && !*json_string_value(item);
}

// All the text is made before any is written, so a lack of memory cannot leave half a document.
void json_print(const json_t *document, FILE *stream)
{
    json_t *rest = json_copy((json_t *)document), *list = NULL, *value;
    const char *key;
    char *opening = NULL;
    json_object_foreach ((json_t *)document, key, value) {
        if (!list && is_frozen(json_array_get(value, 0))) {
            list = value;
            opening = must_format("\n \"%s\": [", key);
            json_object_set_new(rest, key, json_array());
        }
    }
    char *text = dump(rest);
    const char *tail = list ? strstr(text, opening) + strlen(opening) : text;
    fwrite(text, 1, (size_t)(tail - text), stream);
    size_t index;
    json_array_foreach (list, index, value)
        fprintf(stream, "\n  %s%s", json_string_value(value) + 1,
                index + 1 < json_array_size(list) ? "," : "\n ");
    fprintf(stream, "%s\n", tail);
    free(text);
    free(opening);
    json_decref(rest);
}

bool json_save(const json_t *document, const char *path, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    json_print(document, output.stream);
    return pxi_output_commit(&output, error);
}
