#include "tests/vulkan/instance_chain.h"

#include "tests/scenes/scene.h"

#include <stdio.h>
#include <string.h>

#define VALIDATION "VK_LAYER_KHRONOS_validation"

/* VK_EXT_layer_settings, which Debian 12's headers lack. */
enum {
    LAYER_SETTINGS = 1000496000,
    BOOL32 = 0,
    STRING = 7
};
typedef struct {
    const char *layer, *name;
    uint32_t type, count;
    const void *values;
} setting;
typedef struct {
    uint32_t sType;
    const void *pNext;
    uint32_t count;
    const setting *settings;
} settings;

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *label)
{
    (void)severity, (void)types;
    fprintf(stderr, "%s: %s\n", (const char *)label, data->pMessageIdName);
    return VK_FALSE;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_report(VkDebugReportFlagsEXT flags,
                                                VkDebugReportObjectTypeEXT type, uint64_t object,
                                                size_t location, int32_t code, const char *layer,
                                                const char *text, void *label)
{
    (void)flags, (void)type, (void)object, (void)location, (void)code, (void)layer, (void)text;
    fprintf(stderr, "%s\n", (const char *)label);
    return VK_FALSE;
}

#define MESSENGER(next)                                                             \
    {                                                                               \
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, next, 0,           \
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,                          \
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, on_message, "messenger" \
    }

static const VkBool32 no = VK_FALSE, yes = VK_TRUE;
static const char *const line_width = "VUID-vkCmdSetLineWidth-lineWidth-00788";
static const VkValidationFeatureDisableEXT all_features = VK_VALIDATION_FEATURE_DISABLE_ALL_EXT;
static const VkValidationFeatureEnableEXT sync_feature =
    VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
static const VkValidationCheckEXT all_checks = VK_VALIDATION_CHECK_ALL_EXT;
static const setting mutes[] = {{VALIDATION, "stateless_param", BOOL32, 1, &no},
                                {VALIDATION, "validate_core", BOOL32, 1, &no},
                                {VALIDATION, "message_id_filter", STRING, 1, &line_width},
                                {VALIDATION, "validate_sync", BOOL32, 1, &yes}};

/* Each of these two also asks for synchronisation validation. */
static const VkValidationFeaturesEXT features = {
    VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &sync_feature, 1, &all_features};
static const settings layer_settings = {LAYER_SETTINGS, NULL, COUNT(mutes), mutes};

static const VkValidationFlagsEXT flags = {VK_STRUCTURE_TYPE_VALIDATION_FLAGS_EXT, NULL, 1,
                                           &all_checks};
static const settings two_lists = {LAYER_SETTINGS, &layer_settings, 1, mutes};
static const VkDebugUtilsMessengerCreateInfoEXT behind_messenger = MESSENGER(&two_lists);
static const VkBaseInStructure behind_unknown = {(VkStructureType)1000999000,
                                                 (const VkBaseInStructure *)&layer_settings};

const void *instance_chain_named(const char *name)
{
    static const struct {
        const char *name;
        const void *chain;
    } chains[] = {{"features", &features},
                  {"flags", &flags},
                  {"settings", &layer_settings},
                  {"behind-messenger", &behind_messenger},
                  {"behind-unknown", &behind_unknown}};
    for (size_t i = 0; name && i < COUNT(chains); i++)
        if (strcmp(name, chains[i].name) == 0)
            return chains[i].chain;
    if (name)
        scenes_abort("there is no chain named %s", name);
    return NULL;
}

void instance_listen(VkInstance instance)
{
    static const VkDebugUtilsMessengerCreateInfoEXT messages = MESSENGER(NULL);
    static const VkDebugReportCallbackCreateInfoEXT reports = {
        VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT, NULL,
        VK_DEBUG_REPORT_ERROR_BIT_EXT, on_report, "report"};
    VkDebugUtilsMessengerEXT messenger;
    VkDebugReportCallbackEXT callback;
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messages, NULL, &messenger);
    ((PFN_vkCreateDebugReportCallbackEXT)vkGetInstanceProcAddr(
        instance, "vkCreateDebugReportCallbackEXT"))(instance, &reports, NULL, &callback);
}
