#include "inspector/options/options.h"

#include "golden/store.h"
#include "inspector/options/audit_options.h"
#include "inspector/options/capture_options.h"
#include "inspector/options/profile_options.h"
#include "inspector/options/rule.h"
#include "inspector/options/run_options.h"

#define DIGITS "0123456789"
// Past this a double no longer holds every whole number.
#define LARGEST_INTEGER 0x1p53

const option option_table[OPTION_TOTAL] = {
#define OPTION(id, ...) [OPTION_##id] = {__VA_ARGS__},
#include "options.inc"
};

option_id option_of_key(const char *key)
{
    option_id id = 0;
    while (id < OPTION_TOTAL &&
           !(option_table[id].suite_key && strcmp(option_key(&option_table[id]), key) == 0))
        id++;
    return id;
}

// Reads a decimal number and returns what follows it, or NULL. strtod() alone would also take
// "nan", "inf" and hexadecimal.
static const char *read_number(const char *text, bool whole, double *number)
{
    text += strspn(text, " ");
    char *end;
    *number = strtod(text, &end);
    size_t length = (size_t)(end - text);
    if (length == 0 || strspn(text, whole ? DIGITS "-" : DIGITS "+-.eE") < length)
        return NULL;
    bool representable = whole ? fabs(*number) <= LARGEST_INTEGER : isfinite(*number);
    return representable ? end + strspn(end, " ") : NULL;
}

static bool parse_number(const option *row, const char *text, double *number, pxi_error *error)
{
    bool whole = row->type == TYPE_INTEGER;
    const char *kind = whole ? "a whole number" : "a number";
    const char *rest = read_number(text, whole, number);
    if (rest && !*rest && *number >= row->minimum && (!row->maximum || *number <= row->maximum))
        return true;
    if (row->maximum)
        return pxi_fail(error, "expected %s from %.15g to %.15g, not '%s'", kind, row->minimum,
                        row->maximum, text);
    return pxi_fail(error, "expected %s of at least %.15g, not '%s'", kind, row->minimum, text);
}

static bool parse_amount(const char *text, option_value *value, pxi_error *error)
{
    value->percent = strchr(text, '%') != NULL;
    const char *rest = read_number(text, !value->percent, &value->number);
    if (rest && strcmp(rest, value->percent ? "%" : "") == 0 && value->number >= 0 &&
        (!value->percent || value->number <= 100))
        return true;
    return pxi_fail(error, "expected a count such as 20 or a percentage such as 0.5%%, not '%s'",
                    text);
}

static bool read_coordinates(const char *text, size_t count, pxi_rectangle *rectangle)
{
    uint32_t *fields[] = {&rectangle->x, &rectangle->y, &rectangle->width, &rectangle->height};
    for (size_t index = 0; index < count; index++) {
        double number;
        text = read_number(text, true, &number);
        if (!text || number < 0 || number > INT32_MAX || *text++ != (index + 1 < count ? ',' : 0))
            return false;
        *fields[index] = (uint32_t)number;
    }
    return true;
}

static bool parse_type(const option *row, const char *text, option_value *value, pxi_error *error)
{
    switch (row->type) {
    case TYPE_FLAG:
        value->number = strcmp(text, "true") == 0;
        return words_contain("true false", text) ||
               pxi_fail(error, "expected true or false, not '%s'", text);
    case TYPE_CHOICE:
        value->number = words_find(row->value_name, text);
        return value->number >= 0 ||
               pxi_fail(error, "expected one of %s, not '%s'", row->value_name, text);
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        return parse_number(row, text, &value->number, error);
    case TYPE_AMOUNT:
        return parse_amount(text, value, error);
    case TYPE_POINT:
        return read_coordinates(text, 2, &value->rectangle) ||
               pxi_fail(error, "expected X,Y in whole pixels, such as 10,20, not '%s'", text);
    case TYPE_RECTANGLE:
        return (read_coordinates(text, 4, &value->rectangle) && value->rectangle.width &&
                value->rectangle.height) ||
               pxi_fail(error, "expected X,Y,W,H in whole pixels, with W and H over 0, not '%s'",
                        text);
    default:
        return *text || pxi_fail(error, "the value is empty");
    }
}

bool option_parse(option_id id, const char *text, option_value *value, pxi_error *error)
{
    const option *row = &option_table[id];
    *value = (option_value){.text = (char *)text, .id = id};
    return parse_type(row, text, value, error) && (!row->check || row->check(text, error));
}
