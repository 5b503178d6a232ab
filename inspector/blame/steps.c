#include "inspector/blame/steps.h"

capture_options blame_options_to_play(const history *past)
{
    capture_options options = *past->launch->options;
    const step *shot = steps_find_shot(&options.steps, past->request->shot);
    if (shot)
        options.steps.count = (size_t)(shot - options.steps.items) + 1;
    options.until_exit = false;
    return options;
}

bool blame_find_picture(history *past, pxi_error *error)
{
    if (past->picture.place.count > 0)
        return true;
    const capture_options options = blame_options_to_play(past);
    capture_request launch = *past->launch;
    launch.options = &options;
    launch.folder = NULL;
    launch.frames = NULL;
    past->status = capture_run(&launch, &past->outcome, error);
    past->has_looked_ahead = true;
    past->picture = past->outcome.last_played;
    if (past->status == EXIT_PASSED && past->picture.place.count == 0)
        past->status = cannot_check(error, "the steps ended before the program showed a frame");
    return past->status != EXIT_ERROR && past->picture.place.count > 0;
}

bool blame_check_picture(const history *past, pxi_error *error)
{
    const played_frame *watched = &past->outcome.sought;
    return (past->frame && watched->place.count > 0 &&
            watched->checksum == past->picture.checksum &&
            blame_integer(past->frame, "index") == watched->index) ||
           pxi_fail(error,
                    "played again, the steps did not lead to the same picture on the same frame, "
                    "so it cannot be explained; make the program repeat (--seed, --home), "
                    "--ignore what varies, or put a 'wait N' before the shot");
}
