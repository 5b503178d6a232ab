/* The command line that the scene programs share. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/scenes/scene.h"

enum {
    MAX_SCENES = 64,
    EXIT_SET_UP = 2
};

static const char usage[] =
    "usage: PROGRAM [--list | --common | SCENE...]\n"
    "Draws the scenes named, or all, and checks each against the specification.\n"
    "  --common              only the scenes that every driver can draw\n"
    "  SCENE_FAULT=NAME|all  draw that scene with its seeded fault\n"
    "  SCENE_UNCHECKED=1     leave the verdict to the golden images";

typedef struct {
    const scene *scenes[MAX_SCENES];
    int count;
} scene_list;

void scenes_abort(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_SET_UP);
}

static void append(scene_list *list, const scene *which)
{
    if (list->count == MAX_SCENES)
        scenes_abort("more than %d scenes", MAX_SCENES);
    list->scenes[list->count++] = which;
}

static const scene *find(const scene_list *all, const char *name)
{
    for (int i = 0; i < all->count; i++)
        if (strcmp(all->scenes[i]->name, name) == 0)
            return all->scenes[i];
    scenes_abort("no scene is named '%s'\n%s", name, usage);
}

static bool run_scene(const scene_api *api, const scene *which)
{
    static uint8_t pixels[SCENE_WIDTH * SCENE_HEIGHT * 4];
    const char *faulty = getenv("SCENE_FAULT");
    bool fault = faulty && (strcmp(faulty, "all") == 0 || strcmp(faulty, which->name) == 0);
    api->render(which, fault, pixels);
    bool passed = getenv("SCENE_UNCHECKED") || scene_verify(which, pixels, api->rows_go_up);
    fflush(stdout);
    api->mark_frame(which->name);
    return passed;
}

static int run_scenes(const scene_api *api, const scene_list *chosen)
{
    int drawn = 0;
    int failed = 0;
    api->open();
    for (int i = 0; i < chosen->count; i++) {
        const scene *which = chosen->scenes[i];
        const char *lack = which->lacks ? which->lacks() : NULL;
        if (lack) {
            printf("%s is not drawn: %s\n", which->name, lack);
            continue;
        }
        drawn++;
        failed += !run_scene(api, which);
    }
    api->close();
    return failed ? EXIT_FAILURE : drawn ? EXIT_SUCCESS : SCENES_EXIT_SKIPPED;
}

int scenes_main(int argc, char **argv, const scene_api *api)
{
    scene_list all = {0};
    for (const scene *const *topic = api->topics; *topic; topic++)
        for (const scene *which = *topic; which->name; which++)
            append(&all, which);

    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (int i = 0; i < all.count; i++)
            printf("%s\t%s\n", all.scenes[i]->name, all.scenes[i]->fault);
        return EXIT_SUCCESS;
    }
    scene_list chosen = {0};
    bool common = argc == 2 && strcmp(argv[1], "--common") == 0;
    for (int i = 0; common && i < all.count; i++)
        if (!all.scenes[i]->lacks)
            append(&chosen, all.scenes[i]);
    for (int i = 1; !common && i < argc; i++)
        append(&chosen, find(&all, argv[i]));
    return run_scenes(api, chosen.count ? &chosen : &all);
}
