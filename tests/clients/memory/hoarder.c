// hoarder gl|es SCENE...: makes, leaks and deletes GL objects. Every scene runs in every frame.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define EXTENSION(type, name) ((type)eglGetProcAddress(#name))

static EGLDisplay display;
static EGLConfig config;
static EGLSurface surface;
static EGLContext context;
static int frame;
static bool es;

static EGLContext make_context(EGLContext share)
{
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    return eglCreateContext(display, config, share, es ? version : NULL);
}

static void use(EGLContext current)
{
    if (!eglMakeCurrent(display, surface, surface, current))
        exit(3);
}

static GLuint new_texture(GLenum target, const char *label)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    if (label)
        glObjectLabel(GL_TEXTURE, name, -1, label);
    return name;
}

static void fill(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height)
{
    glTexImage2D(target, level, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

// Of 4 bytes for each texel.
static GLuint square(GLsizei side, const char *label)
{
    GLuint name = new_texture(GL_TEXTURE_2D, label);
    fill(GL_TEXTURE_2D, 0, GL_RGBA, side, side);
    return name;
}

static GLuint new_buffer(GLenum target, GLsizeiptr size, const char *label)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, size, NULL, GL_STREAM_DRAW);
    if (label)
        glObjectLabel(GL_BUFFER, name, (GLsizei)strlen(label), label);
    return name;
}

static GLuint attach(GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

static void shapes(void)
{
    square(8, "mipmaps");
    glGenerateMipmap(GL_TEXTURE_2D);
    square(16, "two levels");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    glGenerateMipmap(GL_TEXTURE_2D);
    new_texture(GL_TEXTURE_CUBE_MAP, "cube");
    for (GLenum face = 0; face < 6; face++)
        fill(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 4, 4);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    new_texture(GL_TEXTURE_2D_ARRAY, "layers");
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RG16F, 10, 6, 5);
    new_texture(GL_TEXTURE_3D, "volume");
    glTexStorage3D(GL_TEXTURE_3D, 3, GL_R8, 8, 4, 4);
    new_texture(GL_TEXTURE_2D_MULTISAMPLE, "samples");
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 5, 3, GL_TRUE);
    square(100, "<shrunk> \"é\"");
    fill(GL_TEXTURE_2D, 0, GL_RGBA, 3, 3);
    attach(square(7, "colour"));
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH24_STENCIL8, 7, 7);
    glObjectLabel(GL_RENDERBUFFER, depth, -1, "depth");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    new_buffer(GL_UNIFORM_BUFFER, 5000, "uniforms");
    glBufferData(GL_UNIFORM_BUFFER, 1000, NULL, GL_STREAM_DRAW);
}

static void formats(void)
{
    static const GLenum all[] = {GL_RGB8,
                                 GL_RGB565,
                                 GL_R11F_G11F_B10F,
                                 GL_RGBA32UI,
                                 GL_SRGB8_ALPHA8,
                                 GL_DEPTH32F_STENCIL8,
                                 GL_COMPRESSED_RGB8_ETC2,
                                 GL_COMPRESSED_RGBA8_ETC2_EAC,
                                 GL_COMPRESSED_RGBA_ASTC_8x5_KHR};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        new_texture(GL_TEXTURE_2D, NULL);
        glTexStorage2D(GL_TEXTURE_2D, 1, all[i], 10, 10);
    }
    new_texture(GL_TEXTURE_2D, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 10, 10, 0, GL_RGBA, GL_FLOAT, NULL);
}

static void desktop(void)
{
    GLuint name;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &name);
    glTextureStorage2D(name, 2, GL_RGBA16F, 4, 4);
    glObjectLabel(GL_TEXTURE, name, -1, "direct cube");
    glCreateBuffers(1, &name);
    glNamedBufferStorage(name, 777, NULL, 0);
    glObjectLabel(GL_BUFFER, name, -1, "direct buffer");
    name = new_texture(GL_TEXTURE_1D_ARRAY, "rows");
    glBindTexture(GL_TEXTURE_1D_ARRAY, 0);
    glTextureStorage2D(name, 3, GL_R16, 4, 5);
    name = new_texture(GL_TEXTURE_2D, "extension");
    glBindTexture(GL_TEXTURE_2D, 0);
    EXTENSION(PFNGLTEXTUREIMAGE2DEXTPROC, glTextureImage2DEXT)
    (name, GL_TEXTURE_2D, 0, GL_RG8, 6, 6, 0, GL_RG, GL_UNSIGNED_BYTE, NULL);
    fill(GL_PROXY_TEXTURE_2D, 0, GL_RGBA, 512, 512);
    fill(GL_TEXTURE_2D, 0, 3, 5, 1); // the default texture
    new_texture(GL_TEXTURE_2D, "automatic");
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    fill(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 4, 2);
    new_texture(GL_TEXTURE_2D, "blocks");
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 8, 8, 0, 32, (char[32]){0});
    glCompressedTexImage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RED_RGTC1, 4, 4, 0, 8, (char[8]){0});
    new_texture(GL_TEXTURE_2D, "copy");
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 1, 1, 3, 2, 0);
}

// The label of each object that stays alive starts with "kept".
static void lifetimes(void)
{
    GLuint name = square(1, "kept by a framebuffer");
    attach(name);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &name);
    name = square(2, "detached by its deletion");
    attach(name);
    glDeleteTextures(1, &name);
    name = square(3, "freed with its framebuffer");
    GLuint holder = attach(name);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &name);
    glDeleteFramebuffers(1, &holder);

    name = new_texture(GL_TEXTURE_2D, "kept by a view");
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glGenTextures(1, &holder);
    glTextureView(holder, GL_TEXTURE_2D, name, GL_R32F, 0, 1, 0, 1);
    glDeleteTextures(1, &name);

    for (int frees = 0; frees < 2; frees++) {
        glGenVertexArrays(1, &holder);
        glBindVertexArray(holder);
        GLuint buffers[] = {
            new_buffer(GL_ARRAY_BUFFER, 5, frees ? "freed" : "kept vertices"),
            new_buffer(GL_ELEMENT_ARRAY_BUFFER, 6, frees ? "freed" : "kept indices")};
        glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, NULL);
        glBindVertexArray(0);
        glDeleteBuffers(2, buffers);
        glDeleteVertexArrays(frees, &holder);
    }

    GLuint deleted_elsewhere = square(5, "deleted in another context");
    EGLContext shared = make_context(context), apart = make_context(EGL_NO_CONTEXT);
    use(shared);
    square(6, "kept by a sharing context");
    glDeleteTextures(1, &deleted_elsewhere);
    use(apart);
    for (int i = 0; i < 8; i++) // with the names of those above
        square(7, "destroyed with its context");
    use(context);
    eglDestroyContext(display, shared);
    eglDestroyContext(display, apart);
}

static void leak(void)
{
    square(16, "leaked");
}

static void leak_seldom(void)
{
    if (frame % 10 == 3)
        square(16, NULL);
}

static void churn(void)
{
    for (int i = 0; i < 20; i++) {
        GLuint texture = square(8 + frame % 5, NULL),
               buffer = new_buffer(GL_ARRAY_BUFFER, 99, NULL);
        glDeleteTextures(1, &texture);
        glDeleteBuffers(1, &buffer);
    }
}

// Frees what it has made every twelfth frame.
static void batches(void)
{
    static GLuint names[12];
    names[frame % 12] = square(64, NULL);
    if (frame % 12 == 11)
        glDeleteTextures(12, names);
}

// One buffer, of another size in each frame.
static void orphan(void)
{
    static GLuint name;
    name = name ? name : new_buffer(GL_ARRAY_BUFFER, 1, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, 10000 * (1 + frame * 7 % 11), NULL, GL_STREAM_DRAW);
}

// Another function replaces the first one's textures, one in each frame.
static void replace(void)
{
    static GLuint pool[50];
    for (int i = 0; frame == 0 && i < 50; i++)
        pool[i] = square(4, NULL);
    glDeleteTextures(1, &pool[frame % 50]);
    pool[frame % 50] = square(4, "newer");
}

static void unload(void)
{
    static GLuint level[100];
    for (int i = 0; frame == 0 && i < 100; i++)
        level[i] = square(64, NULL);
    if (frame == 25)
        glDeleteTextures(100, level);
}

// One line makes a level, which goes in one frame, and a texture in every frame, which stays.
static void leak_beside_level(void)
{
    static GLuint level[100];
    for (int i = 0; i < (frame == 0 ? 100 : 1); i++) {
        GLuint name = square(16, NULL);
        level[i] = frame == 0 ? name : level[i];
    }
    if (frame == 25)
        glDeleteTextures(100, level);
}

// Frees all but one of each batch.
static void leak_in_batches(void)
{
    static GLuint names[8];
    names[frame % 8] = square(16, NULL);
    if (frame % 8 == 7)
        glDeleteTextures(7, names);
}

// The driver chooses how to compress it.
static void unsized(void)
{
    new_texture(GL_TEXTURE_2D, NULL);
    fill(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA, 8, 8);
}

// These two are for the benchmark.
static void rebind(void)
{
    static GLuint texture, buffer;
    texture = texture ? texture : square(1, NULL);
    buffer = buffer ? buffer : new_buffer(GL_ARRAY_BUFFER, 64, NULL);
    for (int i = 0; i < 1000; i++) {
        glBindTexture(GL_TEXTURE_2D, i % 2 ? texture : 0);
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        glBufferData(GL_ARRAY_BUFFER, 64, NULL, GL_STREAM_DRAW);
    }
}

static void stream(void)
{
    for (int i = 0; i < 50; i++)
        churn();
}

static const struct {
    const char *name;
    void (*run)(void);
    bool is_once;
} scenes[] = {{"shapes", shapes, true},
              {"formats", formats, true},
              {"desktop", desktop, true},
              {"lifetimes", lifetimes, true},
              {"unsized-once", unsized, true},
              {"leak", leak, false},
              {"leak-seldom", leak_seldom, false},
              {"leak-beside-level", leak_beside_level, false},
              {"leak-in-batches", leak_in_batches, false},
              {"churn", churn, false},
              {"batches", batches, false},
              {"orphan", orphan, false},
              {"replace", replace, false},
              {"unload", unload, false},
              {"unsized", unsized, false},
              {"rebind", rebind, false},
              {"stream", stream, false}};

int main(int argc, char **argv)
{
    es = argc > 1 && strcmp(argv[1], "es") == 0;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT, EGL_NONE};
    EGLint count;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count != 1)
        return 3;
    surface = eglCreatePbufferSurface(display, config,
                                      (const EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
    use(context = make_context(EGL_NO_CONTEXT));
    for (const char *frames = getenv("FRAMES"); frame < (frames ? strtol(frames, NULL, 10) : 120);
         frame++) {
        for (int word = 2; word < argc; word++)
            for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
                if (strcmp(argv[word], scenes[i].name) == 0 && (!scenes[i].is_once || frame == 0))
                    scenes[i].run();
        glClear(GL_COLOR_BUFFER_BIT);
        if (glGetError() != GL_NO_ERROR) // as from a question that the hook must not ask
            return 4;
        eglSwapBuffers(display, surface);
    }
    eglTerminate(display);
    return 0;
}
