#include "capture/vulkan/depth_planes.h"

#include "capture/vulkan/depth.h"
#include "capture/vulkan/staging.h"

enum {
    MAX_AREAS = 16
};

struct depth_state {
    VkFormat format; /* undefined if the plane holds nothing */
    const char *obstacle;
    VkRect2D areas[MAX_AREAS];
    uint32_t area_count;
    uint64_t drawing;         /* numbers the render pass that drew it last */
    struct image_part origin; /* what it was copied from, if anything */
    bool was_shown;
};

struct depth_plane {
    struct depth_plane *next;
    uint32_t level, layer;
    VkBuffer buffer;
    VkDeviceMemory memory;
    struct depth_state state;
    struct depth_resolve resolve; /* all that a multisampled depth image has */
};

/* Guards every image's planes, and the count. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t drawings;

static struct depth_plane *find(struct layer_device *device, struct image_part part, bool or_add)
{
    struct known_image *image = resources_image(device, part.image);
    struct depth_plane *plane = image ? image->planes : NULL;
    while (plane && (plane->level != part.level || plane->layer != part.layer))
        plane = plane->next;
    if (plane || !or_add || !image)
        return plane;
    if (!(plane = malloc(sizeof *plane))) {
        device->host->problem(LAYER_NO_MEMORY);
        return NULL;
    }
    *plane = (struct depth_plane){image->planes, .level = part.level, .layer = part.layer};
    return image->planes = plane;
}

static void release_buffer(const struct layer_device *device, struct depth_plane *plane)
{
    device->DestroyBuffer(device->handle, plane->buffer, NULL);
    device->FreeMemory(device->handle, plane->memory, NULL);
    plane->buffer = VK_NULL_HANDLE;
    plane->memory = VK_NULL_HANDLE;
}

/* The program hands its image from one queue family to another, but knows nothing of the plane. */
static VkResult make_buffer(const struct layer_device *device, struct depth_plane *plane,
                            VkExtent2D size)
{
    uint32_t families[LAYER_MAX_FAMILIES], count = 0;
    for (uint32_t family = 0; family < LAYER_MAX_FAMILIES; family++) {
        uint32_t i = 0;
        while (i < device->queue_count && device->queues[i].family != family)
            i++;
        if (i < device->queue_count)
            families[count++] = family;
    }
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (VkDeviceSize)size.width * size.height * DEPTH_TEXEL_ROOM,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = count,
        .pQueueFamilyIndices = families};
    VkBuffer buffer;
    VkResult result = device->CreateBuffer(device->handle, &info, NULL, &buffer);
    if (result != VK_SUCCESS)
        return result;
    plane->buffer = buffer;
    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    result = staging_allocate(device, &needs, false, &plane->memory);
    return result == VK_SUCCESS ? device->BindBufferMemory(device->handle, buffer, plane->memory, 0)
                                : result;
}

VkBuffer depth_plane_buffer(struct layer_device *device, struct image_part colour)
{
    pthread_mutex_lock(&lock);
    struct depth_plane *plane = find(device, colour, true);
    if (plane && !plane->buffer &&
        make_buffer(device, plane, resources_extent(device, colour)) != VK_SUCCESS) {
        release_buffer(device, plane);
        device->host->problem("Vulkan had no memory for a copy of a depth attachment");
    }
    VkBuffer buffer = plane ? plane->buffer : VK_NULL_HANDLE;
    pthread_mutex_unlock(&lock);
    return buffer;
}

struct depth_resolve *depth_plane_resolve(struct layer_device *device, struct image_part depth)
{
    pthread_mutex_lock(&lock);
    struct depth_plane *plane = find(device, depth, true);
    pthread_mutex_unlock(&lock);
    return plane ? &plane->resolve : NULL;
}

void depth_planes_release(const struct layer_device *device, struct known_image *image)
{
    for (struct depth_plane *plane; (plane = image->planes); free(plane)) {
        image->planes = plane->next;
        release_buffer(device, plane);
        depth_resolve_release(&plane->resolve, device);
    }
}

static bool contains(VkRect2D area, int64_t x, int64_t y)
{
    return x >= area.offset.x && x - area.offset.x < area.extent.width && y >= area.offset.y &&
           y - area.offset.y < area.extent.height;
}

/* A gap has its top left corner where an edge of `wanted` or of some area meets another. */
static bool covers(const struct depth_state *state, VkRect2D wanted)
{
    const VkRect2D *areas = state->areas;
    uint32_t count = state->area_count;
    for (uint32_t i = 0; i <= count; i++) {
        int64_t x =
            i < count ? (int64_t)areas[i].offset.x + areas[i].extent.width : wanted.offset.x;
        for (uint32_t k = 0; k <= count; k++) {
            int64_t y =
                k < count ? (int64_t)areas[k].offset.y + areas[k].extent.height : wanted.offset.y;
            bool is_gap = contains(wanted, x, y);
            for (uint32_t other = 0; is_gap && other < count; other++)
                is_gap = !contains(areas[other], x, y);
            if (is_gap)
                return false;
        }
    }
    return true;
}

static void change_state(struct layer_device *device, struct depth_state *state,
                         const struct depth_change *change)
{
    if (change->source.image) {
        const struct depth_plane *source = find(device, change->source, false);
        *state = source ? source->state : (struct depth_state){0};
        state->origin = change->source;
        return;
    }
    if (change->replaces || change->obstacle || state->was_shown ||
        (change->format && change->format != state->format))
        *state = (struct depth_state){change->format, .obstacle = change->obstacle};
    if (!change->format)
        return;
    state->drawing = ++drawings;
    if (state->area_count < MAX_AREAS && !covers(state, change->area))
        state->areas[state->area_count++] = change->area;
}

void depth_planes_apply(struct layer_device *device, const struct depth_change *change)
{
    struct image_part first = change->part;
    pthread_mutex_lock(&lock);
    if (change->obstacle)
        find(device, first, true);
    const struct known_image *image = resources_image(device, first.image);
    for (struct depth_plane *plane = image ? image->planes : NULL; plane; plane = plane->next)
        if (plane->level >= first.level && plane->level - first.level <= change->more_levels &&
            plane->layer >= first.layer && plane->layer - first.layer <= change->more_layers)
            change_state(device, &plane->state, change);
    pthread_mutex_unlock(&lock);
}

VkFormat depth_plane_format(struct layer_device *device, struct image_part colour, VkRect2D area,
                            const char **why_not)
{
    pthread_mutex_lock(&lock);
    const struct depth_plane *plane = find(device, colour, false);
    struct depth_state state = plane ? plane->state : (struct depth_state){0};
    pthread_mutex_unlock(&lock);
    if (state.format && covers(&state, area))
        return state.format;
    *why_not = state.obstacle ? state.obstacle
               : state.format ? "only a part of the image was drawn with a depth attachment"
                              : DEPTH_ABSENT;
    return VK_FORMAT_UNDEFINED;
}

/* The images that it was copied from have been shown with it. A shader may write a storage image
 * unseen, so that loses its depth at once. */
void depth_plane_end_frame(struct layer_device *device, struct image_part colour)
{
    if (!depth_is_wanted(device))
        return;
    pthread_mutex_lock(&lock);
    struct depth_plane *plane = find(device, colour, false);
    uint64_t drawing = plane ? plane->state.drawing : 0;
    while (plane && plane->state.format && plane->state.drawing == drawing) {
        struct image_part origin = plane->state.origin;
        plane->state.was_shown = true;
        plane->state.origin.image = VK_NULL_HANDLE;
        if (resources_image(device, colour.image)->usage & VK_IMAGE_USAGE_STORAGE_BIT)
            plane->state = (struct depth_state){0};
        colour = origin;
        plane = find(device, colour, false);
    }
    pthread_mutex_unlock(&lock);
}
