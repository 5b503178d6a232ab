#include "inspector/blame/rank.h"

enum {
    MAX_DIFFERENCES = 200,
    MAX_GOOD_VALUES_SIZE = 32768 // well within what one environment variable holds
};

typedef enum rank {
    RANK_CAUSE, // it is behind a rejection or a suspect, or was seen to change the result
    RANK_STATE,
    RANK_UNIFORM, // these often differ just because the two runs are at different moments
    RANK_IDLE,    // it has no effect on the pixel
    RANKS
} rank;

static bool is_uniform(const char *path)
{
    return text_starts_with(path, "uniforms.") || text_starts_with(path, "uniform_blocks.");
}

// What the hook can try: all of "uniforms.tint", and the start of "textures[2].format".
static char *input_of(const char *path)
{
    size_t length = text_starts_with(path, "textures[") ? strcspn(path, ".") : strlen(path);
    return must_format("%.*s", (int)length, path);
}

char *blame_good_values(const json_t *differences)
{
    char *text = NULL;
    size_t i;
    const json_t *difference;
    if (json_array_size(differences) < 2)
        return NULL;
    json_array_foreach (differences, i, difference) {
        const char *path = json_get_text(difference, "path");
        const json_t *good = json_object_get(difference, "good");
        if (text_starts_with(path, "textures["))
            text_append(&text, ";%s", path);
        if (!is_uniform(path) || json_is_null(good) || json_is_object(good))
            continue;
        text_append(&text, ";%s", path);
        for (size_t j = 0; j < PXI_MAX(json_array_size(good), 1); j++)
            text_append(&text, " %.17g",
                        json_measure_value(json_is_array(good) ? json_array_get(good, j) : good));
        if (strlen(text) > MAX_GOOD_VALUES_SIZE)
            break;
    }
    return text;
}

// Whether the path leads to a setting of the test that rejected the draw.
static bool is_behind_rejection(const char *path, const json_t *entry)
{
    static const struct {
        const char *reason, *parts;
    } tests[] = {{"depth", "depth polygon_offset"},
                 {"stencil", "stencil"},
                 {"culled", "cull front_face"},
                 {"scissor", "scissor"},
                 {"color-mask", "color_mask"},
                 {"discard", "alpha_test alpha_func alpha_ref alpha_to_coverage"}};
    char *part = must_format("%.*s", (int)strcspn(path, "."), path);
    bool found = false;
    for (size_t i = 0; i < PXI_COUNT(tests); i++)
        found |= blame_is(entry, "reason", tests[i].reason) && words_contain(tests[i].parts, part);
    free(part);
    return found;
}

static bool is_behind_suspect(const char *path, const json_t *entry)
{
    const json_t *suspect;
    BLAME_EACH (suspect, entry, "suspects") {
        char texture[40];
        snprintf(texture, sizeof texture, "textures[%ld]", blame_integer(suspect, "texture"));
        if ((json_object_get(suspect, "texture") && text_starts_with(path, texture)) ||
            (is_uniform(path) && blame_is(suspect, "uniform", strchr(path, '.') + 1)))
            return true;
    }
    return false;
}

static rank rank_of(const char *path, json_t *const entries[2], const json_t *effects)
{
    for (int side = 0; side < 2; side++)
        if (is_behind_rejection(path, entries[side]) || is_behind_suspect(path, entries[side]))
            return RANK_CAUSE;
    char *input = input_of(path);
    const json_t *effect = json_object_get(effects, input);
    free(input);
    if (json_is_false(effect))
        return RANK_IDLE;
    if (is_uniform(path))
        return effect ? RANK_CAUSE : RANK_UNIFORM;
    return text_equals(strrchr(path, '.'), ".label") ? RANK_IDLE : RANK_STATE;
}

static void name_sampler(json_t *difference, const json_t *entry)
{
    const char *path = json_get_text(difference, "path");
    if (!text_starts_with(path, "textures["))
        return;
    const json_t *textures = json_object_get(json_object_get(entry, "state"), "textures");
    const json_t *texture = json_array_get(textures, strtoul(strchr(path, '[') + 1, NULL, 10));
    if (json_object_get(texture, "uniform"))
        json_object_set(difference, "sampler", json_object_get(texture, "uniform"));
}

json_t *blame_rank_differences(json_t *differences, json_t *const entries[2], const json_t *effects)
{
    json_t *ranked = json_array(), *difference;
    size_t i;
    for (rank wanted = 0; wanted < RANKS; wanted++) {
        json_array_foreach (differences, i, difference) {
            if (json_array_size(ranked) == MAX_DIFFERENCES ||
                rank_of(json_get_text(difference, "path"), entries, effects) != wanted)
                continue;
            if (wanted == RANK_CAUSE || wanted == RANK_IDLE)
                json_object_set_new(difference, "matters", json_boolean(wanted == RANK_CAUSE));
            name_sampler(difference, entries[0]);
            json_array_append(ranked, difference);
        }
    }
    json_decref(differences);
    return ranked;
}
