#include "inspector/suite/file/expect.h"

bool expect_kind(const suite *self, const node *value, node_kind kind, const char *key,
                 const char *example, pxi_error *error)
{
    if (value->kind == kind)
        return true;
    bool unquoted = value->kind == NODE_MAP && value->count == 1 &&
                    value->values[0]->kind == NODE_EMPTY && kind == NODE_TEXT;
    if (unquoted)
        return fail_at(self->tree, value, error, "%s: put the placeholder in quotes: \"{%s}\"", key,
                       value->keys[0]->text);
    return fail_at(self->tree, value, error, "%s: expected %s, not %s; for example: %s", key,
                   node_describe(&(node){.kind = kind}), node_describe(value), example);
}

bool expect_texts(const suite *self, const node *value, const char *key, const char *example,
                  pxi_error *error)
{
    if (node_item_count(value) == 0)
        return fail_at(self->tree, value, error, "%s: the list is empty; for example: %s", key,
                       example);
    for (size_t index = 0; index < node_item_count(value); index++)
        if (!expect_kind(self, node_item(value, index), NODE_TEXT, key, example, error))
            return false;
    return true;
}

static bool fail_unknown_key(const suite *self, const node *key, const char *known,
                             pxi_error *error)
{
    suggestion meant = {.typed = key->text};
    char *words = must_copy(known);
    for (char *rest = words; rest;)
        suggestion_offer(&meant, strsep(&rest, " "));
    if (meant.best)
        yaml_tree_error(self->tree, key->line, error, "unknown key '%s'; did you mean '%s'?",
                        key->text, meant.best);
    else
        yaml_tree_error(self->tree, key->line, error,
                        "'%s' is not a key here; check its indenting, or use one of: %s", key->text,
                        known);
    free(words);
    return false;
}

bool expect_keys(const suite *self, const node *map, const char *known, pxi_error *error)
{
    for (size_t index = 0; index < map->count; index++) {
        const node *key = map->keys[index];
        // Top-level keys that start with "." or "x-" are ignored, as a place to define YAML
        // anchors.
        bool spare =
            map == self->tree->root && (*key->text == '.' || strncmp(key->text, "x-", 2) == 0);
        if (!spare && !words_contain(known, key->text))
            return fail_unknown_key(self, key, known, error);
    }
    return true;
}
