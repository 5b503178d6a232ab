// A call reads only what earlier calls wrote, so one pass from the last call to the first finds
// every place that the frame's pixel came from.
#include "inspector/blame/history.h"

typedef struct walk {
    history *past;
    json_t *wanted;    // places, by key
    json_t *certain;   // those of them that no assumed position led to
    json_t *explained; // places that some call is known to have written
    bool asked;
} walk;

typedef struct place_key {
    char text[72];
} place_key;

// The image is named by one object and the coordinates by another, which may be the same.
static place_key key_of(const json_t *owner, const json_t *point)
{
    place_key key;
    snprintf(key.text, sizeof key.text, "%ld %ld %ld", blame_integer(owner, "image"),
             blame_integer(point, "x"), blame_integer(point, "y"));
    return key;
}

static bool contains(const json_t *set, const json_t *owner, const json_t *point)
{
    place_key key = key_of(owner, point);
    return json_object_get(set, key.text) != NULL;
}

static void insert(json_t *set, const json_t *owner, const json_t *point)
{
    place_key key = key_of(owner, point);
    json_object_set_new(set, key.text, json_true());
}

static void want(walk *way, const json_t *owner, const json_t *point, bool certain)
{
    insert(way->wanted, owner, point);
    if (certain)
        insert(way->certain, owner, point);
    const json_t *image = json_array_get(way->past->images, (size_t)blame_integer(owner, "image"));
    const json_t *probe;
    BLAME_EACH (probe, image, "probes")
        if (blame_integer(probe, "x") == blame_integer(point, "x") &&
            blame_integer(probe, "y") == blame_integer(point, "y"))
            return;
    way->past->incomplete = true;
    way->asked |= history_add_probe(way->past, json_object_get(owner, "image"), point);
}

static bool is_test_plane(const json_t *sample)
{
    const char *slot = json_get_text(sample, "slot");
    return strcmp(slot, "depth") == 0 || strcmp(slot, "stencil") == 0;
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
                (!*slot || strcmp(slot, json_get_text(sample, "slot")) == 0))
                json_object_set_new(read, "followed", json_true());
        }
    }
    BLAME_EACH (read, point, "reads")
        if (json_get_flag(read, "followed"))
            want(way, read, read,
                 certain && strcmp(json_get_text(read, "position"), "assumed") != 0);
}

static void follow_point(walk *way, const json_t *call, json_t *point)
{
    bool colour_wanted = false, changed = false, covered = false, certain = false;
    json_t *sample;
    BLAME_EACH (sample, point, "samples")
        colour_wanted |= !is_test_plane(sample) && contains(way->wanted, sample, point);
    BLAME_EACH (sample, point, "samples") {
        if (!contains(way->wanted, sample, point) && !(colour_wanted && is_test_plane(sample)))
            continue;
        json_object_set_new(sample, "followed", json_true());
        if (!is_test_plane(sample) && !json_object_get(sample, "after"))
            way->past->unreadable = history_image(way->past, sample);
        certain |= contains(way->certain, sample, point);
        changed |= json_get_flag(sample, "changed");
        // A draw that may have missed the pixel counts only where nothing else accounts for it.
        covered |= json_get_flag(sample, "covered") &&
                   !(json_get_flag(point, "uncertain") && contains(way->explained, sample, point));
    }
    if (!changed && !covered)
        return;
    json_set_text(point, "role", changed ? "write" : "unchanged");
    json_object_set_new(point, "assumed", json_boolean(!certain));
    follow_reads(way, point, certain);
    // Depth may have been laid down through another framebuffer, or copied from one.
    if (strcmp(json_get_text(call, "kind"), "draw") == 0) {
        BLAME_EACH (sample, point, "samples")
            if (is_test_plane(sample) && json_object_get(sample, "after"))
                want(way, sample, point, certain);
    }
}

static void note_explained(walk *way, const json_t *call)
{
    const json_t *point, *sample;
    BLAME_EACH (point, call, "points")
        BLAME_EACH (sample, point, "samples")
            if (is_written(sample) && !json_get_flag(point, "uncertain"))
                insert(way->explained, sample, point);
}

bool history_follow(history *past)
{
    walk way = {past, json_object(), json_object(), json_object(), false};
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
        json_object_set_new(change, "followed", json_boolean(contains(way.wanted, change, change)));
    }
    json_decref(way.wanted);
    json_decref(way.certain);
    json_decref(way.explained);
    return way.asked;
}
