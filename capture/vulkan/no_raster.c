#include "capture/vulkan/no_raster.h"

#include "capture/vulkan/resources.h"
#include "capture/vulkan/timeline.h"

bool no_raster(const struct layer_device *device)
{
    return device->timing && device->timing->cuts_raster;
}

const VkRect2D *no_raster_scissors(uint32_t count, const VkRect2D *given)
{
#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
    static const VkRect2D scissors[] = {FOUR(FOUR(FOUR({.extent = {1, 1}})))};
    return given && count <= sizeof scissors / sizeof *scissors ? scissors : given;
}

static int32_t step_towards(int32_t from, int32_t to)
{
    return from + (to > from) - (to < from);
}

void no_raster_shrink(VkOffset3D corners[2])
{
    corners[1] = (VkOffset3D){step_towards(corners[0].x, corners[1].x),
                              step_towards(corners[0].y, corners[1].y),
                              step_towards(corners[0].z, corners[1].z)};
}

bool no_raster_skips_clear(struct layer_device *device, VkImage image)
{
    const struct known_image *known = no_raster(device) ? resources_image(device, image) : NULL;
    return known && !(known->usage & VK_IMAGE_USAGE_STORAGE_BIT);
}

static VKAPI_ATTR void VKAPI_CALL set_scissors(VkCommandBuffer commands, uint32_t first,
                                               uint32_t count, const VkRect2D *scissors)
{
    layer_device_of(commands)->CmdSetScissor(commands, first, count,
                                             no_raster_scissors(count, scissors));
}

static VKAPI_ATTR void VKAPI_CALL set_all_scissors(VkCommandBuffer commands, uint32_t count,
                                                   const VkRect2D *scissors)
{
    layer_device_of(commands)->CmdSetScissorWithCount(commands, count,
                                                      no_raster_scissors(count, scissors));
}

const struct layer_hook no_raster_hooks[] = {
    LAYER_HOOK(CmdSetScissor, set_scissors),
    LAYER_HOOK(CmdSetScissorWithCount, set_all_scissors),
    LAYER_HOOK(CmdSetScissorWithCountEXT, set_all_scissors),
    {0}};
