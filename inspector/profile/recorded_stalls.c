#include "inspector/profile/recorded_stalls.h"

#include "inspector/profile/calls.h"
#include "inspector/profile/lines.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#define SWAPS                                                    \
    "glXSwapBuffers|eglSwapBuffers|eglSwapBuffersWithDamageEXT|" \
    "eglSwapBuffersWithDamageKHR|wglSwapBuffers|wglSwapLayerBuffers|CGLFlushDrawable"
#define PUSHES "glPushDebugGroup|glPushDebugGroupKHR"
#define POPS "glPopDebugGroup|glPopDebugGroupKHR"

// What the replay skips, under the names that the hook would give them.
static const char *const skipped[] = {"glGetError", "glGetBufferSubData",
                                      "glGetNamedBufferSubData"};
#define SKIPPED "glGetError|glGet(Named)?BufferSubData(ARB|EXT)?"

enum {
    MAX_DEPTH = 256,
    PATH_SIZE = 4096
};

typedef struct reading {
    const measurement *taken;
    const char *boundary;
    uint32_t frame;
    char path[PATH_SIZE];
    size_t parent_length[MAX_DEPTH], depth;
    json_t *stalls;
} reading;

// The name is the call's last argument, in quotes, with a backslash before a quote or a backslash.
static void push_group(reading *state, const char *arguments)
{
    size_t used = strlen(state->path);
    if (state->depth == MAX_DEPTH)
        return;
    if (state->depth && used < PATH_SIZE - 1)
        state->path[used] = '/';
    size_t end = used + (state->depth && used < PATH_SIZE - 1);
    state->parent_length[state->depth++] = used;
    const char *quote = strchr(arguments, '"');
    for (const char *at = quote ? quote + 1 : ""; *at && *at != '"' && end < PATH_SIZE - 1; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            state->path[end++] = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0');
            at += 3;
            continue;
        }
        at += *at == '\\' && at[1];
        state->path[end++] = *at;
    }
    state->path[end] = '\0';
}

static void pop_group(reading *state)
{
    if (state->depth == 0)
        return;
    if (capture_boundary_parse(state->boundary) == CAPTURE_BOUNDARY_GROUP)
        state->frame += group_relate(state->path, state->boundary + strlen(CAPTURE_GROUP_PREFIX)) ==
                        GROUP_ITSELF;
    state->path[state->parent_length[--state->depth]] = '\0';
}

static void count_stall(reading *state, const char *call)
{
    const measurement *taken = state->taken;
    if (state->frame < taken->warm_up ||
        state->frame - taken->warm_up >= taken->runs->frame_count ||
        group_relate(state->path, taken->group) == GROUP_OUTSIDE)
        return;
    for (size_t i = 0; i < sizeof skipped / sizeof *skipped; i++)
        if (strncmp(call, skipped[i], strlen(skipped[i])) == 0)
            stalls_add(state->stalls, skipped[i], (double)taken->run_count, state->path, NULL);
}

static void read_call(void *context, char *line)
{
    static const char *const frame_ends[CAPTURE_BOUNDARY_INVALID + 1] = {
        [CAPTURE_BOUNDARY_SWAP] = SWAPS,
        [CAPTURE_BOUNDARY_FINISH] = "glFinish",
        [CAPTURE_BOUNDARY_FLUSH] = "glFlush"};
    reading *state = context;
    const char *ends = frame_ends[capture_boundary_parse(state->boundary)];
    char *arguments = strchr(line, '(');
    if (!arguments)
        return;
    *arguments++ = '\0';
    if (words_contain(PUSHES, line))
        push_group(state, arguments);
    else if (words_contain(POPS, line))
        pop_group(state);
    else if (ends && words_contain(ends, line))
        state->frame++;
    else
        count_stall(state, line);
}

bool recorded_stalls_add(const measurement *taken, json_t *document, pxi_error *error)
{
    reading *state = must_allocate(1, sizeof *state);
    state->taken = taken;
    state->boundary = settings_text(taken->request.options, OPTION_BOUNDARY);
    state->stalls = json_object();
    char *path = must_have(realpath(taken->request.trace, NULL));
    char *wanted = "--grep=^(" SKIPPED "|" SWAPS "|" PUSHES "|" POPS "|glFinish|glFlush)$";
    char *words[] = {
        "apitrace", "dump", "--verbose", "--color=never", "--call-nos=no", "--multiline=no",
        wanted,     path,   NULL};
    bool read = lines_read(words, read_call, state, error);
    json_t *found = stalls_describe(state->stalls, json_get_number(document, "frames"));
    json_array_extend(json_object_get(document, "stalls"), found);
    json_decref(found);
    json_decref(state->stalls);
    free(path);
    free(state);
    return read;
}
