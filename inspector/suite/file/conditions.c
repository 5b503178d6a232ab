#include "inspector/suite/file/conditions.h"

#include "inspector/suite/file/yaml.h"

bool override_is_for_images(const node *entry)
{
    return node_get(entry, "result") || node_get(node_get(entry, "when"), "image");
}

bool condition_matches(const node *patterns, const char *value)
{
    for (size_t index = 0; index < node_item_count(patterns); index++) {
        const char *pattern = node_item(patterns, index)->text;
        if (strcmp(value, pattern) == 0 || (*pattern && name_matches(value, pattern)))
            return true;
    }
    return false;
}

bool conditions_hold(const node *when, const placeholders *values)
{
    bool all = true;
    for (size_t index = 0; all && when && index < when->count; index++) {
        const char *key = when->keys[index]->text;
        char *value = strcmp(key, "image") != 0 ? placeholder_value(values, key)
                      : values->image           ? must_copy(values->image)
                                                : NULL;
        all = value && condition_matches(when->values[index], value);
        free(value);
    }
    return all;
}

const char *override_image(const node *entry, const test_case *chosen)
{
    const node *result = node_get(entry, "result");
    return result && chosen->name ? pxi_path_below(result->text, chosen->name) : NULL;
}

bool override_applies(const node *entry, const placeholders *values)
{
    const char *image = override_image(entry, values->chosen);
    return (!node_get(entry, "result") ||
            (image && values->image && strcmp(image, values->image) == 0)) &&
           conditions_hold(node_get(entry, "when"), values);
}
