#include "inspector/cli/command.h"
#include "inspector/compare/neighbourhood.h"

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    if (call->operand_count < 1 || call->operand_count > 2 || !settings_has(given, OPTION_AT))
        return cannot_check(error, "usage: pixinspect inspect IMAGE [IMAGE] --at X,Y");
    uint32_t radius = (uint32_t)settings_number(given, OPTION_RADIUS);
    neighbourhood around;
    bool loaded =
        neighbourhood_load(&around, call->operands, settings_text(given, OPTION_INSPECT_LAYER),
                           settings_value(given, OPTION_AT).rectangle, radius, error);
    if (loaded && call->json)
        neighbourhood_describe(&around, document);
    else if (loaded)
        neighbourhood_print(&around, radius ? call->operands : NULL);
    neighbourhood_release(&around);
    return loaded ? EXIT_PASSED : EXIT_ERROR;
}

const command inspect_command = {
    .name = "inspect",
    .summary = "print a pixel's values and its neighbourhood",
    .usage = "IMAGE --at X,Y [OPTION...]\nACTUAL GOLDEN --at X,Y [OPTION...]",
    .example = "pixinspect inspect out/frame-000030.png golden.png --at 319,237",
    .option_groups = GROUP_AT | GROUP_INSPECT,
    .rank = 20,
    .run = run,
};
