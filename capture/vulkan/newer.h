/* Parts of Vulkan that are newer than the oldest headers that build us. A program may use them
 * whatever our headers are, so they are declared here under names of our own. */
#ifndef CAPTURE_VULKAN_NEWER_H
#define CAPTURE_VULKAN_NEWER_H

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

enum {
    TYPE_SWAPCHAIN_PRESENT_MODES = 1000275002, /* VkSwapchainPresentModesCreateInfoKHR */
    TYPE_SWAPCHAIN_PRESENT_MODE = 1000275003,  /* VkSwapchainPresentModeInfoKHR */
    TYPE_DIRECT_DRIVERS = 1000459001,
    TYPE_LAYER_SETTINGS = 1000496000
};

/* VkDirectDriverLoadingListLUNARG */
struct direct_drivers {
    VkStructureType sType;
    const void *pNext;
    uint32_t mode, count;
    const void *drivers;
};

enum layer_setting_type {
    LAYER_SETTING_BOOL32 = 0,
    LAYER_SETTING_STRING = 7
};

/* VkLayerSettingEXT */
struct layer_setting {
    const char *layer, *name;
    enum layer_setting_type type;
    uint32_t count;
    const void *values;
};

/* VkLayerSettingsCreateInfoEXT */
struct layer_settings {
    VkStructureType sType;
    const void *pNext;
    uint32_t count;
    const struct layer_setting *settings;
};

/* vkCmdEndRendering2KHR and vkCmdEndRendering2EXT */
typedef void(VKAPI_PTR *end_rendering_2_function)(VkCommandBuffer commands, const void *info);

#endif
