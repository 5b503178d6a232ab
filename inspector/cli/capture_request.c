#include "inspector/cli/capture_request.h"

static bool check_steps(const settings *given, bool has_program, pxi_error *error)
{
    if (!settings_has(given, OPTION_STEP))
        return true;
    if (!has_program)
        return pxi_fail(error, "--step plays a program; a recording can only be replayed as it is");
    if (settings_has(given, OPTION_FRAMES))
        return pxi_fail(error, "--step takes the place of --frames; save a frame with a shot");
    step_list steps = steps_resolve(given);
    bool saves_frames = settings_has(given, OPTION_CAPTURE_OUTPUT);
    bool valid = steps_check(&steps, saves_frames, &(size_t){0}, error) ||
                 pxi_fail(error, "--step: %s", error->message);
    steps_release(&steps);
    return valid;
}

bool capture_request_from(capture_request *request, const invocation *call, pxi_error *error)
{
    bool has_program = call->program && call->program[0];
    if (has_program && call->operand_count > 0)
        return pxi_fail(error, "give a recording or a program, not both ('%s' is before the --)",
                        call->operands[0]);
    if (!has_program && call->operand_count != 1)
        return pxi_fail(error, "give one FILE.trace, or a program after --");
    request->program = has_program ? call->program : NULL;
    request->trace = has_program ? NULL : call->operands[0];
    // A replayer's output is kept off standard output, as a program's is under --json.
    request->output = call->json || request->trace ? OUTPUT_TO_STDERR : OUTPUT_INHERITED;
    return check_steps(&call->options, has_program, error);
}
