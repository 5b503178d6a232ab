#include "capture/vulkan/validation.h"

#include <stdio.h>

enum {
    MAX_TEXT = 4096,
    MAX_GROUP = 1024,
    SHORTEST_HANDLE = 9 /* hex digits; flags and sizes have up to eight */
};

bool validation_is_loaded(const VkLayerInstanceLink *layers)
{
    for (; layers; layers = layers->pNext) {
        void *address;
        memcpy(&address, &layers->pfnNextGetInstanceProcAddr, sizeof address);
        Dl_info library;
        if (dladdr(address, &library) && strstr(library.dli_fname, "VkLayer_khronos_validation"))
            return true;
    }
    return false;
}

/* The sentence without the list of objects before it. Handles differ from run to run and from
 * frame to frame, and would keep repeats of one mistake from being counted as one. */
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
            out[length++] = *at++;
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
    /* The loader talks about the machine's drivers and layers, which is not the program's doing. */
    if (strcmp(id, "Loader Message") == 0 &&
        !(types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT))
        return VK_FALSE;
    char text[MAX_TEXT];
    size_t prefix = (size_t)snprintf(text, MAX_TEXT / 2, "%.256s%s", id, *id ? ": " : "");
    tidy_text(data->pMessage ? data->pMessage : "", text + prefix, sizeof text - prefix);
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

static size_t link_size(VkStructureType type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO:
        return sizeof(VkLayerInstanceCreateInfo);
    case VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT:
        return sizeof(VkDebugUtilsMessengerCreateInfoEXT);
    case VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT:
        return sizeof(VkDebugReportCallbackCreateInfoEXT);
    case VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT:
        return sizeof(VkValidationFeaturesEXT);
    default:
        return 0;
    }
}

static bool disables_checks(const void *chain)
{
    const VkValidationFeaturesEXT *features =
        layer_find_in_chain(chain, VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT);
    return (features && features->disabledValidationFeatureCount) ||
           layer_find_in_chain(chain, VK_STRUCTURE_TYPE_VALIDATION_FLAGS_EXT);
}

/* The program's chain may be read-only, so it is copied up to the last link that must change.
 * Fails at a structure whose size is unknown. */
static bool restore_checks(struct validation_request *request)
{
    VkBaseOutStructure *tail = (VkBaseOutStructure *)&request->messenger;
    for (int used = 0; disables_checks(tail->pNext);) {
        const VkBaseOutStructure *link = tail->pNext;
        if (link->sType == VK_STRUCTURE_TYPE_VALIDATION_FLAGS_EXT) {
            tail->pNext = link->pNext;
            continue;
        }
        size_t size = link_size(link->sType);
        if (!size || used == VALIDATION_MAX_LINKS)
            return false;
        union validation_link *copy = memcpy(&request->links[used++], link, size);
        if (link->sType == VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT)
            copy->features.disabledValidationFeatureCount = 0;
        tail = tail->pNext = &copy->base;
    }
    return true;
}

static bool add_debug_utils(struct validation_request *request)
{
    VkInstanceCreateInfo *info = &request->info;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0)
            return true;
    request->extensions = calloc(info->enabledExtensionCount + 1, sizeof *request->extensions);
    if (!request->extensions)
        return false;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        request->extensions[i] = info->ppEnabledExtensionNames[i];
    request->extensions[info->enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    info->ppEnabledExtensionNames = request->extensions;
    return true;
}

void validation_prepare(struct layer_instance *instance, struct validation_request *request)
{
    if (!add_debug_utils(request)) {
        instance->why_unvalidated = "there was no memory to listen to Vulkan validation";
        return;
    }
    /* This one hears vkCreateInstance and vkDestroyInstance, where leaked objects are reported. */
    request->messenger = messenger_info(instance);
    request->messenger.pNext = request->info.pNext;
    request->info.pNext = &request->messenger;
    instance->validated = restore_checks(request);
    if (!instance->validated)
        instance->why_unvalidated = "the program switches Vulkan validation checks off";
}

void validation_start(struct layer_instance *instance)
{
    if (!instance->validated)
        return;
    VkDebugUtilsMessengerCreateInfoEXT info = messenger_info(instance);
    instance->validated = instance->CreateDebugUtilsMessengerEXT &&
                          instance->CreateDebugUtilsMessengerEXT(
                              instance->handle, &info, NULL, &instance->messenger) == VK_SUCCESS;
    if (!instance->validated)
        instance->why_unvalidated = "Vulkan validation refused a debug messenger";
}

void validation_stop(struct layer_instance *instance)
{
    if (instance->validated)
        instance->DestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
}
