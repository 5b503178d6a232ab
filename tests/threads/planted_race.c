// A data race, which ThreadSanitizer must report before its silence about the rest means anything.
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static volatile int shared;
static atomic_bool written;

static void *write_shared(void *unused)
{
    shared = 1;
    atomic_store_explicit(&written, 1, memory_order_relaxed);
    return unused;
}

int main(void)
{
    pthread_t other;
    if (pthread_create(&other, NULL, write_shared, NULL) != 0)
        return 1;
    // Relaxed, so the writes come in a known order without being synchronised.
    while (!atomic_load_explicit(&written, memory_order_relaxed))
        continue;
    shared = 2;
    return pthread_join(other, NULL);
}
