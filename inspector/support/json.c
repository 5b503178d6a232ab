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

// The text is made whole before any is written, so a lack of memory cannot leave half a document.
static char *dump(const json_t *document)
{
    return must_have(
        json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)));
}

void json_print(const json_t *document, FILE *stream)
{
    char *text = dump(document);
    fprintf(stream, "%s\n", text);
    free(text);
}

bool json_save(const json_t *document, const char *path, pxi_error *error)
{
    pxi_output output;
    char *text = dump(document);
    bool opened = pxi_output_open(&output, path, error);
    if (opened)
        fprintf(output.stream, "%s\n", text);
    free(text);
    return opened && pxi_output_commit(&output, error);
}
