// How far each of a run's steps got.
#pragma once

#include "inspector/support/support.h"

typedef enum step_state {
    STEP_NOT_REACHED,
    STEP_FAILED,
    STEP_DONE,
} step_state;

typedef struct played_step {
    char *line;
    char *shot;     // the name of its image, without an extension; NULL for any other step
    uint32_t frame; // the latest when it ended
    step_state state;
} played_step;
typedef LIST_OF(played_step) played_step_list;

extern const schema played_step_schema;
