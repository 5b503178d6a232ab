// allocating SCENE...: allocates and waits in known amounts. Every scene runs in every frame.
#include <EGL/egl.h>
#include <GLES2/gl2.h>

#include "tests/clients/headless.h"

#include <atomic>
#include <cstring>
#include <fstream>
#include <linux/futex.h>
#include <malloc.h>
#include <mutex>
#include <semaphore.h>
#include <shared_mutex>
#include <string>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define APART __attribute__((noinline))

#ifdef OWN_NEW
static void *take_from_pool(size_t size)
{
    alignas(16) static char pool[1 << 30];
    static std::atomic<size_t> used;
    return pool + used.fetch_add((size + 31) / 16 * 16);
}
void *operator new(size_t size)
{
    return take_from_pool(size);
}
void operator delete(void *) noexcept
{
}
void operator delete(void *, size_t) noexcept
{
}
#endif
#ifdef OWN_MALLOC
extern "C" void *__libc_malloc(size_t size);
extern "C" void *malloc(size_t size)
{
    return __libc_malloc(size);
}
#endif

namespace
{

void *volatile sink;

void drop(void *block)
{
    sink = block;
    free(block);
}

// Seven allocations, of 1000 bytes in all.
APART void plain()
{
    void *block = nullptr;
    drop(malloc(100));
    drop(calloc(4, 50));
    drop(realloc(sink = malloc(8), 292));
    drop(aligned_alloc(64, 128));
    if (posix_memalign(&block, 32, 267) == 0)
        drop(block);
    drop(strdup(program_invocation_short_name + strlen(program_invocation_short_name) - 4));
}

// Three, of 400 bytes each.
APART void vectors()
{
    for (int i = 0; i < 3; i++) {
        std::vector<int> numbers(100);
        sink = numbers.data();
    }
}

// Runs a job on a thread that otherwise waits, as a pool's does.
class Worker
{
  public:
    void start(void (*new_job)())
    {
        job = new_job;
        sem_post(&given);
    }
    void finish()
    {
        sem_wait(&done);
    }
    Worker()
    {
        sem_init(&given, 0, 0);
        sem_init(&done, 0, 0);
        std::thread([this] {
            while (sem_wait(&given) == 0) {
                job();
                sem_post(&done);
            }
        }).detach();
    }

  private:
    sem_t given{}, done{};
    void (*job)() = nullptr;
};
Worker *worker;

APART void on_worker()
{
    drop(malloc(5000));
}

void threaded()
{
    worker->start(on_worker);
    worker->finish();
}

// The kind of mutex that Qt, GLib and Rust have.
class FutexMutex
{
  public:
    void lock()
    {
        int free = 0;
        if (!word.compare_exchange_strong(free, 1))
            while (word.exchange(2) != 0)
                syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 2, nullptr);
    }
    void unlock()
    {
        if (word.exchange(0) == 2)
            syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
    }

  private:
    std::atomic<int> word{0};
};

std::mutex mutex;
std::shared_mutex shared;
FutexMutex futex;
std::atomic<pid_t> contender;

bool is_in_futex_wait(pid_t thread)
{
    long call = -1;
    std::ifstream("/proc/self/task/" + std::to_string(thread) + "/syscall") >> call;
    return call == SYS_futex;
}

// Holds a lock for at least 2 ms after the worker has begun to wait for it.
template <typename Lock> void contend(Lock &lock, void (*job)())
{
    lock.lock();
    contender = 0;
    worker->start(job);
    while (!contender || !is_in_futex_wait(contender))
        std::this_thread::yield();
    timespec span = {0, 2000000};
    syscall(SYS_nanosleep, &span, nullptr); // in real time
    lock.unlock();
    worker->finish();
}

APART void wait_for_mutex()
{
    contender = gettid();
    const std::lock_guard<std::mutex> held(mutex);
}

APART void wait_to_read()
{
    contender = gettid();
    const std::shared_lock<std::shared_mutex> held(shared);
}

APART void wait_for_futex()
{
    contender = gettid();
    const std::lock_guard<FutexMutex> held(futex);
}

void contended()
{
    contend(mutex, wait_for_mutex);
    contend(shared, wait_to_read);
    contend(futex, wait_for_futex);
}

void uncontended()
{
    for (int i = 0; i < 1000; i++) {
        const std::lock_guard<std::mutex> held(mutex);
        const std::shared_lock<std::shared_mutex> read(shared);
    }
}

// The driver allocates for these.
void textures()
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glDeleteTextures(1, &name);
}

// For the benchmark.
void many()
{
    for (int i = 0; i < 1000; i++)
        drop(malloc(64));
}

} // namespace

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)();
    } scenes[] = {{"plain", plain},
                  {"vectors", vectors},
                  {"threaded", threaded},
                  {"contended", contended},
                  {"uncontended", uncontended},
                  {"textures", textures},
                  {"many", many}};
    if (!open_headless())
        return 3;
    worker = new Worker;
    const char *frames = getenv("FRAMES");
    for (long left = frames ? strtol(frames, nullptr, 10) : 120; left > 0; left--) {
        for (int word = 1; word < argc; word++)
            for (const auto &scene : scenes)
                if (strcmp(argv[word], scene.name) == 0)
                    scene.run();
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
