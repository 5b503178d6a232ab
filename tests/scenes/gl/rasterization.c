/* Which pixels a primitive produces: polygons (14.6.1), lines (14.5.1) and points (14.4.1). */
#include <math.h>

#include "tests/scenes/gl/draw.h"

static shape night = {BACKDROP(INK, NAVY)};

static vertex vertex_at(point at, color tint)
{
    return (vertex){.x = at.x, .y = at.y, .w = 1, .tint = tint};
}

/* A pixel belongs to a polygon when its centre does. The bars' edges step by 3/16 of a pixel. */
enum {
    BARS = 14
};

static shape bar(int index, float shift)
{
    static const float heights[BARS] = {22, 37, 30, 55, 71, 62, 88, 104, 93, 76, 81, 58, 44, 49};
    float fraction = (float)(index * 3 % 16) / 16;
    fraction += fraction == 0.5f ? 1.0f / 16 : 0;
    return (shape){BOX(7 + 13 * (float)index + fraction + shift, 9 + fraction, 9, heights[index],
                       color_accent(index / 2 + 5), color_accent(index / 2 + 6))};
}

static void draw_pixel_centres(bool fault)
{
    draw_shapes(&night, 1);
    for (int i = 0; i < BARS; i++) {
        shape one = bar(i, fault ? 0.125f : 0);
        draw_shapes(&one, 1);
    }
}

static color expect_pixel_centres(probe *pixel)
{
    int index = (int)fminf(fmaxf((pixel->x - 6) / 13, 0), BARS - 1);
    shape one = bar(index, 0);
    return shapes_painted(&one, 1, pixel, shape_color(&night, pixel));
}

/* Where two triangles share an edge through a pixel centre, exactly one produces the pixel. The
 * wedges are added to the backdrop, so a pixel drawn twice or never shows. */
static const point hub = {72.5f, 56.5f};
static const point rim[] = {{184.5f, 56.5f}, {168.5f, 104.5f}, {136.5f, 120.5f}, {72.5f, 120.5f},
                            {24.5f, 104.5f}, {8.5f, 72.5f},    {8.5f, 40.5f},    {24.5f, 8.5f},
                            {72.5f, 8.5f},   {120.5f, 8.5f},   {168.5f, 24.5f},  {184.5f, 56.5f}};

static color wedge_color(int index)
{
    return color_scale(color_from_hex(color_accent(index)), 0.7f);
}

static void draw_shared_edges(bool fault)
{
    draw_shapes(&night, 1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int i = 0; i + 1 < COUNT(rim); i++) {
        vertex wedge[] = {vertex_at(hub, wedge_color(i)), vertex_at(rim[i], wedge_color(i)),
                          vertex_at(rim[i + 1], wedge_color(i))};
        if (fault && i == 2)
            wedge[1].x += 2;
        draw_vertices(GL_TRIANGLES, wedge, COUNT(wedge));
    }
}

static color expect_shared_edges(probe *pixel)
{
    point at = {pixel->x, pixel->y};
    color below = shape_color(&night, pixel);
    color expected = below;
    for (int i = 0; i + 1 < COUNT(rim); i++) {
        if (edge_inset(hub, rim[i], at) < 0 || edge_inset(rim[i + 1], hub, at) < 0)
            continue;
        float inside_rim = edge_inset(rim[i], rim[i + 1], at);
        if (inside_rim == 0) /* the rim is shared with nothing */
            probe_also_allow(pixel, below);
        if (inside_rim >= 0) {
            expected = color_add(below, wedge_color(i));
            probe_also_allow(pixel, expected);
        }
    }
    return expected;
}

/* The diamond-exit rule: a segment between two pixel centres produces the nearest pixel in each
 * column (each row, if it is steep), up to but without its last. */
static const point moves[] = {{22, 0}, {0, 14}, {12, 36}, {27, 0}, {24, -8}, {9, -27}, {42, 14}};
enum {
    TRACKS = 12
};

static point track_start(int track)
{
    return (point){47.5f - 4 * (float)track, 6.5f + 6 * (float)track};
}

static void draw_lines(bool fault)
{
    draw_shapes(&night, 1);
    for (int track = 0; track < TRACKS; track++) {
        vertex strip[COUNT(moves) + 1];
        color tint = color_from_hex(color_accent(track));
        strip[0] = vertex_at(track_start(track), tint);
        for (int i = 0; i < COUNT(moves); i++)
            strip[i + 1] =
                vertex_at((point){strip[i].x + moves[i].x, strip[i].y + moves[i].y}, tint);
        draw_vertices(fault && track == 7 ? GL_LINES : GL_LINE_STRIP, strip, COUNT(strip));
    }
}

static bool track_covers(int track, probe *pixel)
{
    point start = track_start(track);
    point away = {pixel->x - start.x, pixel->y - start.y};
    for (int i = 0; i < COUNT(moves) && away.x >= 0; i++) {
        point move = moves[i];
        float along = move.x > fabsf(move.y) ? away.x / move.x : away.y / move.y;
        if (away.x == 0 && away.y == 0) /* a driver may be one pixel out at a segment's end */
            pixel->open = true;
        if (along >= 0 && along < 1 && fabsf(away.x - along * move.x) < 0.5f &&
            fabsf(away.y - along * move.y) < 0.5f)
            return true;
        away = (point){away.x - move.x, away.y - move.y};
    }
    return false;
}

static color expect_lines(probe *pixel)
{
    for (int track = TRACKS - 1; track >= 0; track--)
        if (track_covers(track, pixel))
            return color_from_hex(color_accent(track));
    return shape_color(&night, pixel);
}

/* A point is a square of its size, over which gl_PointCoord runs from the top left. It is
 * used in thirds, because softpipe shifts it by an eighth of a pixel. */
static const struct {
    point at;
    float size;
} sprites[] = {{{30, 34}, 42},        {{76.5f, 52.5f}, 33},  {{112, 76}, 30},
               {{141.5f, 97.5f}, 21}, {{163, 108}, 12},      {{177.5f, 112.5f}, 9},
               {{185, 110}, 2},       {{188.5f, 105.5f}, 1}, {{155.5f, 32.5f}, 45},
               {{32, 98}, 24},        {{62.5f, 108.5f}, 15}};

static void draw_points(bool fault)
{
    draw_shapes(&night, 1);
    use_program("void main() { place(position.xy); gl_PointSize = uv_in.x; }",
                "void main() {\n"
                "    result = tint * (1.0 - dot(floor(3.0 * gl_PointCoord), vec2(0.07, 0.19)));\n"
                "}");
    glEnable(GL_PROGRAM_POINT_SIZE);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, fault ? GL_LOWER_LEFT : GL_UPPER_LEFT);
    vertex points[COUNT(sprites)];
    for (int i = 0; i < COUNT(sprites); i++) {
        points[i] = vertex_at(sprites[i].at, color_from_hex(color_accent(i)));
        points[i].u = sprites[i].size;
    }
    draw_vertices(GL_POINTS, points, COUNT(points));
}

static color expect_points(probe *pixel)
{
    for (int i = 0; i < COUNT(sprites); i++) {
        float s = 0.5f + (pixel->x - sprites[i].at.x) / sprites[i].size;
        float t = 0.5f - (pixel->y - sprites[i].at.y) / sprites[i].size;
        if (s > 0 && s < 1 && t > 0 && t < 1)
            return color_scale(color_from_hex(color_accent(i)),
                               1 - 0.07f * floorf(3 * s) - 0.19f * floorf(3 * t));
    }
    return shape_color(&night, pixel);
}

/* A flat output comes from a triangle's last vertex (13.4), and the restart index begins a new
 * strip (10.3.6). */
enum {
    RIBBONS = 3,
    RIBBON_VERTICES = 10,
    RESTART = 255
};

static vertex ribbon_vertex(int index)
{
    int ribbon = index / RIBBON_VERTICES;
    int along = index % RIBBON_VERTICES;
    point at = {(float)(8 + 17 * along + 11 * ribbon), (float)(8 + 40 * ribbon + along % 2 * 32)};
    return vertex_at(at, color_from_hex(color_accent(along + 2 * ribbon)));
}

static void draw_flat_strips(bool fault)
{
    draw_shapes(&night, 1);
    use_program("flat out vec4 face; void main() { place(position.xy); face = tint_in; }",
                "flat in vec4 face; void main() { result = face; }");
    vertex vertices[RIBBONS * RIBBON_VERTICES];
    GLubyte indices[COUNT(vertices) + RIBBONS];
    int count = 0;
    for (int i = 0; i < COUNT(vertices); i++) {
        vertices[i] = ribbon_vertex(i);
        indices[count++] = (GLubyte)i;
        if ((i + 1) % RIBBON_VERTICES == 0)
            indices[count++] = RESTART;
    }
    upload_vertices(vertices, COUNT(vertices));
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(RESTART);
    glProvokingVertex(fault ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    glDrawElements(GL_TRIANGLE_STRIP, count, GL_UNSIGNED_BYTE, NULL);
}

static color expect_flat_strips(probe *pixel)
{
    point at = {pixel->x, pixel->y};
    int first = (int)(pixel->y - 4) / 40 * RIBBON_VERTICES;
    for (int i = first; i + 2 < first + RIBBON_VERTICES && first < RIBBONS * RIBBON_VERTICES; i++) {
        vertex corners[] = {ribbon_vertex(i), ribbon_vertex(i + 1), ribbon_vertex(i + 2)};
        int left_of = 0;
        for (int k = 0; k < 3; k++) {
            const vertex *next = &corners[(k + 1) % 3];
            left_of +=
                edge_inset((point){corners[k].x, corners[k].y}, (point){next->x, next->y}, at) > 0;
        }
        if (left_of == 0 || left_of == 3)
            return corners[2].tint;
    }
    return shape_color(&night, pixel);
}

const scene rasterization_scenes[] = {
    {"pixel-centres", "the bars move an eighth of a pixel", draw_pixel_centres,
     expect_pixel_centres, 1, NULL},
    {"shared-edges", "one wedge's corner moves two pixels", draw_shared_edges, expect_shared_edges,
     2, NULL},
    {"lines", "one strip is drawn as separate lines", draw_lines, expect_lines, 1, NULL},
    {"points", "the sprite origin is the lower left", draw_points, expect_points, 1, NULL},
    {"flat-strips", "the first vertex provokes", draw_flat_strips, expect_flat_strips, 1, NULL},
    {0}};
