#include "inspector/blame/follow.h"

typedef enum place_mark {
    MARK_WANTED = 1 << 0,    // the pixel came from it
    MARK_CERTAIN = 1 << 1,   // and no assumed position led to it
    MARK_EXPLAINED = 1 << 2, // some call is known to have written it
    MARK_MATCHED = 1 << 3,   // a later draw wrote colour where its depth may equal this one
} place_mark;

typedef struct walk {
    history *past;
    string_map marks; // by place
    bool asked;       // for a new probe
} walk;

static size_t *marks_at(walk *way, const json_t *owner, const json_t *point)
{
    place at = place_of(owner, point);
    char key[72];
    snprintf(key, sizeof key, "%ld %ld %ld", at.image, at.x, at.y);
    return &string_map_add(&way->marks, key)->number;
}

static void want(walk *way, const json_t *owner, const json_t *point, bool certain)
{
    *marks_at(way, owner, point) |= MARK_WANTED | (certain ? MARK_CERTAIN : 0);
    place at = place_of(owner, point);
    const json_t *probe, *image = json_array_get(way->past->images, (size_t)at.image);
    BLAME_EACH (probe, image, "probes")
        if (blame_integer(probe, "x") == at.x && blame_integer(probe, "y") == at.y)
            return;
    way->past->incomplete = true;
    way->asked |= history_add_probe(way->past, at);
}

static bool is_depth_or_stencil(const json_t *sample)
{
    return blame_is(sample, "slot", "depth") || blame_is(sample, "slot", "stencil");
}

static bool is_written(const json_t *sample)
{
    return json_get_flag(sample, "changed") || json_get_flag(sample, "covered");
}

// A copy's read belongs to one of its targets; a draw's may have gone into any.
static void follow_reads(walk *way, json_t *point, bool certain)
{
    json_t *read, *sample;
    BLAME_EACH (read, point, "reads") {
        const char *slot = json_get_text(read, "slot");
        BLAME_EACH (sample, point, "samples") {
            if (json_get_flag(sample, "followed") && is_written(sample) &&
                (!*slot || blame_is(sample, "slot", slot)))
                json_object_set_new(read, "followed", json_true());
        }
    }
    BLAME_EACH (read, point, "reads")
        if (json_get_flag(read, "followed") && !blame_is(read, "position", "unknown"))
            want(way, read, read, certain && !blame_is(read, "position", "assumed"));
}

// A draw that tests for equal depth and leaves it alone shows that the draws before it, which wrote
// depth without colour, were a pre-pass.
static void note_matched(walk *way, const json_t *call, const json_t *point)
{
    const json_t *depth = history_sample(point, "depth");
    if (!depth || json_get_flag(depth, "changed") || json_object_get(point, "rejected"))
        return;
    json_t *state = history_state(call);
    const json_t *test = json_object_get(state, "depth");
    if (json_get_flag(test, "enabled") && strstr(json_get_text(test, "func"), "EQUAL"))
        *marks_at(way, depth, point) |= MARK_MATCHED;
    json_decref(state);
}

// Whether the draw would have written something on the pixel's way, if nothing had stopped it.
static bool is_missed(walk *way, const json_t *call, const json_t *point, bool colour_wanted)
{
    const json_t *depth = history_sample(point, "depth");
    const json_t *rejection = json_object_get(point, "rejected");
    size_t marks = depth ? *marks_at(way, depth, point) : 0;
    if (!colour_wanted && !(marks & MARK_WANTED))
        return false;
    json_t *state = history_state(call);
    const json_t *test = json_object_get(state, "depth");
    bool missed = colour_wanted || !json_is_false(json_object_get(test, "write"));
    // Colour is masked on purpose in a pre-pass, and in a draw that only sets depth.
    if (blame_is(rejection, "reason", "color-mask"))
        missed = colour_wanted &&
                 !(is_written(depth) && (marks & MARK_MATCHED || blame_is(test, "func", "ALWAYS")));
    json_decref(state);
    return missed;
}

static void follow_point(walk *way, const json_t *call, json_t *point)
{
    bool colour_wanted = false, changed = false, covered = false, certain = false;
    json_t *sample;
    BLAME_EACH (sample, point, "samples")
        colour_wanted |=
            !is_depth_or_stencil(sample) && *marks_at(way, sample, point) & MARK_WANTED;
    BLAME_EACH (sample, point, "samples") {
        size_t marks = *marks_at(way, sample, point);
        if (!(marks & MARK_WANTED) && !(colour_wanted && is_depth_or_stencil(sample)))
            continue;
        json_object_set_new(sample, "followed", json_true());
        if (!is_depth_or_stencil(sample) && !json_object_get(sample, "after"))
            way->past->unreadable = history_image(way->past, sample);
        certain |= (marks & MARK_CERTAIN) != 0;
        changed |= json_get_flag(sample, "changed");
        // A draw that may have missed the pixel counts only where nothing else accounts for it.
        covered |= json_get_flag(sample, "covered") &&
                   !(json_get_flag(point, "uncertain") && marks & MARK_EXPLAINED);
    }
    bool rejected = json_object_get(point, "rejected") != NULL;
    bool missed = (rejected || json_object_get(point, "untried")) &&
                  is_missed(way, call, point, colour_wanted);
    json_object_set_new(point, "missed", json_boolean(missed));
    if (changed || covered) {
        json_set_text(point, "role", changed ? "write" : "unchanged");
        follow_reads(way, point, certain);
    } else if (!(missed && rejected)) {
        return;
    }
    json_object_set_new(point, "assumed", json_boolean(!certain));
    // Depth may have been laid down through another framebuffer, or copied from one.
    if (blame_is(call, "kind", "draw")) {
        note_matched(way, call, point);
        BLAME_EACH (sample, point, "samples")
            if (is_depth_or_stencil(sample) && (rejected || json_object_get(sample, "after")))
                want(way, sample, point, certain);
    }
}

static void note_explained(walk *way, const json_t *call)
{
    const json_t *point, *sample;
    BLAME_EACH (point, call, "points")
        BLAME_EACH (sample, point, "samples")
            if (is_written(sample) && !json_get_flag(point, "uncertain"))
                *marks_at(way, sample, point) |= MARK_EXPLAINED;
}

bool history_follow(history *past)
{
    walk way = {.past = past};
    size_t count = json_array_size(past->calls);
    past->incomplete = false;
    past->unreadable = NULL;
    for (size_t i = 0; i < count; i++)
        note_explained(&way, json_array_get(past->calls, i));
    want(&way, past->frame, past->frame, true);
    while (count-- > 0) {
        json_t *call = json_array_get(past->calls, count), *point;
        BLAME_EACH (point, call, "points")
            follow_point(&way, call, point);
    }
    for (size_t i = 0; i < json_array_size(past->unseen); i++) {
        json_t *change = json_array_get(past->unseen, i);
        json_object_set_new(change, "followed",
                            json_boolean(*marks_at(&way, change, change) & MARK_WANTED));
    }
    string_map_release(&way.marks);
    return way.asked;
}
