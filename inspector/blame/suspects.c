#include "inspector/blame/suspects.h"

#include "inspector/blame/describe.h"
#include "inspector/blame/summary.h"

enum {
    MAX_SUSPECTS = 8
};

// JSON has these numbers as the strings "nan", "inf" and "-inf".
static bool is_not_finite(const json_t *value, bool nan_only)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (is_not_finite(json_array_get(value, i), nan_only))
            return true;
    return json_is_string(value) && (!nan_only || isnan(json_measure_value(value)));
}

static bool is_black(const json_t *colour)
{
    bool black = json_is_array(colour);
    for (size_t i = 0; i < 3; i++)
        black &= json_number_value(json_array_get(colour, i)) == 0;
    return black;
}

static void add_members(json_t *facts, const char *block, const json_t *members, bool nan_only)
{
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)members, name, value)
        if (is_not_finite(value, nan_only))
            json_array_append_new(facts,
                                  json_pack("{s:s, s:s, s:s*, s:O}", "kind", "non-finite-uniform",
                                            "uniform", name, "block", block, "value", value));
}

// Where the hook could make no experiment, the only evidence is the colour that the draw left.
static json_t *gather_facts(const json_t *point, const json_t *entry)
{
    json_t *facts = json_array();
    const json_t *colour = json_object_get(entry, "after"),
                 *state = json_object_get(entry, "state");
    bool tried = json_get_flag(point, "suspects_tried"), finite = !is_not_finite(colour, false);
    if (!tried && (json_object_get(point, "rejected") || (finite && !is_black(colour))))
        return facts;
    json_array_extend(facts, json_object_get(point, "suspects"));
    if (tried)
        return facts;
    const char *name;
    const json_t *block;
    add_members(facts, NULL, json_object_get(state, "uniforms"), finite);
    json_object_foreach (json_object_get(state, "uniform_blocks"), name, block)
        add_members(facts, name, json_object_get(block, "members"), finite);
    return facts;
}

static json_t *describe_uniform(const json_t *fact)
{
    const char *name = json_get_text(fact, "uniform"), *block = json_get_text(fact, "block");
    char *whole = must_format("%s%s%s", block, *block ? "." : "", name);
    char *value = blame_format(json_object_get(fact, "value"));
    json_t *suspect = json_pack("{s:O, s:s, s:s+++}", "kind", json_object_get(fact, "kind"),
                                "uniform", whole, "text", "uniform ", whole, " is ", value);
    free(whole);
    free(value);
    return suspect;
}

static json_t *describe_texture(const json_t *fact, const json_t *state)
{
    const json_t *texture =
        json_array_get(json_object_get(state, "textures"), (size_t)blame_integer(fact, "texture"));
    text_builder builder;
    FILE *stream = text_builder_open(&builder);
    json_t *whole = json_copy((json_t *)texture);
    json_object_del(whole, "layer");
    json_object_del(whole, "level");
    char *name = blame_image_name(whole);
    json_decref(whole);
    if (*json_get_text(fact, "uniform"))
        blame_print_template(stream, "{uniform} samples ", fact);
    else
        blame_print_template(stream, "unit {unit} has ", texture);
    if (blame_is(fact, "kind", "no-texture"))
        blame_print_template(stream,
                             json_object_get(texture, "unit")
                                 ? "unit {unit}, where no {target} is bound"
                                 : "nothing: no texture is bound",
                             texture);
    else
        fprintf(stream, "%s, which %s", name,
                blame_is(fact, "kind", "sampler-mismatch") ? "does not suit it" : "is incomplete");
    if (*json_get_text(fact, "problem"))
        blame_print_template(stream, " because {problem}", fact);
    char *text = text_builder_finish(&builder);
    json_t *suspect =
        json_pack("{s:O, s:s*, s:O*, s:s}", "kind", json_object_get(fact, "kind"), "uniform",
                  *json_get_text(fact, "uniform") ? json_get_text(fact, "uniform") : NULL,
                  "texture", json_object_get(fact, "texture"), "text", text);
    free(text);
    free(name);
    return suspect;
}

void blame_describe_suspects(const json_t *point, json_t *entry)
{
    const json_t *state = json_object_get(entry, "state"), *fact;
    json_t *facts = gather_facts(point, entry), *suspects = json_array();
    for (size_t i = 0; i < MAX_SUSPECTS && (fact = json_array_get(facts, i)); i++)
        json_array_append_new(suspects, blame_is(fact, "kind", "non-finite-uniform")
                                            ? describe_uniform(fact)
                                            : describe_texture(fact, state));
    if (json_array_size(suspects) > 0)
        json_object_set(entry, "suspects", suspects);
    json_decref(suspects);
    json_decref(facts);
}
