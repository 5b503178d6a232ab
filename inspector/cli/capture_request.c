#include "inspector/cli/capture_request.h"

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
    return true;
}
