#include "inspector/results/played_steps.h"

static const char *step_state_name(unsigned state)
{
    return NAME_AT(state, "not-reached", "failed", "done");
}

static ENUM_SCHEMA(step_state, step_state_name);

SCHEMA(played_step, {"line", VALUE(played_step, line)}, {"shot", VALUE(played_step, shot), IF_SET},
       {"frame", VALUE(played_step, frame)}, {"state", NESTED(played_step, state, step_state)});
