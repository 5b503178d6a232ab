// What the hook reported about one frame of one program. capture/blame/ gives the records' shape.
#pragma once

#include "inspector/blame/blame.h"
#include "inspector/capture/output_folder.h"

typedef struct history {
    const blame_request *request;
    const capture_request *launch;
    bool comparing; // every call is reported, and not only those that touch a probed pixel
    long detail;    // a call to report in full whatever it does, or -1
    json_t *probes; // places to watch besides those that the hook guesses
    unsigned runs;
    long width, height; // of the frame

    // From the latest run.
    exit_status status;
    capture_result outcome;
    json_t *images, *calls, *unseen, *frame;
    bool incomplete;          // the pixel leads to a place that was not watched
    const json_t *unreadable; // an image on its way that GL would not give back, or NULL

    json_t *dumped; // from the first
    output_folder dump_folder;
} history;

history history_create(const blame_request *request, const capture_request *launch);
void history_release(history *past);

// Runs the program until all the places that the pixel leads to have been watched. False if there
// is no history, and then `status` says whether that is the program's failure or an error.
bool history_record(history *past, pxi_error *error);
// Asks the next run to watch a place. False if it was asked for before, or too many were.
bool history_add_probe(history *past, const json_t *image_number, const json_t *point);

// The description of the image that a sample, a read or the frame names.
const json_t *history_image(const history *past, const json_t *place);
// A new reference.
json_t *history_state(const json_t *call);

// follow.c: walks back from the frame's pixel. Each sample on the way gets "followed", each point
// that has to do with it a "role" of "write" or "unchanged", and each read that counts "followed".
// Gives whether it asked for a new probe.
bool history_follow(history *past);

// describe.c: a new entry of "writes" for one point of a call. `point` may be NULL.
json_t *history_describe(const history *past, const json_t *call, const json_t *point);
// "texture 3 "albedo"", for the caller to free.
char *blame_image_name(const json_t *image);

// summary.c: a state as a few lines of text.
json_t *blame_summarise(const json_t *state, const char *kind);
// "[1, 0.5]" or "LESS", for the caller to free.
char *blame_format(const json_t *value);

// dump.c
bool blame_dump_prepare(history *past, pxi_error *error);
bool blame_dump_receive(history *past, json_t *entry, record *received, pxi_error *error);
bool blame_dump_finish(history *past, json_t *document, pxi_error *error);

static inline long blame_integer(const json_t *object, const char *key)
{
    return (long)json_integer_value(json_object_get(object, key));
}

// Runs the statement for each element of the array that `object` has under `key`.
#define BLAME_EACH(element, object, key)                                                      \
    for (size_t element##_index = 0;                                                          \
         ((element) = json_array_get(json_object_get(object, key), element##_index)) != NULL; \
         element##_index++)
