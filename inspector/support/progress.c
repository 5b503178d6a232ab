#include "inspector/support/progress.h"

#include "inspector/support/support.h"

#include <pthread.h>
#include <sys/ioctl.h>

#define CLEAR_LINE "\r\033[K"
#define SECONDS_BETWEEN_LINES 0.05

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool shown;
    size_t total, done, failed;
    double drawn_at;
    int columns;
} state;

// A line that wrapped could not be drawn over.
static void draw(const char *name)
{
    int used =
        fprintf(stderr, CLEAR_LINE "[%zu/%zu] %zu failed  ", state.done, state.total, state.failed);
    size_t room = used < state.columns ? (size_t)(state.columns - used) : 0;
    while (room && room < strlen(name) && (name[room] & 0xc0) == 0x80)
        room--;
    fprintf(stderr, "%.*s", (int)room, name);
    state.drawn_at = seconds_now();
}

void progress_begin(size_t total)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    state.shown = isatty(STDERR_FILENO);
    state.columns = window.ws_col ? window.ws_col : 80;
    state.total = total;
    if (state.shown)
        draw("");
}

void progress_step(const char *name, bool passed)
{
    if (!state.shown)
        return;
    pthread_mutex_lock(&lock);
    state.done++;
    state.failed += !passed;
    if (state.total < 100 || seconds_now() - state.drawn_at > SECONDS_BETWEEN_LINES)
        draw(name);
    pthread_mutex_unlock(&lock);
}

void progress_end(void)
{
    if (state.shown)
        fputs(CLEAR_LINE, stderr);
}
