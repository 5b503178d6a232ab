/* The tests blame the pixel 20,10. With the word `good`, a scene is drawn without its fault. */
#include "tests/vulkan/culprits/kit.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define ORANGE              \
    {                       \
        0.8f, 0.4f, 0.2f, 1 \
    }
#define BLUE             \
    {                    \
        0.2f, 0.6f, 1, 1 \
    }
#define ASIDE .area = {0.5f, 0.5f, 1, 1}

static const VkImageSubresourceLayers colours = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkImageSubresourceRange all_colours = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static VkQueryPool queries;

static void settle(gpu_image image)
{
    gpu_transition(commands, image.image, GENERAL, GENERAL);
}

static void sky_over_wall(gpu_image target)
{
    begin_pass((pass){"scene", .target = target});
    draw((quad){"wall", ORANGE, .z = 0.5f});
    interrupt_pass();
    draw((quad){"sky", BLUE, .z = 0.75f,
                .depth = has("good") ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_ALWAYS});
    draw((quad){"aside", {1, 1, 1, 1}, .z = 0.25f, ASIDE, .repeats = has("crowded") ? 1999 : 0});
    end_pass();
}

static void rejections(gpu_image target)
{
    begin_pass((pass){"scene", .target = target});
    draw((quad){"near", ORANGE, .z = 0.25f, .stencil_writes = 3});
    draw((quad){"behind", BLUE, .z = 0.625f});
    draw((quad){"reversed", BLUE, .z = 0.125f, .depth = VK_COMPARE_OP_GREATER});
    draw((quad){"stencilled", BLUE, .stencil_needs = 5});
    draw((quad){"turned", BLUE, .area = {1, 0, 0.1f, 1}, .cull = VK_CULL_MODE_BACK_BIT});
    draw((quad){"clipped", BLUE, .scissor = {{32, 0}, {32, 4}}});
    draw((quad){"masked", BLUE, .masked = 0xF});
    draw((quad){"alpha", BLUE, .masked = 0x7});
    draw((quad){"unsampled", BLUE, .no_samples = true});
    draw((quad){"discarded", {1, 1, 1, -1}, .z = 0});
    draw((quad){"invisible", {1, 1, 1, 0}, .blended = true, .cull = VK_CULL_MODE_BACK_BIT});
    draw((quad){"aside", BLUE, ASIDE, .cull = VK_CULL_MODE_BACK_BIT});
    end_pass();
}

static void not_a_number(gpu_image target)
{
    begin_pass((pass){"scene", .target = target});
    draw((quad){"night", {0, 0, 0, 1}, .z = 0.5f, .spare = NAN});
    draw((quad){"lit", ORANGE, .gain = has("good") ? 0.5f : NAN, .spare = NAN});
    end_pass();
}

/* Each frame draws what the target holds already. */
static void redrawing(gpu_image target)
{
    begin_pass((pass){"scene", .target = target, .uncleared = true});
    draw((quad){"wall", ORANGE, .z = 0.5f});
    end_pass();
}

/* A spot at 44..47,28..31 of "scene" is copied 4 left and 8 up, and then mirrored at half size. */
static void copies(gpu_image target)
{
    gpu_image first = new_image("scene", FORMAT, whole.extent, COLOUR_USAGE, 1);
    gpu_image middle = new_image("middle", FORMAT, whole.extent, COLOUR_USAGE, 1);
    begin_pass((pass){"scene", .target = first});
    draw(
        (quad){"spot", ORANGE, .area = {44.f / WIDTH, 28.f / HEIGHT, 48.f / WIDTH, 32.f / HEIGHT}});
    draw((quad){"decoy", BLUE, .area = {0, 0, 0.5f, 0.5f}});
    end_pass();
    vkCmdClearColorImage(commands, middle.image, GENERAL, &(VkClearColorValue){{0, 1, 0, 1}}, 1,
                         &all_colours);
    vkCmdClearColorImage(commands, target.image, GENERAL, &(VkClearColorValue){{0, 0, 0, 1}}, 1,
                         &all_colours);
    settle(middle);
    settle(target);
    vkCmdCopyImage(commands, first.image, GENERAL, middle.image, GENERAL, 1,
                   &(VkImageCopy){colours, {4, 8, 0}, colours, {0}, {WIDTH - 4, HEIGHT - 8, 1}});
    settle(middle);
    VkImageBlit2 region = {
        VK_STRUCTURE_TYPE_IMAGE_BLIT_2,  NULL,    colours,
        {{WIDTH, 0, 0}, {0, HEIGHT, 1}}, colours, {{9, 0, 0}, {9 + WIDTH / 2, HEIGHT / 2, 1}}};
    vkCmdBlitImage2(commands, &(VkBlitImageInfo2){VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2, NULL,
                                                  middle.image, GENERAL, target.image, GENERAL, 1,
                                                  &region, VK_FILTER_NEAREST});
}

static void resolving(gpu_image target)
{
    gpu_image samples = new_image("samples", FORMAT, whole.extent, COLOUR_USAGE, 4);
    begin_pass((pass){"scene", .target = samples, .unresolved = true});
    draw((quad){"wall", ORANGE, .z = 0});
    VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color.float32 = BLUE}};
    vkCmdClearAttachments(commands, 1, &clear, 1, &(VkClearRect){{{30, 0}, {8, 16}}, 0, 1});
    vkCmdClearAttachments(commands, 1, &clear, 1, &(VkClearRect){{{16, 8}, {8, 4}}, 0, 1});
    end_pass();
    vkCmdResolveImage(commands, samples.image, GENERAL, target.image, GENERAL, 1,
                      &(VkImageResolve){colours, {0}, colours, {0}, {WIDTH, HEIGHT, 1}});
}

/* The second pass mirrors the first. */
static void post_process(gpu_image target)
{
    gpu_image first = new_image("scene \"<1>\"", FORMAT, whole.extent,
                                COLOUR_USAGE | VK_IMAGE_USAGE_SAMPLED_BIT, 1);
    sky_over_wall(first);
    begin_pass((pass){"post", .target = target});
    draw((quad){"mirror", {1, 1, 1, 1}, .sampled = first});
    end_pass();
}

/* Only the second of the sampled layers has the fault. */
static void layers(gpu_image target)
{
    gpu_image array =
        gpu_make_layered_image(&open_gpu, FORMAT, whole.extent,
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, 1, 2);
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = array.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = FORMAT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 2}};
    MUST(vkCreateImageView(open_gpu.device, &info, NULL, &array.view));
    keep(VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)array.memory, NULL);
    keep(VK_OBJECT_TYPE_IMAGE, (uint64_t)array.image, "array");
    keep(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)array.view, NULL);
    gpu_transition(commands, array.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    for (uint32_t layer = 0; layer < 2; layer++)
        vkCmdClearColorImage(commands, array.image, GENERAL,
                             &(VkClearColorValue){{1, layer && !has("good"), 0, 1}}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, layer, 1});
    settle(array);
    begin_pass((pass){"post", .target = target});
    draw((quad){"lookup", {1, 1, 1, 1}, .sampled = array, .layered = true});
    end_pass();
}

static void through_a_buffer(gpu_image target)
{
    gpu_image first = new_image("scene", FORMAT, whole.extent, COLOUR_USAGE, 1);
    VkBuffer between =
        new_buffer("between", NULL, (VkDeviceSize)4 * WIDTH * HEIGHT,
                   VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
            .buffer;
    VkBufferImageCopy region = {.imageSubresource = colours, .imageExtent = {WIDTH, HEIGHT, 1}};
    VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_TRANSFER_READ_BIT};
    sky_over_wall(first);
    vkCmdCopyImageToBuffer(commands, first.image, GENERAL, between, 1, &region);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 1, &written, 0, NULL, 0, NULL);
    vkCmdCopyBufferToImage(commands, between, target.image, GENERAL, 1, &region);
}

static void deferred(gpu_image target)
{
    gpu_image albedo =
        new_image("albedo", FORMAT, whole.extent,
                  VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, 1);
    begin_pass((pass){"deferred", .target = target, .albedo = albedo});
    draw((quad){"wall", ORANGE, .z = 0.5f});
    draw((quad){"behind", BLUE, .z = 0.75f});
    next_subpass();
    draw((quad){"light", {1, 1, 1, 1}, .albedo = albedo});
    end_pass();
}

static void computing(gpu_image target)
{
    gpu_image canvas = new_image("canvas", VK_FORMAT_R8G8B8A8_UNORM, whole.extent,
                                 VK_IMAGE_USAGE_STORAGE_BIT | COLOUR_USAGE, 1);
    vkCmdClearColorImage(commands, canvas.image, GENERAL, &(VkClearColorValue){0}, 1, &all_colours);
    settle(canvas);
    paint(canvas);
    VkImageBlit region = {colours, {{0}, {WIDTH, HEIGHT, 1}}, colours, {{0}, {WIDTH, HEIGHT, 1}}};
    vkCmdBlitImage(commands, canvas.image, GENERAL, target.image, GENERAL, 1, &region,
                   VK_FILTER_LINEAR);
}

/* The query is around the sky, with `pair` around the wall too, and with `around` around the pass.
 */
static void queried(gpu_image target)
{
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1};
    MUST(vkCreateQueryPool(open_gpu.device, &info, NULL, &queries));
    keep(VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)queries, NULL);
    vkCmdResetQueryPool(commands, queries, 0, 1);
    if (has("around"))
        vkCmdBeginQuery(commands, queries, 0, 0);
    begin_pass((pass){"scene", .target = target});
    if (has("pair"))
        vkCmdBeginQuery(commands, queries, 0, 0);
    draw((quad){"wall", ORANGE, .z = 0.5f});
    if (!has("pair") && !has("around"))
        vkCmdBeginQuery(commands, queries, 0, 0);
    draw((quad){"sky", BLUE, .z = has("good") ? 0.75f : 0.25f});
    if (!has("around"))
        vkCmdEndQuery(commands, queries, 0);
    draw((quad){"veil", {1, 1, 1, has("veiled") ? 0.5f : 0}, .blended = true});
    end_pass();
    if (has("around"))
        vkCmdEndQuery(commands, queries, 0);
}

/* Each image is named after its format, and gets the same bytes. */
static void formats(gpu_image target)
{
#define NAMED(format)               \
    {                               \
#format, VK_FORMAT_##format \
    }
    static const struct {
        const char *name;
        VkFormat format;
    } all[] = {NAMED(R8_UNORM),
               NAMED(R8G8_SNORM),
               NAMED(R5G6B5_UNORM_PACK16),
               NAMED(A2B10G10R10_UNORM_PACK32),
               NAMED(R16G16_SINT),
               NAMED(R16G16B16A16_SFLOAT),
               NAMED(B10G11R11_UFLOAT_PACK32),
               NAMED(R32G32_UINT),
               NAMED(BC1_RGB_UNORM_BLOCK)};
    static const uint8_t start[] = {0x00, 0xF8, 0x00, 0xBC, 0x00, 0x00, 0x00, 0x00};
    static uint8_t bytes[4 * 4 * 8];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = start[i % sizeof start];
    gpu_buffer source = new_buffer("bytes", bytes, sizeof bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    for (size_t i = 0; i < COUNT(all); i++) {
        gpu_image image = new_image(all[i].name, all[i].format, (VkExtent2D){4, 4},
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT, 1);
        vkCmdCopyBufferToImage(
            commands, source.buffer, image.image, GENERAL, 1,
            &(VkBufferImageCopy){.imageSubresource = colours, .imageExtent = {4, 4, 1}});
    }
    vkCmdClearColorImage(commands, target.image, GENERAL, &(VkClearColorValue){{1, 0, 0, 1}}, 1,
                         &all_colours);
}

void draw_scene(gpu_image target)
{
    static const struct {
        const char *name;
        void (*draw)(gpu_image target);
    } scenes[] = {{"sky", sky_over_wall},        {"rejections", rejections},
                  {"nan", not_a_number},         {"copies", copies},
                  {"resolve", resolving},        {"post", post_process},
                  {"deferred", deferred},        {"compute", computing},
                  {"queried", queried},          {"formats", formats},
                  {"redrawn", redrawing},        {"layers", layers},
                  {"buffered", through_a_buffer}};
    for (size_t i = 0; i < COUNT(scenes); i++) {
        if (has(scenes[i].name)) {
            scenes[i].draw(target);
            return;
        }
    }
    scenes_abort("no scene is named");
}

void finish_scene(void)
{
    uint64_t samples;
    if (!queries)
        return;
    MUST(vkGetQueryPoolResults(open_gpu.device, queries, 0, 1, sizeof samples, &samples,
                               sizeof samples, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    fprintf(stderr, "the query counted %" PRIu64 "\n", samples);
}
