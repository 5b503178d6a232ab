// Captures the probe as any program would be, and checks its pixels, its clock and its GL error.
#include "inspector/doctor/doctor.h"

#include "capture/probe/probe.h"
#include "image/image.h"
#include "inspector/launch/capture.h"
#include "inspector/launch/helpers.h"
#include "inspector/support/memory.h"

#include <unistd.h>

enum {
    FRAMES_PER_SECOND = 50,
    BLUE = 1000 * PROBE_LAST_FRAME / FRAMES_PER_SECOND
};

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
        return pxi_fail(error, "a deliberate GL error went unnoticed");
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

static void run_probe(json_t *checks, const char *name, const capture_request *request)
{
    pxi_error error;
    json_t *result = json_object();
    char *frame = must_format("%s/frame-%06d.png", request->folder, PROBE_LAST_FRAME);
    char *listing = must_format("%s/capture.json", request->folder);
    bool ran = capture_run(request, result, &error) != EXIT_ERROR;
    if (ran && check_result(result, frame, &error))
        add_success(checks, name, result);
    else if (!add_if_unavailable(checks, name, result))
        doctor_add(checks, name, DOCTOR_FAILED, error.message, NULL);
    unlink(frame);
    unlink(listing);
    free(listing);
    free(frame);
    json_decref(result);
}

void doctor_check_gl(json_t *checks, const settings *options, const char *window_system)
{
    const char *name = strcmp(window_system, "egl") == 0 ? "EGL" : "GLX";
    const char *temporary = getenv("TMPDIR");
    char *folder =
        must_format("%s/pixinspect-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    char *frames = must_format("%d", PROBE_LAST_FRAME), *fps = must_format("%d", FRAMES_PER_SECOND);
    pxi_error error;
    settings chosen = {0};
    settings_set(&chosen, OPTION_FPS, fps, NULL);
    settings_inherit(&chosen, options);
    settings_unset(&chosen, OPTION_REQUIRE_RENDERER); // the command applies it, to every API

    char *probe = helper_path(HELPER_PROBE, &error);
    if (probe && (mkdtemp(folder) || pxi_fail_errno(&error, "cannot make %s", folder))) {
        run_probe(checks, name,
                  &(capture_request){&chosen, (char *[]){probe, (char *)window_system, NULL},
                                     .folder = folder, .frames = frames});
        rmdir(folder);
    } else {
        doctor_add(checks, name, DOCTOR_FAILED, error.message, NULL);
    }
    settings_release(&chosen);
    free(probe);
    free(fps);
    free(frames);
    free(folder);
}
