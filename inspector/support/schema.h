// The one serialiser and the one parser. A schema is a table of a struct's members with their JSON
// keys. From it, these functions write, read, copy and release the struct.
//
// A struct with a schema owns all that it points to, and all zeros is a valid, empty value.
#pragma once

#include "inspector/support/string_list.h"

#include <jansson.h>
#include <pixinspect/pixinspect.h>

typedef enum schema_kind {
    SCHEMA_STRUCT, // of `fields`; without any, a single value that `write` and `read` convert
    SCHEMA_ENUM,   // written as its name
    SCHEMA_POINTER,
    SCHEMA_LIST,
    SCHEMA_MAP,   // a list, written as an object: an item's two fields are its key and its value
    SCHEMA_ARRAY, // of a fixed length
    SCHEMA_TABLE, // an array that an enum indexes, written as an object with the enum's names
} schema_kind;

typedef struct schema {
    size_t size;
    const struct field *fields;             // ends with one that has no type
    const struct schema *item;              // what a pointer, list, map, array or table holds
    const char *(*name_of)(unsigned value); // for an enum or a table, as name_find() takes it
    // If set, these take the place of the usual conversion.
    json_t *(*write)(const void *value);
    bool (*read)(void *value, json_t *json, pxi_error *error);
    schema_kind kind;
} schema;

typedef struct field {
    // NULL puts the keys of a struct among its owner's. Of two with one key, the first counts.
    // A last json_t pointer without a key keeps the keys that no field has read.
    const char *key;
    size_t offset;
    const schema *type;
    size_t flag_end;  // see ONLY_IF
    const char *sign; // for a pointer without a key: the key that shows that its struct is there
    bool optional, may_be_absent;
} field;

// A schema is written as SCHEMA(point, {"x", VALUE(point, x)}, ...), which defines `point_schema`.
#define FIELDS(...)           \
    .fields = (const field[]) \
    {                         \
        __VA_ARGS__,          \
        {                     \
            0                 \
        }                     \
    }
#define SCHEMA(type, ...) const schema type##_schema = {sizeof(type), FIELDS(__VA_ARGS__)}
#define ENUM_SCHEMA(type, names) \
    const schema type##_schema = {sizeof(type), .name_of = (names), .kind = SCHEMA_ENUM}

// A string, bool, number or json_t pointer.
#define VALUE(owner, member) \
    .offset = offsetof(owner, member), .type = PLAIN_SCHEMA(MEMBER(owner, member))
// A struct or an enum, a pointer to one, and a list or a map of them. The compiler checks the type.
#define NESTED(owner, member, of) \
    CHECKED(owner, member, &MEMBER(owner, member), of), .type = &of##_schema
#define POINTER(owner, member, of) HOLDER(owner, member, MEMBER(owner, member), of, SCHEMA_POINTER)
#define LIST(owner, member, of) HOLDER(owner, member, MEMBER(owner, member).items, of, SCHEMA_LIST)
#define MAP(owner, member, of) HOLDER(owner, member, MEMBER(owner, member).items, of, SCHEMA_MAP)
// An array or a table of what VALUE takes.
#define ARRAY(owner, member) PLAIN_ARRAY(owner, member, .kind = SCHEMA_ARRAY)
#define TABLE(owner, member, names) \
    PLAIN_ARRAY(owner, member, .kind = SCHEMA_TABLE, .name_of = (names))
// A JSON object that holds more members of the same struct.
#define GROUP(...)          \
    .type = &(const schema) \
    {                       \
        FIELDS(__VA_ARGS__) \
    }

// Leaves out a value that is zero, NULL or empty, and such entries of a table.
#define IF_SET .optional = true
// Always written, but not needed in what is read.
#define MAY_BE_ABSENT .may_be_absent = true
// Writes the value only if this bool is true, and sets the bool when the key is read.
#define ONLY_IF(owner, flag) \
    .flag_end = _Generic(MEMBER(owner, flag), bool : offsetof(owner, flag) + 1)

// The parts of the macros above.
// NOLINTBEGIN(bugprone-macro-parentheses): types and designators cannot be put in parentheses.
#define MEMBER(owner, member) (((owner *)0)->member)
#define CHECKED(owner, member, pointer, of) \
    .offset = _Generic(pointer, of * : offsetof(owner, member))
#define HOLDER(owner, member, pointer, of, holder)               \
    CHECKED(owner, member, pointer, of), .type = &(const schema) \
    {                                                            \
        .item = &of##_schema, .kind = holder                     \
    }
#define PLAIN_ARRAY(owner, member, ...)                                                         \
    .offset = offsetof(owner, member), .type = &(const schema)                                  \
    {                                                                                           \
        sizeof MEMBER(owner, member), .item = PLAIN_SCHEMA(*MEMBER(owner, member)), __VA_ARGS__ \
    }
// clang-format off
#define PLAIN_SCHEMA(value) _Generic(value, char *: &string_schema, bool: &flag_schema, \
    int32_t: &int32_schema, uint32_t: &uint32_schema, uint64_t: &uint64_schema,         \
    double: &double_schema, json_t *: &any_json_schema)
// clang-format on

// For example, RELEASE(point, &corner). A list of points is RELEASE_LIST(point, &corners).
#define RELEASE(type, value) schema_release(&type##_schema, (type *){value})
// The same for a struct on the heap, or NULL.
#define FREE(type, value)                                                           \
    schema_release(&(const schema){.item = &type##_schema, .kind = SCHEMA_POINTER}, \
                   &(type *){value})
#define RELEASE_LIST(type, list) schema_release(LIST_SCHEMA(type), list)
#define COPY(type, to, from) schema_copy(&type##_schema, (type *){to}, (const type *){from})
#define COPY_LIST(type, to, from) schema_copy(LIST_SCHEMA(type), to, from)
#define LIST_SCHEMA(type) (&(const schema){.item = &type##_schema, .kind = SCHEMA_LIST})
// NOLINTEND(bugprone-macro-parentheses)

typedef char *string;
extern const schema string_schema, flag_schema, int32_schema, uint32_schema, uint64_schema,
    double_schema, any_json_schema, pxi_rectangle_schema;

// A new reference.
json_t *schema_write(const schema *type, const void *value);
// Adds a struct's fields to an object, but for those whose keys it has already.
void schema_write_fields(const schema *type, const void *value, json_t *object);
// The same for only these keys, which end with NULL, and without empty lists.
void schema_write_keys(const schema *type, const void *value, const char *const *keys,
                       json_t *object);

// `value` starts as zero; release it whatever this returns. A key that is always
// written must be there. Each key that is read is removed from its object.
bool schema_read(const schema *type, void *value, json_t *json, pxi_error *error);
bool schema_read_fields(const schema *type, void *value, json_t *object, pxi_error *error);

// Overwrites `to` with a copy that owns its own strings and lists.
void schema_copy(const schema *type, void *to, const void *from);
// Frees all that the value owns, and zeroes it.
void schema_release(const schema *type, void *value);
// Call before showing or storing a value: makes its strings valid UTF-8, and hides the secrets.
void schema_make_presentable(const schema *type, void *value);
