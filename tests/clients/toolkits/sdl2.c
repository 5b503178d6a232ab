// Shows the frame number as red and SDL's time in hundredths as green. Takes "egl" or "glx".
#define GL_GLEXT_PROTOTYPES
#include <SDL2/SDL.h>
#include <SDL2/SDL_opengl.h>

#include "tests/clients/pattern.h"

int main(int count, char **words)
{
    if (count != 2)
        return 1;
    SDL_SetHint("SDL_VIDEO_X11_FORCE_EGL", strcmp(words[1], "egl") == 0 ? "1" : "0");
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("sdl2", 0, 0, 33, 17, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window))
        return 1;
    Uint32 start = SDL_GetTicks();
    for (int frame = 0; frame < 100; frame++) {
        SDL_PumpEvents();
        draw_pattern(17, frame, (int)(SDL_GetTicks() - start + 5) / 10);
        SDL_Delay(2);
        SDL_GL_SwapWindow(window);
    }
    SDL_Quit();
    return 0;
}
