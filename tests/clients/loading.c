// Loads in the way that it is told to, and paints how that went. Red is 200 once it has loaded,
// green counts the frames since then, and blue is its clock in hundredths of a second, modulo 251.
//
//     loading HOW AMOUNT [still] [blink]
//
// With "still", green and blue stay 0. With "blink", two pixels keep changing.
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "tests/clients/headless.h"

static const char *how;
static long amount;
static atomic_bool loaded;
static atomic_int ticks;
static int timer_file = -1, from_child[2] = {-1, -1};

static bool is(const char *name)
{
    return strcmp(how, name) == 0;
}

static long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec % 1000 * 1000 + now.tv_nsec / 1000000;
}

static void work(void)
{
    for (volatile long i = 0; i < amount * 1000000; i++)
        continue;
}

static void tick(int unused)
{
    (void)unused;
    ticks++;
}

static void *load(void *unused)
{
    if (is("sleep") || is("spin-for-sleeper"))
        usleep((useconds_t)amount * 1000);
    else if (is("work") || is("poll-for-work") || is("look-for-events"))
        work();
    for (; is("ticker"); ticks++)
        usleep((useconds_t)amount * 1000);
    while (is("restless"))
        continue;
    loaded = true;
    return unused;
}

static void start_timer(void)
{
    const struct timespec period = {.tv_nsec = amount * 1000000};
    const struct timeval coarse = {.tv_usec = amount * 1000};
    timer_t timer;
    signal(SIGALRM, tick);
    if (is("itimer"))
        setitimer(ITIMER_REAL, &(struct itimerval){coarse, coarse}, NULL);
    if (is("posix-timer") && timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0)
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    if (is("timerfd") || is("paced")) {
        timer_file = timerfd_create(CLOCK_MONOTONIC, is("paced") ? 0 : TFD_NONBLOCK);
        timerfd_settime(timer_file, 0, &(struct itimerspec){period, period}, NULL);
    }
}

// The child sleeps until its clock says `amount`, and then ends, which closes the pipe.
static void start_child(const char *program)
{
    char deadline[32];
    snprintf(deadline, sizeof deadline, "%ld", amount);
    if (pipe(from_child) == 0 && fork() == 0)
        _exit(execl(program, program, "wait-until", deadline, (char *)NULL));
    close(from_child[1]);
}

static void start_loading(const char *program)
{
    pthread_t thread;
    if (is("work") || is("poll-for-work") || is("sleep") || is("spin-for-sleeper") ||
        is("ticker") || is("restless") || is("look-for-events"))
        pthread_create(&thread, NULL, load, NULL);
    if (is("child"))
        start_child(program);
    start_timer();
    for (int turn = 0; is("look-for-events") && turn < 4; turn++)
        poll(&(struct pollfd){-1, POLLIN, 0}, 1, 0);
    while (is("poll-for-work") && !loaded && milliseconds() >= 0)
        usleep(1000);
    while (is("spin-for-sleeper") && !loaded)
        continue;
}

static void go_on_loading(int frame)
{
    uint64_t expiries;
    if (timer_file >= 0 && read(timer_file, &expiries, sizeof expiries) > 0)
        ticks += (int)expiries;
    while (is("hang") && frame > 0)
        continue;
    if (is("idle") && frame > 0)
        poll(NULL, 0, loaded ? 3600000 : (int)(amount - milliseconds()));
    if (((is("frames") || is("exit")) && frame == amount) || (is("idle") && frame > 0) ||
        poll(&(struct pollfd){from_child[0], POLLIN, 0}, 1, 0) > 0)
        loaded = true;
}

static void fill(long red, long green, long blue)
{
    glClearColor((float)red / 255, (float)green / 255, (float)blue / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

int main(int count, char **words)
{
    if (count < 3)
        return 2;
    how = words[1];
    amount = strtol(words[2], NULL, 10);
    while (is("wait-until") && milliseconds() < amount)
        usleep(5000);
    for (long i = 0; is("reads") && i < amount; i++)
        milliseconds();
    if (is("wait-until") || !open_headless())
        return !is("wait-until");
    start_loading(words[0]);
    for (int frame = 0, since = 0;; frame++) {
        go_on_loading(frame);
        if (loaded && is("exit"))
            return printf("goodbye") < 0;
        bool shows_loaded = loaded;
        if (shows_loaded && since++ == 0)
            printf("\033[32mlevel \033[1mloaded\033[0m\n");
        long green = ticks ? ticks : since, blue = milliseconds() / 10 % 251;
        fill(shows_loaded ? 200 : 0, count > 3 ? 0 : green % 256, count > 3 ? 0 : blue);
        if (count > 4) {
            glEnable(GL_SCISSOR_TEST);
            glScissor(4, 10, 2, 1);
            fill(frame % 2 ? 255 : 100, 0, 0);
            glDisable(GL_SCISSOR_TEST);
        }
        eglSwapBuffers(display, surface);
    }
}
