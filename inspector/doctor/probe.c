#include "inspector/doctor/probe.h"

#include "base/optional.h"
#include "capture/probe/probe.h"
#include "image/image.h"
#include "inspector/capture/capture.h"
#include "inspector/capture/vulkan.h"
#include "inspector/process/helpers.h"

enum {
    FRAMES_PER_SECOND = 50,
    BLUE = 1000 * PROBE_LAST_FRAME / FRAMES_PER_SECOND
};

#define LIBRARY_NOT_FOUND 127

static const struct probe {
    const char *name, *helper;
    char *argument;
} probes[PROBE_API_COUNT] = {
    [PROBE_EGL] = {"EGL", HELPER_PROBE, "egl"},
    [PROBE_GLX] = {"GLX", HELPER_PROBE, "glx"},
    [PROBE_VULKAN] = {"Vulkan", HELPER_VULKAN_PROBE, NULL},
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

static bool check_result(const capture_result *result, const char *folder, pxi_error *error)
{
    if (result->failures.count == 0)
        return pxi_fail(error, "a deliberate API error went unnoticed");
    if (result->failures.items[0] != STATUS_API_ERROR)
        return pxi_fail(error, "%s", result->reasons.items[0]);
    char *path = path_join(folder, result->frames.items[0].file);
    bool right = check_pixels(path, error);
    free(path);
    return right;
}

static doctor_check missing(const char *detail, const char *package)
{
    return (doctor_check){DOCTOR_MISSING, .detail = must_copy(detail),
                          .package = must_copy(package)};
}

static doctor_check describe_success(const capture_result *result)
{
    const graphics_context *context = &result->context;
    char *detail =
        must_format("%s; %s; readback: %s; errors: %s", context->renderer, context->version,
                    capture_readback_name((unsigned)ffs((int)result->readbacks) - 1),
                    capture_check_name((unsigned)ffs((int)result->checks) - 1));
    return (doctor_check){DOCTOR_OK,
                          .detail = detail,
                          .api = must_copy(context->api),
                          .renderer = must_copy(context->renderer),
                          .version = must_copy(context->version),
                          .checks = result->checks,
                          .readbacks = result->readbacks};
}

// Whether a Vulkan probe that was refused can be captured once validation is not asked for.
static bool lacks_only_validation(capture_request request)
{
    capture_options unchecked = *request.options;
    unchecked.no_api_checks = true;
    request.options = &unchecked;
    capture_result result;
    bool captured = capture_run(&request, &result, &(pxi_error){""}) == EXIT_PASSED;
    RELEASE(capture_result, &result);
    return captured;
}

static doctor_check describe_failure(probe_api api, const capture_request *request,
                                     capture_result *result, const pxi_error *error)
{
    char *output = result->program.output, *bar = output ? strrchr(output, '|') : NULL;
    if (result->program.exit_code == PROBE_UNAVAILABLE && bar && bar > output) {
        bar[-1] = bar[strcspn(bar, "\n")] = '\0';
        const char *line = strrchr(output, '\n');
        return missing(line ? line + 1 : output, bar + 2);
    }
    if (api == PROBE_VULKAN && result->error && lacks_only_validation(*request))
        return missing("there is no validation layer, so capture needs --no-api-checks",
                       "vulkan-validationlayers");
    if (result->program.exit_code == LIBRARY_NOT_FOUND && strstr(or_empty(output), "libvulkan"))
        return missing("there is no Vulkan loader", "libvulkan1");
    return (doctor_check){DOCTOR_FAILED, .detail = must_copy(error->message)};
}

static doctor_check run_probe(probe_api api, capture_options options)
{
    options.fps = FRAMES_PER_SECOND;
    options.require_renderer = NULL; // any one of the APIs may satisfy it
    if (api == PROBE_VULKAN) {
        options.boundary = CAPTURE_BOUNDARY_MARK;
        options.boundary_text = "mark";
    }
    pxi_error error;
    const char *temporary = or_empty(getenv("TMPDIR"));
    char *folder = must_format("%s/pixinspect-XXXXXX", *temporary ? temporary : "/tmp");
    char *program = helper_path(probes[api].helper, &error);
    doctor_check check = {.status = DOCTOR_FAILED};
    if (program && (mkdtemp(folder) || pxi_fail_errno(&error, "cannot make %s", folder))) {
        capture_request request = {
            &options, (char *[]){program, probes[api].argument, NULL}, .folder = folder,
            .frames = &(struct capture_range){PROBE_LAST_FRAME, PROBE_LAST_FRAME}};
        capture_result result;
        bool works = capture_run(&request, &result, &error) != EXIT_ERROR &&
                     check_result(&result, folder, &error);
        check =
            works ? describe_success(&result) : describe_failure(api, &request, &result, &error);
        RELEASE(capture_result, &result);
        remove_tree(folder, NULL);
    } else {
        check.detail = must_copy(error.message);
    }
    free(program);
    free(folder);
    return check;
}

doctor_check probe_check(probe_api api, const capture_options *options)
{
    doctor_check check =
        !PXI_HAVE_CAPTURE ? missing(PXI_WITHOUT_CAPTURE, "libegl-dev")
        : api == PROBE_VULKAN && !vulkan_can_be_captured()
            ? missing("this build was made without Vulkan headers", "libvulkan-dev")
            : run_probe(api, *options);
    check.name = must_copy(probes[api].name);
    return check;
}
