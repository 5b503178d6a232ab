#include "capture/preload/vulkan.h"

#include "capture/preload/hook.h"
#include "capture/preload/modules.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_bool looked_up;

// Whether one of the loader's comma-separated filters takes in our layer.
static bool filter_has_layer(const char *variable)
{
    for (const char *rest = getenv(variable); rest && *rest; rest += strspn(rest, ",")) {
        char filter[256];
        int length = (int)strcspn(rest, ",");
        snprintf(filter, sizeof filter, "%.*s", length, rest);
        if (strcmp(filter, "~all~") == 0 || strcmp(filter, "~implicit~") == 0 ||
            fnmatch(filter, CAPTURE_VULKAN_LAYER, FNM_CASEFOLD) == 0)
            return true;
        rest += length;
    }
    return false;
}

// The tool has cleared these variables, so a script or the program has set them since.
static const char *why_muted(const char *layer)
{
    static const char *const mutes[] = {CAPTURE_VULKAN_MUTES};
    const char *settings = getenv("VK_LAYER_SETTINGS_PATH");
    bool muted = settings ? !strstr(settings, layer) : access("vk_layer_settings.txt", F_OK) == 0;
    for (size_t i = 0; i < HOOK_COUNT(mutes); i++) {
        const char *value = getenv(mutes[i]);
        muted |= value && *value;
    }
    return muted ? "the program uses Vulkan, and something changed VK_LAYER_SETTINGS_PATH, "
                   "VK_LAYER_DISABLES or VK_LAYER_MESSAGE_ID_FILTER: leave them alone"
                 : NULL;
}

// Returns NULL if the loader will find the layer, and validation will run as the tool set it up.
static const char *why_unchecked(void)
{
    const char *layer = getenv(CAPTURE_ENV_LAYER), *searched = getenv("XDG_DATA_DIRS");
    if (!layer)
        return "the program uses Vulkan, and this pixinspect was built without it: install the "
               "package libvulkan-dev and build it again";
    if (!searched || !strstr(searched, layer))
        return "the program uses Vulkan, and something replaced XDG_DATA_DIRS, through which "
               "pixinspect's layer is found: add to that variable instead";
    if (getenv("PIXINSPECT_NO_VULKAN_LAYER") || (filter_has_layer("VK_LOADER_LAYERS_DISABLE") &&
                                                 !filter_has_layer("VK_LOADER_LAYERS_ENABLE")))
        return "the program uses Vulkan, and something switched pixinspect's layer off: set "
               "VK_LOADER_LAYERS_DISABLE outside the script instead";
    return hook_config.flags & CAPTURE_WANT_API_CHECKS ? why_muted(layer) : NULL;
}

void vulkan_notice_lookup(const char *name)
{
    looked_up = true;
    // The loader asks each driver that it opens for this. Zink is a GL driver that runs on Vulkan.
    if (strcmp(name, "vk_icdGetInstanceProcAddr") != 0 || !hook_active())
        return;
    const char *why = why_unchecked();
    if (!why || modules_called_by_gl_driver())
        return;
    hook_graphics_started();
    char text[320];
    snprintf(text, sizeof text, CAPTURE_UNCHECKED_FORMAT, why);
    if (hook_config.flags & CAPTURE_WANT_API_CHECKS)
        hook_problem(text);
}

bool vulkan_was_loaded(void)
{
    return looked_up || modules_have("libvulkan.so");
}
