#include "inspector/blame/rejection.h"

#include "inspector/blame/summary.h"

// Where a stored depth or stencil value came from.
typedef struct origin {
    const json_t *writer;       // a call, or NULL
    const json_t *masked_clear; // a later one that would have cleared it, or NULL
    bool is_known;              // without a writer, the value is older than the frame
} origin;

static bool same_place(place first, place second)
{
    return memcmp(&first, &second, sizeof first) == 0;
}

// The call's sample of that place, if it wrote there. An untried draw may have, for all that can be
// seen of a buffer that cannot be read.
static const json_t *find_write(const json_t *call, place at, const json_t **point)
{
    const json_t *sample;
    for (size_t i = 0; (*point = json_array_get(json_object_get(call, "points"), i)); i++)
        BLAME_EACH (sample, *point, "samples")
            if (same_place(place_of(sample, *point), at) &&
                (json_get_flag(sample, "changed") || json_get_flag(sample, "covered") ||
                 (json_object_get(*point, "untried") && !json_object_get(sample, "after"))))
                return sample;
    return NULL;
}

// GL's clears obey the write masks.
static bool is_masked_clear(const json_t *call, const char *slot)
{
    json_t *state = history_state(call);
    const json_t *test = json_object_get(state, slot), *mask = json_object_get(test, "write_mask");
    bool masked =
        json_is_false(json_object_get(test, "write")) || (mask && json_integer_value(mask) == 0);
    json_decref(state);
    return masked && blame_is(call, "kind", "clear");
}

static bool changed_unseen(const history *past, place at, long after, long until)
{
    size_t i;
    const json_t *change;
    json_array_foreach (past->unseen, i, change) {
        long next = blame_integer(change, "index");
        if (same_place(place_of(change, change), at) && next > after && next <= until)
            return true;
    }
    return false;
}

// A copy only passes a value on, so the search goes on at its source.
static origin find_origin(const history *past, place at, const char *slot, long before)
{
    origin found = {.is_known = !past->incomplete};
    for (size_t i = json_array_size(past->calls); i-- > 0;) {
        const json_t *call = json_array_get(past->calls, i), *point, *read;
        long index = blame_integer(call, "index");
        const json_t *sample = index < before ? find_write(call, at, &point) : NULL;
        if (!sample)
            continue;
        if (is_masked_clear(call, slot)) {
            found.masked_clear = call;
            continue;
        }
        if (changed_unseen(past, at, index, before) ||
            (json_object_get(point, "untried") && !json_object_get(sample, "after")))
            return (origin){0};
        found.writer = call;
        BLAME_EACH (read, point, "reads") {
            origin source = blame_is(read, "slot", json_get_text(sample, "slot"))
                                ? find_origin(past, place_of(read, read), slot, index)
                                : (origin){0};
            if (source.writer)
                found.writer = source.writer;
        }
        return found;
    }
    return changed_unseen(past, at, -1, before) ? (origin){0} : found;
}

static void print_call(FILE *stream, const json_t *call)
{
    blame_print_template(
        stream, *json_get_text(call, "group") ? "#{index} {call} in {group}" : "#{index} {call}",
        call);
}

static void print_origin(FILE *stream, const origin *found, const json_t *test)
{
    if (found->writer) {
        fputs(", written by ", stream);
        print_call(stream, found->writer);
    } else if (found->is_known && json_object_get(test, "stored")) {
        fputs(", left from before the frame", stream);
    }
    if (found->masked_clear) {
        fputs("; the write mask kept ", stream);
        print_call(stream, found->masked_clear);
        fputs(" from clearing it", stream);
    }
}

static void take(json_t *test, const char *key, const json_t *from, const char *from_key)
{
    json_t *value = json_object_get(from, from_key);
    if (value)
        json_object_set(test, key, value);
}

// The stored depth is that of one sample, and the fragment's is that at the pixel's centre. At an
// edge the two need not be the ones that met, and then they do not explain the rejection.
static bool other_samples_decided(const json_t *entry, const json_t *test)
{
    if (blame_integer(json_object_get(entry, "target"), "samples") < 2 ||
        !json_object_get(test, "stored"))
        return false;
    const char *function = json_get_text(test, "func");
    double nearer = json_get_number(test, "stored") - json_get_number(test, "fragment");
    return !json_object_get(test, "fragment") || (nearer > 0 && (function[0] == 'L')) ||
           (nearer < 0 && function[0] == 'G');
}

static void take_stencil(json_t *test, const json_t *stencil, const json_t *rejection)
{
    static const char *const keys[][2] = {
        {"func", "back_func"}, {"ref", "back_ref"}, {"value_mask", "back_value_mask"}};
    take(test, "face", rejection, "face");
    for (size_t i = 0; i < PXI_COUNT(keys); i++)
        take(test, keys[i][0], stencil, keys[i][blame_is(rejection, "face", "back")]);
}

// For the reasons "depth" and "stencil", which also name a slot and a part of the state.
static void explain_comparison(const history *past, const json_t *call, const json_t *point,
                               json_t *entry, FILE *stream)
{
    const char *slot = json_get_text(entry, "reason");
    const json_t *rejection = json_object_get(point, "rejected");
    const json_t *set_up = json_object_get(json_object_get(entry, "state"), slot);
    const json_t *sample = history_sample(point, slot);
    json_t *test = json_object_get(entry, "test");
    take(test, "stored", sample, "before");
    if (text_equals(slot, "stencil")) {
        take_stencil(test, set_up, rejection);
        blame_print_template(
            stream, "ref {ref} with mask {value_mask} fails the stencil test {func}", test);
    } else {
        take(test, "func", set_up, "func");
        take(test, "fragment", rejection, "fragment_depth");
        blame_print_template(stream,
                             json_object_get(test, "fragment")
                                 ? "depth {fragment} fails the test {func}"
                                 : "it fails the depth test {func}",
                             test);
    }
    origin found = {0};
    if (text_equals(slot, "depth") && other_samples_decided(entry, test)) {
        json_object_del(test, "stored");
        fputs(" at the samples that it covers", stream);
    } else if (sample) {
        // Only its values show which draws wrote the stencil.
        if (json_object_get(test, "stored") || text_equals(slot, "depth"))
            found = find_origin(past, place_of(sample, point), slot, blame_integer(call, "index"));
        blame_print_template(stream,
                             json_object_get(test, "stored") ? " against {stored}"
                                                             : " against the stored value",
                             test);
        print_origin(stream, &found, test);
    }
    json_t *writer = found.writer ? json_object() : json_null();
    static const char *const keys[] = {"call", "index", "group"};
    for (size_t i = 0; found.writer && i < PXI_COUNT(keys); i++)
        take(writer, keys[i], found.writer, keys[i]);
    json_object_set_new(entry, "written_by", writer);
}

// Fills in the test's values, and gives the pattern of its text.
static const char *explain_setting(const json_t *point, const json_t *state, json_t *test)
{
    const json_t *rejection = json_object_get(point, "rejected");
    if (blame_is(rejection, "reason", "culled")) {
        take(test, "face", json_object_get(state, "cull"), "face");
        take(test, "front_face", state, "front_face");
        return "its triangles here are culled: cull {face}, with front faces {front_face}";
    }
    if (blame_is(rejection, "reason", "scissor")) {
        take(test, "box", json_object_get(state, "scissor"), "box");
        take(test, "x", point, "x");
        take(test, "y", point, "y");
        return "the scissor box {box} leaves out the pixel, which is {x},{y} in its coordinates";
    }
    if (blame_is(rejection, "reason", "color-mask")) {
        take(test, "color_mask", state, "color_mask");
        return "the colour mask is {color_mask}";
    }
    take(test, "by", rejection, "by");
    if (blame_is(rejection, "by", "alpha-test")) {
        take(test, "func", state, "alpha_func");
        take(test, "ref", state, "alpha_ref");
        return "its alpha fails the alpha test {func} against {ref}";
    }
    if (blame_is(rejection, "by", "sample-mask"))
        return "the sample mask leaves out every sample that it covers";
    return blame_is(rejection, "by", "alpha-to-coverage")
               ? "with alpha-to-coverage, its alpha covers no sample"
               : "the fragment shader discards it";
}

void blame_describe_rejection(const history *past, const json_t *call, const json_t *point,
                              json_t *entry)
{
    const json_t *rejection = json_object_get(point, "rejected");
    // A depth pre-pass has its colour masked on purpose.
    if (!rejection || (blame_is(point, "role", "write") && !json_get_flag(point, "missed")))
        return;
    text_builder builder;
    FILE *stream = text_builder_open(&builder);
    json_t *test = json_object();
    take(entry, "reason", rejection, "reason");
    json_object_set_new(entry, "test", test);
    if (blame_is(entry, "reason", "depth") || blame_is(entry, "reason", "stencil"))
        explain_comparison(past, call, point, entry, stream);
    else
        blame_print_template(stream, explain_setting(point, json_object_get(entry, "state"), test),
                             test);
    char *text = text_builder_finish(&builder);
    json_set_text(entry, "text", text);
    free(text);
}
