// Private to this folder.
// What the hook reported about one frame of one program, as the JSON of capture/blame/. A call has
// a "point" for each probed pixel that it may touch. A point has a "sample" of each image that the
// call writes there, and a "read" for each texel that it takes in.
#pragma once

#include "inspector/blame/blame.h"

// A pixel of one of the frame's images.
typedef struct place {
    long image, x, y;
} place;

typedef struct history {
    const blame_request *request;
    const capture_request *launch;
    bool comparing;        // every call is reported, and not only those that touch a probed pixel
    long detail;           // a call to report in full whatever it does, or -1
    char *good_values;     // for the hook to try in that call, or NULL
    LIST_OF(place) probes; // places to watch besides those that the hook guesses
    unsigned runs;         // that were watched
    played_frame picture;  // with steps, what every run has to lead to
    bool has_looked_ahead; // in a run of its own, to find that
    long width, height;    // of the frame, or of the image that was named

    // From the latest run.
    exit_status status;
    capture_result outcome;
    json_t *images, *calls, *frame;
    json_t *named;            // the pixel in each image that the request's name may mean
    json_t *unseen;           // changes to a probed pixel between two calls
    bool incomplete;          // the pixel leads to a place that was not watched
    const json_t *unreadable; // an image on its way that could not be read, or NULL

    json_t *dumped; // the files that the first run saved
    char *dump_path;
    output_folder dump_folder;
} history;

history history_create(const blame_request *request, const capture_request *launch);
void history_release(history *past);

// Runs the program until all the places that the pixel leads to have been watched. False if there
// is no history, and then `status` says whether that is the program's failure or an error.
bool history_record(history *past, pxi_error *error);
// Asks the next run to watch a place. False if it was asked for before, or too many were.
bool history_add_probe(history *past, place wanted);

// The description of the image that a sample, a read or the frame names.
const json_t *history_image(const history *past, const json_t *owner);
// The point's first sample of that slot, such as "depth", or NULL.
const json_t *history_sample(const json_t *point, const char *slot);
// The call's state, as a new reference.
json_t *history_state(const json_t *call);

static inline long blame_integer(const json_t *object, const char *key)
{
    return (long)json_integer_value(json_object_get(object, key));
}

static inline bool history_is_vulkan(const history *past)
{
    return json_get_flag(past->frame, "vulkan");
}

static inline bool blame_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(json_get_text(object, key), text) == 0;
}

// The image is named by one object and the coordinates by another, which may be the same.
static inline place place_of(const json_t *owner, const json_t *point)
{
    return (place){blame_integer(owner, "image"), blame_integer(point, "x"),
                   blame_integer(point, "y")};
}

// Runs the statement for each element of the array that `object` has under `key`.
#define BLAME_EACH(element, object, key)                                                      \
    for (size_t element##_index = 0;                                                          \
         ((element) = json_array_get(json_object_get(object, key), element##_index)) != NULL; \
         element##_index++)
