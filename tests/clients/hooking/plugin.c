// Draws the pattern with the sixtieths of a second since it was loaded as red. `play` returns the
// number of the line at which something is not as it should be under the stepped clock.
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

#include "tests/clients/headless.h"
#include "tests/clients/pattern.h"

enum {
    START_OF_2025 = 1735689600
};

int whose_function(void);
int play(void);

static struct timespec loaded;
static time_t (*volatile time_from_data)(time_t *) = time;

__attribute__((constructor)) static void note_time(void)
{
    clock_gettime(CLOCK_REALTIME, &loaded);
}

int play(void)
{
    if (whose_function() != 'd' || usleep(0) != 'd')
        return __LINE__;
    if (loaded.tv_sec != START_OF_2025 || time_from_data(NULL) != START_OF_2025)
        return __LINE__;
    if (!open_headless())
        return __LINE__;
    PFNEGLSWAPBUFFERSPROC looked_up =
        (PFNEGLSWAPBUFFERSPROC)dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "eglSwapBuffers");
    for (int frame = 0; frame < 4; frame++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        double seconds =
            (double)(now.tv_sec - loaded.tv_sec) + 1e-9 * (double)(now.tv_nsec - loaded.tv_nsec);
        void *volatile block = malloc(24); // for `profile --heap`
        free(block);
        draw_pattern(17, (int)(60 * seconds + 0.5), 0);
        (frame % 2 ? looked_up : eglSwapBuffers)(display, surface);
    }
    return 0;
}
