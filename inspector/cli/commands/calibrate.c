#include "inspector/cli/command.h"
#include "inspector/tolerance/calibration_text.h"

// The work grows with the square of this, unless there is a golden.
#define MOST_RENDERINGS 200

static bool check_usage(const invocation *call, pxi_error *error)
{
    static const option_id worked_out[] = {OPTION_MAX_PIXELS, OPTION_HARD_LIMIT, OPTION_MAX_FLIP,
                                           OPTION_MIN_SSIM};
    const settings *given = &call->options;
    if (call->operand_count + settings_has(given, OPTION_GIVEN_GOLDEN) < 2)
        return pxi_fail(
            error, "calibrate takes two or more good renderings of one frame, or folders of them");
    if (call->operand_count > MOST_RENDERINGS)
        return pxi_fail(error, "calibrate takes at most %d renderings", MOST_RENDERINGS);
    for (size_t index = 0; index < PXI_COUNT(worked_out); index++)
        if (settings_has(given, worked_out[index]))
            return pxi_fail(error, "calibrate works out --%s; leave it out",
                            option_table[worked_out[index]].name);
    if (settings_flag(given, OPTION_NO_MASK) && settings_has(given, OPTION_MASK_OUTPUT))
        return pxi_fail(error, "--output is for the mask that --no-mask turns off");
    return true;
}

// The limit that a metric's mode lacks is what is being worked out, so only a wrong option is
// refused.
static bool resolve_rule(rule *rule_used, const settings *given, pxi_error *error)
{
    option_id culprit = OPTION_TOTAL;
    return rule_resolve(rule_used, given, &culprit, error) || culprit == OPTION_TOTAL;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    const calibration_request request = {settings_text(given, OPTION_GIVEN_GOLDEN), call->operands,
                                         settings_text(given, OPTION_MASK_OUTPUT),
                                         settings_number(given, OPTION_HEADROOM),
                                         settings_flag(given, OPTION_NO_MASK)};
    calibration found = {0};
    exit_status status = check_usage(call, error) && resolve_rule(&found.rule, given, error)
                             ? calibrate(&found, &request, error)
                             : EXIT_ERROR;
    if (found.image_count && command_present(call, &calibration_schema, &found, document))
        calibration_print(stdout, &found);
    RELEASE(calibration, &found);
    return status;
}

const command calibrate_command = {
    .name = "calibrate",
    .summary = "work out the tightest rule that accepts several good renderings",
    .usage = "IMAGE IMAGE... [OPTION...]\nDIR DIR... [OPTION...]",
    .example = "pixinspect calibrate run1.png run2.png run3.png -o masks/level1.png\n"
               "pixinspect calibrate --golden golden.png amd.png intel.png --mode flip\n"
               "pixinspect calibrate shots-sw shots-gl",
    .option_groups = GROUP_CALIBRATE | GROUP_VERDICT,
    .rank = 70,
    .run = run,
};
