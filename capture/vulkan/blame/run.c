#include "capture/vulkan/blame/run.h"

struct run *run_of(struct blame_device *device, VkQueue queue)
{
    struct layer_device *layer = device->layer;
    if (!device->runs)
        device->runs = arena_allocate(&device->lasting, layer->queue_count * sizeof *device->runs);
    struct layer_queue *known = layer_queue_of(layer, queue);
    struct run *run = &device->runs[known - layer->queues];
    run->device = device;
    run->queue = known;
    return run;
}

static void make_buffer(struct run *run)
{
    struct blame_device *device = run->device;
    VkDevice handle = device->handle;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = run->queue->family};
    blame_require(BELOW(device, CreateCommandPool)(handle, &pool, NULL, &run->pool));
    VkCommandBufferAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = run->pool,
                                           .commandBufferCount = 1};
    blame_require(BELOW(device, AllocateCommandBuffers)(handle, &request, &run->commands));
    blame_require(device->layer->adopt(handle, run->commands));
    object_remove(device, OBJECT_SCRIPT, (uintptr_t)run->commands); // of a buffer that is gone
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    blame_require(BELOW(device, CreateFence)(handle, &fence, NULL, &run->fence));
    VkQueryPoolCreateInfo query = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_OCCLUSION,
                                   .queryCount = 1};
    blame_require(BELOW(device, CreateQueryPool)(handle, &query, NULL, &run->query));
}

void runs_close(struct blame_device *device)
{
    for (uint32_t i = 0; device->runs && i < device->layer->queue_count; i++) {
        struct run *run = &device->runs[i];
        BELOW(device, DestroyCommandPool)(device->handle, run->pool, NULL);
        BELOW(device, DestroyFence)(device->handle, run->fence, NULL);
        BELOW(device, DestroyQueryPool)(device->handle, run->query, NULL);
        staging_release(&run->staging, device->layer);
        while (run->labels.count > 0)
            free(run->labels.items[--run->labels.count]);
        free((void *)run->labels.items);
        free(run->scratch.items);
        free(run->resolves.items);
        free(run->settings.items);
    }
}

VkCommandBuffer run_commands(struct run *run)
{
    if (run->is_recording)
        return run->commands;
    if (!run->pool)
        make_buffer(run);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    blame_require(BELOW(run->device, BeginCommandBuffer)(run->commands, &info));
    run->is_recording = true;
    run_barrier(run);
    return run->commands;
}

void run_replay(struct run *run, const struct command *command)
{
    if (!run->only_looks)
        command_kinds[command->call].replay(run->device, run_commands(run), command->arguments);
}

static void order_before(struct run *run, VkPipelineStageFlags stages, VkAccessFlags access)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               access};
    BELOW(run->device, CmdPipelineBarrier)
    (run_commands(run), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &barrier, 0, NULL, 0,
     NULL);
}

void run_barrier(struct run *run)
{
    order_before(run, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

static void destroy_scratch(const struct blame_device *device, const struct scratch *scratch)
{
    BELOW(device, DestroyFramebuffer)(device->handle, scratch->framebuffer, NULL);
    BELOW(device, DestroyRenderPass)(device->handle, scratch->pass, NULL);
    BELOW(device, DestroyImageView)(device->handle, scratch->view, NULL);
    BELOW(device, DestroyImage)(device->handle, scratch->image, NULL);
    BELOW(device, FreeMemory)(device->handle, scratch->memory, NULL);
}

void run_flush(struct run *run)
{
    const struct blame_device *device = run->device;
    if (!run->is_recording)
        return;
    run_barrier(run);
    order_before(run, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    blame_require(BELOW(device, EndCommandBuffer)(run->commands));
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &run->commands};
    blame_require(BELOW(device, QueueSubmit)(run->queue->handle, 1, &batch, run->fence));
    blame_require(BELOW(device, WaitForFences)(device->handle, 1, &run->fence, true, UINT64_MAX));
    blame_require(BELOW(device, ResetFences)(device->handle, 1, &run->fence));
    blame_require(BELOW(device, ResetCommandPool)(device->handle, run->pool, 0));
    while (run->scratch.count > 0)
        destroy_scratch(device, &run->scratch.items[--run->scratch.count]);
    run->is_recording = false;
    run->staged = 0;
    run->settings_given = 0;
}

void run_forget_resolves(struct run *run)
{
    while (run->resolves.count > 0)
        depth_resolve_release(&run->resolves.items[--run->resolves.count].resolve,
                              run->device->layer);
}

void run_end_batch(struct run *run)
{
    run_flush(run);
    run_forget_resolves(run);
    run_forget_settings(run);
    arena_release(&run->arena);
    run->pass = (struct pass){0};
    run->why_blind = NULL;
    run->only_looks = false;
}

#define KEY_OF(...) blame_hash(1, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

// 0 for a command that undoes no other.
static uint64_t key_of(const struct command *command)
{
    const struct command_kind *kind = &command_kinds[command->call];
    WHEN (command, CmdPushDescriptorSetKHR, it) {
        uint64_t key = KEY_OF(it->pipelineBindPoint, it->set);
        for (uint32_t i = 0; i < it->descriptorWriteCount; i++) {
            const VkWriteDescriptorSet *write = &it->pDescriptorWrites[i];
            uint32_t place[] = {write->dstBinding, write->dstArrayElement, write->descriptorCount};
            key = blame_hash(key, place, sizeof place);
        }
        return key;
    }
#ifdef VK_EXT_shader_object
    WHEN (command, CmdBindShadersEXT, it)
        return blame_hash(1, it->pStages, it->stageCount * sizeof *it->pStages);
#endif
#ifdef VK_KHR_maintenance6
    WHEN (command, CmdBindDescriptorSets2KHR, it) {
        const VkBindDescriptorSetsInfoKHR *info = it->pBindDescriptorSetsInfo;
        return KEY_OF(info->stageFlags, info->firstSet, info->descriptorSetCount);
    }
    WHEN (command, CmdPushConstants2KHR, it) {
        const VkPushConstantsInfoKHR *info = it->pPushConstantsInfo;
        return KEY_OF(info->stageFlags, info->offset, info->size);
    }
#endif
    return kind->key ? kind->key(command->arguments) : 0;
}

// Each new buffer is given all the settings again, so those that no longer count are dropped.
void run_add_setting(struct run *run, const struct command *command)
{
    bindings_apply(&run->bound, run->device, command, &run->arena);
    struct setting added = {command, key_of(command)}, *settings = run->settings.items;
    for (size_t i = 0; added.key && i < run->settings.count; i++) {
        if (settings[i].command->call != command->call || settings[i].key != added.key)
            continue;
        memmove(&settings[i], &settings[i + 1], (--run->settings.count - i) * sizeof added);
        run->settings_given -= i < run->settings_given;
        break;
    }
    *LIST_APPEND(run->settings) = added;
}

void run_give_settings(struct run *run)
{
    while (run->settings_given < run->settings.count)
        run_replay(run, run->settings.items[run->settings_given++].command);
}

void run_forget_pass_settings(struct run *run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->settings.count; i++)
        if (!strstr(command_kinds[run->settings.items[i].command->call].name, "CmdSetRendering"))
            run->settings.items[kept++] = run->settings.items[i];
    run->settings.count = kept;
    run->settings_given = 0;
}

void run_forget_settings(struct run *run)
{
    run->settings.count = run->settings_given = 0;
    memset(&run->bound, 0, sizeof run->bound);
}

struct scratch *run_add_scratch(struct run *run)
{
    struct scratch *added = LIST_APPEND(run->scratch);
    *added = (struct scratch){0};
    return added;
}

struct scratch run_make_image(struct run *run, VkFormat format, VkExtent2D size, uint32_t samples,
                              VkImageUsageFlags usage)
{
    const struct blame_device *device = run->device;
    struct scratch *made = run_add_scratch(run);
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = (VkSampleCountFlagBits)samples,
                              .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    blame_require(BELOW(device, CreateImage)(device->handle, &info, NULL, &made->image));
    VkMemoryRequirements needs;
    BELOW(device, GetImageMemoryRequirements)(device->handle, made->image, &needs);
    blame_require(staging_allocate(device->layer, &needs, false, &made->memory));
    blame_require(BELOW(device, BindImageMemory)(device->handle, made->image, made->memory, 0));
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = made->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {format_aspects(format), 0, 1, 0, 1}};
    if (usage & VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)
        blame_require(BELOW(device, CreateImageView)(device->handle, &view, NULL, &made->view));
    run_transition(run, made->image, view.subresourceRange, VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_GENERAL);
    return *made;
}

void run_transition(struct run *run, VkImage image, VkImageSubresourceRange range,
                    VkImageLayout from, VkImageLayout to)
{
    staging_transition(run->device->layer, run_commands(run), image, range, from, to);
}

const char *run_group(struct run *run)
{
    size_t size = 1;
    for (size_t i = 0; i < run->labels.count; i++)
        size += strlen(run->labels.items[i]) + 1;
    char *path = arena_allocate(&run->arena, size), *end = path;
    for (size_t i = 0; i < run->labels.count; i++)
        end = stpcpy(stpcpy(end, i ? "/" : ""), run->labels.items[i]);
    return path;
}
