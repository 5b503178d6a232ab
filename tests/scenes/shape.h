/* Convex shapes with a colour gradient and a sloping depth: as vertices for the driver, and as
 * plain geometry for the expected values. */
#ifndef SCENES_SHAPE_H
#define SCENES_SHAPE_H

#include "tests/scenes/scene.h"

enum {
    SHAPE_MAX_CORNERS = 12,
    SHAPE_MAX_VERTICES = 3 * (SHAPE_MAX_CORNERS - 2)
};

typedef struct {
    float x, y;
} point;

/* x and y are window coordinates and z is normalised; the vertex shader multiplies them by w. */
typedef struct {
    float x, y, z, w;
    color tint;
    float u, v;
} vertex;

typedef struct {
    float x, y;                    /* the centre */
    float half_width, half_height; /* of a box, or of the ellipse through a polygon's corners */
    int sides;                     /* 0 for a box */
    float degrees;                 /* where a polygon's first corner lies */
    uint32_t from, to;             /* the colours at the two ends of the diagonal */
    float z, z_per_x, z_per_y;     /* depth at the centre, and its slope */
    bool clockwise;
    /* Filled in at first use. */
    int corner_count;
    point corners[SHAPE_MAX_CORNERS];
    color from_color, to_color;
} shape;

/* The leading designators of a shape. */
#define POLYGON(centre_x, centre_y, radius, side_count, turn, first, last)             \
    .x = (centre_x), .y = (centre_y), .half_width = (radius), .half_height = (radius), \
    .sides = (side_count), .degrees = (turn), .from = (first), .to = (last)
#define BOX(left, bottom, width, height, first, last)                                            \
    .x = (left) + (width) / 2.0f, .y = (bottom) + (height) / 2.0f, .half_width = (width) / 2.0f, \
    .half_height = (height) / 2.0f, .from = (first), .to = (last)
#define BACKDROP(first, last) BOX(0, 0, SCENE_WIDTH, SCENE_HEIGHT, first, last)

/* Writes a triangle list and returns its number of vertices. u and v run from 0 to 1. */
int shape_triangles(shape *figure, vertex out[SHAPE_MAX_VERTICES]);

/* Point sampling (OpenGL 4.5, 14.6.1). A centre right on an edge leaves the pixel open. */
bool shape_covers(shape *figure, probe *pixel);
/* How far inside the nearest edge the point lies, in pixels; negative outside. */
float shape_inset(shape *figure, point at);
/* The same for one edge, with the inside on the left. */
float edge_inset(point from, point to, point at);

color shape_color(shape *figure, const probe *pixel);
float shape_depth(const shape *figure, const probe *pixel);
point shape_uv(const shape *figure, const probe *pixel);

/* What the pixel shows after `figures` are painted in order over `below`. */
color shapes_painted(shape *figures, int count, probe *pixel, color below);
/* The same with source-alpha blending, and with a less-than depth test. */
color shapes_blended(shape *figures, int count, probe *pixel, color below);
color shapes_nearest(shape *figures, int count, probe *pixel, color below);

#endif
