// Captures a probe as any program would be, and checks its pixels, its clock and its API error.
#include "inspector/doctor/doctor.h"

#include "capture/probe/probe.h"
#include "image/image.h"
#include "inspector/capture/capture.h"
#include "inspector/capture/vulkan.h"
#include "inspector/process/helpers.h"
#include "inspector/support/memory.h"

#include <unistd.h>

enum {
    FRAMES_PER_SECOND = 50,
    BLUE = 1000 * PROBE_LAST_FRAME / FRAMES_PER_SECOND
};

#define VALIDATION_PACKAGE "vulkan-validationlayers"
#define LIBRARY_NOT_FOUND 127

typedef struct probe {
    const char *name, *helper, *argument;
    const char *marked_frame; // the file of a probe that marks its frames, else NULL
} probe;

static bool check_pixels(const char *path, pxi_error *error)
{
    pxi_pixels pixels = {0};
    pxi_image *image = pxi_image_open(path, error);
    bool right = image && pxi_image_load(image, NULL, PXI_FORMAT_RGBA8, &pixels, error);
    if (right && (pixels.width != PROBE_WIDTH || pixels.height != PROBE_HEIGHT))
        right = pxi_fail(error, "the pattern came back as %ux%u", pixels.width, pixels.height);
    for (uint32_t i = 0; right && i < PROBE_WIDTH * PROBE_HEIGHT; i++) {
        uint32_t x = i % PROBE_WIDTH, y = i / PROBE_WIDTH;
        const uint8_t *got = pxi_pixels_row(&pixels, y) + 4 * x;
        if (got[0] != x || got[1] != y || got[2] != BLUE)
            right =
                pxi_fail(error, "pixel %u,%u of the pattern came back as %d,%d,%d, not %u,%u,%d", x,
                         y, got[0], got[1], got[2], x, y, BLUE);
    }
    free(pixels.data);
    pxi_image_close(image);
    return right;
}

static bool check_result(const json_t *result, const char *path, pxi_error *error)
{
    const json_t *failures = json_object_get(result, "failures");
    const char *reason = json_string_value(json_array_get(json_object_get(result, "reasons"), 0));
    if (json_array_size(failures) == 0)
        return pxi_fail(error, "a deliberate API error went unnoticed");
    if (strcmp(json_get_text(result, "status"), "api-error") != 0)
        return pxi_fail(error, "%s", reason);
    return check_pixels(path, error);
}

static bool add_if_unavailable(json_t *checks, const char *name, const json_t *result)
{
    const json_t *program = json_object_get(result, "program");
    if (json_get_number(program, "exit_code") != PROBE_UNAVAILABLE)
        return false;
    char *output = must_copy(json_get_text(program, "output")), *bar = strrchr(output, '|');
    if (bar && bar > output) {
        bar[-1] = bar[strcspn(bar, "\n")] = '\0';
        const char *line = strrchr(output, '\n');
        doctor_add(checks, name, DOCTOR_MISSING, line ? line + 1 : output, bar + 2);
    }
    bool added = bar && bar > output;
    free(output);
    return added;
}

static bool add_if_vulkan_lacks(json_t *checks, const char *name, const json_t *result,
                                const pxi_error *error)
{
    if (strstr(error->message, VALIDATION_PACKAGE))
        return doctor_add(checks, name, DOCTOR_MISSING,
                          "there is no validation layer, so capture needs --no-api-checks",
                          VALIDATION_PACKAGE);
    const json_t *program = json_object_get(result, "program");
    return json_get_number(program, "exit_code") == LIBRARY_NOT_FOUND &&
           strstr(json_get_text(program, "output"), "libvulkan") &&
           doctor_add(checks, name, DOCTOR_MISSING, "there is no Vulkan loader", "libvulkan1");
}

static void add_success(json_t *checks, const char *name, json_t *result)
{
    static const char *const keys[] = {"api", "renderer", "version", "checks", "readback"};
    char *detail =
        must_format("%s; %s; readback: %s; errors: %s", json_get_text(result, "renderer"),
                    json_get_text(result, "version"),
                    json_string_value(json_array_get(json_object_get(result, "readback"), 0)),
                    json_string_value(json_array_get(json_object_get(result, "checks"), 0)));
    json_t *row = doctor_add(checks, name, DOCTOR_OK, detail, NULL);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        json_object_set(row, keys[i], json_object_get(result, keys[i]));
    free(detail);
}

static void run_probe(json_t *checks, const probe *which, const capture_request *request)
{
    const char *name = which->name;
    pxi_error error;
    json_t *result = json_object();
    char *frame = which->marked_frame
                      ? must_format("%s/%s", request->folder, which->marked_frame)
                      : must_format("%s/frame-%06d.png", request->folder, PROBE_LAST_FRAME);
    char *listing = must_format("%s/capture.json", request->folder);
    bool ran = capture_run(request, result, &error) != EXIT_ERROR;
    if (ran && check_result(result, frame, &error))
        add_success(checks, name, result);
    else if (!add_if_unavailable(checks, name, result) &&
             !add_if_vulkan_lacks(checks, name, result, &error))
        doctor_add(checks, name, DOCTOR_FAILED, error.message, NULL);
    unlink(frame);
    unlink(listing);
    free(listing);
    free(frame);
    json_decref(result);
}

static void check_probe(json_t *checks, const settings *options, const probe *which)
{
    const char *temporary = getenv("TMPDIR");
    char *folder =
        must_format("%s/pixinspect-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    char *frames = must_format("%d", PROBE_LAST_FRAME), *fps = must_format("%d", FRAMES_PER_SECOND);
    pxi_error error;
    settings chosen = {0};
    settings_set(&chosen, OPTION_FPS, fps, NULL);
    if (which->marked_frame)
        settings_set(&chosen, OPTION_BOUNDARY, "mark", NULL);
    settings_inherit(&chosen, options);
    settings_unset(&chosen, OPTION_REQUIRE_RENDERER); // the command applies it, to every API

    char *program = helper_path(which->helper, &error);
    if (program && (mkdtemp(folder) || pxi_fail_errno(&error, "cannot make %s", folder))) {
        run_probe(checks, which,
                  &(capture_request){&chosen, (char *[]){program, (char *)which->argument, NULL},
                                     .folder = folder, .frames = frames});
        rmdir(folder);
    } else {
        doctor_add(checks, which->name, DOCTOR_FAILED, error.message, NULL);
    }
    settings_release(&chosen);
    free(program);
    free(fps);
    free(frames);
    free(folder);
}

void doctor_check_gl(json_t *checks, const settings *options, const char *window_system)
{
    const char *name = strcmp(window_system, "egl") == 0 ? "EGL" : "GLX";
    check_probe(checks, options, &(probe){name, HELPER_PROBE, window_system, NULL});
}

void doctor_check_vulkan(json_t *checks, const settings *options)
{
    char *layer = helper_path(HELPER_VULKAN_LAYER, NULL);
    if (layer)
        check_probe(checks, options, &(probe){"Vulkan", HELPER_VULKAN_PROBE, NULL, "probe.png"});
    else
        doctor_add(checks, "Vulkan", DOCTOR_MISSING, "this build was made without Vulkan headers",
                   "libvulkan-dev");
    free(layer);
}
