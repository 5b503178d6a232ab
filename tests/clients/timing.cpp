// Waits in the way that it is told to, once a frame, and prints the microseconds that each of its
// clocks has moved.
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <poll.h>
#include <semaphore.h>
#include <string>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <thread>
#include <unistd.h>

#include "tests/clients/headless.h"
#include "tests/clients/pattern.h"

using namespace std::chrono;

static long long microseconds_on(clockid_t clock)
{
    timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

// A deadline that is not moved to the real clock lies in the past, and this would time out at once.
static bool is_woken_in_time()
{
    auto nap = [] { usleep(20000); };
    if (std::async(std::launch::async, nap).wait_for(seconds(100)) != std::future_status::ready)
        return false;
    sem_t posted;
    sem_init(&posted, 0, 0);
    std::thread poster([&] { nap(), sem_post(&posted); });
    timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 100;
    bool woken = sem_timedwait(&posted, &deadline) == 0;
    poster.join();
    return woken;
}

static void wait_for_silent_pipe(int milliseconds)
{
    static int ends[2];
    if (ends[0] || pipe(ends) == 0) {
        pollfd silent = {ends[0], POLLIN, 0};
        poll(&silent, 1, milliseconds);
    }
}

static void wait_on_timer(steady_clock::time_point end, bool absolute)
{
    static const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    for (auto now = steady_clock::now(); now < end; now = steady_clock::now()) {
        long long time = nanoseconds(absolute ? end.time_since_epoch() : end - now).count();
        const itimerspec setting = {{}, {time / 1000000000, time % 1000000000}};
        timerfd_settime(timer, absolute ? TFD_TIMER_ABSTIME : 0, &setting, nullptr);
        uint64_t expiries;
        if (read(timer, &expiries, sizeof expiries) < 0)
            return;
    }
}

static void wait_for_loading()
{
    auto loading = std::async(std::launch::async, [] { usleep(20000); });
    while (loading.wait_for(milliseconds(1)) != std::future_status::ready)
        continue;
}

// An event loop, which a worker wakes less often than once a frame.
static void take_events_until(steady_clock::time_point end)
{
    static std::mutex mutex;
    static auto &event = *new std::condition_variable;
    static std::once_flag started;
    std::call_once(started, [] {
        std::thread([] {
            for (;; event.notify_one())
                usleep(100000);
        }).detach();
    });
    std::unique_lock<std::mutex> lock(mutex);
    event.wait_until(lock, end, [] { return false; });
}

// The context moves to a new thread, which presents while this one waits.
static void present_elsewhere()
{
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, nullptr, nullptr, nullptr);
    std::thread([context] {
        eglMakeCurrent(display, surface, surface, context);
        eglSwapBuffers(display, surface);
        eglMakeCurrent(display, nullptr, nullptr, nullptr);
    }).join();
    eglMakeCurrent(display, surface, surface, context);
}

static void wait_until(const std::string &how, steady_clock::time_point end)
{
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::promise<void> never;
    if (how == "sleep_until")
        std::this_thread::sleep_until(end);
    if (how == "condition")
        std::condition_variable().wait_until(lock, end, [] { return false; });
    if (how == "timer" || how == "absolute-timer")
        wait_on_timer(end, how != "timer");
    if (how == "events")
        take_events_until(end);
    if (how == "future")
        never.get_future().wait_until(end);
    while ((how == "spin" || how == "usleep" || how == "poll" || how == "pipe") &&
           steady_clock::now() < end) {
        if (how == "usleep")
            usleep(10000);
        if (how == "poll")
            poll(nullptr, 0, 10);
        if (how == "pipe")
            wait_for_silent_pipe(10);
    }
}

static long long driver_time()
{
    const GLenum timestamp = 0x8E28;
    GLint64 now = 0;
    glGetInteger64v(timestamp, &now);
    return now;
}

int main(int count, char **words)
{
    if (count != 2 || !open_headless())
        return 1;
    const std::string how = words[1];
    const auto steady = steady_clock::now();
    const auto system = system_clock::now();
    const long long raw = microseconds_on(CLOCK_MONOTONIC_RAW);
    for (int frame = 0; frame < 4; frame++) {
        long long driver_start = driver_time();
        timeval day;
        gettimeofday(&day, nullptr);
        printf("%lld %lld %lld %lld %lld ",
               (long long)duration_cast<microseconds>(steady_clock::now() - steady).count(),
               (long long)duration_cast<microseconds>(system_clock::now() - system).count(),
               microseconds_on(CLOCK_MONOTONIC_RAW) - raw, day.tv_sec * 1000000LL + day.tv_usec,
               (long long)time(nullptr));
        if (how == "woken" && !is_woken_in_time())
            return 1;
        if (how == "slow-window" && frame == 0)
            wait_for_silent_pipe(100);
        if (how == "loading" && frame == 0)
            wait_for_loading();
        if (how == "render-thread" && frame == 0)
            usleep(100000);
        if (how == "short")
            usleep(3000);
        wait_until(how, steady_clock::now() + milliseconds(30));
        draw_pattern(17, frame, 0);
        printf("%lld\n", driver_time() - driver_start);
        fflush(stdout);
        if (how == "render-thread")
            present_elsewhere();
        else
            eglSwapBuffers(display, surface);
    }
    return 0;
}
