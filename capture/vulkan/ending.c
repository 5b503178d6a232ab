#include "capture/vulkan/ending.h"

#include "capture/vulkan/swapchain.h"
#include "capture/vulkan/timing.h"

#include <unistd.h>

/* The C library's entry for the destructors of C++'s thread_local objects. */
int at_thread_exit(void (*function)(void *), void *argument,
                   void *address_in_library) __asm__("__cxa_thread_atexit_impl");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct layer_device *watched;
static _Atomic pid_t watcher;

static void deliver(void)
{
    if (getpid() != watcher)
        return;
    pthread_mutex_lock(&lock);
    for (struct layer_device *device = watched; device; device = device->next_watched) {
        swapchains_deliver(device);
        timing_deliver(device);
    }
    pthread_mutex_unlock(&lock);
}

void ending_watch_device(struct layer_device *device)
{
    pthread_mutex_lock(&lock);
    /* This serves a program that exits on one thread while another still presents. */
    if (!watcher) {
        watcher = getpid();
        atexit(deliver);
        device->host->vulkan_set_delivery(deliver);
    }
    device->next_watched = watched;
    watched = device;
    pthread_mutex_unlock(&lock);
}

void ending_forget_device(struct layer_device *device)
{
    pthread_mutex_lock(&lock);
    struct layer_device **link = &watched;
    while (*link && *link != device)
        link = &(*link)->next_watched;
    if (*link)
        *link = device->next_watched;
    pthread_mutex_unlock(&lock);
}

static void deliver_for_thread(void *unused)
{
    (void)unused;
    deliver();
}

/* Validation makes some of its tables on first use, so they are destroyed before an exit handler of
 * ours runs, and waiting for a fence then crashes. A thread's destructors come before all of that.
 */
void ending_watch_thread(void)
{
    static _Thread_local bool registered;
    if (!registered)
        at_thread_exit(deliver_for_thread, NULL, &lock);
    registered = true;
}
