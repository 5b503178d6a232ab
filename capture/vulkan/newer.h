/* Parts of Vulkan that are newer than the oldest headers that build us. A program may use them
 * whatever our headers are, so they are declared here under names of our own. */
#ifndef CAPTURE_VULKAN_NEWER_H
#define CAPTURE_VULKAN_NEWER_H

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

enum {
    TYPE_IMAGE_TO_MEMORY = 1000270003,
    TYPE_COPY_IMAGE_TO_MEMORY = 1000270004,
    TYPE_SWAPCHAIN_PRESENT_MODES = 1000275002, /* VkSwapchainPresentModesCreateInfoKHR */
    TYPE_SWAPCHAIN_PRESENT_MODE = 1000275003,  /* VkSwapchainPresentModeInfoKHR */
    TYPE_PIPELINE_PARTS = 1000320002,
    TYPE_FRAME_BOUNDARY_FEATURES = 1000375000,
    TYPE_FRAME_BOUNDARY = 1000375001,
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

#define FRAME_BOUNDARY_EXTENSION "VK_EXT_frame_boundary"
#define FRAME_BOUNDARY_END 1u /* VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT */

/* VkPhysicalDeviceFrameBoundaryFeaturesEXT */
struct frame_boundary_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 supported;
};

/* VkFrameBoundaryEXT */
struct frame_boundary {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    uint64_t frame;
    uint32_t image_count;
    const VkImage *images;
    uint32_t buffer_count;
    const VkBuffer *buffers;
    uint64_t tag_name;
    size_t tag_size;
    const void *tag;
};

enum {
    PIPELINE_PART_VERTEX_INPUT = 1,
    PIPELINE_PART_GEOMETRY = 2, /* the shaders before rasterisation, with the viewports */
    PIPELINE_PART_FRAGMENTS = 4,
    PIPELINE_PART_OUTPUT = 8,
    PIPELINE_ALL_PARTS = 15
};

/* VkGraphicsPipelineLibraryCreateInfoEXT */
struct pipeline_parts {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
};

/* VkImageToMemoryCopy */
struct image_to_memory {
    VkStructureType sType;
    const void *pNext;
    void *memory;
    uint32_t row_length, image_height;
    VkImageSubresourceLayers part;
    VkOffset3D offset;
    VkExtent3D extent;
};

/* VkCopyImageToMemoryInfo */
struct copy_image_to_memory {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkImage image;
    VkImageLayout layout;
    uint32_t region_count;
    const struct image_to_memory *regions;
};

/* vkCopyImageToMemory and vkCopyImageToMemoryEXT */
typedef VkResult(VKAPI_PTR *copy_image_to_memory_function)(VkDevice device,
                                                           const struct copy_image_to_memory *info);

/* vkCmdEndRendering2KHR and vkCmdEndRendering2EXT */
typedef void(VKAPI_PTR *end_rendering_2_function)(VkCommandBuffer commands, const void *info);

/* vkCmdBindShadersEXT */
typedef void(VKAPI_PTR *bind_shaders_function)(VkCommandBuffer commands, uint32_t count,
                                               const VkShaderStageFlagBits *stages,
                                               const void *shaders);

#endif
