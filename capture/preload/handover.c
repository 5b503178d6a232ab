#include "capture/preload/handover.h"

#include "capture/preload/context.h"
#include "capture/preload/hook.h"
#include "capture/preload/messages.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

// Past either limit the count is wrong or a frame is lost, which the tool notices.
enum {
    MAX_SURFACES = 256,
    MAX_PAUSES = 5000, // in which other threads may finish their frames
};

static uint32_t inherited[MAX_SURFACES];
static void (*_Atomic deliver_vulkan)(void);
static atomic_bool leaving;
static _Thread_local unsigned own_open_frames;

// The thread that calls exec holds this until exec has failed.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t presented[MAX_SURFACES];
static uint64_t begun, ended;

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

// The value is the process's id, and then a comma and a count for each surface.
void handover_receive(const char *value)
{
    char *end;
    if (!value || strtol(value, &end, 10) != getpid())
        return;
    for (size_t i = 0; i < MAX_SURFACES && *end == ','; i++)
        presented[i] = inherited[i] = (uint32_t)strtoul(end + 1, &end, 10);
}

static const char *describe_counts(void)
{
    static char text[sizeof CAPTURE_ENV_HANDOVER + (MAX_SURFACES + 1) * sizeof "4294967295"];
    size_t count = MAX_SURFACES;
    while (count > 0 && presented[count - 1] == 0)
        count--;
    size_t size = (size_t)snprintf(text, sizeof text, CAPTURE_ENV_HANDOVER "=%d", (int)getpid());
    for (size_t i = 0; i < count; i++)
        size += (size_t)snprintf(text + size, sizeof text - size, ",%u", presented[i]);
    return text;
}

uint32_t handover_first_frame(uint32_t surface)
{
    return surface < MAX_SURFACES ? inherited[surface] : 0;
}

void handover_frame_begins(void)
{
    pthread_mutex_lock(&lock);
    begun++;
    own_open_frames++;
    pthread_mutex_unlock(&lock);
}

void handover_frame_ended(const struct capture_ticket *ticket)
{
    pthread_mutex_lock(&lock);
    if (ticket->surface < MAX_SURFACES)
        presented[ticket->surface] = ticket->index + 1;
    ended++;
    own_open_frames--;
    pthread_mutex_unlock(&lock);
    while (leaving && own_open_frames == 0)
        pause_briefly();
}

void handover_set_delivery(void (*deliver)(void))
{
    deliver_vulkan = deliver;
}

// Returns with the lock held, once no frame has been open since the pending ones were sent.
static void stop_other_threads(void)
{
    pthread_mutex_lock(&lock);
    for (int pauses = 0; pauses < MAX_PAUSES; pauses++) {
        uint64_t closed = ended;
        bool all_closed = begun == closed;
        pthread_mutex_unlock(&lock);
        if (!all_closed)
            pause_briefly();
        else if (deliver_vulkan)
            deliver_vulkan();
        pthread_mutex_lock(&lock);
        if (all_closed && begun == closed)
            return;
    }
}

const char *handover_prepare(void)
{
    // A signal's handler may call exec from the middle of the hook's own work.
    if (!hook_uses_graphics() || context_busy || own_open_frames)
        return NULL;
    context_settle();
    leaving = true;
    stop_other_threads();
    messages_flush();
    return describe_counts();
}

void handover_cancel(const char *prepared)
{
    if (!prepared)
        return;
    leaving = false;
    pthread_mutex_unlock(&lock);
}
