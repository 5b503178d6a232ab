#include "inspector/capture/isolation.h"

#include "capture/isolate/settings.h"
#include "inspector/process/environment.h"
#include "inspector/process/home.h"

enum {
    ENVIRONMENT_ROUNDING = 4096
};

static bool prepare_home(capture *run)
{
    const char *choice = run->options->home;
    char *home = path_join(run->private_folder.path, "home");
    bool made = home_make(home, text_equals(choice, HOME_FRESH) ? NULL : choice, &run->environment,
                          run->error);
    environment_set(&run->environment, ISOLATE_ENV_HOME, home);
    free(home);
    return made;
}

static bool prepare_seed(capture *run, const char *program)
{
    string_list *environment = &run->environment;
    const char *directory = run->request->directory;
    char *seed = must_format("%" PRIu32, run->options->seed);
    char *relative = path_join(directory ? directory : ".", program),
         *file = path_resolve(relative);
    char *temporary = path_join(run->private_folder.path, "tmp");
    environment_set(environment, CAPTURE_ENV_SEED, seed);
    environment_set(environment, ISOLATE_ENV_PROGRAM, file);
    environment_set(environment, ISOLATE_ENV_FOLDER, run->private_folder.path);
    // Runs with one seed choose the same names for their temporary files.
    environment_set(environment, "TMPDIR", temporary);
    const char *theirs = environment_get(environment, QT_FEATURES_LEFT_OUT);
    char *features = must_format(QT_RANDOM_FEATURE "%s%s", theirs ? " " : "", or_empty(theirs));
    environment_set(environment, QT_FEATURES_LEFT_OUT, features);
    bool made = pxi_make_directories(temporary, run->error);
    free(features);
    free(temporary);
    free(file);
    free(relative);
    free(seed);
    return made;
}

// A test that names one of these folders in its own `env` means it.
static void restore_chosen_folders(capture *run)
{
    static const char *const variables[] = {"TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                            "XDG_STATE_HOME", "XDG_CACHE_HOME"};
    string_list changes = {0};
    string_list_add_all(&changes, run->request->environment);
    for (size_t i = 0; i < PXI_COUNT(variables); i++)
        if (environment_get(&changes, variables[i]))
            environment_set(&run->environment, variables[i],
                            environment_get(&changes, variables[i]));
    string_list_release(&changes);
}

bool isolation_prepare(capture *run, const char *program)
{
    const capture_options *options = run->options;
    if (!options->has_seed && !options->home)
        return true;
    const char *name = run->request->name ? run->request->name : basename(program);
    if (!private_folder_claim(&run->private_folder, name, run->error) ||
        (options->home && !prepare_home(run)) || (options->has_seed && !prepare_seed(run, program)))
        return false;
    restore_chosen_folders(run);
    return true;
}

// The stack starts below the command and the environment, whose size changes with the digits of a
// process id or a display's number. Some programs, such as Lua, take a seed from its address.
void isolation_fix_stack_address(capture *run)
{
    if (!run->options->has_seed)
        return;
    size_t size = 0;
    FOR_EACH (char *const, word, run->words)
        size += strlen(*word) + 1;
    FOR_EACH (char *const, variable, run->environment)
        size += strlen(*variable) + 1;
    int missing = (int)(ENVIRONMENT_ROUNDING - size % ENVIRONMENT_ROUNDING);
    string_list_take(&run->environment, must_format("PIXINSPECT_PADDING=%0*d", missing, 0));
}

variation_set isolation_covers(const capture_options *options)
{
    variation_set seeded =
        VARIATION_BIT(CAPTURE_VARIATION_RANDOMNESS) | VARIATION_BIT(CAPTURE_VARIATION_PROCESS_ID);
    return (options->has_seed ? seeded : 0) |
           (options->home ? VARIATION_BIT(CAPTURE_VARIATION_HOME) : 0);
}
