#include "inspector/blame/against.h"

#include "inspector/blame/align.h"
#include "inspector/blame/describe.h"
#include "inspector/blame/difference.h"
#include "inspector/blame/rank.h"

enum {
    MAX_ROUNDS = 4
};

// A replay may be given a depth buffer of another precision than the program had.
#define DEPTH_TOLERANCE (1.5 / 65535)

typedef struct comparison {
    history *sides[2];  // the actual and the good
    bool stale[2];      // must run again to show something that the other side has
    bool alpha;         // a window's alpha counts
    bool with_rewrites; // a call counts even if it wrote the value that was there already

    // The first pair of calls that leaves different values.
    bool diverged;
    const json_t *calls[2], *points[2];
    bool differed_before;
} comparison;

static bool values_agree(const comparison *both, const json_t *image, const json_t *first,
                         const json_t *second)
{
    if (json_is_number(first) && json_is_number(second))
        return fabs(json_number_value(first) - json_number_value(second)) <= DEPTH_TOLERANCE;
    if (!first || !second || json_equal(first, second))
        return true;
    // A window shows no alpha, and may not even have it.
    bool alpha = both->alpha || !blame_is(image, "object", "window");
    for (size_t i = 0; i < 3; i++)
        if (!json_equal(json_array_get(first, i), json_array_get(second, i)))
            return false;
    return !alpha;
}

static const json_t *same_point(const json_t *call, const json_t *like)
{
    const json_t *point;
    BLAME_EACH (point, call, "points")
        if (blame_integer(point, "x") == blame_integer(like, "x") &&
            blame_integer(point, "y") == blame_integer(like, "y"))
            return point;
    return NULL;
}

static const json_t *same_sample(const comparison *both, int side, const json_t *point,
                                 const json_t *like)
{
    const json_t *sample;
    long layer = blame_integer(history_image(both->sides[!side], like), "layer");
    BLAME_EACH (sample, point, "samples")
        if (json_equal(json_object_get(sample, "slot"), json_object_get(like, "slot")) &&
            blame_integer(history_image(both->sides[side], sample), "layer") == layer)
            return sample;
    return NULL;
}

// Whether a point on the pixel's way gets another value from the other side's call.
static bool point_differs(comparison *both, const call_pair *pair, int side, const json_t *point)
{
    const json_t *other_call = pair->calls[!side], *sample;
    const json_t *other_point = same_point(other_call, point);
    const json_t *any_point = json_array_get(json_object_get(other_call, "points"), 0);
    BLAME_EACH (sample, point, "samples") {
        bool changed = json_get_flag(sample, "changed");
        if (!json_get_flag(sample, "followed"))
            continue;
        const json_t *other =
            same_sample(both, !side, other_point ? other_point : any_point, sample);
        const json_t *image = history_image(both->sides[side], sample);
        if (!other) {
            if (changed && (!other_call || json_is_array(json_object_get(sample, "after"))))
                return true;
        } else if (!other_point) {
            both->stale[!side] |= history_add_probe(both->sides[!side], place_of(other, point));
        } else if ((changed || json_get_flag(other, "changed") ||
                    (both->with_rewrites && json_get_flag(sample, "covered"))) &&
                   !values_agree(both, image, json_object_get(sample, "after"),
                                 json_object_get(other, "after"))) {
            both->differed_before = !values_agree(both, image, json_object_get(sample, "before"),
                                                  json_object_get(other, "before"));
            return true;
        }
    }
    return false;
}

static bool pair_differs(comparison *both, const call_pair *pair)
{
    for (int side = 0; side < 2; side++) {
        const json_t *point;
        BLAME_EACH (point, pair->calls[side], "points") {
            if (!json_object_get(point, "role") || !point_differs(both, pair, side, point))
                continue;
            memcpy(both->calls, pair->calls, sizeof both->calls);
            both->points[side] = point;
            both->points[!side] = same_point(pair->calls[!side], point);
            return true;
        }
    }
    return false;
}

// Whether a block differs between the calls, and this side has listed only its first members.
static bool hides_members(const comparison *both, int side)
{
    json_t *own = history_state(both->calls[side]), *other = history_state(both->calls[!side]);
    const json_t *others = json_object_get(other, "uniform_blocks"), *block;
    const char *name;
    bool hides = false;
    json_object_foreach (json_object_get(own, "uniform_blocks"), name, block)
        hides |=
            json_get_flag(block, "shortened") &&
            !blame_is(block, "checksum", json_get_text(json_object_get(others, name), "checksum"));
    json_decref(own);
    json_decref(other);
    return hides;
}

static void find_divergence(comparison *both)
{
    size_t count;
    call_pair *pairs = blame_align(both->sides[0]->calls, both->sides[1]->calls, &count);
    both->diverged = both->differed_before = both->stale[0] = both->stale[1] = false;
    for (size_t i = 0; i < count && !both->diverged; i++)
        both->diverged = pair_differs(both, &pairs[i]);
    free(pairs);
    // The contents of buffers and textures are read only for calls that touch a watched pixel.
    for (int side = 0; both->diverged && both->calls[0] && both->calls[1] && side < 2; side++) {
        if (!json_get_flag(both->calls[side], "detailed") || hides_members(both, side)) {
            both->sides[side]->detail = blame_integer(both->calls[side], "index");
            both->stale[side] = true;
        }
    }
}

static json_t *texels_read(const json_t *entry)
{
    json_t *texels = json_array();
    const json_t *read;
    BLAME_EACH (read, entry, "reads")
        if (!blame_is(read, "position", "unknown"))
            json_array_append_new(texels, json_pack("[I, I]", (json_int_t)blame_integer(read, "x"),
                                                    (json_int_t)blame_integer(read, "y")));
    return texels;
}

// A replayer gives its window a depth and a stencil buffer whatever the program had. Such a buffer
// is left out of the comparison unless one of the calls tests against it.
static void drop_untested_buffer(json_t *const states[2], const char *name)
{
    bool tested = json_get_flag(json_object_get(states[0], name), "enabled") ||
                  json_get_flag(json_object_get(states[1], name), "enabled");
    for (int side = 0; side < 2 && !tested; side++) {
        json_t *targets = json_object_get(states[side], "framebuffer");
        if (blame_is(json_object_get(targets, name), "object", "window"))
            json_object_del(targets, name);
    }
}

static json_t *list_differences(const comparison *both, json_t *const entries[2])
{
    json_t *list = json_array(), *states[2], *texels[2];
    for (int side = 0; side < 2; side++) {
        states[side] = history_state(both->calls[side]);
        texels[side] = texels_read(entries[side]);
    }
    drop_untested_buffer(states, "depth");
    drop_untested_buffer(states, "stencil");
    blame_list_differences(list, "call", json_object_get(entries[0], "call"),
                           json_object_get(entries[1], "call"));
    blame_list_differences(list, "", states[0], states[1]);
    if (json_array_size(texels[0]) && json_array_size(texels[1]))
        blame_list_differences(list, "texels_read", texels[0], texels[1]);
    for (int side = 0; side < 2; side++) {
        json_decref(states[side]);
        json_decref(texels[side]);
    }
    return blame_rank_differences(list, entries, json_object_get(both->points[0], "effects"));
}

// Whether the path leads to the contents of an image that the call reads at an unknown position, or
// of the buffer that the image went through.
static bool is_unfollowed_input(const json_t *entry, const char *path)
{
    const json_t *texture, *read;
    bool found = false;
    BLAME_EACH (read, entry, "reads") {
        if (!blame_is(read, "position", "unknown"))
            continue;
        found |= text_equals(path, "buffer.contents");
        BLAME_EACH (texture, json_object_get(entry, "state"), "textures") {
            char *start = must_format("textures[%zu].contents", texture_index);
            found |= blame_is(read, "uniform", json_get_text(texture, "uniform")) &&
                     text_starts_with(path, start);
            free(start);
        }
    }
    return found;
}

// Whether the call reads images that blame cannot follow, and nothing differs but their contents.
static bool differs_upstream(const json_t *entry, const json_t *differences)
{
    bool is_upstream = false;
    const json_t *read, *difference;
    size_t i;
    BLAME_EACH (read, entry, "reads")
        is_upstream |= blame_is(read, "position", "unknown");
    json_array_foreach (differences, i, difference)
        is_upstream &= is_unfollowed_input(entry, json_get_text(difference, "path"));
    return is_upstream;
}

static json_t *describe_divergence(const comparison *both)
{
    json_t *entries[2] = {NULL, NULL};
    for (int side = 0; side < 2; side++)
        if (both->calls[side])
            entries[side] =
                history_describe(both->sides[side], both->calls[side], both->points[side]);
    json_t *differences = entries[0] && entries[1] ? list_differences(both, entries) : json_array();
    const json_t *named = entries[0] ? entries[0] : entries[1];
    return json_pack("{s:s, s:O, s:O?, s:b, s:o, s:o?, s:o?}", "kind",
                     !entries[0]                                 ? "missing"
                     : !entries[1]                               ? "extra"
                     : differs_upstream(entries[0], differences) ? "upstream"
                                                                 : "different",
                     "call", json_object_get(named, "call"), "index",
                     json_object_get(entries[0], "index"), "differed_before", both->differed_before,
                     "differences", differences, "actual", entries[0], "good", entries[1]);
}

// A run that fails here is an error, because it says nothing about the program under test.
static bool record_side(const comparison *both, int side, pxi_error *error)
{
    history *past = both->sides[side];
    pxi_error cause = {""};
    if (history_record(past, &cause))
        return true;
    const string_list *reasons = &past->outcome.reasons;
    return pxi_fail(error, "%s: %s", side ? "--against" : "on running again",
                    past->status == EXIT_ERROR || !reasons->count ? cause.message
                                                                  : reasons->items[0]);
}

static bool search(comparison *both, pxi_error *error)
{
    for (int round = 1;; round++) {
        find_divergence(both);
        if (round == MAX_ROUNDS || !(both->stale[0] || both->stale[1]))
            return true;
        for (int side = 0; side < 2; side++)
            if (both->stale[side] && !record_side(both, side, error))
                return false;
    }
}

// Runs the program once more, to see which of the uniforms that differ the pixel depends on.
static bool try_good_values(comparison *both, pxi_error *error)
{
    history *actual = both->sides[0];
    if (!both->diverged || !both->points[0] || !json_get_flag(both->calls[0], "repeatable"))
        return true;
    json_t *divergence = describe_divergence(both);
    actual->good_values = blame_good_values(json_object_get(divergence, "differences"));
    actual->detail = blame_integer(both->calls[0], "index");
    json_decref(divergence);
    return !actual->good_values || (record_side(both, 0, error) && search(both, error));
}

static bool final_values_agree(const comparison *both)
{
    const history *actual = both->sides[0];
    return values_agree(both, history_image(actual, actual->frame),
                        json_object_get(actual->frame, "value"),
                        json_object_get(both->sides[1]->frame, "value"));
}

static bool compare(comparison *both, pxi_error *error)
{
    const history *actual = both->sides[0], *good = both->sides[1];
    if (!record_side(both, 1, error))
        return false;
    if (history_is_vulkan(actual) != history_is_vulkan(good))
        return pxi_fail(
            error,
            "--against: the calls of a GL frame cannot be lined up with those of a Vulkan one");
    if (actual->width != good->width || actual->height != good->height)
        return pxi_fail(error, "the frame is %ldx%ld, but %ldx%ld in --against", actual->width,
                        actual->height, good->width, good->height);
    if (!search(both, error))
        return false;
    // In a still scene, the last pass writes the wrong value over the same wrong value.
    both->with_rewrites = !both->diverged && !final_values_agree(both);
    return (!both->with_rewrites || search(both, error)) && try_good_values(both, error);
}

// A call with the same state on both sides is not to blame for what an unwatched write left it.
static bool only_passes_on_unseen(const comparison *both, const json_t *found)
{
    bool has_unseen = false;
    size_t i;
    const json_t *change;
    for (int side = 0; side < 2; side++)
        json_array_foreach (both->sides[side]->unseen, i, change)
            has_unseen |= json_get_flag(change, "followed");
    return has_unseen && both->differed_before &&
           !json_array_size(json_object_get(found, "differences"));
}

static json_t *conclude(const comparison *both)
{
    json_t *found = both->diverged ? describe_divergence(both) : NULL;
    if (found && only_passes_on_unseen(both, found)) {
        json_decref(found);
        found = NULL;
    }
    // A call that changed nothing, read nothing and had the same state on both sides is not the
    // cause: the wrong value is older.
    if (found && (!both->with_rewrites || json_array_size(json_object_get(found, "differences")) ||
                  json_array_size(json_object_get(json_object_get(found, "actual"), "reads"))))
        return found;
    json_decref(found);
    return final_values_agree(both) ? json_null()
                                    : json_pack("{s:s, s:[]}", "kind", "inherited", "differences");
}

exit_status blame_against(history *actual, json_t *document, pxi_error *error)
{
    history good = history_create(actual->request, actual->request->against);
    comparison both = {{actual, &good}, .alpha = actual->launch->options->alpha};
    exit_status status = EXIT_ERROR;
    if (compare(&both, error)) {
        json_t *value = json_object_get(good.frame, "value");
        bool same = final_values_agree(&both);
        json_object_set_new(document, "against",
                            json_pack("{s:O, s:b, s:I, s:s?}", "value", value, "same_value", same,
                                      "calls", (json_int_t)blame_integer(good.frame, "calls"),
                                      "renderer", good.outcome.context.renderer));
        json_object_set_new(document, "divergence", conclude(&both));
        actual->incomplete |= good.incomplete;
        status = both.diverged || !same ? EXIT_FAILED : EXIT_PASSED;
    }
    history_release(&good);
    return status;
}
