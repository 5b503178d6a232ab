#include "inspector/doctor/doctor.h"

#include "inspector/capture/capture.h"
#include "inspector/support/terminal.h"

static bool has_status(const json_t *row, const char *status)
{
    return strcmp(json_get_text(row, "status"), status) == 0;
}

static exit_status judge(const invocation *call, json_t *document, const json_t *checks,
                         pxi_error *error)
{
    const char *pattern = settings_text(&call->options, OPTION_REQUIRE_RENDERER);
    bool failed = false, can_capture = false, matched = false;
    size_t i;
    const json_t *row;
    json_array_foreach (checks, i, row) {
        const char *renderer = json_get_text(row, "renderer");
        failed |= has_status(row, "failed");
        if (!*renderer || !has_status(row, "ok"))
            continue;
        if (!can_capture)
            json_set_text(document, "renderer", renderer);
        can_capture = true;
        matched |= !pattern || capture_pattern_matches(pattern, renderer);
    }
    if (can_capture && !matched)
        return cannot_check(error, "no renderer here matches --require-renderer '%s'", pattern);
    if (!can_capture && !failed)
        return cannot_check(error,
                            "this machine cannot capture: it has no working graphics driver");
    return failed ? EXIT_FAILED : EXIT_PASSED;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (call->operand_count > 0)
        return cannot_check(error, "doctor takes no operand, but got '%s'", call->operands[0]);
    json_t *checks = json_array();
    json_set_text(document, "version", pxi_version());
    json_object_set_new(document, "checks", checks);
    doctor_check_gl(checks, &call->options, "egl");
    doctor_check_gl(checks, &call->options, "glx");
    doctor_check_vulkan(checks, &call->options);
    doctor_check_tools(checks);
    return judge(call, document, checks, error);
}

static void print(const invocation *call, const json_t *document)
{
    (void)call;
    size_t i;
    const json_t *row;
    printf("pixinspect %s\n", json_get_text(document, "version"));
    json_array_foreach (json_object_get(document, "checks"), i, row) {
        const char *package = json_get_text(row, "package");
        text_style style = has_status(row, "ok")       ? STYLE_GOOD
                           : has_status(row, "failed") ? STYLE_BAD
                                                       : STYLE_CAUTION;
        printf("  %s%-7s%s  %-10s %s%s%s\n", terminal_style(stdout, style),
               json_get_text(row, "status"), terminal_style(stdout, STYLE_PLAIN),
               json_get_text(row, "name"), json_get_text(row, "detail"),
               *package ? "; install " : "", package);
    }
    bool passed = json_get_flag(document, "passed");
    printf("%s%s%s\n", terminal_style(stdout, passed ? STYLE_GOOD : STYLE_BAD),
           passed ? "This machine can capture." : "This machine is not ready.",
           terminal_style(stdout, STYLE_PLAIN));
}

const command doctor_command = {
    .name = "doctor",
    .summary = "check that this machine can capture, and say what is missing",
    .usage = "[OPTIONS]",
    .example = "pixinspect doctor\npixinspect doctor --require-renderer 'NVIDIA|Radeon'",
    .option_groups = "doctor",
    .rank = 200,
    .run = run,
    .print = print,
};
