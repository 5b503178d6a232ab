#include "capture/profile/queries.h"

#include "capture/preload/clock.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"

#include <stdio.h>

int64_t profile_now(void)
{
    struct timespec now;
    LIBC_REAL(clock_gettime)(CLOCK_MONOTONIC, &now);
    return clock_nanoseconds(&now);
}

static gl_function find(const struct gl_api *gl, const char *name, bool from_extension)
{
    char spelt[48];
    snprintf(spelt, sizeof spelt, "%s%s", name, from_extension ? "EXT" : "");
    return gl->resolve(spelt);
}

static void find_functions(struct queries *queries, const struct gl_api *gl)
{
    bool es_2 = gl->es && gl->version < 30;
    queries->generate = (PFNGLGENQUERIESPROC)find(gl, "glGenQueries", es_2);
    queries->remove = (PFNGLDELETEQUERIESPROC)find(gl, "glDeleteQueries", es_2);
    queries->begin = (PFNGLBEGINQUERYPROC)find(gl, "glBeginQuery", es_2);
    queries->end = (PFNGLENDQUERYPROC)find(gl, "glEndQuery", es_2);
    queries->get = (PFNGLGETQUERYOBJECTUIVPROC)find(gl, "glGetQueryObjectuiv", es_2);
    queries->get_target = (PFNGLGETQUERYIVPROC)find(gl, "glGetQueryiv", es_2);
    queries->counter = (PFNGLQUERYCOUNTERPROC)find(gl, "glQueryCounter", gl->es);
    queries->get_wide = (PFNGLGETQUERYOBJECTUI64VPROC)find(gl, "glGetQueryObjectui64v", gl->es);
    queries->get_time = (PFNGLGETINTEGER64VPROC)find(gl, "glGetInteger64v", es_2);
}

static void check_disjoint(struct queries *queries)
{
    if (!queries->has_disjoint_flag || !gl_integer(queries->gl, GL_GPU_DISJOINT_EXT))
        return;
    queries->disjoint_owed = true;
    queries_disown(queries);
}

void queries_load(struct queries *queries, const struct gl_api *gl)
{
    *queries = (struct queries){.gl = gl};
    find_functions(queries, gl);
    queries->counts_primitives = gl->version >= (gl->es ? 32 : 30);
    queries->has_query_buffers =
        !gl->es && (gl->version >= 44 || gl_has_extension(gl, "GL_ARB_query_buffer_object"));
    bool timers = gl->es ? gl_has_extension(gl, "GL_EXT_disjoint_timer_query")
                         : gl->version >= 33 || gl_has_extension(gl, "GL_ARB_timer_query");
    if (timers)
        queries->get_target(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &queries->timestamp_bits);
    if (!queries->timestamp_bits)
        return;
    queries->has_disjoint_flag = gl->es;
    check_disjoint(queries); // clears what happened before any query of the hook's
    queries->clock_offset = (int64_t)((uint64_t)profile_now() - (uint64_t)queries_clock(queries));
}

void queries_abandon(struct queries *queries)
{
    for (struct batch *batch; (batch = queries->oldest); batch_free(batch))
        queries->oldest = batch->next;
}

GLint64 queries_clock(const struct queries *queries)
{
    GLint64 time = 0;
    if (queries->get_time)
        queries->get_time(GL_TIMESTAMP, &time);
    return time;
}

// Timestamps, unlike GL_TIME_ELAPSED, can be taken while the program's own timers run.
GLuint queries_stamp(struct queries *queries)
{
    GLuint name = 0;
    queries->generate(1, &name);
    queries->counter(name, GL_TIMESTAMP);
    return name;
}

GLuint queries_begin_counting(struct queries *queries)
{
    if (!queries->counts_primitives)
        return 0;
    GLint running = 0;
    queries->get_target(GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY, &running);
    if (running)
        return 0;
    GLuint name = 0;
    queries->generate(1, &name);
    queries->begin(GL_PRIMITIVES_GENERATED, name);
    return name;
}

void queries_end_counting(struct queries *queries)
{
    queries->end(GL_PRIMITIVES_GENERATED);
}

void queries_await(struct queries *queries, struct batch *batch)
{
    *(queries->oldest ? &queries->newest->next : &queries->oldest) = batch;
    queries->newest = batch;
}

// Queries of one kind finish in order, so the end of a stretch answers for its start.
static bool has_arrived(const struct queries *queries, const struct measurement *measurement)
{
    GLuint available = 0;
    queries->get(measurement->queries[!measurement->counts_primitives], GL_QUERY_RESULT_AVAILABLE,
                 &available);
    return available;
}

// The counter may wrap, but a step of half its range or more is one backwards, which gives 0.
static int64_t time_between(const struct queries *queries, uint64_t start, uint64_t end)
{
    int bits = queries->timestamp_bits;
    uint64_t mask = bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
    uint64_t elapsed = (end - start) & mask;
    return elapsed > mask / 2 ? 0 : (int64_t)elapsed;
}

static void read_stretch(const struct queries *queries, struct batch *batch,
                         const struct measurement *stretch)
{
    GLuint64 start = 0, end = 0;
    queries->get_wide(stretch->queries[0], GL_QUERY_RESULT, &start);
    queries->get_wide(stretch->queries[1], GL_QUERY_RESULT, &end);
    // The GPU has stood idle only if it came to the stretch before the program was done with it.
    int64_t idle = stretch->idle_ns ? time_between(queries, start, (uint64_t)stretch->ended_at) : 0;
    start += (uint64_t)(idle < stretch->idle_ns ? idle : stretch->idle_ns);
    uint64_t on_cpu = start + (uint64_t)queries->clock_offset;
    batch_add_time(batch, stretch, (int64_t)on_cpu,
                   (int64_t)(on_cpu + (uint64_t)time_between(queries, start, end)));
}

// Whether the batch is complete.
static bool read_batch(const struct queries *queries, struct batch *batch, bool wait)
{
    for (; batch->measurements_read < batch->measurement_count; batch->measurements_read++) {
        struct measurement *measurement = &batch->measurements[batch->measurements_read];
        if (!wait && !has_arrived(queries, measurement))
            return false;
        if (measurement->counts_primitives) {
            GLuint primitives = 0;
            queries->get(measurement->queries[0], GL_QUERY_RESULT, &primitives);
            batch->tallies[measurement->tally].primitives += primitives;
        } else {
            read_stretch(queries, batch, measurement);
        }
        queries->remove(measurement->counts_primitives ? 1 : 2, measurement->queries);
        measurement->queries[0] = measurement->queries[1] = 0;
    }
    return true;
}

void queries_collect(struct queries *queries, bool wait)
{
    if (!queries->oldest)
        return;
    // With a query buffer bound, results would be written into the program's buffer.
    const struct gl_api *gl = queries->gl;
    GLint buffer = queries->has_query_buffers ? gl_integer(gl, GL_QUERY_BUFFER_BINDING) : 0;
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, 0);
    struct batch *unfinished = queries->oldest;
    while (unfinished && read_batch(queries, unfinished, wait))
        unfinished = unfinished->next;
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, (GLuint)buffer);

    check_disjoint(queries);
    for (struct batch *batch; (batch = queries->oldest) != unfinished; batch_free(batch)) {
        queries->oldest = batch->next;
        batch_send(batch);
    }
}

bool queries_hold(const struct batch *batch, GLuint name)
{
    for (; name && batch; batch = batch->next)
        for (size_t i = batch->measurements_read; i < batch->measurement_count; i++)
            if (batch->measurements[i].queries[0] == name ||
                batch->measurements[i].queries[1] == name)
                return true;
    return false;
}

void queries_disown(struct queries *queries)
{
    for (struct batch *batch = queries->oldest; batch; batch = batch->next)
        batch->head.disjoint |= batch->head.timer != PROFILE_TIMER_FINISH;
}
