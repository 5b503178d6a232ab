/* Blend functions and equations (17.3.8), and premultiplied alpha. */
#include <math.h>

#include "tests/scenes/gl/draw.h"

static shape paper[] = {
    {BACKDROP(CREAM, SKY)}, {BOX(0, 30, 192, 9, INK, PLUM)}, {BOX(130, 0, 6, 128, NAVY, INK)}};
static shape films[] = {
    {POLYGON(54, 70, 46, 6, 8, WITH_ALPHA(ROSE, 0xe0), WITH_ALPHA(CORAL, 0x60))},
    {POLYGON(104, 50, 44, 5, 30, WITH_ALPHA(TEAL, 0x50), WITH_ALPHA(PINE, 0xc0))},
    {POLYGON(150, 84, 37, 7, 0, WITH_ALPHA(GOLD, 0xd0), WITH_ALPHA(CORAL, 0x80))}};

static void draw_blend_alpha(bool fault)
{
    draw_shapes(paper, COUNT(paper));
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, fault ? GL_ONE_MINUS_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA);
    draw_shapes(films, COUNT(films));
}

static color expect_blend_alpha(probe *pixel)
{
    color below = shapes_painted(paper, COUNT(paper), pixel, (color){0});
    return shapes_blended(films, COUNT(films), pixel, below);
}

/* One polygon for each equation of table 17.1, with both factors one. */
static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                   GL_MAX};
static shape ground[] = {
    {BACKDROP(NAVY, IRIS)}, {BOX(0, 24, 192, 18, TEAL, GOLD)}, {BOX(0, 80, 192, 12, CORAL, LIME)}};
static shape operands[COUNT(equations)] = {{POLYGON(34, 92, 29, 6, 10, PLUM, PINE)},
                                           {POLYGON(98, 90, 31, 5, 22, CREAM, GOLD)},
                                           {POLYGON(160, 88, 27, 8, 12, PINE, NAVY)},
                                           {POLYGON(58, 32, 27, 7, 3, ROSE, CORAL)},
                                           {POLYGON(134, 31, 28, 4, 17, ROSE, LIME)}};

static void draw_blend_equations(bool fault)
{
    draw_shapes(ground, COUNT(ground));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int i = 0; i < COUNT(equations); i++) {
        glBlendEquation(fault && equations[i] == GL_MAX ? GL_FUNC_ADD : equations[i]);
        draw_shapes(&operands[i], 1);
    }
}

static float combine(GLenum equation, float source, float destination)
{
    switch (equation) {
    case GL_FUNC_ADD:
        return source + destination;
    case GL_FUNC_SUBTRACT:
        return source - destination;
    case GL_FUNC_REVERSE_SUBTRACT:
        return destination - source;
    case GL_MIN:
        return fminf(source, destination);
    default:
        return fmaxf(source, destination);
    }
}

static color expect_blend_equations(probe *pixel)
{
    color below = shapes_painted(ground, COUNT(ground), pixel, (color){0});
    for (int i = 0; i < COUNT(equations); i++) {
        if (!shape_covers(&operands[i], pixel))
            continue;
        color source = shape_color(&operands[i], pixel);
        return (color){combine(equations[i], source.r, below.r),
                       combine(equations[i], source.g, below.g),
                       combine(equations[i], source.b, below.b), 1};
    }
    return below;
}

/* Shapes blended into a transparent layer leave premultiplied colour there. Laying that over the
 * stage must equal blending each shape onto the stage in turn. */
static shape stage[] = {{BACKDROP(INK, PLUM)}, {BOX(24, 0, 22, 128, NAVY, SKY)}};
static shape petals[] = {
    {POLYGON(58, 50, 44, 3, 35, WITH_ALPHA(GOLD, 0xf0), WITH_ALPHA(CORAL, 0x70))},
    {POLYGON(98, 78, 44, 4, 28, WITH_ALPHA(LIME, 0x40), WITH_ALPHA(TEAL, 0xe0))},
    {POLYGON(142, 52, 42, 9, 5, WITH_ALPHA(CREAM, 0x30), WITH_ALPHA(ROSE, 0xe0))}};

static void draw_premultiplied_alpha(bool fault)
{
    draw_shapes(stage, COUNT(stage));
    GLuint layer = 0;
    make_target(GL_RGBA16F, 1, &layer);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_shapes(petals, COUNT(petals));
    glBlendFunc(fault ? GL_SRC_ALPHA : GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    use_textured_program();
    draw_texture(layer);
}

static color expect_premultiplied_alpha(probe *pixel)
{
    color below = shapes_painted(stage, COUNT(stage), pixel, (color){0});
    return shapes_blended(petals, COUNT(petals), pixel, below);
}

const scene blending_scenes[] = {{"blend-alpha", "the destination factor uses colour, not alpha",
                                  draw_blend_alpha, expect_blend_alpha, 2, NULL},
                                 {"blend-equations", "the maximum becomes a sum",
                                  draw_blend_equations, expect_blend_equations, 2, NULL},
                                 {"premultiplied-alpha", "the layer is multiplied by alpha twice",
                                  draw_premultiplied_alpha, expect_premultiplied_alpha, 2, NULL},
                                 {0}};
