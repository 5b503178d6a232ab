#include "capture/vulkan/validation.h"

#include "capture/vulkan/extensions.h"
#include "capture/vulkan/proof.h"

#include <stdio.h>

enum {
    MAX_TEXT = 4096,
    MAX_HINT = 256,
    MAX_GROUP = 1024,
    SHORTEST_HANDLE = 9 /* hex digits; flags and sizes have up to eight */
};

static uint32_t version_of(PFN_vkGetInstanceProcAddr layer)
{
    PFN_vkEnumerateInstanceLayerProperties describe =
        (PFN_vkEnumerateInstanceLayerProperties)layer(NULL, "vkEnumerateInstanceLayerProperties");
    VkLayerProperties properties = {0};
    if (describe)
        describe(&(uint32_t){1}, &properties);
    return properties.specVersion;
}

static bool find_validation(struct validation_settings *settings, const VkLayerInstanceLink *layers)
{
    for (; layers; layers = layers->pNext) {
        void *address;
        memcpy(&address, &layers->pfnNextGetInstanceProcAddr, sizeof address);
        Dl_info library;
        if (dladdr(address, &library) && strstr(library.dli_fname, "VkLayer_khronos_validation")) {
            settings->library = library.dli_fbase;
            settings->version = version_of(layers->pfnNextGetInstanceProcAddr);
            return true;
        }
    }
    return false;
}

/* The message on one line, without the list of objects before it. Handles differ from run to run
 * and from frame to frame, and would keep repeats of one mistake from being counted as one. */
static void tidy_text(const char *message, char *out, size_t size)
{
    const char *number = strstr(message, "| MessageID = ");
    const char *bar = number ? strstr(number + 1, "| ") : NULL;
    size_t length = 0;
    for (const char *at = bar ? bar + 2 : message; *at && length + sizeof "<handle>" < size;) {
        size_t digits = strncmp(at, "0x", 2) == 0 ? strspn(at + 2, "0123456789abcdef") : 0;
        if (digits >= SHORTEST_HANDLE || (digits && at[2 + digits] == '[')) {
            length += (size_t)sprintf(out + length, "<handle>");
            at += 2 + digits;
        } else {
            out[length++] = (char)(*at == '\n' ? ' ' : *at);
            at++;
        }
    }
    out[length] = '\0';
}

/* The validation layer lists the innermost label first, and each label once more for every
 * extra kind of check that is on. */
static void append_labels(const VkDebugUtilsLabelEXT *labels, uint32_t count, char *path)
{
    for (const char *outer = NULL; count--; outer = labels[count].pLabelName) {
        if (outer && strcmp(outer, labels[count].pLabelName) == 0)
            continue;
        size_t length = strlen(path);
        snprintf(path + length, MAX_GROUP - length, "%s%s", length ? "/" : "",
                 labels[count].pLabelName);
    }
}

static bool is_about_something_unknown(const char *text)
{
    return strstr(text, "unknown VkStructureType") || strstr(text, "not supported by this layer") ||
           strstr(text, "does not fall within the begin..end range") ||
           strstr(text, "flag bits that are not recognized");
}

/* A layer reports what is newer than itself as a mistake, and nothing tells that from a real one.
 */
static void append_version_hint(const struct layer_instance *instance, char *text)
{
    uint32_t driver = instance->driver_version;
    uint32_t newest = driver > instance->program_version ? driver : instance->program_version;
    if (newest <= instance->settings.version || !is_about_something_unknown(text))
        return;
    snprintf(text + strlen(text), MAX_HINT,
             " [The validation layer knows Vulkan %s, and the %s has %s. If this is newer than the "
             "layer, update the package vulkan-validationlayers.]",
             layer_version_text(instance->settings.version).text,
             newest == driver ? "driver" : "program", layer_version_text(newest).text);
}

static bool is_about_its_own_setup(const char *id, const char *message)
{
    return strcmp(id, "VALIDATION-SETTINGS") == 0 ||
           strcmp(id, "WARNING-Setting-Limit-Adjusted") == 0 ||
           strstr(message, "vkCreateDevice(): Internal Warning");
}

static bool is_advice_for_us(const struct layer_instance *instance, const char *id,
                             const char *message)
{
    bool about_our_extension = instance->added_debug_utils && strstr(id, "specialuse") &&
                               strstr(message, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    return (strstr(id, "BestPractices") || strstr(id, "WARNING-legacy")) &&
           (layer_acting_alone || about_our_extension);
}

static enum capture_message_type type_of(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                         VkDebugUtilsMessageTypeFlagsEXT types)
{
    if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT)
        return CAPTURE_MESSAGE_ERROR;
    return types & VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT ? CAPTURE_MESSAGE_PERFORMANCE
                                                                   : CAPTURE_MESSAGE_WARNING;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    struct layer_instance *instance = user;
    const char *id = data->pMessageIdName ? data->pMessageIdName : "";
    const char *message = data->pMessage ? data->pMessage : "";
    if (proof_is_running())
        return proof_hear(severity);
    if (layer_acting_alone && type_of(severity, types) == CAPTURE_MESSAGE_PERFORMANCE)
        return VK_FALSE;
    /* The loader talks about the machine's drivers and layers, which is not the program's doing. */
    if (strcmp(id, "Loader Message") == 0 &&
        !(types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT))
        return VK_FALSE;
    if (severity != VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT &&
        (is_about_its_own_setup(id, message) || is_advice_for_us(instance, id, message)))
        return VK_FALSE;
    char text[MAX_TEXT + MAX_HINT];
    size_t prefix = (size_t)snprintf(text, MAX_TEXT / 2, "%.256s%s", id, *id ? ": " : "");
    tidy_text(message, text + prefix, MAX_TEXT - prefix);
    append_version_hint(instance, text);
    char group[MAX_GROUP] = "";
    append_labels(data->pQueueLabels, data->queueLabelCount, group);
    append_labels(data->pCmdBufLabels, data->cmdBufLabelCount, group);
    instance->host->message(0, type_of(severity, types), id, text, group);
    return VK_FALSE;
}

static VkDebugUtilsMessengerCreateInfoEXT messenger_info(struct layer_instance *instance)
{
    return (VkDebugUtilsMessengerCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = instance};
}

static bool add_debug_utils(struct layer_instance *instance, struct validation_request *request)
{
    VkInstanceCreateInfo *info = &request->info;
    uint32_t given = info->enabledExtensionCount;
    request->extensions =
        extensions_extend(info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                          (const char *const[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME, NULL});
    if (request->extensions)
        info->ppEnabledExtensionNames = request->extensions;
    instance->added_debug_utils = info->enabledExtensionCount > given;
    return request->extensions != NULL;
}

/* Returns NULL, or why the instance will not be validated. */
static const char *prepare(struct layer_instance *instance, const VkLayerInstanceLink *layers,
                           struct validation_request *request)
{
    if (!find_validation(&instance->settings, layers))
        return "the Khronos validation layer did not load: install the package "
               "vulkan-validationlayers";
    /* A GL driver's instance gets our settings only so that validation prints nothing. */
    const char *obstacle = settings_choose(&instance->settings, &request->info, &request->chain);
    if (obstacle || !instance->host)
        return obstacle;
    if (!add_debug_utils(instance, request))
        return "there was no memory to listen to Vulkan validation";
    /* This one hears vkCreateInstance and vkDestroyInstance, where leaked objects are reported. */
    request->messenger = messenger_info(instance);
    request->messenger.pNext = request->info.pNext;
    request->info.pNext = &request->messenger;
    return NULL;
}

void validation_prepare(struct layer_instance *instance, const VkLayerInstanceLink *layers,
                        struct validation_request *request)
{
    instance->why_unvalidated = prepare(instance, layers, request);
    instance->validated = instance->host && !instance->why_unvalidated;
}

void validation_request_release(struct validation_request *request)
{
    free(request->extensions);
    settings_chain_release(&request->chain);
}

void validation_start(struct layer_instance *instance)
{
    if (!instance->validated)
        return;
    VkDebugUtilsMessengerCreateInfoEXT info = messenger_info(instance);
    if (!instance->settings.consulted)
        instance->why_unvalidated = "Vulkan validation read its settings past pixinspect, so they "
                                    "may mute it. The likely cause is a getenv of the program's "
                                    "own, or of a library in LD_PRELOAD";
    else if (!instance->CreateDebugUtilsMessengerEXT ||
             instance->CreateDebugUtilsMessengerEXT(instance->handle, &info, NULL,
                                                    &instance->messenger) != VK_SUCCESS)
        instance->why_unvalidated = "Vulkan validation refused a debug messenger";
    instance->validated = !instance->why_unvalidated;
}

void validation_stop(struct layer_instance *instance)
{
    if (instance->validated)
        instance->DestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
}
