// Scenes whose pixels reach the window by way of other targets.
#include "tests/clients/culprits/culprits.h"

#include <stddef.h>

static void attach(GLenum attachment, GLuint texture)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

static void bind_sampler(GLuint program, const char *name, int unit, GLuint texture)
{
    glUniform1i(glGetUniformLocation(program, name), unit);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

// "upper" fills the top half of the target and "lower" the bottom half.
static void draw_halves(GLuint program)
{
    place(program, 0, 0.5f, 1, 1, 0.5f);
    tint(program, given("uniform") ? 100 : 200, 0, 0, 255);
    IN_GROUP("upper", draw_square());
    place(program, 0, 0, 1, 0.5f, 0.5f);
    tint(program, 0, 200, 0, 255);
    IN_GROUP("lower", draw_square());
}

static struct {
    GLuint albedo, normal, material, depth, lit, unused;
    GLuint prepass, gbuffer, lighting, elsewhere;
    GLuint fill, shade, present;
} deferred;

static void set_up_deferred(void)
{
    deferred.albedo = make_texture("albedo", GL_RGBA8, WIDTH, HEIGHT);
    deferred.normal = make_texture("normal", GL_RGBA16F, WIDTH, HEIGHT);
    deferred.material = make_texture("material", GL_R32UI, WIDTH, HEIGHT);
    deferred.depth = make_texture("depth", GL_DEPTH_COMPONENT32F, WIDTH, HEIGHT);
    deferred.lit = make_texture("lit", GL_RGBA16F, WIDTH / 2, HEIGHT / 2);
    deferred.unused = make_texture("unused", GL_RGBA8, WIDTH, HEIGHT);
    deferred.elsewhere = make_framebuffer("elsewhere", deferred.unused);
    deferred.prepass = make_framebuffer("prepass", 0);
    attach(GL_DEPTH_ATTACHMENT, deferred.depth);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    deferred.gbuffer = make_framebuffer("gbuffer", deferred.albedo);
    attach(GL_COLOR_ATTACHMENT1, deferred.normal);
    attach(GL_COLOR_ATTACHMENT2, deferred.material);
    attach(GL_DEPTH_ATTACHMENT, deferred.depth);
    glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2});
    deferred.lighting = make_framebuffer("lighting", deferred.lit);
    deferred.fill = make_program(
        "fill",
        "uniform vec4 tint; layout(location = 0) out vec4 albedo;\n"
        "layout(location = 1) out vec4 normal; layout(location = 2) out uint material;\n"
        "void main() { albedo = tint; normal = vec4(0, -2, 0.5, 1); material = 70000u; }\n");
    deferred.shade = make_program(
        "shade", "in vec2 uv; uniform sampler2D albedo, normal; out vec4 colour;\n"
                 "uniform highp usampler2D material;\n"
                 "void main() {\n"
                 "    float gloss = texture(material, uv).r > 50u ? 8.0 : 1.0;\n"
                 "    colour = vec4(texture(albedo, uv).rgb * texture(normal, uv).z * gloss, 1);\n"
                 "}\n");
    deferred.present = make_program(
        "present", "in vec2 uv; uniform sampler2D lit; uniform bool flip; out vec4 colour;\n"
                   "void main() {\n"
                   "    vec2 at = vec2(uv.x, flip ? 1.0 - uv.y : uv.y);\n"
                   "    colour = vec4(texture(lit, at).rgb / 4.0, 1);\n"
                   "}\n");
}

static void fill_gbuffer(void)
{
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glBindFramebuffer(GL_FRAMEBUFFER, deferred.prepass);
    IN_GROUP("clear", glClear(GL_DEPTH_BUFFER_BIT));
    place(plain_program(), 0, 0, 1, 1, 0.5f);
    IN_GROUP("prepass", draw_square());
    glBindFramebuffer(GL_FRAMEBUFFER, deferred.gbuffer);
    IN_GROUP("clear-albedo", glClearBufferfv(GL_COLOR, 0, (float[4]){0}));
    IN_GROUP("clear-material", glClearBufferuiv(GL_COLOR, 2, (GLuint[4]){0}));
    draw_halves(deferred.fill);
    glDisable(GL_DEPTH_TEST);
}

// With "still", every frame after the first writes what the window already shows.
void draw_deferred(void)
{
    if (!deferred.albedo)
        set_up_deferred();
    glViewport(0, 0, WIDTH, HEIGHT);
    IN_GROUP("gbuffer", fill_gbuffer());
    glBindFramebuffer(GL_FRAMEBUFFER, deferred.elsewhere);
    place(plain_program(), 0, 0, 1, 1, 0);
    tint(plain_program(), frame + 1, 0, 0, 255);
    IN_GROUP("unrelated", draw_square());

    glBindFramebuffer(GL_FRAMEBUFFER, deferred.lighting);
    glViewport(0, 0, WIDTH / 2, HEIGHT / 2);
    if (!given("still"))
        IN_GROUP("clear-lit", glClear(GL_COLOR_BUFFER_BIT));
    place(deferred.shade, 0, 0, 1, 1, 0);
    bind_sampler(deferred.shade, "albedo", 0, deferred.albedo);
    bind_sampler(deferred.shade, "normal", 1, deferred.normal);
    bind_sampler(deferred.shade, "material", 2, deferred.material);
    IN_GROUP("shade", draw_square());

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, WIDTH, HEIGHT);
    if (!given("still"))
        IN_GROUP("clear-window", glClear(GL_COLOR_BUFFER_BIT));
    place(deferred.present, 0, 0, 1, 1, 0);
    bind_sampler(deferred.present, "lit", 0, deferred.lit);
    glActiveTexture(GL_TEXTURE5); // bound, but not read
    glBindTexture(GL_TEXTURE_2D, deferred.unused);
    glUniform1i(glGetUniformLocation(deferred.present, "flip"), given("flip"));
    IN_GROUP("present", draw_square());
}

static void attach_samples(GLenum attachment, GLenum format, const char *label)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, 2 * WIDTH, 2 * HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    glObjectLabel(GL_RENDERBUFFER, renderbuffer, -1, label);
}

// Drawn at twice the size, resolved, and blitted upside down. With "offscreen" the frame ends
// before the blit, at a glFinish.
void draw_multisampled(void)
{
    static GLuint samples, resolved;
    const int width = 2 * WIDTH, height = 2 * HEIGHT;
    if (!samples) {
        resolved = make_framebuffer("resolved", make_texture("resolved", GL_RGBA8, width, height));
        samples = make_framebuffer("samples", 0);
        attach_samples(GL_COLOR_ATTACHMENT0, GL_RGBA8, "samples");
        attach_samples(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, "sample depth");
    }
    glBindFramebuffer(GL_FRAMEBUFFER, samples);
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);
    IN_GROUP("clear", glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT));
    draw_halves(plain_program());
    place(plain_program(), 0, 0, 100.5f / (float)width, 1, 0.25f); // half of column 100
    tint(plain_program(), 0, 0, 200, 255);
    if (given("edge"))
        IN_GROUP("edge", draw_square());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    IN_GROUP("resolve", glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                                          GL_COLOR_BUFFER_BIT, GL_NEAREST));
    if (given("offscreen"))
        glFinish();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    IN_GROUP("blit", glBlitFramebuffer(0, 0, width, height, 0, HEIGHT, WIDTH, 0,
                                       GL_COLOR_BUFFER_BIT, GL_NEAREST));
}

// The pixel is uploaded, doubled by a compute shader, and moved by two copies and a blit.
void draw_copies(void)
{
    static GLuint textures[4], framebuffers[4], twice;
    if (!twice) {
        const char *const labels[] = {"first", "second", "third", "fourth"};
        for (int i = 0; i < 4; i++) {
            textures[i] = make_texture(labels[i], GL_RGBA8, WIDTH, HEIGHT);
            framebuffers[i] = make_framebuffer(labels[i], textures[i]);
        }
        twice = make_compute("layout(local_size_x = 1) in;\n"
                             "layout(binding = 0, rgba8) readonly uniform highp image2D from;\n"
                             "layout(binding = 1, rgba8) writeonly uniform highp image2D to;\n"
                             "void main() {\n"
                             "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
                             "    imageStore(to, at, imageLoad(from, at) * 2.0);\n"
                             "}\n");
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    if (given("gles"))
        IN_GROUP("wipe", glClear(GL_COLOR_BUFFER_BIT));
    else
        IN_GROUP("wipe", glClearTexImage(textures[0], 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    IN_GROUP("upload", glTexSubImage2D(GL_TEXTURE_2D, 0, 3, 4, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                       (GLubyte[]){(GLubyte)(10 + frame), 20, 30, 100}));
    glBindImageTexture(0, textures[0], 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    glBindImageTexture(1, textures[1], 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    IN_GROUP("compute", glDispatchCompute(8, 8, 1));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    IN_GROUP("image", glCopyImageSubData(textures[1], GL_TEXTURE_2D, 0, 0, 0, 0, textures[2],
                                         GL_TEXTURE_2D, 0, 10, 20, 0, 8, 8, 1));
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[2]);
    glBindTexture(GL_TEXTURE_2D, textures[3]);
    IN_GROUP("copy", glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 7, 13, 0, 0, 30, 30));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[3]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    IN_GROUP("blit", glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT,
                                       GL_COLOR_BUFFER_BIT, GL_NEAREST));
}

// Six layers or faces are painted, and the window shows the third.
void draw_layers(void)
{
    static GLuint texture, framebuffer, show;
    bool cube = given("cube");
    GLenum target = cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D_ARRAY;
    if (!show) {
        framebuffer = make_framebuffer("layers", 0);
        glGenTextures(1, &texture);
        glBindTexture(target, texture);
        if (cube)
            glTexStorage2D(target, 1, GL_RGB10_A2, 8, 8);
        else
            glTexStorage3D(target, 1, GL_RGB10_A2, 8, 8, 6);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        show = make_program("show",
                            cube ? "uniform samplerCube all; out vec4 colour;\n"
                                   "void main() { colour = texture(all, vec3(0.1, 1, 0.1)); }\n"
                                 : "uniform highp sampler2DArray all; out vec4 colour;\n"
                                   "void main() { colour = texture(all, vec3(0.55, 0.55, 2)); }\n");
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int layer = 0; layer < 6; layer++) {
        if (cube)
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                   GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer, texture, 0);
        else
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
        place(plain_program(), 0, 0, 1, 1, 0);
        tint(plain_program(), 255, 10 * frame, 0, 255);
        IN_GROUP(((char[]){(char)('0' + layer), 0}), draw_square());
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    place(show, 0, 0, 1, 1, 0);
    IN_GROUP("show", draw_square());
}
