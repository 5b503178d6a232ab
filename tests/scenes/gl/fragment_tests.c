/* Which fragments reach the target: the scissor (14.9.2), stencil and depth tests (17.3), polygon
 * offset (14.6.5) and write masks (17.4.2). */
#include "tests/scenes/gl/draw.h"

static shape deep_sea = {BACKDROP(INK, PINE)};

/* Sloping plates that pass through each other, so that no drawing order gives the picture. */
static shape plates[] = {
    {POLYGON(62, 66, 54, 5, 10, CORAL, GOLD), .z = 0.013f, .z_per_x = 0.0071f},
    {POLYGON(104, 60, 52, 3, 100, IRIS, SKY), .z = 0.11f, .z_per_y = -0.0093f},
    {POLYGON(138, 70, 46, 6, 20, TEAL, LIME), .z = 0.21f, .z_per_x = 0.0052f, .z_per_y = 0.0031f},
    {BOX(10, 40, 174, 13, ROSE, CREAM), .z = 0.19f, .z_per_x = -0.0023f}};

static void draw_depth_test(bool fault)
{
    draw_shapes(&deep_sea, 1);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(fault ? GL_ALWAYS : GL_LESS);
    draw_shapes(plates, COUNT(plates));
}

static color expect_depth_test(probe *pixel)
{
    return shapes_nearest(plates, COUNT(plates), pixel, shape_color(&deep_sea, pixel));
}

/* The decals lie 0.005 behind a wall of slope 0.004 a pixel. An offset of -2 slopes brings the
 * first three to the front; one of -1 slope is not enough for the last. */
#define ON_WALL(x) .z = ((x)-96) * 0.004f + 0.005f, .z_per_x = 0.004f
static shape wall = {BOX(10, 12, 164, 100, NAVY, SKY), .z = -4 * 0.004f, .z_per_x = 0.004f};
static shape decals[] = {{POLYGON(50, 70, 32, 8, 10, GOLD, CORAL), ON_WALL(50)},
                         {POLYGON(112, 42, 24, 3, 50, LIME, CREAM), ON_WALL(112)},
                         {POLYGON(122, 90, 15, 4, 20, ROSE, CORAL), ON_WALL(122)},
                         {POLYGON(166, 62, 22, 5, 0, ROSE, IRIS), ON_WALL(166)}};

static void draw_polygon_offset(bool fault)
{
    draw_shapes(&deep_sea, 1);
    glEnable(GL_DEPTH_TEST);
    draw_shapes(&wall, 1);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(fault ? 2 : -2, 0);
    draw_shapes(decals, 3);
    glPolygonOffset(-1, 0);
    draw_shapes(&decals[3], 1);
}

static color expect_polygon_offset(probe *pixel)
{
    color shown = shapes_painted(&decals[3], 1, pixel, shape_color(&deep_sea, pixel));
    return shapes_painted(decals, 3, pixel, shapes_painted(&wall, 1, pixel, shown));
}

/* Each disc adds one to the stencil buffer, and each count then gets a colour of its own. */
static shape discs[] = {{POLYGON(60, 72, 48, 12, 4, INK, INK)},
                        {POLYGON(106, 80, 42, 12, 11, INK, INK)},
                        {POLYGON(92, 42, 36, 12, 20, INK, INK)},
                        {POLYGON(152, 48, 32, 12, 9, INK, INK)}};
static shape count_colors[] = {
    {BACKDROP(IRIS, TEAL)}, {BACKDROP(ROSE, GOLD)}, {BACKDROP(GOLD, CREAM)}};

static void draw_into_stencil(GLenum operation, shape *figures, int count)
{
    glEnable(GL_STENCIL_TEST);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glStencilOp(GL_KEEP, GL_KEEP, operation);
    draw_shapes(figures, count);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
}

static int count_covering(shape *figures, int count, probe *pixel)
{
    int covering = 0;
    for (int i = 0; i < count; i++)
        covering += shape_covers(&figures[i], pixel);
    return covering;
}

static void draw_stencil_count(bool fault)
{
    draw_shapes(&deep_sea, 1);
    draw_into_stencil(GL_INCR, discs, COUNT(discs));
    for (int i = 0; i < COUNT(count_colors); i++) {
        glStencilFunc(GL_EQUAL, i + 1, fault ? 0x01 : 0xff);
        draw_shapes(&count_colors[i], 1);
    }
}

static color expect_stencil_count(probe *pixel)
{
    int count = count_covering(discs, COUNT(discs), pixel);
    bool colored = count >= 1 && count <= COUNT(count_colors);
    return shape_color(colored ? &count_colors[count - 1] : &deep_sea, pixel);
}

/* Inverting the stencil fills by the even-odd rule, as vector renderers do. */
static shape outlines[] = {
    {POLYGON(72, 64, 58, 3, 15, INK, INK)},  {POLYGON(72, 64, 58, 3, 55, INK, INK)},
    {POLYGON(72, 64, 58, 3, 95, INK, INK)},  {POLYGON(70, 62, 16, 6, 5, INK, INK)},
    {POLYGON(150, 82, 34, 4, 12, INK, INK)}, {POLYGON(156, 64, 28, 5, 30, INK, INK)}};
static shape ember = {BACKDROP(ROSE, GOLD)};

static void draw_stencil_even_odd(bool fault)
{
    draw_shapes(&deep_sea, 1);
    draw_into_stencil(fault ? GL_INCR : GL_INVERT, outlines, COUNT(outlines));
    glStencilFunc(GL_NOTEQUAL, 0, 0xff);
    draw_shapes(&ember, 1);
}

static color expect_stencil_even_odd(probe *pixel)
{
    bool odd = count_covering(outlines, COUNT(outlines), pixel) % 2;
    return shape_color(odd ? &ember : &deep_sea, pixel);
}

/* The scissor box bounds clears as well as draws. */
static const struct {
    int x, y, width, height;
} panes[] = {
    {9, 11, 61, 70}, {75, 11, 106, 33}, {75, 49, 47, 69}, {127, 49, 54, 42}, {9, 86, 40, 23}};
static shape view[] = {{POLYGON(92, 62, 56, 7, 8, CORAL, CREAM)},
                       {POLYGON(120, 52, 36, 3, 30, NAVY, PLUM)}};

static void draw_scissor(bool fault)
{
    draw_shapes(&deep_sea, 1);
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < COUNT(panes); i++) {
        glScissor(panes[i].x, panes[i].y, panes[i].width + (fault && i == 3), panes[i].height);
        color glass = color_from_hex(color_accent(i + 2));
        glClearBufferfv(GL_COLOR, 0, (const float[]){glass.r, glass.g, glass.b, glass.a});
        draw_shapes(view, COUNT(view));
    }
}

static color expect_scissor(probe *pixel)
{
    for (int i = 0; i < COUNT(panes); i++) {
        int x = (int)pixel->x - panes[i].x;
        int y = (int)pixel->y - panes[i].y;
        if (x >= 0 && x < panes[i].width && y >= 0 && y < panes[i].height)
            return shapes_painted(view, COUNT(view), pixel, color_from_hex(color_accent(i + 2)));
    }
    return shape_color(&deep_sea, pixel);
}

/* Three lamps, each allowed to write one channel. */
static shape lamps[] = {{POLYGON(70, 78, 44, 12, 6, 0xc0c0c0ff, CREAM)},
                        {POLYGON(122, 72, 50, 12, 13, 0xa0a0a0ff, CREAM)},
                        {POLYGON(88, 42, 36, 12, 21, CREAM, 0xc0c0c0ff)}};

static void draw_color_mask(bool fault)
{
    draw_shapes(&deep_sea, 1);
    for (int i = 0; i < COUNT(lamps); i++) {
        glColorMask(i == 0, i == 1, i == 2 || fault, GL_FALSE);
        draw_shapes(&lamps[i], 1);
    }
}

static color expect_color_mask(probe *pixel)
{
    color below = shape_color(&deep_sea, pixel);
    return (color){shapes_painted(&lamps[0], 1, pixel, below).r,
                   shapes_painted(&lamps[1], 1, pixel, below).g,
                   shapes_painted(&lamps[2], 1, pixel, below).b, 1};
}

const scene fragment_test_scenes[] = {
    {"depth-test", "the depth test always passes", draw_depth_test, expect_depth_test, 1, NULL},
    {"polygon-offset", "the offset has the wrong sign", draw_polygon_offset, expect_polygon_offset,
     1, NULL},
    {"stencil-count", "only the lowest stencil bit is compared", draw_stencil_count,
     expect_stencil_count, 1, NULL},
    {"stencil-even-odd", "the stencil is incremented, not inverted", draw_stencil_even_odd,
     expect_stencil_even_odd, 1, NULL},
    {"scissor", "one box is a pixel too wide", draw_scissor, expect_scissor, 1, NULL},
    {"color-mask", "blue is never masked", draw_color_mask, expect_color_mask, 1, NULL},
    {0}};
