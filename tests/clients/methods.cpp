// Clears from a C++ method, which is inlined into a function that has no linkage.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>

namespace game
{
struct Renderer {
    __attribute__((always_inline)) void clear(float red) const
    {
        glClearColor(red, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glFlush();
    }
};
} // namespace game

static void draw(const game::Renderer &renderer)
{
    renderer.clear(1);
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

int main()
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglInitialize(display, nullptr, nullptr);
    eglChooseConfig(display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, config, EGL_NO_CONTEXT, version));
    draw(game::Renderer());
    return eglSwapBuffers(display, surface) ? 0 : 1;
}
