/* Decides what Khronos validation is told. It has three sources of settings: the environment, a
 * file and the instance's create info. It gets our file, and from the other two only requests for
 * further checks. Everything else is withheld, so a new way to mute a check needs no change here.
 */
#ifndef CAPTURE_VULKAN_SETTINGS_H
#define CAPTURE_VULKAN_SETTINGS_H

#include "capture/vulkan/newer.h"

#include <limits.h>
#include <stdbool.h>

enum {
    SETTINGS_MAX_LINKS = 32
};

struct validation_settings {
    const void *library; /* where the validation layer is mapped, or NULL if it is not in use */
    uint32_t version;    /* the validation layer's */
    uint32_t extras;     /* a bit for each further check that was asked for */
    bool consulted;      /* the validation layer has asked us for a variable */
    char enables[1024];  /* `extras` as older layers take them */
    char folder[PATH_MAX];
};

/* Storage for the changed part of a create info's chain, until the instance exists. */
struct settings_chain {
    union settings_link {
        VkBaseOutStructure base;
        VkLayerInstanceCreateInfo loader;
        VkDebugUtilsMessengerCreateInfoEXT messenger;
        VkDebugReportCallbackCreateInfoEXT report;
        struct direct_drivers drivers;
        struct layer_settings settings;
    } links[SETTINGS_MAX_LINKS];
    int count;
};

/* Collects the requests for further checks, and takes all else that is meant for validation out of
 * the chain of `info`. Returns NULL, or why that cannot be done. */
const char *settings_choose(struct validation_settings *settings, VkInstanceCreateInfo *info,
                            struct settings_chain *storage);
void settings_chain_release(struct settings_chain *storage);

/* A capture_variable_filter, whose context is the settings. */
const char *settings_filter_variable(void *context, const char *name, const char *value,
                                     const void *caller);

bool settings_have_synchronisation(const struct validation_settings *settings);

#endif
