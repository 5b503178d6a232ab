#include "inspector/blame/difference.h"

enum {
    MAX_WHOLE_ARRAY = 16 // a matrix
};

// A uniform or an attribute may be called anything, "name" included.
static bool has_users_keys(const char *key)
{
    return words_contain("uniforms uniform_blocks attributes", key);
}

static uint64_t mix(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash * 1000003 + ((const uint8_t *)data)[i] + 1;
    return hash;
}

static uint64_t hash_of(const json_t *value, bool users_keys)
{
    uint64_t hash = value ? json_typeof(value) : JSON_NULL;
    double number = json_number_value(value);
    const char *key;
    const json_t *member;
    size_t i;
    hash = mix(hash, &number, sizeof number);
    hash = mix(hash, json_string_value(value), json_string_length(value));
    json_array_foreach (value, i, member)
        hash = mix(hash, &(uint64_t){hash_of(member, false)}, sizeof hash);
    json_object_foreach ((json_t *)value, key, member)
        if (users_keys || !words_contain("name contents text members", key))
            hash = mix(hash, &(uint64_t){hash_of(member, has_users_keys(key))}, sizeof hash);
    return hash;
}

json_int_t blame_fingerprint(const json_t *value)
{
    return (json_int_t)(hash_of(value, false) >> 1);
}

static void add(json_t *list, const char *path, const json_t *actual, const json_t *good)
{
    json_array_append_new(list, json_pack("{s:o, s:o?, s:o?}", "path", json_text(path), "actual",
                                          json_deep_copy(actual), "good", json_deep_copy(good)));
}

// Gives the first line that differs, in place of two checksums.
static void compare_sources(json_t *list, const json_t *actual, const json_t *good)
{
    const char *texts[] = {json_get_text(actual, "text"), json_get_text(good, "text")};
    size_t line = 1, start = 0;
    for (size_t i = 0; texts[0][i] && texts[0][i] == texts[1][i]; i++) {
        if (texts[0][i] == '\n') {
            line++;
            start = i + 1;
        }
    }
    json_t *lines[2];
    for (int side = 0; side < 2; side++) {
        const char *from = texts[side] + start + strspn(texts[side] + start, " \t");
        lines[side] = json_stringn(from, strcspn(from, "\r\n"));
    }
    char *path = must_format("program.%s_shader:%zu", json_get_text(actual, "stage"), line);
    add(list, path, lines[0], lines[1]);
    free(path);
    json_decref(lines[0]);
    json_decref(lines[1]);
}

static void compare_member(json_t *list, const char *path, const char *key, const json_t *actual,
                           const json_t *good)
{
    const json_t *first = json_object_get(actual, key), *second = json_object_get(good, key);
    bool not_read = words_contain("contents text", key) && (!first || !second);
    if (!has_users_keys(path) && (not_read || strcmp(key, "name") == 0))
        return;
    char *inner = must_format("%s%s%s", path, *path ? "." : "", key);
    blame_list_differences(list, inner, first, second);
    free(inner);
}

// A block's members go by their own names, and say more than its checksum.
static void compare_blocks(json_t *list, const char *path, const json_t *actual, const json_t *good)
{
    const json_t *members[] = {json_object_get(actual, "members"),
                               json_object_get(good, "members")};
    const char *name;
    const json_t *value;
    for (int side = 0; side < 2; side++) {
        json_object_foreach ((json_t *)members[side], name, value) {
            char *inner = must_format("%s.%s", path, name);
            if (json_object_get(members[!side], name)
                    ? side == 0
                    : !json_get_flag(side ? actual : good, "shortened"))
                blame_list_differences(list, inner, json_object_get(members[0], name),
                                       json_object_get(members[1], name));
            free(inner);
        }
    }
}

static void compare_objects(json_t *list, const char *path, const json_t *actual,
                            const json_t *good)
{
    // A feature that is off on both sides has no effect, except that clears obey its write mask.
    if (json_is_false(json_object_get(actual, "enabled")) &&
        json_is_false(json_object_get(good, "enabled"))) {
        compare_member(list, path, "write", actual, good);
        compare_member(list, path, "write_mask", actual, good);
        return;
    }
    if (json_is_string(json_object_get(actual, "text")) &&
        json_is_string(json_object_get(good, "text"))) {
        compare_sources(list, actual, good);
        return;
    }
    if (!has_users_keys(path) && json_object_get(actual, "members") &&
        json_object_get(good, "members")) {
        compare_blocks(list, path, actual, good);
        return;
    }
    const char *key;
    const json_t *member;
    json_object_foreach ((json_t *)actual, key, member)
        compare_member(list, path, key, actual, good);
    json_object_foreach ((json_t *)good, key, member)
        if (!json_object_get(actual, key))
            compare_member(list, path, key, actual, good);
}

void blame_list_differences(json_t *list, const char *path, const json_t *actual,
                            const json_t *good)
{
    if (actual == good || json_equal(actual, good))
        return;
    size_t count = PXI_MAX(json_array_size(actual), json_array_size(good));
    bool by_element = json_is_array(actual) && json_is_array(good) &&
                      (count > MAX_WHOLE_ARRAY || json_is_object(json_array_get(actual, 0)));
    if (json_is_object(actual) && json_is_object(good)) {
        compare_objects(list, path, actual, good);
    } else if (by_element) {
        for (size_t i = 0; i < count; i++) {
            char *inner = must_format("%s[%zu]", path, i);
            blame_list_differences(list, inner, json_array_get(actual, i), json_array_get(good, i));
            free(inner);
        }
    } else {
        add(list, path, actual, good);
    }
}
