// Private to this folder.
// Makes sure that a run with steps is watched on the frame of the picture that was asked about.
#pragma once

#include "inspector/blame/history.h"

static inline bool history_has_steps(const history *past)
{
    return past->launch->options->steps.count > 0 && !past->launch->trace;
}

// A copy of the options that plays the steps only as far as the picture. It owns nothing.
capture_options blame_options_to_play(const history *past);
// Plays the steps without watching, unless the picture is known. False if they did not reach it.
bool blame_find_picture(history *past, pxi_error *error);
// Fails unless the latest run was watched on a frame with that very picture.
bool blame_check_picture(const history *past, pxi_error *error);
