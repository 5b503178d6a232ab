#include "tests/vulkan/window.h"

#include "tests/scenes/scene.h"

#include <xcb/xcb.h>
/* It needs xcb.h first. */
#include <vulkan/vulkan_xcb.h>

static xcb_connection_t *connection;

static void open_window(const gpu *open, window *which)
{
    if (!connection)
        connection = xcb_connect(NULL, NULL);
    if (xcb_connection_has_error(connection))
        scenes_abort("cannot open display");
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
    which->id = xcb_generate_id(connection);
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, which->id, screen->root, 0, 0, 1, 1, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
    xcb_map_window(connection, which->id);
    VkXcbSurfaceCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                      .connection = connection,
                                      .window = which->id};
    MUST(vkCreateXcbSurfaceKHR(open->instance, &info, NULL, &which->surface));
}

static void destroy_swapchain(const gpu *open, window *which)
{
    for (uint32_t i = 0; i < which->image_count; i++)
        vkDestroyImageView(open->device, which->views[i], NULL);
    vkDestroySwapchainKHR(open->device, which->swapchain, NULL);
}

const void *window_link_modes(const window *which, window_mode_chain *chain, window_call call)
{
    static const VkPresentModeKHR fifo = VK_PRESENT_MODE_FIFO_KHR;
    *chain = (window_mode_chain){{(VkStructureType)1000999000, (VkBaseInStructure *)&chain->modes},
                                 {(VkStructureType)call, NULL, 1, &fifo}};
    const void *heads[] = {NULL, &chain->modes, &chain->unknown};
    return heads[which->switches_modes];
}

void window_check_modes(const window_mode_chain *chain)
{
    if (chain->unknown.pNext != (const void *)&chain->modes)
        scenes_abort("the program's chain was changed");
}

void window_fit(const gpu *open, window *which)
{
    if (!which->id)
        open_window(open, which);
    xcb_configure_window(connection, which->id, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                         (const uint32_t[]){which->size.width, which->size.height});
    VkSurfaceCapabilitiesKHR surface;
    MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(open->physical, which->surface, &surface));
    window_mode_chain modes;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .pNext = window_link_modes(which, &modes, WINDOW_CREATING),
        .surface = which->surface,
        .minImageCount = surface.minImageCount,
        .imageFormat = which->format,
        .imageExtent = which->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .imageSharingMode = which->shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = 2,
        .pQueueFamilyIndices = (const uint32_t[]){which->present_family, 0},
        .preTransform = surface.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
        .oldSwapchain = which->swapchain};
    VkSwapchainKHR fresh;
    MUST(vkCreateSwapchainKHR(open->device, &info, NULL, &fresh));
    window_check_modes(&modes);
    destroy_swapchain(open, which);
    which->swapchain = fresh;
    MUST(vkGetSwapchainImagesKHR(open->device, fresh, &which->image_count, NULL));
    if (which->image_count > WINDOW_MAX_IMAGES)
        scenes_abort("too many swapchain images");
    MUST(vkGetSwapchainImagesKHR(open->device, fresh, &which->image_count, which->images));
    for (uint32_t i = 0; i < which->image_count; i++)
        which->views[i] =
            gpu_make_view(open, which->images[i], which->format, VK_IMAGE_ASPECT_COLOR_BIT);
}

void window_close(const gpu *open, window *which)
{
    destroy_swapchain(open, which);
    vkDestroySurfaceKHR(open->instance, which->surface, NULL);
    xcb_destroy_window(connection, which->id);
}
