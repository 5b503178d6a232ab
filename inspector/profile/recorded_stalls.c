#include "inspector/profile/recorded_stalls.h"

#include "inspector/profile/calls.h"
#include "inspector/profile/lines.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <ctype.h>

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
    char path[PATH_SIZE]; // as an outline
    size_t parent_length[MAX_DEPTH], depth;
    json_t *paths, *stalls;
} reading;

// apitrace prints a byte outside ASCII as a backslash and digits that do not tell which it was. So
// paths are matched with the replay's by their outline, which has '?' for such a byte and for the
// digits after it. `escaped` text ends at a quote.
static void append_outline(char path[PATH_SIZE], const char *text, bool escaped)
{
    size_t end = strlen(path);
    while (*text && !(escaped && *text == '"') && end < PATH_SIZE - 1) {
        bool escape = escaped && *text == '\\' && text[1];
        text += escape;
        bool unprintable = escape ? isdigit((unsigned char)*text) : *text & 0x80;
        path[end++] = unprintable ? '?' : *text;
        text += 1 + (unprintable ? strspn(text + 1, "0123456789") : 0);
    }
    path[end] = '\0';
}

static json_t *paths_by_outline(const json_t *passes)
{
    size_t i;
    const json_t *pass;
    json_t *paths = json_object();
    json_array_foreach (passes, i, pass) {
        char outline[PATH_SIZE] = "";
        append_outline(outline, json_get_text(pass, "path"), false);
        json_object_set(paths, outline, json_object_get(pass, "path"));
    }
    return paths;
}

static const char *current_path(const reading *state)
{
    const char *known = json_string_value(json_object_get(state->paths, state->path));
    return known ? known : state->path;
}

// The name is the call's last argument, and its only one in quotes.
static void push_group(reading *state, const char *arguments)
{
    if (state->depth == MAX_DEPTH)
        return;
    state->parent_length[state->depth] = strlen(state->path);
    append_outline(state->path, state->depth++ ? "/" : "", false);
    const char *quote = strchr(arguments, '"');
    append_outline(state->path, quote ? quote + 1 : "", true);
}

static void pop_group(reading *state)
{
    if (state->depth == 0)
        return;
    if (capture_boundary_parse(state->boundary) == CAPTURE_BOUNDARY_GROUP)
        state->frame +=
            group_relate(current_path(state), state->boundary + strlen(CAPTURE_GROUP_PREFIX)) ==
            GROUP_ITSELF;
    state->path[state->parent_length[--state->depth]] = '\0';
}

static void count_stall(reading *state, const char *call)
{
    const measurement *taken = state->taken;
    if (state->frame < taken->warm_up ||
        state->frame - taken->warm_up >= taken->runs->frame_count ||
        group_relate(current_path(state), taken->group) == GROUP_OUTSIDE)
        return;
    for (size_t i = 0; i < sizeof skipped / sizeof *skipped; i++)
        if (strncmp(call, skipped[i], strlen(skipped[i])) == 0)
            stalls_add(state->stalls, skipped[i], (double)taken->run_count, current_path(state),
                       NULL);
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
    state->boundary = taken->request.options->boundary_text;
    state->paths = paths_by_outline(json_object_get(document, "passes"));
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
    json_decref(state->paths);
    free(path);
    free(state);
    return read;
}
