#include "capture/preload/vulkan.h"

#include "capture/preload/hook.h"
#include "capture/preload/modules.h"

#include <stdatomic.h>
#include <stdio.h>

static atomic_bool looked_up;

// Returns NULL if the loader will find the layer.
static const char *why_no_layer(void)
{
    const char *layer = getenv(CAPTURE_ENV_LAYER), *searched = getenv("XDG_DATA_DIRS");
    if (!layer)
        return "the program uses Vulkan, and this pixinspect was built without it: install the "
               "package libvulkan-dev and build it again";
    if (!searched || !strstr(searched, layer))
        return "the program uses Vulkan, and something replaced XDG_DATA_DIRS, through which "
               "pixinspect's layer is found: add to that variable instead";
    return NULL;
}

void vulkan_notice_lookup(const char *name)
{
    looked_up = true;
    // The loader asks each driver that it opens for this. Zink is a GL driver that runs on Vulkan.
    if (strcmp(name, "vk_icdGetInstanceProcAddr") != 0 || !hook_active())
        return;
    const char *why = why_no_layer();
    if (!why || modules_called_by_gl_driver())
        return;
    hook_graphics_started();
    char text[256];
    snprintf(text, sizeof text, CAPTURE_UNCHECKED_FORMAT, why);
    if (hook_config.flags & CAPTURE_WANT_API_CHECKS)
        hook_problem(text);
}

bool vulkan_was_loaded(void)
{
    return looked_up || modules_have("libvulkan.so");
}
