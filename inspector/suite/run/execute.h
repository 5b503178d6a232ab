// Runs the program of one case, once.
#pragma once

#include "inspector/options/capture_options.h"
#include "inspector/results/result.h"
#include "inspector/suite/file/plan.h"

// By the convention of Automake, CTest and Meson.
#define SKIP_EXTENSION ".skip"

typedef struct execution {
    char *folder, *out; // scratch, and the part of it that the program writes its images to
    // The program's raw output may hold secrets, so it is a file in memory, which an interrupted
    // run cannot leave behind. `log` is a path that leads to it, or NULL.
    char *log;
    int log_file;
    image_set images;
    // A result that has no image: "failures", "reason" and "error", and "command", "output",
    // "seconds", "renderer", "messages", "memory" and "warnings".
    json_t *outcome;
    json_t *frames; // as capture.json lists them, or NULL
    bool skipped;   // the program said so, and outcome.reason says why
} execution;

// `folder` is an absolute path that does not exist yet. Whatever goes wrong is in the outcome.
void execution_run(execution *self, const plan *whole, const planned_case *chosen,
                   const char *folder);
// Also removes the folder.
void execution_release(execution *self);

// Adds the images that the program declined to make, as {NAME: REASON}.
void execution_read_skips(execution *self, json_t *skips);

// Fills in a request for a case that runs a program. `trace_path` gets memory to free afterwards.
struct capture_request;
void execution_request(struct capture_request *request, capture_options *options, const plan *whole,
                       const planned_case *chosen, const recipe *made, char **trace_path);
