/* The Vulkan set-up that the scenes and the layer's test client share. A failure ends the program.
 */
#ifndef SCENES_VULKAN_GPU_H
#define SCENES_VULKAN_GPU_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

#define GPU_EXTENSION(open, name) ((PFN_##name)vkGetInstanceProcAddr((open)->instance, #name))
#define MUST(call) gpu_require((call), #call)
void gpu_require(VkResult result, const char *call);

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;         /* of family 0, which must draw */
    VkQueue present_queue; /* of the family asked for */
    VkCommandPool pool;
} gpu;

typedef struct {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} gpu_image;

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
} gpu_buffer;

typedef struct {
    bool windows;
    uint32_t present_family;
    uint32_t api_version;         /* 0 for Vulkan 1.3 */
    const void *chain;            /* extends the instance's create info */
    const char *device_extension; /* for a device without windows */
    const char *second_extension; /* may be given with the first */
    void *device_features;
    void (*before_device)(VkInstance instance);
} gpu_request;

/* Prefers a CPU device, so that results do not depend on the machine's graphics card. */
gpu gpu_open(gpu_request request);
void gpu_close(gpu *open);

VkImageView gpu_make_view(const gpu *open, VkImage image, VkFormat format,
                          VkImageAspectFlags aspect);
/* An image with a view if its usage allows one. */
gpu_image gpu_make_image(const gpu *open, VkFormat format, VkExtent2D size,
                         VkImageUsageFlags usage);
gpu_image gpu_make_multisampled_image(const gpu *open, VkFormat format, VkExtent2D size,
                                      VkImageUsageFlags usage, VkSampleCountFlagBits samples);
/* Its view is of the last layer. */
gpu_image gpu_make_layered_image(const gpu *open, VkFormat format, VkExtent2D size,
                                 VkImageUsageFlags usage, VkSampleCountFlagBits samples,
                                 uint32_t layers);
/* An image in host memory, to copy to. */
gpu_image gpu_make_linear_image(const gpu *open, VkFormat format, VkExtent2D size);
void gpu_free_image(const gpu *open, gpu_image image);
gpu_buffer gpu_make_buffer(const gpu *open, VkDeviceSize size, VkBufferUsageFlags usage);
void gpu_free_buffer(const gpu *open, gpu_buffer buffer);
/* The caller destroys its module. */
VkPipelineShaderStageCreateInfo gpu_make_stage(const gpu *open, VkShaderStageFlagBits stage,
                                               const uint32_t *code, size_t size);

VkCommandBuffer gpu_begin_commands(const gpu *open, VkCommandPool pool);
/* Submits to `queue`, waits for it and frees the commands. */
void gpu_run_commands(const gpu *open, VkCommandBuffer commands);
void gpu_begin_label(const gpu *open, VkCommandBuffer commands, const char *name);
void gpu_end_label(const gpu *open, VkCommandBuffer commands);
/* A full barrier that changes a colour image's layout. */
void gpu_transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

#endif
