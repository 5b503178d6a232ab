/* Texture filtering and wrapping (8.14.2), mipmaps (8.14.3) and sRGB decoding (8.24). The
 * specification sets no precision for filtering 8-bit texels, so the filtered ones are floats. */
#include <math.h>

#include "tests/scenes/gl/draw.h"

#define WHITE 0xffffffffu

enum {
    SIDE = 8
};

static shape slate = {BACKDROP(NAVY, INK)};

static color boat_texel(int x, int y)
{
    static const char rows[SIDE][SIDE + 1] = {"...c...g", "...cc...", "..rccc..", ".rrcccc.",
                                              "...p....", "oooooooo", "toooooot", "tttttttt"};
    static const uint32_t key[128] = {['.'] = SKY,  ['c'] = CREAM, ['g'] = GOLD, ['r'] = ROSE,
                                      ['p'] = PLUM, ['o'] = CORAL, ['t'] = PINE};
    return color_from_hex(key[(int)rows[SIDE - 1 - y][x]]);
}

static void use_boat_texture(GLenum format)
{
    color texels[SIDE * SIDE];
    for (int i = 0; i < COUNT(texels); i++)
        texels[i] = boat_texel(i % SIDE, i / SIDE);
    make_texture(format, SIDE, SIDE, texels);
    use_textured_program();
}

static void set_wrap(GLenum mode)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)mode);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)mode);
}

/* Draws a box whose texture coordinates run from `first` to `first + span`. */
static void draw_mapped(shape *box, float first, float span)
{
    vertex vertices[SHAPE_MAX_VERTICES];
    int count = shape_triangles(box, vertices);
    for (int i = 0; i < count; i++) {
        vertices[i].u = first + vertices[i].u * span;
        vertices[i].v = first + vertices[i].v * span;
    }
    draw_vertices(GL_TRIANGLES, vertices, count);
}

/* Table 8.20. Returns -1 for the border. */
static int wrap(GLenum mode, int index)
{
    int period = (index % (2 * SIDE) + 2 * SIDE) % (2 * SIDE);
    if (mode == GL_REPEAT)
        return period % SIDE;
    if (mode == GL_MIRRORED_REPEAT)
        return period < SIDE ? period : 2 * SIDE - 1 - period;
    if (index >= 0 && index < SIDE)
        return index;
    if (mode == GL_CLAMP_TO_BORDER)
        return -1;
    return index < 0 ? 0 : SIDE - 1;
}

static color fetch(GLenum mode, float u, float v)
{
    int x = wrap(mode, (int)floorf(u));
    int y = wrap(mode, (int)floorf(v));
    return x < 0 || y < 0 ? color_from_hex(IRIS) : boat_texel(x, y);
}

static color fetch_linear(GLenum mode, point uv)
{
    float u = uv.x * SIDE - 0.5f;
    float v = uv.y * SIDE - 0.5f;
    float alpha = u - floorf(u);
    return color_mix(color_mix(fetch(mode, u, v), fetch(mode, u + 1, v), alpha),
                     color_mix(fetch(mode, u, v + 1), fetch(mode, u + 1, v + 1), alpha),
                     v - floorf(v));
}

static shape prints[] = {{BOX(8, 16, 104, 104, WHITE, WHITE)},
                         {BOX(120, 8, 64, 48, WHITE, WHITE)},
                         {BOX(128, 70, 24, 40, WHITE, WHITE)}};

static void draw_prints(GLenum format, GLint filter)
{
    draw_shapes(&slate, 1);
    use_boat_texture(format);
    set_wrap(GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    draw_shapes(prints, COUNT(prints));
}

static bool on_a_print(probe *pixel, point *uv)
{
    for (int i = 0; i < COUNT(prints); i++) {
        *uv = shape_uv(&prints[i], pixel);
        if (shape_covers(&prints[i], pixel))
            return true;
    }
    return false;
}

static void draw_filter_nearest(bool fault)
{
    draw_prints(GL_RGBA8, fault ? GL_LINEAR : GL_NEAREST);
}

static color expect_filter_nearest(probe *pixel)
{
    point uv;
    return on_a_print(pixel, &uv) ? fetch(GL_CLAMP_TO_EDGE, uv.x * SIDE, uv.y * SIDE)
                                  : shape_color(&slate, pixel);
}

static void draw_filter_linear(bool fault)
{
    draw_prints(GL_RGBA32F, fault ? GL_NEAREST : GL_LINEAR);
}

static color expect_filter_linear(probe *pixel)
{
    point uv;
    return on_a_print(pixel, &uv) ? fetch_linear(GL_CLAMP_TO_EDGE, uv) : shape_color(&slate, pixel);
}

static void draw_srgb_texture(bool fault)
{
    draw_prints(fault ? GL_RGBA8 : GL_SRGB8_ALPHA8, GL_NEAREST);
}

static color expect_srgb_texture(probe *pixel)
{
    point uv;
    color stored = expect_filter_nearest(pixel);
    return on_a_print(pixel, &uv) ? color_srgb_to_linear(stored) : stored;
}

static const GLenum wrap_modes[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE,
                                    GL_CLAMP_TO_BORDER};
static shape wrap_panels[COUNT(wrap_modes)] = {{BOX(6, 70, 96, 48, WHITE, WHITE)},
                                               {BOX(112, 50, 72, 72, WHITE, WHITE)},
                                               {BOX(12, 12, 72, 48, WHITE, WHITE)},
                                               {BOX(100, 14, 72, 24, WHITE, WHITE)}};
#define WRAP_FIRST (-0.75f)
#define WRAP_SPAN 3.0f

static void draw_wrap_modes(bool fault)
{
    draw_shapes(&slate, 1);
    use_boat_texture(GL_RGBA8);
    color border = color_from_hex(IRIS);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR,
                     (const float[]){border.r, border.g, border.b, border.a});
    for (int i = 0; i < COUNT(wrap_modes); i++) {
        set_wrap(fault && wrap_modes[i] == GL_MIRRORED_REPEAT ? GL_REPEAT : wrap_modes[i]);
        draw_mapped(&wrap_panels[i], WRAP_FIRST, WRAP_SPAN);
    }
}

static color expect_wrap_modes(probe *pixel)
{
    for (int i = 0; i < COUNT(wrap_modes); i++) {
        point uv = shape_uv(&wrap_panels[i], pixel);
        if (shape_covers(&wrap_panels[i], pixel))
            return fetch(wrap_modes[i], (WRAP_FIRST + uv.x * WRAP_SPAN) * SIDE,
                         (WRAP_FIRST + uv.y * WRAP_SPAN) * SIDE);
    }
    return shape_color(&slate, pixel);
}

/* Each level has its own colour, darker in one quarter. A box 2^n times smaller than the texture
 * has a level of detail of exactly n. */
enum {
    BASE_SIDE = 128,
    LEVELS = 6
};
static shape thumbnails[] = {
    {BOX(4, 40, 64, 64, WHITE, WHITE)},    {BOX(74, 88, 32, 32, WHITE, WHITE)},
    {BOX(112, 100, 16, 16, WHITE, WHITE)}, {BOX(134, 104, 8, 8, WHITE, WHITE)},
    {BOX(148, 104, 4, 4, WHITE, WHITE)},   {BOX(74, 8, 112, 32, WHITE, WHITE)},
    {BOX(90, 54, 96, 16, WHITE, WHITE)}};

static color level_texel(int level, point uv)
{
    bool shaded = uv.x > 0.5f && uv.y < 0.5f;
    return color_scale(color_from_hex(color_accent(level + 6)), shaded ? 0.6f : 1);
}

static void use_mipmapped_texture(void)
{
    static color texels[BASE_SIDE * BASE_SIDE];
    make_texture(GL_RGBA32F, BASE_SIDE, BASE_SIDE, NULL);
    for (int level = 0; level < LEVELS; level++) {
        int side = BASE_SIDE >> level;
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                texels[y * side + x] = level_texel(level, (point){((float)x + 0.5f) / (float)side,
                                                                  ((float)y + 0.5f) / (float)side});
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA32F, side, side, 0, GL_RGBA, GL_FLOAT, texels);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
}

static void draw_mipmap_selection(bool fault)
{
    draw_shapes(&slate, 1);
    use_mipmapped_texture();
    use_textured_program();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, fault ? 1 : 0);
    draw_shapes(thumbnails, COUNT(thumbnails));
}

static color expect_mipmap_selection(probe *pixel)
{
    for (int i = 0; i < COUNT(thumbnails); i++) {
        if (!shape_covers(&thumbnails[i], pixel))
            continue;
        /* The axis that is shrunk most decides; no box is taller than it is wide. */
        int level = (int)lroundf(log2f(BASE_SIDE / (2 * thumbnails[i].half_height)));
        return level_texel(level, shape_uv(&thumbnails[i], pixel));
    }
    return shape_color(&slate, pixel);
}

/* A fractional level of detail mixes the two nearest levels. It is constant over each 8-pixel
 * column, because a driver may work it out once for several neighbouring pixels. */
static shape spectrum = {BOX(8, 20, 176, 96, WHITE, WHITE)};

static void draw_mipmap_blend(bool fault)
{
    draw_shapes(&slate, 1);
    use_mipmapped_texture();
    use_program(NULL, "uniform sampler2D image;\n"
                      "void main() {\n"
                      "    result = textureLod(image, uv, floor(gl_FragCoord.x / 8.0) * 0.2);\n"
                      "}");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    fault ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_LINEAR);
    draw_shapes(&spectrum, 1);
}

static color expect_mipmap_blend(probe *pixel)
{
    if (!shape_covers(&spectrum, pixel))
        return shape_color(&slate, pixel);
    float detail = floorf(pixel->x / 8) * 0.2f;
    point uv = shape_uv(&spectrum, pixel);
    return color_mix(level_texel((int)detail, uv), level_texel((int)detail + 1, uv),
                     detail - floorf(detail));
}

const scene texture_scenes[] = {
    {"filter-nearest", "the filter is linear", draw_filter_nearest, expect_filter_nearest, 1, NULL},
    {"filter-linear", "the filter is nearest", draw_filter_linear, expect_filter_linear, 1, NULL},
    {"wrap-modes", "mirroring becomes plain repetition", draw_wrap_modes, expect_wrap_modes, 1,
     NULL},
    {"mipmap-selection", "the level of detail is biased by one", draw_mipmap_selection,
     expect_mipmap_selection, 1, NULL},
    {"mipmap-blend", "levels are not mixed", draw_mipmap_blend, expect_mipmap_blend, 1, NULL},
    {"srgb-texture", "the texture has a linear format", draw_srgb_texture, expect_srgb_texture, 1,
     NULL},
    {0}};
