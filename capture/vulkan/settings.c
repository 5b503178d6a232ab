#include "capture/vulkan/settings.h"

#include "capture/host.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FEATURE(name) \
    "VK_VALIDATION_FEATURE_ENABLE_" #name "_EXT", VK_VALIDATION_FEATURE_ENABLE_##name##_EXT
#define CHECK(name) "VALIDATION_CHECK_ENABLE_" #name, VK_VALIDATION_FEATURE_ENABLE_MAX_ENUM_EXT
#define EVERY_VENDOR "VALIDATION_CHECK_ENABLE_VENDOR_SPECIFIC_ALL"
/* Older layers lack some of the settings below, and newer ones object to the list `enables`. */
#define FIRST_WITH_SETTINGS VK_MAKE_API_VERSION(0, 1, 4, 309)

enum {
    EXTRA_SYNCHRONISATION
};

/* The checks that are off by default, with each name under which some version offers them. */
static const struct extra {
    const char *setting;
    const char *token; /* in the list `enables` */
    VkValidationFeatureEnableEXT feature;
    const char *other_token;
} extras[] = {
    [EXTRA_SYNCHRONISATION] = {"validate_sync", FEATURE(SYNCHRONIZATION_VALIDATION), NULL},
    {"syncval_submit_time_validation", CHECK(SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT), NULL},
    {"validate_best_practices", FEATURE(BEST_PRACTICES), NULL},
    {"validate_best_practices_amd", CHECK(VENDOR_SPECIFIC_AMD), EVERY_VENDOR},
    {"validate_best_practices_arm", CHECK(VENDOR_SPECIFIC_ARM), EVERY_VENDOR},
    {"validate_best_practices_img", CHECK(VENDOR_SPECIFIC_IMG), EVERY_VENDOR},
    {"validate_best_practices_nvidia", CHECK(VENDOR_SPECIFIC_NVIDIA), EVERY_VENDOR},
    {"gpuav_enable", FEATURE(GPU_ASSISTED), "GPU_BASED_GPU_ASSISTED"},
    {"gpuav_reserve_binding_slot", FEATURE(GPU_ASSISTED_RESERVE_BINDING_SLOT), NULL},
    {"printf_enable", FEATURE(DEBUG_PRINTF), "GPU_BASED_DEBUG_PRINTF"},
    {"legacy_detection", NULL, VK_VALIDATION_FEATURE_ENABLE_MAX_ENUM_EXT, NULL}};

/* Returns what follows `prefix`, or NULL if the text does not start with it. */
static const char *after(const char *prefix, const char *text)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The setting that a variable gives, or NULL if it is not one of Vulkan's. */
static const char *setting_of_variable(const char *name)
{
    static const char *const prefixes[] = {"VK_KHRONOS_VALIDATION_", "VK_VALIDATION_", "VK_LAYER_",
                                           "VK_"};
    const char *setting = NULL;
    for (size_t i = 0; i < COUNT(prefixes) && !setting; i++)
        setting = after(prefixes[i], name);
    return setting;
}

static uint32_t extra_of_setting(const char *name)
{
    /* This preset is debug printf with all else switched off. */
    if (strcasecmp(name, "printf_only_preset") == 0)
        name = "printf_enable";
    for (size_t i = 0; i < COUNT(extras); i++)
        if (strcasecmp(name, extras[i].setting) == 0)
            return 1u << i;
    return 0;
}

/* Such a setting adjusts one of the further checks, and cannot touch the others. */
static bool tunes_an_extra(const char *name)
{
    return !extra_of_setting(name) &&
           (after("syncval_", name) || after("gpuav_", name) || after("printf_", name));
}

static uint32_t extras_asked_by(const char *name, const char *value)
{
    if (strcasecmp(name, "enables") != 0 && strcasecmp(name, "validate_gpu_based") != 0) {
        bool on = strtol(value, NULL, 10) || !strcasecmp(value, "true") || !strcasecmp(value, "on");
        return on ? extra_of_setting(name) : 0;
    }
    uint32_t asked = 0;
    for (size_t i = 0; i < COUNT(extras); i++)
        if ((extras[i].token && strstr(value, extras[i].token)) ||
            (extras[i].other_token && strstr(value, extras[i].other_token)))
            asked |= 1u << i;
    return asked;
}

/* The tool keeps a copy of the user's variables, so the program cannot take a request back. */
static uint32_t extras_in_environment(void)
{
    uint32_t asked = 0;
    for (char **entry = environ; entry && *entry; entry++) {
        const char *copy = after(CAPTURE_ENV_GIVEN, *entry);
        const char *setting = setting_of_variable(copy ? copy : *entry);
        const char *equals = setting ? strchr(setting, '=') : NULL;
        if (!equals)
            continue;
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(equals - setting), setting);
        asked |= extras_asked_by(name, equals + 1);
    }
    return asked;
}

static uint32_t extras_in_features(const VkValidationFeaturesEXT *features)
{
    uint32_t asked = 0;
    for (uint32_t k = 0; k < features->enabledValidationFeatureCount; k++)
        for (size_t i = 0; i < COUNT(extras); i++)
            if (extras[i].feature == features->pEnabledValidationFeatures[k])
                asked |= 1u << i;
    return asked;
}

static uint32_t extras_in_setting(const struct layer_setting *setting)
{
    uint32_t asked = 0;
    for (uint32_t i = 0; i < setting->count; i++) {
        if (setting->type == LAYER_SETTING_STRING)
            asked |= extras_asked_by(setting->name, ((const char *const *)setting->values)[i]);
        else if (setting->type == LAYER_SETTING_BOOL32 && ((const VkBool32 *)setting->values)[i])
            asked |= extra_of_setting(setting->name);
    }
    return asked;
}

/* Gives `list` an array of its own, with the settings of other layers and those that only tune. */
static bool sift_settings(struct validation_settings *settings, struct layer_settings *list)
{
    const struct layer_settings given = *list;
    struct layer_setting *kept = calloc(given.count + 1, sizeof *kept);
    list->settings = kept;
    list->count = 0;
    for (uint32_t i = 0; kept && i < given.count; i++) {
        const struct layer_setting *setting = &given.settings[i];
        bool for_validation = strcasestr(setting->layer, "validation");
        if (for_validation)
            settings->extras |= extras_in_setting(setting);
        if (!for_validation || tunes_an_extra(setting->name))
            kept[list->count++] = *setting;
    }
    return kept != NULL;
}

static size_t link_size(const VkBaseOutStructure *link)
{
    switch ((int)link->sType) {
    case VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO:
        return sizeof(VkLayerInstanceCreateInfo);
    case VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT:
        return sizeof(VkDebugUtilsMessengerCreateInfoEXT);
    case VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT:
        return sizeof(VkDebugReportCallbackCreateInfoEXT);
    case TYPE_DIRECT_DRIVERS:
        return sizeof(struct direct_drivers);
    case TYPE_LAYER_SETTINGS:
        return sizeof(struct layer_settings);
    default:
        return 0;
    }
}

static bool is_only_for_validation(const VkBaseOutStructure *link)
{
    return link->sType == VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT ||
           link->sType == VK_STRUCTURE_TYPE_VALIDATION_FLAGS_EXT;
}

static bool holds_settings(const VkBaseOutStructure *chain)
{
    while (chain && !is_only_for_validation(chain) && (int)chain->sType != TYPE_LAYER_SETTINGS)
        chain = chain->pNext;
    return chain != NULL;
}

/* The program's chain may be read-only, so it is copied up to the last link that must change. */
static const char *sift_chain(struct validation_settings *settings, VkBaseOutStructure *tail,
                              struct settings_chain *storage)
{
    while (holds_settings(tail->pNext)) {
        const VkBaseOutStructure *link = tail->pNext;
        if (link->sType == VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT)
            settings->extras |= extras_in_features((const VkValidationFeaturesEXT *)link);
        if (is_only_for_validation(link)) {
            tail->pNext = link->pNext;
            continue;
        }
        if (!link_size(link) || storage->count == SETTINGS_MAX_LINKS)
            return "the program gives Vulkan validation settings behind a structure that "
                   "pixinspect does not know: put them first in VkInstanceCreateInfo's pNext chain";
        union settings_link *copy = &storage->links[storage->count++];
        memcpy(copy, link, link_size(link));
        bool is_list = (int)link->sType == TYPE_LAYER_SETTINGS;
        if (is_list && !sift_settings(settings, &copy->settings))
            return "there was no memory for the settings of Vulkan validation";
        /* An older layer would report even an empty list as an unknown structure. */
        if (is_list && copy->settings.count == 0)
            tail->pNext = link->pNext;
        else
            tail = tail->pNext = &copy->base;
    }
    return NULL;
}

void settings_chain_release(struct settings_chain *storage)
{
    for (int i = 0; i < storage->count; i++)
        if ((int)storage->links[i].base.sType == TYPE_LAYER_SETTINGS)
            free((void *)storage->links[i].settings.settings);
}

/* Without our file, validation would fall back on one in the working directory. */
static bool find_our_file(struct validation_settings *settings)
{
    Dl_info ours;
    const char *slash = dladdr(extras, &ours) ? strrchr(ours.dli_fname, '/') : NULL;
    if (!slash)
        return false;
    snprintf(settings->folder, sizeof settings->folder, "%.*s/vulkan",
             (int)(slash - ours.dli_fname), ours.dli_fname);
    char file[PATH_MAX + 32];
    snprintf(file, sizeof file, "%s/vk_layer_settings.txt", settings->folder);
    return access(file, R_OK) == 0;
}

const char *settings_choose(struct validation_settings *settings, VkInstanceCreateInfo *info,
                            struct settings_chain *storage)
{
    if (!find_our_file(settings))
        return "pixinspect's own vulkan/vk_layer_settings.txt is missing: install pixinspect again";
    settings->extras = extras_in_environment();
    VkBaseOutStructure head = {.pNext = (VkBaseOutStructure *)info->pNext};
    const char *obstacle = sift_chain(settings, &head, storage);
    info->pNext = head.pNext;
    for (size_t i = 0, length = 0; i < COUNT(extras); i++)
        if (settings->extras >> i & 1 && extras[i].token)
            length +=
                (size_t)snprintf(settings->enables + length, sizeof settings->enables - length,
                                 "%s%s", length ? ":" : "", extras[i].token);
    return obstacle;
}

const char *settings_filter_variable(void *context, const char *name, const char *value,
                                     const void *caller)
{
    struct validation_settings *settings = context;
    const char *setting = setting_of_variable(name);
    /* Vulkan Configurator leaves a file of settings there, which would outrank ours. */
    bool data_home = strcmp(name, "XDG_DATA_HOME") == 0;
    Dl_info asker;
    if ((!setting && !data_home) || !dladdr(caller, &asker) || asker.dli_fbase != settings->library)
        return value;
    settings->consulted = true;
    if (data_home || strcmp(name, "VK_LAYER_SETTINGS_PATH") == 0)
        return settings->folder;
    if (tunes_an_extra(setting))
        return value;
    if (settings->version < FIRST_WITH_SETTINGS)
        return strcasecmp(setting, "enables") == 0 && *settings->enables ? settings->enables : NULL;
    for (size_t i = 0; i < COUNT(extras); i++)
        if (settings->extras >> i & 1 && strcasecmp(setting, extras[i].setting) == 0)
            return "1";
    return NULL;
}

bool settings_have_synchronisation(const struct validation_settings *settings)
{
    return settings->extras >> EXTRA_SYNCHRONISATION & 1;
}
