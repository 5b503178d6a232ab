/* A Vulkan driver for tests: lavapipe, with what it lacks put on top.
 *
 *   - swapchains of any format, whose images go nowhere. What each was asked to be is printed;
 *   - vkCmdEndRendering2KHR and vkCmdEndRendering2EXT;
 *   - a line for each depth attachment that a pass does not store, which lavapipe would keep;
 *   - queue family 1, which transfers, and family 2, which can only present. Both are really
 *     lavapipe's one queue, but validation holds the layer to what they claim.
 *
 * FAKE_DRIVER_REAL is lavapipe's library. FAKE_DRIVER_FAULT may be `no-transfer` (swapchains that
 * cannot be copied from), `no-timestamps`, `lost` (waiting for a fence loses the device),
 * `no-immediate` or `only-fifo` (present modes), or `from-the-future` or `from-the-past` (its
 * version of Vulkan). */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

/* Each fake has the signature of the command that it replaces. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define REAL(name) ((PFN_vk##name)real_lookup(instance, "vk" #name))

enum {
    FAMILIES = 3,
    IMAGES = 3
};

struct swapchain {
    VkImage images[IMAGES];
    VkDeviceMemory memory[IMAGES];
    uint32_t next;
};

static PFN_vkGetInstanceProcAddr real_lookup;
static VkInstance instance;
static VkQueue real_queue;
static VK_LOADER_DATA queues[FAMILIES];

static void *real_symbol(const char *name)
{
    static void *library;
    if (!library)
        library = dlopen(getenv("FAKE_DRIVER_REAL"), RTLD_NOW);
    if (!library)
        abort();
    return dlsym(library, name);
}

static bool has_fault(const char *name)
{
    const char *fault = getenv("FAKE_DRIVER_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static VkResult CreateInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *made)
{
    instance = VK_NULL_HANDLE;
    VkResult result = REAL(CreateInstance)(info, allocator, made);
    instance = *made;
    return result;
}

static VkQueueFamilyProperties family(uint32_t index)
{
    static const VkQueueFlags flags[FAMILIES] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT |
                                                     VK_QUEUE_TRANSFER_BIT,
                                                 VK_QUEUE_TRANSFER_BIT, 0};
    bool timestamps = index == 0 && !has_fault("no-timestamps");
    return (VkQueueFamilyProperties){flags[index], 1, timestamps ? 64 : 0, {1, 1, 1}};
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                   VkQueueFamilyProperties *out)
{
    *count = out && *count < FAMILIES ? *count : FAMILIES;
    for (uint32_t i = 0; out && i < *count; i++)
        out[i] = family(i);
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out)
{
    REAL(GetPhysicalDeviceProperties)(physical, out);
    if (has_fault("from-the-future"))
        out->apiVersion = VK_MAKE_API_VERSION(0, 1, 9, 999);
    if (has_fault("from-the-past"))
        out->apiVersion = VK_API_VERSION_1_3;
}

static VkResult GetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice physical,
                                                        VkSurfaceKHR surface, uint32_t *count,
                                                        VkPresentModeKHR *out)
{
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                             VK_PRESENT_MODE_IMMEDIATE_KHR};
    uint32_t offered = has_fault("only-fifo") ? 1 : COUNT(modes) - has_fault("no-immediate");
    *count = out && *count < offered ? *count : offered;
    if (out)
        memcpy(out, modes, *count * sizeof *modes);
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t index,
                                                   VkSurfaceKHR surface, VkBool32 *supported)
{
    *supported = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical,
                                                        VkSurfaceKHR surface,
                                                        VkSurfaceCapabilitiesKHR *out)
{
    VkResult result = REAL(GetPhysicalDeviceSurfaceCapabilitiesKHR)(physical, surface, out);
    if (has_fault("no-transfer"))
        out->supportedUsageFlags &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return result;
}

static VkResult GetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                   uint32_t *count, VkSurfaceFormatKHR *out)
{
    static const VkFormat formats[] = {VK_FORMAT_B8G8R8A8_UNORM,
                                       VK_FORMAT_R8G8B8A8_UNORM,
                                       VK_FORMAT_R8G8B8A8_SRGB,
                                       VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                       VK_FORMAT_A2R10G10B10_UNORM_PACK32,
                                       VK_FORMAT_R16G16B16A16_UNORM,
                                       VK_FORMAT_R16G16B16A16_SFLOAT,
                                       VK_FORMAT_R5G6B5_UNORM_PACK16};
    *count = out && *count < COUNT(formats) ? *count : COUNT(formats);
    for (uint32_t i = 0; out && i < *count; i++)
        out[i] = (VkSurfaceFormatKHR){formats[i], VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return VK_SUCCESS;
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *made)
{
    VkDeviceCreateInfo one_queue = *info;
    one_queue.queueCreateInfoCount = 1;
    VkResult result = REAL(CreateDevice)(physical, &one_queue, allocator, made);
    if (result == VK_SUCCESS)
        REAL(GetDeviceQueue)(*made, 0, 0, &real_queue);
    for (int i = 0; i < FAMILIES; i++)
        set_loader_magic_value(&queues[i]);
    return result;
}

static void GetDeviceQueue(VkDevice device, uint32_t index, uint32_t number, VkQueue *queue)
{
    *queue = index ? (VkQueue)&queues[index] : real_queue;
}

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *made)
{
    VkCommandPoolCreateInfo first_family = *info;
    first_family.queueFamilyIndex = 0;
    return REAL(CreateCommandPool)(device, &first_family, allocator, made);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches,
                            VkFence fence)
{
    if (queue == (VkQueue)&queues[2])
        abort();
    return REAL(QueueSubmit)(real_queue, count, batches, fence);
}

static VkResult QueueWaitIdle(VkQueue queue)
{
    return REAL(QueueWaitIdle)(real_queue);
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout)
{
    VkResult result = REAL(WaitForFences)(device, count, fences, all, timeout);
    return has_fault("lost") ? VK_ERROR_DEVICE_LOST : result;
}

static bool names_present_modes(const VkBaseInStructure *chain)
{
    while (chain && (int)chain->sType != 1000275002 && (int)chain->sType != 1000275003)
        chain = chain->pNext;
    return chain != NULL;
}

static VkResult CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    fprintf(stderr, "swapchain: mode %d, %s%s\n", (int)info->presentMode,
            info->clipped ? "clipped" : "whole",
            names_present_modes(info->pNext) ? ", switching" : "");
    struct swapchain *swapchain = calloc(1, sizeof *swapchain);
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = info->imageFormat,
                               .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = info->imageUsage};
    for (int i = 0; i < IMAGES; i++) {
        if (!swapchain || REAL(CreateImage)(device, &image, NULL, &swapchain->images[i]))
            abort();
        VkMemoryRequirements needs;
        REAL(GetImageMemoryRequirements)(device, swapchain->images[i], &needs);
        VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                        0};
        if (REAL(AllocateMemory)(device, &request, NULL, &swapchain->memory[i]) ||
            REAL(BindImageMemory)(device, swapchain->images[i], swapchain->memory[i], 0))
            abort();
    }
    *made = (VkSwapchainKHR)swapchain;
    return VK_SUCCESS;
}

static void DestroySwapchainKHR(VkDevice device, VkSwapchainKHR handle,
                                const VkAllocationCallbacks *allocator)
{
    struct swapchain *swapchain = (struct swapchain *)handle;
    for (int i = 0; swapchain && i < IMAGES; i++) {
        REAL(DestroyImage)(device, swapchain->images[i], NULL);
        REAL(FreeMemory)(device, swapchain->memory[i], NULL);
    }
    free(swapchain);
}

static VkResult GetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR handle, uint32_t *count,
                                      VkImage *out)
{
    *count = IMAGES;
    if (out)
        memcpy(out, ((struct swapchain *)handle)->images, IMAGES * sizeof(VkImage));
    return VK_SUCCESS;
}

static VkResult AcquireNextImageKHR(VkDevice device, VkSwapchainKHR handle, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    *index = ((struct swapchain *)handle)->next++ % IMAGES;
    VkSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .signalSemaphoreCount = semaphore != VK_NULL_HANDLE,
                           .pSignalSemaphores = &semaphore};
    return QueueSubmit(real_queue, 1, &signal, fence);
}

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    fprintf(stderr, "presentation: %u semaphores\n", info->waitSemaphoreCount);
    if (names_present_modes(info->pNext))
        fputs("swapchain: switched\n", stderr);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++) {
        VkSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .waitSemaphoreCount = 1,
                             .pWaitSemaphores = &info->pWaitSemaphores[i],
                             .pWaitDstStageMask = &stage};
        QueueSubmit(real_queue, 1, &wait, VK_NULL_HANDLE);
    }
    return VK_SUCCESS;
}

/* Mesa 22.3 corrupts its memory when a label ends in another command buffer than it began in. */
static void CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands)
{
}

static void CmdEndRendering2(VkCommandBuffer commands, const void *info)
{
    REAL(CmdEndRendering)(commands);
}

static void note_store(VkFormat format, VkAttachmentStoreOp store)
{
    if (format == VK_FORMAT_D32_SFLOAT && store != VK_ATTACHMENT_STORE_OP_STORE)
        fputs("depth: discarded\n", stderr);
}

static void CmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info)
{
    if (info->pDepthAttachment)
        note_store(VK_FORMAT_D32_SFLOAT, info->pDepthAttachment->storeOp);
    REAL(CmdBeginRendering)(commands, info);
}

static VkResult CreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkRenderPass *pass)
{
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        note_store(info->pAttachments[i].format, info->pAttachments[i].storeOp);
    return REAL(CreateRenderPass)(device, info, allocator, pass);
}

static VkResult CreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                  const VkAllocationCallbacks *allocator, VkRenderPass *pass)
{
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        note_store(info->pAttachments[i].format, info->pAttachments[i].storeOp);
    return REAL(CreateRenderPass2)(device, info, allocator, pass);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction find_fake(const char *name, PFN_vkVoidFunction real)
{
#define FAKE(command)                                \
    {                                                \
        "vk" #command, (PFN_vkVoidFunction)(command) \
    }
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } fakes[] = {FAKE(CreateInstance),
                 FAKE(GetPhysicalDeviceProperties),
                 FAKE(GetPhysicalDeviceSurfacePresentModesKHR),
                 FAKE(GetPhysicalDeviceQueueFamilyProperties),
                 FAKE(GetPhysicalDeviceSurfaceSupportKHR),
                 FAKE(GetPhysicalDeviceSurfaceCapabilitiesKHR),
                 FAKE(GetPhysicalDeviceSurfaceFormatsKHR),
                 FAKE(CreateDevice),
                 FAKE(GetDeviceQueue),
                 FAKE(CreateCommandPool),
                 FAKE(QueueSubmit),
                 FAKE(QueueWaitIdle),
                 FAKE(WaitForFences),
                 FAKE(CreateSwapchainKHR),
                 FAKE(DestroySwapchainKHR),
                 FAKE(GetSwapchainImagesKHR),
                 FAKE(AcquireNextImageKHR),
                 FAKE(QueuePresentKHR),
                 FAKE(CmdEndDebugUtilsLabelEXT),
                 FAKE(CmdBeginRendering),
                 FAKE(CreateRenderPass),
                 FAKE(CreateRenderPass2),
                 FAKE(GetDeviceProcAddr)};
    for (uint32_t i = 0; real && i < COUNT(fakes); i++)
        if (strcmp(fakes[i].name, name) == 0)
            return fakes[i].function;
    return real;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name)
{
    if (strcmp(name, "vkCmdEndRendering2KHR") == 0 || strcmp(name, "vkCmdEndRendering2EXT") == 0)
        return (PFN_vkVoidFunction)CmdEndRendering2;
    return find_fake(name, REAL(GetDeviceProcAddr)(device, name));
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance handle, const char *name)
{
    real_lookup = (PFN_vkGetInstanceProcAddr)real_symbol(__func__);
    return find_fake(name, real_lookup(handle, name));
}

EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance handle, const char *name)
{
    return find_fake(name, ((PFN_vkGetInstanceProcAddr)real_symbol(__func__))(handle, name));
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    return ((PFN_vkNegotiateLoaderICDInterfaceVersion)real_symbol(__func__))(pVersion);
}
/* NOLINTEND(misc-unused-parameters) */
