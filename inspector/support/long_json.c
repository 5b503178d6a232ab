// Only the punctuation of the outer object and of the list is read here. Jansson reads the values.
#include "inspector/support/long_json.h"

#include "inspector/support/support.h"

typedef struct cursor {
    const char *start, *at, *end;
    pxi_error *error;
} cursor;

static bool fail(const cursor *self, int lines_below, const char *trouble)
{
    int line = 1 + lines_below;
    for (const char *each = self->start; each < self->at; each++)
        line += *each == '\n';
    return pxi_fail(self->error, "damaged at line %d: %s", line, trouble);
}

// Returns whether any text is left.
static bool skip_blanks(cursor *self)
{
    while (self->at < self->end && *self->at && strchr(" \t\r\n", *self->at))
        self->at++;
    return self->at < self->end;
}

static bool skip_mark(cursor *self, char mark)
{
    bool is_next = skip_blanks(self) && *self->at == mark;
    self->at += is_next;
    return is_next;
}

static json_t *parse_value(cursor *self)
{
    json_error_t trouble;
    json_t *value =
        json_loadb(self->at, (size_t)(self->end - self->at),
                   JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &trouble);
    if (value)
        self->at += trouble.position;
    else
        fail(self, trouble.line - 1, trouble.text);
    return value;
}

// Starts after the opening bracket.
static json_t *parse_list(cursor *self, const long_list *list)
{
    if (skip_mark(self, ']'))
        return json_array();
    do {
        json_t *item = parse_value(self);
        if (!item)
            return NULL;
        list->take(list->context, item);
        json_decref(item);
    } while (skip_mark(self, ','));
    return skip_mark(self, ']') || fail(self, 0, "']' expected") ? json_array() : NULL;
}

static bool parse_member(cursor *self, const long_list *list, json_t *object)
{
    json_t *name = parse_value(self), *value = NULL;
    const char *key = json_string_value(name);
    if (name && (key || fail(self, 0, "string expected")) &&
        (!json_object_get(object, key) || fail(self, 0, "duplicate object key")) &&
        (skip_mark(self, ':') || fail(self, 0, "':' expected")))
        value = text_equals(key, list->key) && skip_mark(self, '[') ? parse_list(self, list)
                                                                    : parse_value(self);
    if (value)
        json_object_set_new(object, key, value);
    json_decref(name);
    return value != NULL;
}

// Starts after the opening brace.
static json_t *parse_object(cursor *self, const long_list *list)
{
    json_t *object = json_object();
    if (skip_mark(self, '}'))
        return object;
    bool sound = parse_member(self, list, object);
    while (sound && skip_mark(self, ','))
        sound = parse_member(self, list, object);
    if (sound && (skip_mark(self, '}') || fail(self, 0, "'}' expected")))
        return object;
    json_decref(object);
    return NULL;
}

json_t *long_json_parse(const char *text, size_t size, const long_list *list, pxi_error *error)
{
    cursor self = {text, text, text + size, error};
    json_t *document = skip_mark(&self, '{') ? parse_object(&self, list) : parse_value(&self);
    if (!document || !skip_blanks(&self))
        return document;
    fail(&self, 0, "end of file expected");
    json_decref(document);
    return NULL;
}
