// Private to this folder.
// Runs the program of one case, once.
#pragma once

#include "inspector/capture/capture.h"
#include "inspector/results/result.h"
#include "inspector/suite/file/image_set.h"
#include "inspector/suite/file/plan.h"

// A program declines to make IMAGE by writing its reason into IMAGE.skip.
#define SKIP_EXTENSION ".skip"

// A case's command and options, which may still be added to.
typedef struct launch {
    case_command command;
    capture_options options;
    const char *directory;
    char *trace; // NULL unless the case replays a recording
    const char *name;
} launch;

// `out` is the folder that {out} stands for, or NULL.
launch launch_of(const plan *whole, const planned_case *chosen, const char *out);
// The request points into the launch.
capture_request launch_request(launch *self);
void launch_release(launch *self);

typedef struct execution {
    const plan *whole;
    const planned_case *chosen;
    bool has_goldens;   // that its images will be held to
    char *folder, *out; // scratch, and the part of it that the program writes its images to
    // The program's raw output may hold secrets, so it is a file in memory, which an interrupted
    // run cannot leave behind. `log` is a path that leads to it, or NULL.
    char *log;
    int log_file;
    bool skipped; // the program said so, and the outcome's reason says why
    image_set images;
    named_texts skips; // the images that it declined to make, with its reasons
    frame_list frames;
    // The paths of what a wait that never ended left, or NULL. They are not among the images.
    char *last_picture, *still_changing;
    run_outcome outcome;
} execution;

// `folder` is an absolute path that does not exist yet. Whatever goes wrong is in the outcome.
void execution_run(execution *self, const plan *whole, const planned_case *chosen,
                   memcheck_choice check, bool has_goldens, const char *folder);
void execution_read_skips(execution *self);
// Takes over the pictures of another run's wait that never ended.
void execution_adopt_pictures(execution *self, const execution *other);
// Also removes the folder.
void execution_release(execution *self);

// Whether the program crashed or could not be checked, so that its images may not all be there.
static inline bool execution_was_cut_short(const execution *self)
{
    return self->outcome.verdict.failures & CUT_SHORT;
}
