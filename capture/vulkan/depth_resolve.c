#include "capture/vulkan/depth_resolve.h"

#include "capture/blame/protocol.h"
#include "capture/vulkan/extensions.h"
#include "capture/vulkan/staging.h"

#define ATTACHED VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL

VkImageAspectFlags depth_aspects(VkFormat format)
{
    if (format == VK_FORMAT_S8_UINT)
        return VK_IMAGE_ASPECT_STENCIL_BIT;
    if (format >= VK_FORMAT_D16_UNORM_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT)
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT
               ? VK_IMAGE_ASPECT_DEPTH_BIT
               : 0;
}

static bool leaves_stencil(const struct layer_device *device, const struct depth_source *source)
{
    return device->separates_depth_layouts && !source->stencil_layout &&
           depth_aspects(source->format) ==
               (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
}

void depth_transition(const struct layer_device *device, VkCommandBuffer commands,
                      const struct depth_source *source, VkImageLayout layout, bool back)
{
    VkImageAspectFlags all = depth_aspects(source->format);
    bool apart = device->separates_depth_layouts && all & VK_IMAGE_ASPECT_DEPTH_BIT &&
                 source->stencil_layout != source->layout;
    VkImageSubresourceRange range = {apart ? VK_IMAGE_ASPECT_DEPTH_BIT : all, source->level, 1,
                                     source->layer, 1};
    staging_transition(device, commands, source->image, range, back ? layout : source->layout,
                       back ? source->layout : layout);
    range.aspectMask = all & ~range.aspectMask;
    if (range.aspectMask && source->stencil_layout)
        staging_transition(device, commands, source->image, range,
                           back ? layout : source->stencil_layout,
                           back ? source->stencil_layout : layout);
}

static VkResult make_image(const struct layer_device *device, const struct depth_source *source,
                           struct depth_resolve *resolve)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = source->format,
                              .extent = {source->extent.width, source->extent.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VkImage image;
    VkResult result = device->CreateImage(device->handle, &info, NULL, &image);
    if (result != VK_SUCCESS)
        return result;
    resolve->image = image;
    VkMemoryRequirements needs;
    device->GetImageMemoryRequirements(device->handle, image, &needs);
    result = staging_allocate(device, &needs, false, &resolve->memory);
    if (result == VK_SUCCESS)
        result = device->BindImageMemory(device->handle, image, resolve->memory, 0);
    for (int i = 0; i < 2 && result == VK_SUCCESS; i++) {
        VkImageViewCreateInfo part = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = i ? image : source->image,
            .viewType = VK_IMAGE_VIEW_TYPE_2D,
            .format = source->format,
            .subresourceRange = {depth_aspects(source->format), 0, 1, i ? 0 : source->layer, 1}};
        VkImageView view;
        if ((result = device->CreateImageView(device->handle, &part, NULL, &view)) == VK_SUCCESS)
            resolve->views[i] = view;
    }
    return result;
}

static VkResult make_pass(const struct layer_device *device, const struct depth_source *source,
                          struct depth_resolve *resolve)
{
    VkAttachmentDescription2 attachments[2];
    VkAttachmentReference2 uses[2];
    for (uint32_t i = 0; i < 2; i++) {
        VkAttachmentLoadOp load = i ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_LOAD;
        attachments[i] =
            (VkAttachmentDescription2){.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                       .format = source->format,
                                       .samples = i ? VK_SAMPLE_COUNT_1_BIT : source->samples,
                                       .loadOp = load,
                                       .stencilLoadOp = load,
                                       .initialLayout = ATTACHED,
                                       .finalLayout = ATTACHED};
        uses[i] = (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, i,
                                           ATTACHED, depth_aspects(source->format)};
    }
    VkSubpassDescriptionDepthStencilResolve how = {
        VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, NULL,
        VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, &uses[1]};
    VkSubpassDescription2 subpass = {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, &how,
                                     .pDepthStencilAttachment = &uses[0]};
    VkRenderPassCreateInfo2 info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                    .attachmentCount = 2,
                                    .pAttachments = attachments,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
    VkFramebufferCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .attachmentCount = 2,
                                       .pAttachments = resolve->views,
                                       .width = source->extent.width,
                                       .height = source->extent.height,
                                       .layers = 1};
    VkResult result = device->CreateRenderPass2(device->handle, &info, NULL, &targets.renderPass);
    if (result != VK_SUCCESS)
        return result;
    resolve->pass = targets.renderPass;
    VkFramebuffer framebuffer;
    result = device->CreateFramebuffer(device->handle, &targets, NULL, &framebuffer);
    if (result == VK_SUCCESS)
        resolve->framebuffer = framebuffer;
    return result;
}

/* A render pass object would have to name the stencil's layout. */
static void resolve_depth_alone(const struct layer_device *device, VkCommandBuffer commands,
                                VkRect2D area, const struct depth_resolve *resolve)
{
    VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = resolve->views[0],
                                       .imageLayout = ATTACHED,
                                       .resolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                                       .resolveImageView = resolve->views[1],
                                       .resolveImageLayout = ATTACHED};
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, .layerCount = 1,
                            .pDepthAttachment = &depth};
    device->CmdBeginRendering(commands, &info);
    device->CmdEndRendering(commands);
}

static void record(const struct layer_device *device, VkCommandBuffer commands,
                   const struct depth_source *source, VkRect2D area,
                   const struct depth_resolve *resolve)
{
    VkImageSubresourceRange all = {depth_aspects(source->format), 0, 1, 0, 1};
    depth_transition(device, commands, source, ATTACHED, false);
    staging_transition(device, commands, resolve->image, all, VK_IMAGE_LAYOUT_UNDEFINED, ATTACHED);
    if (leaves_stencil(device, source)) {
        resolve_depth_alone(device, commands, area, resolve);
    } else {
        VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = resolve->pass,
                                      .framebuffer = resolve->framebuffer, .renderArea = area};
        device->CmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
        device->CmdEndRenderPass(commands);
    }
    staging_transition(device, commands, resolve->image, all, ATTACHED,
                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    depth_transition(device, commands, source, ATTACHED, true);
}

VkResult depth_resolve_record(const struct layer_device *device, VkCommandBuffer commands,
                              const struct depth_source *source, VkRect2D area,
                              struct depth_resolve *resolve)
{
    if (!device->resolves_depth || (source->layer && !device->resolves_later_layers))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    bool was_alone = layer_acting_alone;
    layer_acting_alone = true;
    VkResult result = resolve->image ? VK_SUCCESS : make_image(device, source, resolve);
    if (result == VK_SUCCESS && !resolve->pass)
        result = make_pass(device, source, resolve);
    if (result == VK_SUCCESS)
        record(device, commands, source, area, resolve);
    else
        depth_resolve_release(resolve, device);
    layer_acting_alone = was_alone;
    return result;
}

void depth_resolve_release(struct depth_resolve *resolve, const struct layer_device *device)
{
    device->DestroyFramebuffer(device->handle, resolve->framebuffer, NULL);
    device->DestroyRenderPass(device->handle, resolve->pass, NULL);
    for (int i = 0; i < 2; i++)
        device->DestroyImageView(device->handle, resolve->views[i], NULL);
    device->DestroyImage(device->handle, resolve->image, NULL);
    device->FreeMemory(device->handle, resolve->memory, NULL);
    *resolve = (struct depth_resolve){0};
}

static bool reads_depth(const struct capture_host *host)
{
    return layer_takes_frames(host) && (host->config->flags & CAPTURE_WANT_DEPTH ||
                                        strcmp(host->config->tool, BLAME_EXTENSION) == 0);
}

const char *const *depth_resolve_instance_extensions(const struct layer_instance *instance)
{
    static const char *const names[] = {VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME,
                                        NULL};
    bool needed = reads_depth(instance->host) && instance->program_version < VK_API_VERSION_1_1;
    return needed ? names : names + 1;
}

const char *const *depth_resolve_device_extensions(struct layer_device *device,
                                                   const VkDeviceCreateInfo *info)
{
    /* Vulkan 1.1 took in the first two, and 1.2 the others. */
    static const char *const names[] = {VK_KHR_MULTIVIEW_EXTENSION_NAME,
                                        VK_KHR_MAINTENANCE_2_EXTENSION_NAME,
                                        VK_KHR_CREATE_RENDERPASS_2_EXTENSION_NAME,
                                        VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME, NULL};
    const char *const *none = names + 4;
    if (!reads_depth(device->host))
        return none;
    device->separates_depth_layouts = LAYER_ENABLES(
        info, separateDepthStencilLayouts, VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures,
        SEPARATE_DEPTH_STENCIL_LAYOUTS, VkPhysicalDeviceVulkan12Features, VULKAN_1_2);
    VkPhysicalDeviceProperties properties;
    device->instance->GetPhysicalDeviceProperties(device->physical, &properties);
    /* Lavapipe 22.3 resolves an image's first layer, whichever the view names. */
    device->resolves_later_layers = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    uint32_t version = device->instance->program_version;
    version = version < properties.apiVersion ? version : properties.apiVersion;
    device->resolves_depth =
        version >= VK_API_VERSION_1_2 ||
        extensions_driver_has(device->physical, VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME);
    if (version >= VK_API_VERSION_1_2 || !device->resolves_depth)
        return none;
    return version >= VK_API_VERSION_1_1 ? names + 2 : names;
}
