// A listener on SDL. It also looks at the state of the space bar once a frame, as games do.
#define GL_GLEXT_PROTOTYPES
#include <SDL2/SDL.h>
#include <SDL2/SDL_opengl.h>

#include "tests/clients/listener/diary.h"

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("sdl2", 40, 30, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window))
        return 1;
    for (;; frame++) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_TEXTINPUT)
                note("text %s", event.text.text);
            else if (event.type == SDL_KEYDOWN && event.key.repeat)
                note("repeat");
            else if (event.type == SDL_MOUSEBUTTONDOWN)
                note("click %d,%d", event.button.x, event.button.y);
            else if (event.type == SDL_MOUSEWHEEL)
                note("wheel %d", -event.wheel.y);
        }
        if (SDL_GetKeyboardState(NULL)[SDL_SCANCODE_SPACE])
            note("space is down");
        paint_diary(HEIGHT);
        SDL_GL_SwapWindow(window);
    }
}
