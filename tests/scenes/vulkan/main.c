/* The Vulkan scenes. They have no swapchain: each marks its image as a named frame. */
#include "tests/scenes/vulkan/draw.h"

static shape ocean = {BACKDROP(NAVY, PINE)};

/* The clip volume's depth runs from 0 to w, not from -w ("Primitive Clipping"), so the ramp loses
 * its left end. What remains passes through the plates. */
static shape solids[] = {
    {BOX(8, 72, 176, 18, ROSE, CREAM), .z = 0.4375f, .z_per_x = 1 / 128.0f},
    {POLYGON(72, 60, 52, 6, 14, IRIS, SKY), .z = 0.31f, .z_per_y = 0.0023f},
    {POLYGON(132, 66, 48, 5, 33, CORAL, GOLD), .z = 0.47f, .z_per_x = 0.0071f}};

static void draw_depth(bool fault)
{
    draw_begin(VK_FORMAT_R8G8B8A8_UNORM);
    draw_shapes((draw_state){0}, &ocean, 1);
    draw_shapes((draw_state){.depth_test = !fault}, solids, COUNT(solids));
}

static color expect_depth(probe *pixel)
{
    int clipped = shape_depth(&solids[0], pixel) < 0;
    return shapes_nearest(solids + clipped, COUNT(solids) - clipped, pixel,
                          shape_color(&ocean, pixel));
}

/* An sRGB attachment is blended in linear light, then encoded ("Blending"). */
static shape gloom = {BACKDROP(0x200830ff, 0x02040cff)};
static shape veils[] = {
    {POLYGON(60, 72, 48, 7, 9, WITH_ALPHA(IRIS, 0x20), WITH_ALPHA(SKY, 0xc0))},
    {POLYGON(124, 52, 46, 4, 24, WITH_ALPHA(CORAL, 0xd0), WITH_ALPHA(ROSE, 0x40))},
    {POLYGON(164, 102, 20, 5, 40, WITH_ALPHA(LIME, 0x60), WITH_ALPHA(GOLD, 0xe0))}};

static void draw_srgb_blend(bool fault)
{
    draw_begin(fault ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8G8B8A8_SRGB);
    draw_shapes((draw_state){0}, &gloom, 1);
    draw_shapes((draw_state){.blend = true}, veils, COUNT(veils));
}

static color expect_srgb_blend(probe *pixel)
{
    return color_linear_to_srgb(
        shapes_blended(veils, COUNT(veils), pixel, shape_color(&gloom, pixel)));
}

/* A viewport of negative height turns the picture over ("Controlling the Viewport"). Facing is
 * decided after that, so what is counter-clockwise with y up faces the front. */
static shape kites[] = {{POLYGON(48, 84, 38, 4, 70, GOLD, CORAL)},
                        {POLYGON(112, 52, 40, 3, 80, LIME, TEAL)},
                        {POLYGON(160, 96, 24, 5, 10, ROSE, CREAM)},
                        {POLYGON(92, 70, 44, 6, 5, CREAM, CREAM), .clockwise = true}};

static void draw_flipped_viewport(bool fault)
{
    draw_begin(VK_FORMAT_R8G8B8A8_UNORM);
    draw_shapes((draw_state){0}, &ocean, 1);
    draw_shapes((draw_state){.cull = VK_CULL_MODE_BACK_BIT, .flip_viewport = !fault}, kites,
                COUNT(kites));
}

static color expect_flipped_viewport(probe *pixel)
{
    probe flipped = {.x = pixel->x, .y = SCENE_HEIGHT - pixel->y};
    color shown = shapes_painted(kites, COUNT(kites) - 1, &flipped, shape_color(&ocean, pixel));
    pixel->open = flipped.open;
    return shown;
}

/* A pixel belongs to a polygon when its centre does ("Basic Polygon Rasterization"). */
static shape stairs[] = {{BOX(10.4375f, 8.5625f, 60, 20, CORAL, GOLD)},
                         {BOX(34.5625f, 31.4375f, 75, 20, GOLD, LIME)},
                         {BOX(62.25f, 54.75f, 90, 28, LIME, TEAL)},
                         {BOX(120.75f, 86.25f, 64, 34, SKY, IRIS)},
                         {POLYGON(36, 94, 26, 3, 20, ROSE, CREAM)}};

static void draw_pixel_centres(bool fault)
{
    shape drawn[COUNT(stairs)];
    for (int i = 0; i < COUNT(stairs); i++)
        drawn[i] = stairs[i];
    drawn[0].x += fault ? 0.125f : 0;
    draw_begin(VK_FORMAT_R8G8B8A8_UNORM);
    draw_shapes((draw_state){0}, &ocean, 1);
    draw_shapes((draw_state){0}, drawn, COUNT(drawn));
}

static color expect_pixel_centres(probe *pixel)
{
    return shapes_painted(stairs, COUNT(stairs), pixel, shape_color(&ocean, pixel));
}

static const scene vulkan_scenes[] = {
    {"pixel-centres", "one box moves an eighth of a pixel", draw_pixel_centres,
     expect_pixel_centres, 1, NULL},
    {"depth", "the depth test is off", draw_depth, expect_depth, 1, NULL},
    {"srgb-blend", "the attachment has a linear format", draw_srgb_blend, expect_srgb_blend, 2,
     NULL},
    {"flipped-viewport", "the viewport is not flipped", draw_flipped_viewport,
     expect_flipped_viewport, 1, NULL},
    {0}};

static void render(const scene *which, bool fault, uint8_t *pixels)
{
    which->draw(fault);
    draw_finish(pixels);
}

int main(int argc, char **argv)
{
    static const scene *const topics[] = {vulkan_scenes, NULL};
    static const scene_api vulkan = {topics, false, draw_open, render, draw_mark_frame, draw_close};
    return scenes_main(argc, argv, &vulkan);
}
