#include "inspector/capture/vulkan.h"

#include "base/optional.h"
#include "capture/probe/probe.h"
#include "capture/protocol.h"
#include "inspector/process/environment.h"
#include "inspector/process/helpers.h"
#include "inspector/process/process.h"

#define SECONDS_FOR_THE_PROBE 60.0

// An implicit layer comes before every layer that the program or the user names, in every version
// of the loader. It is found through XDG_DATA_DIRS, so nothing has to be installed.
static void add_our_layer(string_list *environment, const char *folder)
{
    const char *folders = environment_get(environment, "XDG_DATA_DIRS");
    if (!folders || !*folders)
        environment_set(environment, "XDG_DATA_DIRS", "/usr/local/share:/usr/share");
    environment_prepend(environment, "XDG_DATA_DIRS", folder);
    environment_set(environment, "PIXINSPECT_NO_VULKAN_LAYER", NULL);
}

// CI machines often switch off all implicit layers, to be rid of overlays.
static void exempt_from_filter(string_list *environment, const char *layer)
{
    if (!environment_get(environment, "VK_LOADER_LAYERS_DISABLE"))
        return;
    const char *others = environment_get(environment, "VK_LOADER_LAYERS_ENABLE");
    char *list = must_format("%s%s%s", or_empty(others), others ? "," : "", layer);
    environment_set(environment, "VK_LOADER_LAYERS_ENABLE", list);
    free(list);
}

// The layer reads requests for further checks from these copies too, so that a script or the
// program cannot take one back.
static void copy_vulkan_variables(string_list *environment)
{
    for (size_t i = 0, count = environment->count; i < count; i++)
        if (text_starts_with(environment->items[i], "VK_"))
            string_list_take(environment,
                             must_format(CAPTURE_ENV_GIVEN "%s", environment->items[i]));
}

static void add_validation(string_list *environment)
{
    copy_vulkan_variables(environment);
    const char *layers = environment_get(environment, "VK_INSTANCE_LAYERS");
    if (!layers || !strstr(layers, VALIDATION_LAYER))
        environment_prepend(environment, "VK_INSTANCE_LAYERS", VALIDATION_LAYER);
    exempt_from_filter(environment, VALIDATION_LAYER);
}

// A build without Vulkan must not use a layer that an earlier build left behind.
static char *layer_path(void)
{
    return PXI_HAVE_VULKAN ? helper_path(HELPER_VULKAN_LAYER, NULL) : NULL;
}

bool vulkan_can_be_captured(void)
{
    char *layer = layer_path();
    bool found = layer != NULL;
    free(layer);
    return found;
}

bool vulkan_lacks_driver(char *const *environment_changes, const char *directory)
{
    char *probe = helper_path(HELPER_VULKAN_PROBE, NULL);
    string_list environment = environment_with(environment_changes);
    process_request request = {(char *[]){probe, NULL}, environment.items, directory,
                               .timeout = SECONDS_FOR_THE_PROBE};
    process_result result;
    bool lacks = process_run(&request, &result, NULL) && result.exit_code == PROBE_UNAVAILABLE;
    process_result_release(&result);
    string_list_release(&environment);
    free(probe);
    return lacks;
}

void vulkan_prepare_environment(string_list *environment, bool validate)
{
    char *folder = layer_path();
    if (folder)
        *strrchr(folder, '/') = '\0';
    environment_set(environment, CAPTURE_ENV_LAYER, folder);
    if (!folder)
        return;
    add_our_layer(environment, folder);
    exempt_from_filter(environment, CAPTURE_VULKAN_LAYER);
    if (validate)
        add_validation(environment);
    free(folder);
}
