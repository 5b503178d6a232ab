// Run under the hook on a system whose time_t is wider than its long. With "stepped", the hook
// steps the clock; otherwise it must pass the real one on. Prints what is wrong, and exits 1.
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(time_t) == 8, "built with 64-bit time");
#ifndef SYS_futex_time64
#define SYS_futex_time64 SYS_futex
#endif
#define EXPECT(condition) \
    ((condition) ? (void)0 : (printf("line %d: expected %s\n", __LINE__, #condition), exit(1)))

enum {
    START_OF_2025 = 1735689600,
    WAIT_NS = 20000000
};

static int64_t nanoseconds(void)
{
    struct timespec now;
    EXPECT(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(int count, char **words)
{
    EXPECT(count == 3);
    bool stepped = strcmp(words[1], "stepped") == 0;
    time_t earliest = stepped ? START_OF_2025 : strtoll(words[2], NULL, 10);
    time_t latest = stepped ? earliest : earliest + 24 * 60 * 60;
    struct timespec exact;
    struct timeval coarse;
    EXPECT(clock_gettime(CLOCK_REALTIME, &exact) == 0 && gettimeofday(&coarse, NULL) == 0);
    EXPECT(exact.tv_sec >= earliest && exact.tv_sec <= latest);
    EXPECT(coarse.tv_sec >= earliest && coarse.tv_sec <= latest);
    EXPECT(time(NULL) >= earliest - 1 && time(NULL) <= latest);

    const struct timespec span = {.tv_nsec = WAIT_NS};
    int64_t before = nanoseconds();
    int word = 0;
    EXPECT(nanosleep(&span, NULL) == 0 && nanoseconds() >= before + WAIT_NS);
    EXPECT(syscall(SYS_futex_time64, &word, FUTEX_WAIT, 0, &span) < 0 && errno == ETIMEDOUT);
    EXPECT(nanoseconds() >= before + 2 * (int64_t)WAIT_NS);

    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    EXPECT(pthread_cond_timedwait(&never, &lock, &exact) == ETIMEDOUT);

    struct rusage usage;
    int status;
    if (fork() == 0)
        _exit(7);
    EXPECT(wait4(-1, &status, 0, &usage) > 0 && WEXITSTATUS(status) == 7);
    EXPECT(usage.ru_utime.tv_sec < 60 && usage.ru_stime.tv_sec < 60 && usage.ru_maxrss > 0);
    printf("%s time is right\n", words[1]);
    return 0;
}
