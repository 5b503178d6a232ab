/* From vertices to the window: clipping (13.5), the viewport (13.6.1), culling (14.6.1) and
 * instancing (10.4). */
#include <math.h>

#include "tests/scenes/gl/draw.h"

static shape dusk = {BACKDROP(PLUM, INK)};

/* Each slat slopes through the near and the far plane, which cut it between two pixels. */
#define SLAT(bottom, depth, slope, first, last)                                \
    {                                                                          \
        BOX(8, bottom, 176, 16, first, last), .z = (depth), .z_per_x = (slope) \
    }
static shape slats[] = {
    SLAT(6, 0.75f, 1 / 64.0f, CORAL, GOLD),   SLAT(26, 0.5f, 1 / 32.0f, GOLD, LIME),
    SLAT(46, -0.25f, -1 / 48.0f, LIME, TEAL), SLAT(66, -1, 1 / 24.0f, TEAL, SKY),
    SLAT(86, 0.5f, -1 / 80.0f, SKY, IRIS),    SLAT(106, -3, 1 / 16.0f, IRIS, ROSE)};

static void draw_clip_volume(bool fault)
{
    draw_shapes(&dusk, 1);
    if (fault)
        glEnable(GL_DEPTH_CLAMP);
    draw_shapes(slats, COUNT(slats));
}

static color expect_clip_volume(probe *pixel)
{
    for (int i = 0; i < COUNT(slats); i++)
        if (shape_covers(&slats[i], pixel) && fabsf(shape_depth(&slats[i], pixel)) <= 1)
            return shape_color(&slats[i], pixel);
    return shape_color(&dusk, pixel);
}

/* Only what lies where every enabled clip distance is at least zero remains. */
static shape stripes[] = {{BOX(8, 8, 176, 24, ROSE, CORAL)},
                          {BOX(8, 36, 176, 20, CORAL, GOLD)},
                          {BOX(8, 60, 176, 28, LIME, TEAL)},
                          {BOX(8, 92, 176, 28, SKY, IRIS)}};

static void draw_clip_distances(bool fault)
{
    draw_shapes(&dusk, 1);
    use_program("out float gl_ClipDistance[2];\n"
                "void main() {\n"
                "    place(position.xy);\n"
                "    gl_ClipDistance[0] = 2.0 * position.x - position.y - 12.0;\n"
                "    gl_ClipDistance[1] = 204.5 - position.x - position.y;\n"
                "}",
                NULL);
    glEnable(GL_CLIP_DISTANCE0);
    if (!fault)
        glEnable(GL_CLIP_DISTANCE1);
    draw_shapes(stripes, COUNT(stripes));
}

static color expect_clip_distances(probe *pixel)
{
    color below = shape_color(&dusk, pixel);
    if (2 * pixel->x - pixel->y - 12 < 0 || 204.5f - pixel->x - pixel->y < 0)
        return below;
    return shapes_painted(stripes, COUNT(stripes), pixel, below);
}

/* Clockwise polygons face away, and are culled. */
static shape tiles[] = {{POLYGON(44, 80, 38, 6, 12, TEAL, LIME)},
                        {POLYGON(84, 52, 40, 3, 20, CREAM, CREAM), .clockwise = true},
                        {POLYGON(112, 44, 34, 5, 40, ROSE, GOLD)},
                        {POLYGON(140, 84, 30, 4, 10, CREAM, CREAM), .clockwise = true},
                        {POLYGON(156, 94, 27, 3, 75, IRIS, SKY)},
                        {POLYGON(30, 22, 15, 4, 25, CORAL, GOLD)},
                        {POLYGON(170, 26, 13, 7, 0, SKY, CREAM)}};

static void draw_culling(bool fault)
{
    draw_shapes(&dusk, 1);
    glEnable(GL_CULL_FACE);
    glFrontFace(fault ? GL_CW : GL_CCW);
    draw_shapes(tiles, COUNT(tiles));
}

static color expect_culling(probe *pixel)
{
    color shown = shape_color(&dusk, pixel);
    for (int i = 0; i < COUNT(tiles); i++)
        if (!tiles[i].clockwise)
            shown = shapes_painted(&tiles[i], 1, pixel, shown);
    return shown;
}

/* One picture through three viewports. Its last two boxes reach past the clip volume's sides. */
static shape poster[] = {{BACKDROP(CORAL, GOLD)},
                         {BOX(120, 72, 32, 32, CREAM, CREAM)},
                         {BOX(-40, -24, 136, 80, PINE, TEAL)},
                         {BOX(72, 16, 200, 24, NAVY, SKY)}};
static const struct {
    int x, y, shrink;
} viewports[] = {{8, 54, 2}, {90, 8, 2}, {128, 84, 4}, {24, 18, 8}};

static void draw_viewports(bool fault)
{
    draw_shapes(&dusk, 1);
    for (int i = 0; i < COUNT(viewports); i++) {
        glViewport(viewports[i].x + (fault && i == 2), viewports[i].y,
                   SCENE_WIDTH / viewports[i].shrink, SCENE_HEIGHT / viewports[i].shrink);
        draw_shapes(poster, COUNT(poster));
    }
}

static color expect_viewports(probe *pixel)
{
    for (int i = COUNT(viewports) - 1; i >= 0; i--) {
        probe inner = {.x = (pixel->x - (float)viewports[i].x) * (float)viewports[i].shrink,
                       .y = (pixel->y - (float)viewports[i].y) * (float)viewports[i].shrink};
        if (shape_covers(&poster[0], &inner))
            return shapes_painted(poster, COUNT(poster), &inner, (color){0});
    }
    return shape_color(&dusk, pixel);
}

/* gl_InstanceID places each gem, and an attribute with divisor 5 colours five at a time. */
enum {
    GEM_COLUMNS = 7,
    GEMS = 32,
    GEM_SPACING = 24,
    GEM_ROW_SHIFT = 4,
    GEMS_PER_COLOR = 5
};
static shape gem = {POLYGON(15, 15, 11, 6, 14, 0x707070ff, 0xffffffff)};

static void draw_instancing(bool fault)
{
    draw_shapes(&dusk, 1);
    use_program("layout(location = 3) in vec4 batch_color;\n"
                "void main() {\n"
                "    int row = gl_InstanceID / 7, column = gl_InstanceID % 7;\n"
                "    place(position.xy + vec2(24 * column + 4 * row, 24 * row));\n"
                "    tint *= batch_color;\n"
                "}",
                NULL);
    color batch_colors[GEMS];
    for (int i = 0; i < GEMS; i++)
        batch_colors[i] = color_from_hex(color_accent(i));
    make_buffer(GL_ARRAY_BUFFER, batch_colors, sizeof batch_colors);
    glVertexAttribPointer(3, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(3, fault ? GEMS_PER_COLOR + 1 : GEMS_PER_COLOR);
    glEnableVertexAttribArray(3);
    vertex vertices[SHAPE_MAX_VERTICES];
    int count = shape_triangles(&gem, vertices);
    upload_vertices(vertices, count);
    glDrawArraysInstanced(GL_TRIANGLES, 0, count, GEMS);
}

static color expect_instancing(probe *pixel)
{
    int row = (int)(pixel->y - 3) / GEM_SPACING;
    int column = ((int)pixel->x - 3 - GEM_ROW_SHIFT * row) / GEM_SPACING;
    int instance = row * GEM_COLUMNS + column;
    probe inner = {.x = pixel->x - (float)(GEM_SPACING * column + GEM_ROW_SHIFT * row),
                   .y = pixel->y - (float)(GEM_SPACING * row)};
    if (column >= GEM_COLUMNS || instance >= GEMS || !shape_covers(&gem, &inner))
        return shape_color(&dusk, pixel);
    return color_scale(color_from_hex(color_accent(instance / GEMS_PER_COLOR)),
                       shape_color(&gem, &inner).r);
}

/* Attributes are interpolated as a/w over 1/w (equation 14.9). The road's far end has w = 6. */
static shape sunset[] = {{BACKDROP(PINE, INK)},
                         {BOX(0, 88, 192, 40, CORAL, IRIS)},
                         {POLYGON(52, 106, 13, 12, 7, GOLD, CREAM)}};
static const vertex road[] = {{.x = 0, .y = 0, .w = 1, .u = 0, .v = 0},
                              {.x = 192, .y = 0, .w = 1, .u = 1, .v = 0},
                              {.x = 144, .y = 88, .w = 6, .u = 1, .v = 1},
                              {.x = 112, .y = 88, .w = 6, .u = 0, .v = 1}};

static void draw_perspective(bool fault)
{
    draw_shapes(sunset, COUNT(sunset));
    GLuint program = use_program(
        "noperspective out vec2 affine_uv;\n"
        "void main() { place(position.xy); affine_uv = uv_in; }",
        "noperspective in vec2 affine_uv;\n"
        "uniform bool affine;\n"
        "void main() {\n"
        "    vec2 at = affine ? affine_uv : uv;\n"
        "    vec2 wave = abs(fract(at * vec2(4, 7)) * 2.0 - 1.0) * 2.0 - 1.0;\n"
        "    float check = clamp(0.5 + 4.0 * wave.x * wave.y, 0.0, 1.0);\n"
        "    result = mix(vec4(0.1, 0.2, 0.4, 1), vec4(0.95, 0.9 - 0.5 * at.y, 0.5, 1), check);\n"
        "}");
    glUniform1i(glGetUniformLocation(program, "affine"), fault);
    draw_vertices(GL_TRIANGLE_FAN, road, COUNT(road));
}

static float triangle_wave(float phase)
{
    return fabsf((phase - floorf(phase)) * 2 - 1) * 2 - 1;
}

static color expect_perspective(probe *pixel)
{
    float up = pixel->y / road[2].y;
    float left = road[0].x + up * (road[3].x - road[0].x);
    float right = road[1].x + up * (road[2].x - road[1].x);
    if (up > 1 || pixel->x < left || pixel->x > right)
        return shapes_painted(sunset, COUNT(sunset), pixel, (color){0});
    float u = (pixel->x - left) / (right - left); /* w is constant along a row */
    float v = (up / road[2].w) / ((1 - up) / road[0].w + up / road[2].w);
    float check = fminf(fmaxf(0.5f + 4 * triangle_wave(4 * u) * triangle_wave(7 * v), 0), 1);
    return color_mix((color){0.1f, 0.2f, 0.4f, 1}, (color){0.95f, 0.9f - 0.5f * v, 0.5f, 1}, check);
}

const scene geometry_scenes[] = {
    {"clip-volume", "depth clamping is on", draw_clip_volume, expect_clip_volume, 1, NULL},
    {"clip-distances", "the second distance is not enabled", draw_clip_distances,
     expect_clip_distances, 1, NULL},
    {"culling", "clockwise polygons face the front", draw_culling, expect_culling, 1, NULL},
    {"viewports", "one viewport is a pixel to the right", draw_viewports, expect_viewports, 1,
     NULL},
    {"instancing", "the attribute divisor is one too large", draw_instancing, expect_instancing, 1,
     NULL},
    {"perspective", "interpolation is affine", draw_perspective, expect_perspective, 1, NULL},
    {0}};
