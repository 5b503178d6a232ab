#include "capture/profile/draws.h"

static uint64_t after_first(uint64_t vertices, uint64_t needed_first)
{
    return vertices > needed_first ? vertices - needed_first : 0;
}

static uint64_t primitives_of(GLenum mode, GLsizei count)
{
    uint64_t vertices = count > 0 ? (uint64_t)count : 0;
    switch (mode) {
    case GL_POINTS:
        return vertices;
    case GL_LINES:
        return vertices / 2;
    case GL_LINE_LOOP:
        return vertices > 1 ? vertices : 0;
    case GL_LINE_STRIP:
        return after_first(vertices, 1);
    case GL_TRIANGLES:
        return vertices / 3;
    case GL_TRIANGLE_STRIP:
    case GL_TRIANGLE_FAN:
        return after_first(vertices, 2);
    case GL_POLYGON:
        return vertices > 2;
    case GL_QUADS:
        return vertices / 4;
    case GL_QUAD_STRIP:
        return after_first(vertices, 2) / 2;
    case GL_LINES_ADJACENCY:
        return vertices / 4;
    case GL_LINE_STRIP_ADJACENCY:
        return after_first(vertices, 3);
    case GL_TRIANGLES_ADJACENCY:
        return vertices / 6;
    case GL_TRIANGLE_STRIP_ADJACENCY:
        return after_first(vertices, 4) / 2;
    default:
        return 0;
    }
}

// Where a call has its counts. The mode is always argument 0, so 0 here stands for none.
static const struct layout {
    unsigned char vertices, instances, draws;
    bool indexed;
} layouts[CALL_ID_COUNT] = {
    [CALL_glDrawArrays] = {.vertices = 2},
    [CALL_glDrawArraysInstanced] = {.vertices = 2, .instances = 3},
    [CALL_glDrawArraysInstancedBaseInstance] = {.vertices = 2, .instances = 3},
    [CALL_glDrawElements] = {.vertices = 1, .indexed = true},
    [CALL_glDrawElementsBaseVertex] = {.vertices = 1, .indexed = true},
    [CALL_glDrawRangeElements] = {.vertices = 3, .indexed = true},
    [CALL_glDrawRangeElementsBaseVertex] = {.vertices = 3, .indexed = true},
    [CALL_glDrawElementsInstanced] = {.vertices = 1, .instances = 4, .indexed = true},
    [CALL_glDrawElementsInstancedBaseVertex] = {.vertices = 1, .instances = 4, .indexed = true},
    [CALL_glDrawElementsInstancedBaseInstance] = {.vertices = 1, .instances = 4, .indexed = true},
    [CALL_glDrawElementsInstancedBaseVertexBaseInstance] = {.vertices = 1,
                                                            .instances = 4,
                                                            .indexed = true},
    [CALL_glMultiDrawArrays] = {.vertices = 2, .draws = 3},
    [CALL_glMultiDrawElements] = {.vertices = 1, .draws = 4, .indexed = true},
    [CALL_glMultiDrawElementsBaseVertex] = {.vertices = 1, .draws = 4, .indexed = true},
    [CALL_glMultiDrawArraysIndirect] = {.draws = 2},
    [CALL_glMultiDrawElementsIndirect] = {.draws = 3},
};

static uint64_t count_at(const struct gl_call *call, int index)
{
    GLsizei count = index ? CALL_ARGUMENT(call, index, GLsizei) : 1;
    return count > 0 ? (uint64_t)count : 0;
}

struct draw_size draws_measure(const struct gl_call *call, bool restarts)
{
    const struct layout *layout = &layouts[call->id];
    struct draw_size size = {.draws = count_at(call, layout->draws)};
    size.known = call->id == CALL_glDrawPixels || call->id == CALL_glBitmap;
    if (!layout->vertices || (layout->indexed && restarts))
        return size;
    GLenum mode = CALL_ARGUMENT(call, 0, GLenum);
    if (mode == GL_PATCHES)
        return size;
    const GLsizei *counts = layout->draws ? CALL_ARGUMENT(call, layout->vertices, const GLsizei *)
                                          : call->arguments[layout->vertices];
    for (uint64_t i = 0; counts && i < size.draws; i++)
        size.primitives += primitives_of(mode, counts[i]) * count_at(call, layout->instances);
    size.known = true;
    return size;
}
