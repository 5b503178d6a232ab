#include "inspector/blame/summary.h"

#include "inspector/blame/history.h"

enum {
    MAX_UNIFORMS_SHOWN = 8
};

static void print_value(FILE *stream, const json_t *value)
{
    if (json_is_string(value)) {
        fputs(json_string_value(value), stream);
    } else if (json_is_real(value)) {
        fprintf(stream, "%.8g", json_real_value(value));
    } else if (json_is_array(value)) {
        fputc('[', stream);
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i ? ", " : "", stream);
            print_value(stream, json_array_get(value, i));
        }
        fputc(']', stream);
    } else if (!value || json_is_null(value)) {
        fputs("none", stream);
    } else {
        json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(8));
    }
}

char *blame_format(const json_t *value)
{
    text_builder text;
    print_value(text_builder_open(&text), value);
    return text_builder_finish(&text);
}

void blame_print_template(FILE *stream, const char *pattern, const json_t *object)
{
    for (; *pattern; pattern++) {
        if (*pattern != '{') {
            fputc(*pattern, stream);
            continue;
        }
        size_t length = strcspn(++pattern, "}");
        char *key = must_format("%.*s", (int)length, pattern);
        print_value(stream, json_object_get(object, key));
        free(key);
        pattern += length;
    }
}

// `kind` is for an object that does not say what it is.
static void print_object(FILE *stream, const char *kind, const json_t *object)
{
    if (json_object_get(object, "object"))
        kind = json_get_text(object, "object");
    fprintf(stream, "%s %ld", kind, blame_integer(object, "name"));
    if (json_object_get(object, "label"))
        blame_print_template(stream, " \"{label}\"", object);
}

static void print_inputs(FILE *stream, const json_t *state)
{
    const json_t *program = json_object_get(state, "program"), *texture, *value;
    const json_t *fixed = json_object_get(state, "fixed_function");
    if (program) {
        print_object(stream, "program", program);
        const char *name;
        size_t shown = 0;
        json_object_foreach (json_object_get(state, "uniforms"), name, value) {
            if (json_array_size(value) > 4 || shown++ >= MAX_UNIFORMS_SHOWN)
                continue;
            fprintf(stream, "%s %s ", shown == 1 ? ":" : ",", name);
            print_value(stream, value);
        }
        fputs(shown > MAX_UNIFORMS_SHOWN ? ", ...\n" : "\n", stream);
    } else if (json_get_flag(fixed, "lighting")) {
        blame_print_template(stream, "fixed function, lit, diffuse {diffuse}\n",
                             json_object_get(fixed, "material"));
    } else if (fixed) {
        blame_print_template(stream, "fixed function, colour {color}\n", fixed);
    }
    BLAME_EACH (texture, state, "textures") {
        blame_print_template(stream,
                             json_object_get(texture, "set")
                                 ? "{uniform} (set {set}, binding {binding}): "
                             : json_object_get(texture, "uniform") ? "{uniform} (unit {unit}): "
                                                                   : "unit {unit}: ",
                             texture);
        print_object(stream, "texture", texture);
        if (json_object_get(texture, "format"))
            blame_print_template(stream, ", {width}x{height} {format}", texture);
        if (json_object_get(texture, "min_filter"))
            blame_print_template(stream, ", {min_filter}/{mag_filter}", texture);
        fputc('\n', stream);
    }
}

static void print_switch(FILE *stream, const json_t *state, const char *key, const char *pattern,
                         const char *end)
{
    const json_t *part = json_object_get(state, key);
    fprintf(stream, "%s ", key);
    blame_print_template(stream, json_get_flag(part, "enabled") ? pattern : "off", part);
    fputs(end, stream);
}

static void print_tests(FILE *stream, const json_t *state, bool draws)
{
    if (draws) {
        bool writes = json_get_flag(json_object_get(state, "depth"), "write");
        print_switch(stream, state, "blend", "{equation_rgb}({src_rgb}, {dst_rgb})", ", ");
        print_switch(stream, state, "depth", writes ? "{func}" : "{func} without writing", ", ");
        print_switch(stream, state, "stencil", "{func} {ref} ({fail}/{depth_fail}/{pass})", ", ");
        print_switch(stream, state, "cull", "{face}", ", ");
    }
    print_switch(stream, state, "scissor", "{box}", "");
    const json_t *channel;
    bool masked = false;
    BLAME_EACH (channel, state, "color_mask")
        masked |= json_integer_value(channel) == 0;
    if (masked)
        blame_print_template(stream, ", colour mask {color_mask}", state);
    fputc('\n', stream);
}

// Only Vulkan has a render pass.
static void print_destination(FILE *stream, const json_t *pass, const json_t *framebuffer)
{
    if (blame_integer(pass, "name"))
        print_object(stream, "render pass", pass);
    else if (pass)
        fputs("dynamic rendering", stream);
    if (json_object_get(pass, "subpass"))
        blame_print_template(stream, ", subpass {subpass}", pass);
    if (blame_integer(framebuffer, "name") && (!pass || json_object_get(framebuffer, "label")))
        print_object(stream, pass ? ", framebuffer" : "framebuffer", framebuffer);
    fputc('\n', stream);
}

json_t *blame_summarise(const json_t *state, bool is_draw)
{
    text_builder builder;
    FILE *stream = text_builder_open(&builder);
    const json_t *framebuffer = json_object_get(state, "framebuffer");
    print_destination(stream, json_object_get(state, "render_pass"), framebuffer);
    print_inputs(stream, state);
    if (json_object_get(state, "scissor"))
        print_tests(stream, state, is_draw);
    json_t *lines = json_array();
    char *text = text_builder_finish(&builder), *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        json_array_append_new(lines, json_text(line));
    free(text);
    return lines;
}
