#include "capture/vulkan/listeners.h"

#include "capture/vulkan/proof.h"

struct listener {
    struct listener *next;
    PFN_vkDebugUtilsMessengerCallbackEXT on_message;
    PFN_vkDebugReportCallbackEXT on_report;
    void *user;
};

static struct listener *add_listener(struct layer_instance *instance, struct listener given)
{
    struct listener *listener = malloc(sizeof *listener);
    if (listener) {
        *listener = given;
        listener->next = atomic_exchange(&instance->listeners, listener);
    }
    return listener;
}

void listeners_release(struct listener *listeners)
{
    for (struct listener *next; listeners; listeners = next) {
        next = listeners->next;
        free(listeners);
    }
}

static bool is_for_the_program(bool is_error)
{
    return !proof_is_running() && (is_error || !layer_acting_alone);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL relay_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    const struct listener *listener = user;
    return is_for_the_program(severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) &&
           listener->on_message(severity, types, data, listener->user);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL relay_report(VkDebugReportFlagsEXT flags,
                                                   VkDebugReportObjectTypeEXT type, uint64_t object,
                                                   size_t location, int32_t code, const char *layer,
                                                   const char *text, void *user)
{
    const struct listener *listener = user;
    return is_for_the_program(flags & VK_DEBUG_REPORT_ERROR_BIT_EXT) &&
           listener->on_report(flags, type, object, location, code, layer, text, listener->user);
}

/* Here and below, a request without a callback goes on unchanged, for validation to report. */
static VKAPI_ATTR VkResult VKAPI_CALL
create_messenger(VkInstance handle, const VkDebugUtilsMessengerCreateInfoEXT *info,
                 const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *created)
{
    struct layer_instance *instance = layer_instance_of(handle);
    if (!info || !info->pfnUserCallback)
        return instance->CreateDebugUtilsMessengerEXT(handle, info, allocator, created);
    VkDebugUtilsMessengerCreateInfoEXT relayed = *info;
    relayed.pfnUserCallback = relay_message;
    relayed.pUserData = add_listener(
        instance, (struct listener){.on_message = info->pfnUserCallback, .user = info->pUserData});
    if (!relayed.pUserData)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    return instance->CreateDebugUtilsMessengerEXT(handle, &relayed, allocator, created);
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_report_callback(VkInstance handle, const VkDebugReportCallbackCreateInfoEXT *info,
                       const VkAllocationCallbacks *allocator, VkDebugReportCallbackEXT *created)
{
    struct layer_instance *instance = layer_instance_of(handle);
    if (!info || !info->pfnCallback)
        return instance->CreateDebugReportCallbackEXT(handle, info, allocator, created);
    VkDebugReportCallbackCreateInfoEXT relayed = *info;
    relayed.pfnCallback = relay_report;
    relayed.pUserData = add_listener(
        instance, (struct listener){.on_report = info->pfnCallback, .user = info->pUserData});
    if (!relayed.pUserData)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    return instance->CreateDebugReportCallbackEXT(handle, &relayed, allocator, created);
}

const struct layer_hook listener_hooks[] = {
    LAYER_HOOK(CreateDebugUtilsMessengerEXT, create_messenger),
    LAYER_HOOK(CreateDebugReportCallbackEXT, create_report_callback),
    {0}};
