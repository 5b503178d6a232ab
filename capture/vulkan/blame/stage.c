#include "capture/vulkan/blame/stage.h"

#include "capture/vulkan/blame/frame.h"
#include "capture/vulkan/blame/pipelines.h"
#include "capture/vulkan/blame/run.h"

#include <unistd.h>

pthread_mutex_t blame_lock = PTHREAD_MUTEX_INITIALIZER;
static const struct capture_host *hook;

// The code that is shared with GL's blame calls these three, which the layer cannot link to.

void hook_send(const struct capture_outgoing *record)
{
    hook->send(record);
}

void hook_problem(const char *text)
{
    hook->problem(text);
}

void hook_end_program(const char *warning)
{
    (void)warning;
    _exit(EXIT_FAILURE); // the problem that came before is what the user is told
}

void blame_require(VkResult result)
{
    if (result == VK_SUCCESS)
        return;
    layer_problem(hook, "blame could not follow the frame: %s (VkResult %d)",
                  result == VK_ERROR_DEVICE_LOST ? "the Vulkan device was lost"
                                                 : "Vulkan ran out of memory or refused a call",
                  (int)result);
    hook_end_program(NULL);
}

void record_begin(struct blame_text *text)
{
    blame_text_begin(text);
    blame_put_flag(text, "vulkan", true);
}

bool stage_open(struct layer_device *layer)
{
    if (!layer_takes_frames(layer->host) || strcmp(layer->host->config->tool, BLAME_EXTENSION) != 0)
        return false;
    struct blame_device *device = calloc(1, sizeof *device);
    if (!device) {
        layer->host->problem(LAYER_NO_MEMORY);
        return false;
    }
    device->layer = layer;
    device->handle = layer->handle;
    for (const struct call_name *name = call_names; name->text; name++)
        if (!device->below[name->call])
            device->below[name->call] = layer_find_command(layer, name->text);
    pthread_mutex_lock(&blame_lock);
    hook = layer->host;
    layer->host = frame_start_watch(hook);
    pthread_mutex_unlock(&blame_lock);
    layer->blame = device;
    return true;
}

void stage_close(struct layer_device *layer)
{
    struct blame_device *device = layer->blame;
    if (!device)
        return;
    layer_acting_alone = true;
    runs_close(device);
    pipelines_close(device);
    layer_acting_alone = false;
    objects_close(device);
    arena_release(&device->lasting);
    free(device->early_waits.items);
    free(device);
}

static PFN_vkVoidFunction find_hook(enum vulkan_call call)
{
    const struct stage_hook *const lists[] = {
        stage_object_hooks,      stage_image_hooks,  stage_descriptor_hooks, stage_pipeline_hooks,
        stage_render_pass_hooks, stage_script_hooks, stage_submit_hooks,     NULL};
    for (size_t i = 0; lists[i]; i++)
        for (const struct stage_hook *entry = lists[i]; entry->function; entry++)
            if (entry->call == call)
                return entry->function;
    return command_kinds[call].record;
}

PFN_vkVoidFunction stage_wrap(const struct layer_device *layer, const char *text,
                              PFN_vkVoidFunction below)
{
    if (!layer->blame || !below)
        return below;
    const struct call_name *name = call_names;
    while (name->text && strcmp(name->text, text) != 0)
        name++;
    // A command that is missing from a script would be missing from the frame.
    if (!name->text && strncmp(text, "vkCmd", 5) == 0)
        layer_problem(hook,
                      "blame cannot follow a program that may call %s: build pixinspect with "
                      "Vulkan headers that have it",
                      text);
    PFN_vkVoidFunction function = name->text ? find_hook(name->call) : NULL;
    return function ? function : below;
}
