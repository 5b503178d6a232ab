// Blame's own command buffer on one queue, into which it plays the program's scripts. To read a
// pixel it submits what it has so far and waits, and then it starts the buffer anew.
#pragma once

#include "capture/vulkan/blame/bindings.h"
#include "capture/vulkan/blame/pass.h"
#include "capture/vulkan/depth_resolve.h"
#include "capture/vulkan/staging.h"

// Objects of blame's own, which are destroyed once the commands have run. Any may be null.
struct scratch {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkFramebuffer framebuffer;
    VkRenderPass pass;
};

struct setting {
    const struct command *command;
    uint64_t key;
};

// For reading one layer of a multisampled depth image.
struct plane_resolve {
    VkImage handle;
    uint32_t layer;
    struct depth_resolve resolve;
};

struct run {
    struct blame_device *device;
    struct layer_queue *queue;
    LIST_OF(char *) labels; // those of the queue come first
    size_t queue_label_count;

    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool query;
    bool is_recording;
    struct staging staging;
    VkDeviceSize staged; // bytes that the commands so far will fill
    LIST_OF(struct scratch) scratch;

    // The rest lasts for one batch.
    struct arena arena;
    LIST_OF(struct plane_resolve) resolves;
    // The commands that make up the present state, and how many of them the buffer has been given.
    LIST_OF(struct setting) settings;
    size_t settings_given;
    struct bindings bound;
    struct pass pass;
    // Why the buffer cannot be ended now, or NULL. These are words that follow "because".
    const char *why_blind;
    bool only_looks; // the program's own command buffers will run, and nothing is recorded
};

struct run *run_of(struct blame_device *device, VkQueue queue);
void runs_close(struct blame_device *device);

// Begins the buffer if need be.
VkCommandBuffer run_commands(struct run *run);
// Records one of the program's commands as it is.
void run_replay(struct run *run, const struct command *command);
// Orders all earlier commands before all later ones.
void run_barrier(struct run *run);
void run_transition(struct run *run, VkImage image, VkImageSubresourceRange range,
                    VkImageLayout from, VkImageLayout to);
// Submits the buffer and waits for it. What it staged can be read until more is staged.
void run_flush(struct run *run);
// After run_flush.
void run_forget_resolves(struct run *run);
void run_end_batch(struct run *run);

// Takes note of a command that binds or sets something. It is recorded when something needs it.
void run_add_setting(struct run *run, const struct command *command);
void run_give_settings(struct run *run);
// For the start of a render pass, which resets where its attachments are.
void run_forget_pass_settings(struct run *run);
// For the start of a command buffer, where nothing is bound.
void run_forget_settings(struct run *run);

// A zeroed entry, which stays at its address until the next is added.
struct scratch *run_add_scratch(struct run *run);
// An image in the layout GENERAL, with a view if it may be an input attachment. Call it outside a
// render pass.
struct scratch run_make_image(struct run *run, VkFormat format, VkExtent2D size, uint32_t samples,
                              VkImageUsageFlags usage);
// The labels that are open, as "outer/inner". It lasts for the batch.
const char *run_group(struct run *run);
