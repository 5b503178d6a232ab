// Built from libyaml's events rather than its document loader, which accepts a repeated key and
// an alias that contains itself, and sets no limit on depth.
#include "inspector/suite/file/yaml.h"

#include <yaml.h>

#define NO_BREAK_SPACE "\xc2\xa0"

enum {
    DEEPEST = 32,
    MOST_KEYS = 256
};

typedef struct builder {
    yaml_tree *tree;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *bytes;
    size_t size;
    string_map anchors; // their nodes, by name
    pxi_error *error;
} builder;

void yaml_tree_error(const yaml_tree *tree, size_t line, pxi_error *error, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pxi_error_set(error, "%s:%zu: %s", tree->file_name, line, message);
}

static const char *likely_fix(const builder *self)
{
    const yaml_parser_t *parser = &self->parser;
    const char *context = or_empty(parser->context);
    if (parser->error == YAML_READER_ERROR)
        return "save the file as UTF-8";
    if (strstr(parser->problem, "tab character") ||
        (parser->buffer.pointer && *parser->buffer.pointer == '\t'))
        return "YAML does not allow tabs for indenting; use spaces";
    if (memmem(self->bytes, self->size, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)))
        return "the file has a no-break space, as text copied from a web page may; retype it";
    if (strstr(context, "alias") || strstr(parser->problem, "cannot start any token"))
        return "put a value that starts with * % @ or ` in quotes";
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return "between double quotes \\ starts an escape; write paths with /";
    if (strstr(context, "flow"))
        return "close each [ and {, and put a word with a {placeholder} in quotes";
    if (strstr(context, "quoted"))
        return "close the quotes";
    return "check the indenting, and put a value that has ': ' or starts with { in quotes";
}

static bool fail_syntax(const builder *self)
{
    const yaml_parser_t *parser = &self->parser;
    if (!parser->problem)
        return pxi_fail_memory(self->error);
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR)
        for (size_t at = 0; at < parser->problem_offset; at++)
            line += self->bytes[at] == '\n';
    else if (parser->context &&
             (strstr(parser->context, "flow") || strstr(parser->context, "scan")))
        line = strstr(parser->problem, "tab") ? line : parser->context_mark.line + 1;
    yaml_tree_error(self->tree, line, self->error, "%s; %s", parser->problem, likely_fix(self));
    return false;
}

static bool advance(builder *self)
{
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) || fail_syntax(self);
}

static void append(node *parent, const node *key, const node *value)
{
    if (key) {
        parent->keys = list_grow(parent->keys, parent->count, sizeof(void *));
        parent->keys[parent->count] = key;
    }
    parent->values = list_grow(parent->values, parent->count, sizeof(void *));
    parent->values[parent->count++] = value;
}

static bool add_key(builder *self, node *map, const node *key, const node *value)
{
    if (map->count == MOST_KEYS)
        return fail_at(self->tree, key, self->error, "more than %d keys in one map", MOST_KEYS);
    append(map, key, value);
    return true;
}

// Applies a `<<` key. The map's own keys win, and then those of the earliest merged map.
static bool merge(builder *self, node *map, const node *merged)
{
    bool several = merged->kind == NODE_LIST;
    if (several && merged->count > MOST_KEYS)
        return fail_at(self->tree, merged, self->error, "more than %d merged maps", MOST_KEYS);
    for (size_t which = 0; which < (several ? merged->count : 1); which++) {
        const node *source = several ? merged->values[which] : merged;
        if (source->kind != NODE_MAP)
            return fail_at(self->tree, map, self->error, "<< merges maps, such as *name, not %s",
                           node_describe(source));
        for (size_t index = 0; index < source->count; index++)
            if (!node_get(map, source->keys[index]->text) &&
                !add_key(self, map, source->keys[index], source->values[index]))
                return false;
    }
    return true;
}

static node *new_node(builder *self, node_kind kind, size_t line, const char *text)
{
    node *made = must_allocate(1, sizeof *made);
    *made = (node){
        .kind = kind, .line = line, .text = must_copy(text), .made_before = self->tree->last_made};
    return self->tree->last_made = made;
}

static const node **find_value(const node *map, const char *key)
{
    for (size_t index = 0; map && map->kind == NODE_MAP && index < map->count; index++)
        if (strcmp(map->keys[index]->text, key) == 0)
            return &map->values[index];
    return NULL;
}

// The report offers an override with its key, to be pasted whether or not the file has others. So
// this one key may be repeated, and its lists are joined.
static bool join_overrides(builder *self, node *map, const node *key, const node *more)
{
    const node **value = find_value(map, key->text);
    if (strcmp(key->text, "overrides") != 0 || !value || more->kind != NODE_LIST ||
        (*value)->kind != NODE_LIST || (*value)->count + more->count > YAML_MOST_OVERRIDES)
        return false;
    const node *before = *value;
    node *joined = new_node(self, NODE_LIST, before->line, "");
    for (size_t index = 0; index < before->count + more->count; index++)
        append(joined, NULL,
               index < before->count ? before->values[index] : more->values[index - before->count]);
    *value = joined;
    return true;
}

static const node *build(builder *self, int depth);

static bool build_map(builder *self, node *map, int depth)
{
    const node *merged = NULL, *key, *value;
    while (advance(self)) {
        if (self->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(self, map, merged);
        if (!(key = build(self, depth + 1)) || !advance(self) || !(value = build(self, depth + 1)))
            return false;
        if (key->kind != NODE_TEXT)
            return fail_at(self->tree, key, self->error,
                           "a key must be text, not %s; put a value that starts with { in quotes",
                           node_describe(key));
        bool merges = strcmp(key->text, "<<") == 0;
        if (join_overrides(self, map, key, value))
            continue;
        if (merges ? merged != NULL : node_get(map, key->text) != NULL)
            return fail_at(self->tree, key, self->error, "'%s' is given twice; %s", key->text,
                           strcmp(key->text, "name") == 0 ? "start each test with '- '"
                                                          : "keep one of them");
        if (merges)
            merged = value;
        else if (!add_key(self, map, key, value))
            return false;
    }
    return false;
}

static bool build_list(builder *self, node *list, int depth)
{
    while (advance(self)) {
        if (self->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const node *item = build(self, depth + 1);
        if (!item)
            return false;
        append(list, NULL, item);
    }
    return false;
}

static bool build_text(builder *self, node *made)
{
    bool plain = self->event.data.scalar.plain_implicit;
    if (plain && (!*made->text || words_contain("~ null Null NULL", made->text)))
        made->kind = NODE_EMPTY;
    return strlen(made->text) == self->event.data.scalar.length ||
           fail_at(self->tree, made, self->error, "text cannot hold a NUL character");
}

static const node *follow_alias(builder *self)
{
    const char *name = (const char *)self->event.data.alias.anchor;
    const map_entry *anchor = string_map_find(&self->anchors, name);
    if (anchor)
        return anchor->pointer;
    yaml_tree_error(self->tree, self->event.start_mark.line + 1, self->error,
                    "*%s has no finished &%s before it; if it is a pattern, put it in quotes", name,
                    name);
    return NULL;
}

// The node that starts at the current event.
static const node *build(builder *self, int depth)
{
    const yaml_event_t *event = &self->event;
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(self);
    bool is_text = event->type == YAML_SCALAR_EVENT;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *name = is_text   ? event->data.scalar.anchor
                              : is_list ? event->data.sequence_start.anchor
                                        : event->data.mapping_start.anchor;
    char *anchor = name ? must_copy((const char *)name) : NULL;
    node *made =
        new_node(self,
                 is_text   ? NODE_TEXT
                 : is_list ? NODE_LIST
                           : NODE_MAP,
                 event->start_mark.line + 1, is_text ? (const char *)event->data.scalar.value : "");
    bool built = depth > DEEPEST ? fail_at(self->tree, made, self->error, "nested too deeply")
                 : is_text       ? build_text(self, made)
                 : is_list       ? build_list(self, made, depth)
                                 : build_map(self, made, depth);
    if (built && anchor)
        string_map_add(&self->anchors, anchor)->pointer = made;
    free(anchor);
    return built ? made : NULL;
}

// A stray --- makes an empty document, which is harmless. A second real one would go unrun.
static bool build_stream(builder *self)
{
    while (advance(self)) {
        if (self->event.type == YAML_STREAM_END_EVENT)
            return self->tree->root ||
                   pxi_fail(self->error, "%s:1: the file is empty; 'pixinspect init' writes one",
                            self->tree->file_name);
        if (self->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        size_t line = self->event.start_mark.line + 1;
        const node *root = advance(self) ? build(self, 0) : NULL;
        if (!root)
            return false;
        if (root->kind != NODE_EMPTY && self->tree->root) {
            yaml_tree_error(self->tree, line, self->error,
                            "a second document starts here; remove the --- and list all the "
                            "tests under one 'tests:'");
            return false;
        }
        if (root->kind != NODE_EMPTY)
            self->tree->root = root;
    }
    return false;
}

bool yaml_tree_parse(yaml_tree *tree, const char *file_name, const char *bytes, size_t size,
                     pxi_error *error)
{
    *tree = (yaml_tree){.file_name = file_name};
    builder self = {.tree = tree, .bytes = bytes, .size = size, .error = error};
    if (!yaml_parser_initialize(&self.parser))
        return pxi_fail_memory(error);
    yaml_parser_set_input_string(&self.parser, (const unsigned char *)bytes, size);
    bool built = build_stream(&self);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    string_map_release(&self.anchors);
    return built;
}

void yaml_tree_release(yaml_tree *tree)
{
    for (node *next = tree->last_made, *doomed; (doomed = next);) {
        next = doomed->made_before;
        free(doomed->text);
        free(doomed->values);
        free(doomed->keys);
        free(doomed);
    }
    *tree = (yaml_tree){0};
}

const node *node_get(const node *map, const char *key)
{
    const node **value = find_value(map, key);
    return value ? *value : NULL;
}

const node *node_key(const node *map, const char *key)
{
    const node **value = find_value(map, key);
    return value ? map->keys[value - map->values] : NULL;
}

const char *node_describe(const node *value)
{
    static const char *const kinds[] = {"nothing", "a single value", "a list", "a map"};
    return kinds[value->kind];
}
