#include "inspector/support/schema.h"

#include "inspector/support/support.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): `each` is being declared.
#define EACH_FIELD(each, of) for (const field *each = (of)->fields; each && each->type; each++)

// The schemas of plain values. The functions below tell them apart by their addresses.
const schema string_schema = {.size = sizeof(char *)}, flag_schema = {.size = sizeof(bool)},
             int32_schema = {.size = sizeof(int32_t)}, uint32_schema = {.size = sizeof(uint32_t)},
             uint64_schema = {.size = sizeof(uint64_t)}, double_schema = {.size = sizeof(double)},
             any_json_schema = {.size = sizeof(json_t *)};

SCHEMA(pxi_rectangle, {"x", VALUE(pxi_rectangle, x)}, {"y", VALUE(pxi_rectangle, y)},
       {"width", VALUE(pxi_rectangle, width)}, {"height", VALUE(pxi_rectangle, height)});

// The layout of any LIST_OF. A pointer can be viewed through it too, as just its `items`.
typedef LIST_OF(char) any_list;

static bool is_on_heap(const schema *type)
{
    return type->kind == SCHEMA_POINTER || type->kind == SCHEMA_LIST || type->kind == SCHEMA_MAP;
}

static size_t size_of(const schema *type)
{
    return type->kind == SCHEMA_POINTER ? sizeof(void *)
           : is_on_heap(type)           ? sizeof(any_list)
                                        : type->size;
}

// What a pointer, list, map, array or table holds; nothing for any other kind.
static any_list items_of(const schema *type, const void *value)
{
    any_list all = {0};
    if (is_on_heap(type))
        memcpy(&all, value, size_of(type));
    else if (type->item)
        all = (any_list){(char *)value, type->size / type->item->size};
    if (type->kind == SCHEMA_POINTER)
        all.count = all.items != NULL;
    return all;
}

static void *item_at(const schema *type, const void *value, size_t index)
{
    return items_of(type, value).items + index * type->item->size;
}

static void *add_item(const schema *type, void *value)
{
    any_list all = items_of(type, value);
    all.items = type->kind == SCHEMA_POINTER ? must_allocate(1, type->item->size)
                                             : list_grow(all.items, all.count, type->item->size);
    all.count++;
    memcpy(value, &all, size_of(type));
    return item_at(type, value, all.count - 1);
}

static void *member_of(const field *each, const void *owner)
{
    return (char *)owner + each->offset;
}

// Whether the value is other than null, false, zero or empty. If not, it is released.
static bool keep_unless_unset(json_t *value)
{
    bool unset = json_is_null(value) || json_is_false(value) ||
                 (json_is_number(value) && json_number_value(value) == 0) ||
                 ((json_is_array(value) || json_is_object(value)) &&
                  json_array_size(value) + json_object_size(value) == 0);
    if (unset)
        json_decref(value);
    return !unset;
}

static json_t *write_items(const schema *type, const void *value, bool only_set)
{
    bool has_keys = type->kind == SCHEMA_MAP || type->kind == SCHEMA_TABLE;
    json_t *all = has_keys ? json_object() : json_array();
    for (size_t index = 0; index < items_of(type, value).count; index++) {
        const void *item = item_at(type, value, index);
        const field *pair = type->item->fields;
        json_t *written = type->kind == SCHEMA_MAP
                              ? schema_write(pair[1].type, member_of(&pair[1], item))
                              : schema_write(type->item, item);
        if (type->kind == SCHEMA_MAP)
            json_object_set_new(all, *(char **)member_of(pair, item), written);
        else if (!has_keys)
            json_array_append_new(all, written);
        else if (!only_set || keep_unless_unset(written))
            json_object_set_new_nocheck(all, type->name_of((unsigned)index), written);
    }
    return all;
}

json_t *schema_write(const schema *type, const void *value)
{
    if (type->write)
        return type->write(value);
    if (type == &string_schema)
        return *(char *const *)value ? json_text(*(char *const *)value) : json_null();
    if (type == &any_json_schema)
        return *(json_t *const *)value ? json_incref(*(json_t *const *)value) : json_null();
    if (type == &flag_schema)
        return json_boolean(*(const bool *)value);
    if (type == &double_schema)
        return json_measure(*(const double *)value);
    if (type == &int32_schema || type == &uint32_schema || type == &uint64_schema)
        return json_integer(type == &int32_schema    ? (json_int_t) * (const int32_t *)value
                            : type == &uint32_schema ? (json_int_t) * (const uint32_t *)value
                                                     : (json_int_t) * (const uint64_t *)value);
    if (type->kind == SCHEMA_ENUM)
        return json_string_nocheck(type->name_of(*(const unsigned *)value));
    if (type->kind == SCHEMA_POINTER)
        return items_of(type, value).count ? schema_write(type->item, item_at(type, value, 0))
                                           : json_null();
    if (type->item)
        return write_items(type, value, false);
    json_t *object = json_object();
    schema_write_fields(type, value, object);
    return object;
}

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && (**keys != *key || strcmp(*keys, key) != 0))
        keys++;
    return *keys;
}

void schema_write_keys(const schema *type, const void *value, const char *const *keys,
                       json_t *object)
{
    if (type == &any_json_schema && *(json_t *const *)value && !keys)
        json_object_update_missing(object, *(json_t *const *)value);
    if (type->kind == SCHEMA_POINTER && items_of(type, value).count)
        schema_write_keys(type->item, item_at(type, value, 0), keys, object);
    EACH_FIELD (each, type) {
        const void *member = member_of(each, value);
        if (each->flag_end && !((const bool *)value)[each->flag_end - 1])
            continue;
        if (each->optional && each->type->kind == SCHEMA_ENUM && *(const unsigned *)member == 0)
            continue;
        if (!each->key) {
            schema_write_keys(each->type, member, keys, object);
        } else if ((!keys || is_among(each->key, keys)) && !json_object_get(object, each->key)) {
            json_t *written = each->type->kind == SCHEMA_TABLE
                                  ? write_items(each->type, member, each->optional)
                                  : schema_write(each->type, member);
            if (!(each->optional || (keys && json_is_array(written))) || keep_unless_unset(written))
                json_object_set_new_nocheck(object, each->key, written);
        }
    }
}

void schema_write_fields(const schema *type, const void *value, json_t *object)
{
    schema_write_keys(type, value, NULL, object);
}

static bool read_integer(const schema *type, void *value, const json_t *json)
{
    double number = json_number_value(json);
    double end = type == &uint64_schema ? 0x1p63 : type == &uint32_schema ? 0x1p32 : 0x1p31;
    if (!json_is_number(json) || number != floor(number) || number >= end ||
        number < (type == &int32_schema ? -end : 0))
        return false;
    if (type == &uint64_schema)
        *(uint64_t *)value = (uint64_t)number;
    else
        *(uint32_t *)value = (uint32_t)(int64_t)number;
    return true;
}

static bool read_items(const schema *type, void *value, json_t *json, pxi_error *error)
{
    bool ok = type->kind == SCHEMA_MAP || type->kind == SCHEMA_TABLE ? json_is_object(json)
              : type->kind == SCHEMA_LIST                            ? json_is_array(json)
                                          : json_array_size(json) == items_of(type, value).count;
    size_t index;
    const char *key;
    json_t *item;
    json_array_foreach (json, index, item)
        ok = ok && !json_is_null(item) &&
             schema_read(type->item,
                         type->kind == SCHEMA_LIST ? add_item(type, value)
                                                   : item_at(type, value, index),
                         item, error);
    json_object_foreach (json, key, item) {
        unsigned place;
        if (!ok || json_is_null(item))
            return false;
        if (type->kind == SCHEMA_MAP) {
            const field *pair = type->item->fields;
            void *entry = add_item(type, value);
            *(char **)member_of(pair, entry) = must_copy(key);
            ok = schema_read(pair[1].type, member_of(&pair[1], entry), item, error);
        } else {
            ok = name_find(type->name_of, key, &place) &&
                 schema_read(type->item, item_at(type, value, place), item, error);
        }
    }
    return ok;
}

// A value of the wrong type leaves the message empty, for the caller that knows its key.
bool schema_read(const schema *type, void *value, json_t *json, pxi_error *error)
{
    *error->message = '\0';
    if (type->read)
        return type->read(value, json, error);
    if (type == &string_schema)
        return json_is_string(json) && (*(char **)value = must_copy(json_string_value(json)));
    if (type == &any_json_schema)
        return json_is_object(json) && (*(json_t **)value = json_incref(json));
    if (type == &flag_schema)
        return (*(bool *)value = json_is_true(json)) || json_is_false(json);
    if (type == &double_schema) {
        *(double *)value = json_measure_value(json);
        return json_is_number(json) || !isfinite(*(double *)value);
    }
    if (type == &int32_schema || type == &uint32_schema || type == &uint64_schema)
        return read_integer(type, value, json);
    if (type->kind == SCHEMA_ENUM)
        return json_is_string(json) && name_find(type->name_of, json_string_value(json), value);
    if (type->kind == SCHEMA_POINTER)
        return json_is_null(json) || schema_read(type->item, add_item(type, value), json, error);
    if (type->item)
        return read_items(type, value, json, error);
    return json_is_object(json) && schema_read_fields(type, value, json, error);
}

bool schema_read_fields(const schema *type, void *value, json_t *object, pxi_error *error)
{
    if (type == &any_json_schema && json_object_size(object))
        *(json_t **)value = json_incref(object);
    if (type->kind == SCHEMA_POINTER)
        return schema_read_fields(type->item, add_item(type, value), object, error);
    EACH_FIELD (each, type) {
        const char *key = each->key ? each->key : each->sign;
        json_t *json = key ? json_object_get(object, key) : object;
        if (!json && each->key && !each->optional && !each->flag_end && !each->may_be_absent)
            return pxi_fail(error, "\"%s\" is missing", key);
        if (!json)
            continue;
        if (each->flag_end)
            ((bool *)value)[each->flag_end - 1] = true;
        if (!each->key && !schema_read_fields(each->type, member_of(each, value), object, error))
            return false;
        if (each->key && !schema_read(each->type, member_of(each, value), json, error))
            return *error->message ? false : pxi_fail(error, "\"%s\" has the wrong type", key);
        if (each->key)
            json_object_del(object, key);
    }
    return true;
}

// Replaces each pointer in the value by one to a copy.
static void unshare(const schema *type, void *value)
{
    any_list shared = items_of(type, value);
    if (type == &string_schema && *(char **)value)
        *(char **)value = must_copy(*(char **)value);
    if (type == &any_json_schema)
        json_incref(*(json_t **)value);
    if (is_on_heap(type))
        memset(value, 0, size_of(type));
    for (size_t index = 0; index < shared.count; index++)
        schema_copy(type->item,
                    is_on_heap(type) ? add_item(type, value) : item_at(type, value, index),
                    shared.items + index * type->item->size);
    EACH_FIELD (each, type)
        unshare(each->type, member_of(each, value));
}

void schema_copy(const schema *type, void *to, const void *from)
{
    memmove(to, from, size_of(type));
    unshare(type, to);
}

void schema_release(const schema *type, void *value)
{
    if (type == &string_schema)
        free(*(char **)value);
    if (type == &any_json_schema)
        json_decref(*(json_t **)value);
    for (size_t index = 0; index < items_of(type, value).count; index++)
        schema_release(type->item, item_at(type, value, index));
    if (is_on_heap(type))
        free(items_of(type, value).items);
    EACH_FIELD (each, type)
        schema_release(each->type, member_of(each, value));
    memset(value, 0, size_of(type));
}

static void make_presentable(const schema *type, void *value, text_role role)
{
    char **text = value;
    if (type == &string_schema && *text && (role == ROLE_FREE_TEXT || !text_is_utf8(*text))) {
        char *hidden = role == ROLE_FREE_TEXT ? secrets_hidden(*text) : must_copy(*text);
        free(*text);
        *text = text_as_utf8(hidden);
        free(hidden);
    }
    if (type == &any_json_schema)
        secrets_hide_in(*(json_t **)value, role);
    for (size_t index = 0; index < items_of(type, value).count; index++) {
        void *item = item_at(type, value, index);
        bool has_key = type->kind == SCHEMA_MAP;
        make_presentable(
            type->item, item,
            has_key ? secrets_role_below(role, *(char **)member_of(type->item->fields, item))
                    : role);
    }
    EACH_FIELD (each, type)
        make_presentable(each->type, member_of(each, value),
                         each->key ? secrets_role_below(role, each->key) : role);
}

void schema_make_presentable(const schema *type, void *value)
{
    make_presentable(type, value, secrets_are_known() ? ROLE_UNDECIDED : ROLE_NAME);
}
