// There are three tasks: decode one image, decode the other, and visit a pair of bands. Any worker
// can do any of them, so the one whose file decodes faster also does the visiting.
#include "diff/bands.h"

#include "base/parallel.h"
#include "base/size.h"

#include <pthread.h>

#define MOST_SLOTS 6

enum {
    ACTUAL,
    GOLDEN,
    VISIT,
    TASKS,
    NO_TASK = TASKS
};

typedef struct walk {
    const pxi_image *images[2];
    pxi_reader *readers[2];
    pxi_pixels bands[2][MOST_SLOTS];
    size_t slots;
    uint32_t band_height;
    size_t workers;
    pxi_band_visitor *visit;
    void *context;

    pthread_mutex_t lock;
    pthread_cond_t progressed;
    size_t done[TASKS], total[TASKS]; // in bands
    bool busy[TASKS];
    bool failed;
    pxi_error *error;
} walk;

static bool can_start(const walk *self, size_t task)
{
    const size_t *done = self->done;
    if (self->busy[task] || done[task] == self->total[task])
        return false;
    if (task == VISIT)
        return done[VISIT] < PXI_MIN(done[ACTUAL], done[GOLDEN]);
    return done[task] < done[VISIT] + self->slots || done[VISIT] == self->total[VISIT];
}

static size_t choose_task(const walk *self, size_t worker)
{
    // Visits cannot overlap, so where they are the slow part they must follow without a break.
    size_t waiting = PXI_MIN(self->done[ACTUAL], self->done[GOLDEN]) - self->done[VISIT];
    if (waiting >= 2 && can_start(self, VISIT))
        return VISIT;
    if (worker != VISIT && can_start(self, worker)) {
        bool ahead = self->done[worker] > self->done[1 - worker];
        if (!ahead || self->workers > VISIT || !can_start(self, VISIT))
            return worker;
    }
    if (can_start(self, VISIT))
        return VISIT;
    return can_start(self, GOLDEN) ? GOLDEN : can_start(self, ACTUAL) ? ACTUAL : NO_TASK;
}

static bool run_task(walk *self, size_t task, size_t index, pxi_error *error)
{
    size_t slot = index % self->slots;
    if (task == VISIT)
        return self->visit(self->context, (uint32_t)index * self->band_height,
                           &self->bands[ACTUAL][slot], &self->bands[GOLDEN][slot], error);
    // Opening is part of the task because some formats are decoded whole at that point.
    if (index == 0 && !(self->readers[task] = pxi_reader_open(self->images[task], error)))
        return false;
    pxi_pixels *band = &self->bands[task][slot];
    return (band->data || pxi_band_allocate(band, self->images[task], self->band_height, error)) &&
           pxi_reader_read(self->readers[task], band, error);
}

static bool finished(const walk *self)
{
    for (size_t task = 0; task < TASKS; task++)
        if (self->done[task] < self->total[task])
            return self->failed;
    return true;
}

static void work(void *context, size_t worker)
{
    walk *self = context;
    pthread_mutex_lock(&self->lock);
    while (!finished(self)) {
        size_t task = choose_task(self, worker);
        if (task == NO_TASK) {
            pthread_cond_wait(&self->progressed, &self->lock);
            continue;
        }
        size_t index = self->done[task];
        self->busy[task] = true;
        pthread_mutex_unlock(&self->lock);
        pxi_error error;
        bool succeeded = run_task(self, task, index, &error);
        pthread_mutex_lock(&self->lock);
        if (!succeeded && !self->failed)
            pxi_fail(self->error, "%s", error.message);
        self->failed |= !succeeded;
        self->busy[task] = false;
        self->done[task]++;
        pthread_cond_broadcast(&self->progressed);
    }
    pthread_mutex_unlock(&self->lock);
}

bool pxi_walk_bands(const pxi_image *actual, const pxi_image *golden, unsigned threads,
                    pxi_band_visitor *visit, void *context, pxi_error *error)
{
    walk self = {
        .images = {actual, golden},
        .band_height = PXI_MIN(pxi_band_height(actual), pxi_band_height(golden)),
        .visit = visit,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .progressed = PTHREAD_COND_INITIALIZER,
        .error = error,
    };
    self.total[ACTUAL] = pxi_divide_up(actual->height, self.band_height);
    self.total[GOLDEN] = pxi_divide_up(golden->height, self.band_height);
    self.total[VISIT] = PXI_MIN(self.total[ACTUAL], self.total[GOLDEN]);
    // Each slot costs its page faults, which a small image does not win back.
    self.slots = PXI_MIN(2 + self.total[VISIT] / 12, MOST_SLOTS);
    self.workers = PXI_MIN(PXI_MIN(pxi_thread_count(threads), TASKS), self.total[VISIT]);
    pxi_parallel_for(self.workers, (unsigned)self.workers, work, &self);

    for (size_t side = ACTUAL; side <= GOLDEN; side++) {
        pxi_reader_close(self.readers[side]);
        for (size_t slot = 0; slot < self.slots; slot++)
            pxi_band_free(&self.bands[side][slot]);
    }
    return !self.failed;
}
