/* Other things to draw into: sRGB (17.3.9), multisampled (14.3.1), several (17.4.1) and
 * floating-point targets, and an image written by a compute shader (19). */
#include <stdlib.h>

#include "tests/scenes/gl/draw.h"

static shape twilight = {BACKDROP(INK, PLUM)};

/* Copies stored values, resolving samples and converting nothing. */
static void copy_to_scene_target(GLuint framebuffer)
{
    glDisable(GL_FRAMEBUFFER_SRGB);
    bind_scene_target();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, SCENE_WIDTH, SCENE_HEIGHT, 0, 0, SCENE_WIDTH, SCENE_HEIGHT,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* Blending on an sRGB target happens in linear light, and the result is encoded. */
static shape shade = {BACKDROP(0x030510ff, 0x301848ff)};
static shape glows[] = {
    {POLYGON(56, 54, 46, 8, 9, WITH_ALPHA(CORAL, 0x20), WITH_ALPHA(ROSE, 0xe0))},
    {POLYGON(122, 76, 47, 5, 14, WITH_ALPHA(TEAL, 0xd0), WITH_ALPHA(NAVY, 0x60))},
    {POLYGON(166, 24, 19, 3, 40, WITH_ALPHA(GOLD, 0x80), WITH_ALPHA(GOLD, 0xf0))}};

static void draw_srgb_target(bool fault)
{
    GLuint texture = 0;
    GLuint framebuffer = make_target(GL_SRGB8_ALPHA8, 1, &texture);
    if (!fault)
        glEnable(GL_FRAMEBUFFER_SRGB);
    draw_shapes(&shade, 1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_shapes(glows, COUNT(glows));
    copy_to_scene_target(framebuffer);
}

static color expect_srgb_target(probe *pixel)
{
    return color_linear_to_srgb(
        shapes_blended(glows, COUNT(glows), pixel, shape_color(&shade, pixel)));
}

/* Coverage is decided at each sample position that the driver reports, colour once a pixel, and
 * the resolved pixel is the mean. */
enum {
    SAMPLES = 4
};
static point sample_positions[SAMPLES];
static shape shards[] = {{POLYGON(60, 66, 54, 3, 17, CORAL, GOLD)},
                         {POLYGON(122, 50, 41, 4, 6, TEAL, SKY)},
                         {POLYGON(158, 98, 24, 5, 31, ROSE, CREAM)},
                         {POLYGON(98, 106, 14, 6, 3, LIME, CREAM)}};

static const char *lacks_multisampling(void)
{
    GLint samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    return samples < SAMPLES ? "the driver has no 4x multisampling" : NULL;
}

static void draw_multisampling(bool fault)
{
    GLuint framebuffer = make_multisampled_target(SAMPLES);
    for (GLuint i = 0; i < SAMPLES; i++) {
        float position[2];
        glGetMultisamplefv(GL_SAMPLE_POSITION, i, position);
        sample_positions[i] = (point){position[0] - 0.5f, position[1] - 0.5f};
    }
    if (fault)
        glDisable(GL_MULTISAMPLE);
    draw_shapes(&twilight, 1);
    draw_shapes(shards, COUNT(shards));
    copy_to_scene_target(framebuffer);
}

static color expect_multisampling(probe *pixel)
{
    color sum = {0};
    for (int i = 0; i < SAMPLES; i++) {
        probe sample = {.x = pixel->x + sample_positions[i].x,
                        .y = pixel->y + sample_positions[i].y};
        shape *top = &twilight;
        for (int k = 0; k < COUNT(shards); k++)
            top = shape_covers(&shards[k], &sample) ? &shards[k] : top;
        pixel->open |= sample.open;
        sum = color_add(sum, color_clamp(shape_color(top, pixel)));
    }
    return color_scale(sum, 1.0f / SAMPLES);
}

/* One pass writes three targets; slanted bands of the picture then show one each. */
static shape pebbles[] = {{BACKDROP(INK, NAVY)},
                          {POLYGON(58, 60, 50, 7, 12, CORAL, GOLD)},
                          {POLYGON(134, 72, 48, 6, 25, ROSE, LIME)},
                          {BOX(20, 16, 160, 10, TEAL, CREAM)}};

static void draw_several_targets(bool fault)
{
    GLuint textures[3];
    make_target(GL_RGBA8, COUNT(textures), textures);
    if (fault)
        glDrawBuffers(
            3, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT1});
    use_program(NULL, "layout(location = 1) out vec4 swizzled;\n"
                      "layout(location = 2) out vec4 coordinates;\n"
                      "void main() {\n"
                      "    result = tint;\n"
                      "    swizzled = tint.bgra;\n"
                      "    coordinates = vec4(uv, tint.b, 1);\n"
                      "}");
    draw_shapes(pebbles, COUNT(pebbles));
    GLuint program =
        use_program(NULL, "uniform sampler2D image;\n"
                          "uniform int band;\n"
                          "void main() {\n"
                          "    if (int(gl_FragCoord.x * 2.0 + gl_FragCoord.y) / 171 != band)\n"
                          "        discard;\n"
                          "    result = texture(image, uv);\n"
                          "}");
    for (int band = 0; band < COUNT(textures); band++) {
        glUniform1i(glGetUniformLocation(program, "band"), band);
        draw_texture(textures[band]);
    }
}

static color expect_several_targets(probe *pixel)
{
    int top = COUNT(pebbles) - 1;
    while (top > 0 && !shape_covers(&pebbles[top], pixel))
        top--;
    color tint = shape_color(&pebbles[top], pixel);
    point uv = shape_uv(&pebbles[top], pixel);
    const color outputs[] = {tint, {tint.b, tint.g, tint.r, 1}, {uv.x, uv.y, tint.b, 1}};
    return outputs[(int)(pixel->x * 2 + pixel->y) / 171];
}

/* A floating-point target clamps nothing, so light adds up past 1 and is tone-mapped later. */
static shape lights[] = {{BACKDROP(0x040410ff, 0x140a20ff)},
                         {POLYGON(62, 58, 50, 9, 5, 0x601008ff, CORAL)},
                         {POLYGON(112, 78, 44, 9, 16, TEAL, 0x082060ff)},
                         {POLYGON(128, 44, 38, 9, 28, 0x403000ff, GOLD)},
                         {POLYGON(168, 104, 15, 9, 2, IRIS, ROSE)}};

static void draw_float_target(bool fault)
{
    GLuint texture = 0;
    make_target(fault ? GL_RGBA8 : GL_RGBA16F, 1, &texture);
    use_program(NULL, "void main() { result = 4.0 * tint; }");
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    draw_shapes(lights, COUNT(lights));
    glDisable(GL_BLEND);
    use_program(NULL, "uniform sampler2D image;\n"
                      "void main() { vec4 c = texture(image, uv); result = c / (1.0 + c); }");
    draw_texture(texture);
}

static color expect_float_target(probe *pixel)
{
    color sum = {0};
    for (int i = 0; i < COUNT(lights); i++)
        sum = color_add(sum, color_scale(shapes_painted(&lights[i], 1, pixel, (color){0}), 4));
    return (color){sum.r / (1 + sum.r), sum.g / (1 + sum.g), sum.b / (1 + sum.b), 1};
}

/* Each work group passes its ripples through shared memory and reads them back transposed. */
enum {
    GROUP_SIDE = 8
};

static const char *lacks_compute(void)
{
    return epoxy_gl_version() < 43 ? "the driver has no OpenGL 4.3, for compute shaders" : NULL;
}

static void draw_compute(bool fault)
{
    GLuint texture = 0;
    make_target(GL_RGBA8, 1, &texture);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    use_compute_program("layout(local_size_x = 8, local_size_y = 8) in;\n"
                        "layout(rgba8, binding = 0) writeonly uniform image2D image;\n"
                        "shared int ripples[8][8];\n"
                        "void main() {\n"
                        "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
                        "    uvec2 cell = gl_LocalInvocationID.xy;\n"
                        "    ivec2 away = at - ivec2(60, 84);\n"
                        "    ripples[cell.x][cell.y] = (away.x * away.x + away.y * away.y) / 16;\n"
                        "    barrier();\n"
                        "    int ripple = abs(ripples[cell.y][cell.x] % 256 - 128);\n"
                        "    ivec3 steps = ivec3(240 - 7 * ripple / 4, 190 - ripple, 60 + at.x);\n"
                        "    imageStore(image, at, vec4(vec3(steps) / 255.0, 1));\n"
                        "}");
    glDispatchCompute(SCENE_WIDTH / GROUP_SIDE - fault, SCENE_HEIGHT / GROUP_SIDE, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    use_textured_program();
    draw_texture(texture);
}

static color expect_compute(probe *pixel)
{
    int x = (int)pixel->x;
    int y = (int)pixel->y;
    int away_x = x - x % GROUP_SIDE + y % GROUP_SIDE - 60;
    int away_y = y - y % GROUP_SIDE + x % GROUP_SIDE - 84;
    int ripple = abs((away_x * away_x + away_y * away_y) / 16 % 256 - 128);
    int red = 240 - 7 * ripple / 4;
    return color_scale((color){(float)red, (float)(190 - ripple), (float)(60 + x), 255},
                       1.0f / 255);
}

const scene target_scenes[] = {
    {"srgb-target", "sRGB encoding is off", draw_srgb_target, expect_srgb_target, 2, NULL},
    {"multisampling", "multisample rasterization is off", draw_multisampling, expect_multisampling,
     2, lacks_multisampling},
    {"several-targets", "two draw buffers are swapped", draw_several_targets,
     expect_several_targets, 1, NULL},
    {"float-target", "the target has 8 bits", draw_float_target, expect_float_target, 1, NULL},
    {"compute", "the last column of work groups is not dispatched", draw_compute, expect_compute, 1,
     lacks_compute},
    {0}};
