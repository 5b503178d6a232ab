// Holds one image against its goldens, and keeps the evidence of a failure.
#pragma once

#include "golden/store.h"
#include "inspector/results/result.h"

typedef struct judge {
    const char *results_folder;
    const char *goldens_folder;
    unsigned threads; // for each comparison
} judge;

// Holds the image to one golden, or with none, finds it new.
void judge_image(const judge *self, json_t *result, const char *actual, const pxi_golden *golden,
                 const settings *options);
// The image passes if any of `accepted` passes it; else the result describes the closest. `common`
// is the goldens of no variant, which a variant's own may predate.
void judge_image_among(const judge *self, json_t *result, const char *actual, pxi_goldens accepted,
                       pxi_goldens common, const settings *options);
// Whether an image that differs from its golden matches the known-wrong picture. If not, says how.
bool judge_known_wrong(const judge *self, json_t *result, const char *actual,
                       const pxi_golden *pinned, const settings *options);
// For a golden that nothing made an image for. It is an error if the golden cannot be read.
void judge_missing(const judge *self, json_t *result, const char *file);
// False for a file of a format that cannot be read, however it may be damaged besides.
bool golden_type_is_readable(const char *folder, const char *file, pxi_error *error);
// Through a link, in either direction, an image would be compared with itself.
bool judge_check_apart(const judge *self, const char *actual, pxi_goldens goldens,
                       pxi_error *error);
// Whether two runs gave the same pixels, outside what the options mask. If not, keeps the second.
void judge_repeat(const judge *self, json_t *result, const char *first, const char *again,
                  unsigned run, const settings *options);

// Copies the image and its golden, either of which may be absent, and draws their difference.
void judge_keep_images(const judge *self, json_t *result, const char *actual,
                       const settings *options);
// Records what these goldens hold now, so that `approve` and `prune` can tell if they change.
void judge_record_goldens(const judge *self, json_t *result, pxi_goldens goldens);
// Copies a file into the results as files[role], under `name` and with its extension.
void judge_keep_file(const judge *self, json_t *result, const char *role, const char *name,
                     const char *path);

bool judge_golden_is_as_recorded(const char *goldens_folder, const json_t *result,
                                 const char *file);
// As a comparison under these options would open it.
pxi_image *judge_open_image(const settings *options, const char *path, pxi_error *error);
