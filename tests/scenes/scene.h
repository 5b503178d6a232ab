/* A scene draws a picture, and separately works out from the specification what every pixel of it
 * must be. The runner compares the two. Nothing here depends on the graphics API. */
#ifndef SCENES_SCENE_H
#define SCENES_SCENE_H

#include <stdbool.h>
#include <stdint.h>

#include "tests/scenes/color.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    SCENE_WIDTH = 192,
    SCENE_HEIGHT = 128,
    SCENES_EXIT_SKIPPED = 77
};

/* The pixel that a scene is asked about. */
typedef struct {
    float x, y; /* its centre, in the API's own window coordinates */
    bool open;  /* set by the scene where the specification leaves the value to the driver */
    /* For probe_also_allow. */
    const uint8_t *actual;
    float tolerance;
    bool matched;
} probe;

/* Accepts a second value, where the specification gives the driver a choice between a few. */
void probe_also_allow(probe *pixel, color allowed);

typedef struct {
    const char *name;
    const char *fault; /* what goes wrong when draw is asked for the seeded fault */
    void (*draw)(bool fault);
    color (*expect)(probe *pixel);
    /* In 8-bit steps. A conversion to 8 bits may round either way, so each one costs a step. */
    float tolerance;
    const char *(*lacks)(void); /* optional: why this driver cannot draw the scene, or NULL */
} scene;

typedef struct {
    const scene *const *topics; /* ends with NULL; each topic ends with a nameless scene */
    bool rows_go_up;
    void (*open)(void);
    /* Draws the scene and reads it back as RGBA, in the API's own row order. */
    void (*render)(const scene *which, bool fault, uint8_t *pixels);
    /* Hands the picture just rendered to pixinspect as a named frame. */
    void (*mark_frame)(const char *name);
    void (*close)(void);
} scene_api;

/* Prints one line on how `pixels` compare with the specification. True when they agree. */
bool scene_verify(const scene *which, const uint8_t *pixels, bool rows_go_up);

/* The whole of a scene program. Returns its exit status. */
int scenes_main(int argc, char **argv, const scene_api *api);

/* For a failure of the set-up, which is neither a pass nor a wrong pixel: exits with status 2. */
_Noreturn void scenes_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
