#include "tests/scenes/shape.h"

#include <math.h>
#include <stdlib.h>

#define ON_THE_EDGE 1e-4f
#define SAME_DEPTH 1e-5f

/* Corners lie on sixteenths of a pixel, which every driver must represent exactly. */
enum {
    SUBPIXELS = 16,
    CORNER_X = 1,
    CORNER_Y = 2
};

static bool passes_through_a_centre(point from, point to)
{
    int dx = (int)(to.x - from.x);
    int dy = (int)(to.y - from.y);
    int divisor = abs(dx);
    for (int rest = abs(dy); rest;) {
        int next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    int cross = dx * (SUBPIXELS / 2 - CORNER_Y) - dy * (SUBPIXELS / 2 - CORNER_X);
    return divisor && cross / divisor % SUBPIXELS == 0;
}

/* Drivers may differ where an edge meets a pixel centre, so a corner steps aside to avoid that. */
static point polygon_corner(const shape *figure, int index)
{
    double angle = (figure->degrees / 180.0 + 2.0 * index / figure->sides) * M_PI;
    point corner = {
        (float)round(figure->x + figure->half_width * cos(angle)) + (float)CORNER_X / SUBPIXELS,
        (float)round(figure->y + figure->half_height * sin(angle)) + (float)CORNER_Y / SUBPIXELS};
    while (index > 0 && (passes_through_a_centre(figure->corners[0], corner) ||
                         passes_through_a_centre(figure->corners[index - 1], corner)))
        corner.x += cos(angle) > 0 ? -1 : 1;
    return corner;
}

static point box_corner(const shape *figure, int index)
{
    return (point){figure->x + (index == 1 || index == 2 ? 1.0f : -1.0f) * figure->half_width,
                   figure->y + (index >= 2 ? 1.0f : -1.0f) * figure->half_height};
}

static void prepare(shape *figure)
{
    if (figure->corner_count)
        return;
    figure->corner_count = figure->sides ? figure->sides : 4;
    for (int i = 0; i < figure->corner_count; i++)
        figure->corners[i] = figure->sides ? polygon_corner(figure, i) : box_corner(figure, i);
    figure->from_color = color_from_hex(figure->from);
    figure->to_color = color_from_hex(figure->to);
}

static vertex corner_vertex(shape *figure, int index)
{
    probe at = {.x = figure->corners[index].x, .y = figure->corners[index].y};
    point uv = shape_uv(figure, &at);
    return (vertex){at.x, at.y, shape_depth(figure, &at), 1, shape_color(figure, &at), uv.x, uv.y};
}

int shape_triangles(shape *figure, vertex out[SHAPE_MAX_VERTICES])
{
    prepare(figure);
    int count = 0;
    for (int i = 1; i + 1 < figure->corner_count; i++) {
        out[count++] = corner_vertex(figure, 0);
        out[count++] = corner_vertex(figure, figure->clockwise ? i + 1 : i);
        out[count++] = corner_vertex(figure, figure->clockwise ? i : i + 1);
    }
    return count;
}

float edge_inset(point from, point to, point at)
{
    float dx = to.x - from.x;
    float dy = to.y - from.y;
    return (dx * (at.y - from.y) - dy * (at.x - from.x)) / sqrtf(dx * dx + dy * dy);
}

float shape_inset(shape *figure, point at)
{
    prepare(figure);
    float least = INFINITY;
    point previous = figure->corners[figure->corner_count - 1];
    for (int i = 0; i < figure->corner_count; i++) {
        float inset = edge_inset(previous, figure->corners[i], at);
        least = inset < least ? inset : least;
        previous = figure->corners[i];
    }
    return least;
}

bool shape_covers(shape *figure, probe *pixel)
{
    if (fabsf(pixel->x - figure->x) > figure->half_width + 1 ||
        fabsf(pixel->y - figure->y) > figure->half_height + 1)
        return false;
    float inset = shape_inset(figure, (point){pixel->x, pixel->y});
    pixel->open |= fabsf(inset) < ON_THE_EDGE;
    return inset > 0;
}

point shape_uv(const shape *figure, const probe *pixel)
{
    return (point){0.5f + (pixel->x - figure->x) / (2 * figure->half_width),
                   0.5f + (pixel->y - figure->y) / (2 * figure->half_height)};
}

/* Affine in x and y, so interpolating it from the corners (equation 14.9) gives it back. */
color shape_color(shape *figure, const probe *pixel)
{
    prepare(figure);
    point uv = shape_uv(figure, pixel);
    return color_mix(figure->from_color, figure->to_color, 0.4f * uv.x + 0.6f * uv.y);
}

float shape_depth(const shape *figure, const probe *pixel)
{
    return figure->z + figure->z_per_x * (pixel->x - figure->x) +
           figure->z_per_y * (pixel->y - figure->y);
}

color shapes_painted(shape *figures, int count, probe *pixel, color below)
{
    for (int i = count - 1; i >= 0; i--)
        if (shape_covers(&figures[i], pixel))
            return shape_color(&figures[i], pixel);
    return below;
}

color shapes_blended(shape *figures, int count, probe *pixel, color below)
{
    for (int i = 0; i < count; i++) {
        if (!shape_covers(&figures[i], pixel))
            continue;
        color source = shape_color(&figures[i], pixel);
        below = color_mix(below, source, source.a);
    }
    return below;
}

color shapes_nearest(shape *figures, int count, probe *pixel, color below)
{
    float nearest = 1;
    for (int i = 0; i < count; i++) {
        if (!shape_covers(&figures[i], pixel))
            continue;
        float depth = shape_depth(&figures[i], pixel);
        pixel->open |= fabsf(depth - nearest) < SAME_DEPTH;
        if (depth < nearest) {
            nearest = depth;
            below = shape_color(&figures[i], pixel);
        }
    }
    return below;
}
