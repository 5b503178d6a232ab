#include "inspector/doctor/doctor.h"
#include "inspector/cli/command.h"

static void print(const doctor_report *report, bool passed)
{
    static const text_style styles[] = {
        [DOCTOR_OK] = STYLE_GOOD, [DOCTOR_MISSING] = STYLE_CAUTION, [DOCTOR_FAILED] = STYLE_BAD};
    printf("pixinspect %s\n", report->version);
    FOR_EACH (const doctor_check, check, report->checks)
        printf("  %s%-7s%s  %-10s %s%s%s\n", terminal_style(stdout, styles[check->status]),
               doctor_status_name(check->status), terminal_style(stdout, STYLE_PLAIN), check->name,
               check->detail, check->package ? "; install " : "", or_empty(check->package));
    printf("%s%s%s\n", terminal_style(stdout, passed ? STYLE_GOOD : STYLE_BAD),
           passed ? "This machine can capture." : "This machine is not ready.",
           terminal_style(stdout, STYLE_PLAIN));
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (call->operand_count > 0)
        return cannot_check(error, "doctor takes no operand, but got '%s'", call->operands[0]);
    capture_options options;
    capture_options_resolve(&options, &call->options);
    doctor_report report;
    exit_status status = doctor_examine(&options, &report, error);
    if (command_present(call, &doctor_report_schema, &report, document))
        print(&report, status == EXIT_PASSED);
    RELEASE(doctor_report, &report);
    capture_options_release(&options);
    return status;
}

const command doctor_command = {
    .name = "doctor",
    .summary = "check that this machine can capture, and say what is missing",
    .usage = "[OPTIONS]",
    .example = "pixinspect doctor\npixinspect doctor --require-renderer 'NVIDIA|Radeon'",
    .option_groups = GROUP_DOCTOR,
    .rank = 200,
    .run = run,
};
