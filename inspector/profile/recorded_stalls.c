#include "inspector/profile/recorded_stalls.h"

#include "inspector/profile/calls.h"
#include "inspector/profile/lines.h"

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

typedef struct dump_reader {
    const measurement *taken;
    const capture_options *options;
    uint32_t frame;
    bool has_calls;
    char path[PATH_SIZE]; // as an outline
    size_t parent_length[MAX_DEPTH], depth;
    string_map paths; // of the passes, by their outlines
    stall_list stalls;
} dump_reader;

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

static const char *current_path(const dump_reader *state)
{
    const map_entry *known = string_map_find(&state->paths, state->path);
    return known ? known->pointer : state->path;
}

// The name is the call's last argument, and its only one in quotes.
static void push_group(dump_reader *state, const char *arguments)
{
    if (state->depth == MAX_DEPTH)
        return;
    state->parent_length[state->depth] = strlen(state->path);
    append_outline(state->path, state->depth++ ? "/" : "", false);
    const char *quote = strchr(arguments, '"');
    append_outline(state->path, quote ? quote + 1 : "", true);
}

static void pop_group(dump_reader *state)
{
    if (state->depth == 0)
        return;
    if (state->options->boundary == CAPTURE_BOUNDARY_GROUP) {
        const char *group = state->options->boundary_text + strlen(CAPTURE_GROUP_PREFIX);
        state->frame += group_relate(current_path(state), group) == GROUP_ITSELF;
    }
    state->path[state->parent_length[--state->depth]] = '\0';
}

static void count_stall(dump_reader *state, const char *call)
{
    const measurement *taken = state->taken;
    if (state->frame < taken->warm_up ||
        state->frame - taken->warm_up >= taken->runs->frames.count ||
        !profile_covers(&taken->profile, current_path(state)))
        return;
    for (size_t i = 0; i < PXI_COUNT(skipped); i++)
        if (text_starts_with(call, skipped[i]))
            stalls_add(&state->stalls, skipped[i], (double)taken->run_count, current_path(state),
                       NULL);
}

static bool read_call(void *context, char *line)
{
    static const char *const frame_ends[CAPTURE_BOUNDARY_INVALID + 1] = {
        [CAPTURE_BOUNDARY_SWAP] = SWAPS,
        [CAPTURE_BOUNDARY_FINISH] = "glFinish",
        [CAPTURE_BOUNDARY_FLUSH] = "glFlush"};
    dump_reader *state = context;
    const char *ends = frame_ends[state->options->boundary];
    if (!*line || text_starts_with(line, "//"))
        return true;
    char *arguments = line + strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    if (arguments == line || *arguments != '(')
        return false;
    *arguments++ = '\0';
    state->has_calls = true;
    if (words_contain(PUSHES, line))
        push_group(state, arguments);
    else if (words_contain(POPS, line))
        pop_group(state);
    else if (ends && words_contain(ends, line))
        state->frame++;
    else
        count_stall(state, line);
    return true;
}

bool recorded_stalls_add(measurement *taken, pxi_error *error)
{
    dump_reader state = {taken, .options = taken->request->options};
    if (state.options->boundary == CAPTURE_BOUNDARY_READ)
        return pxi_fail(error, "a recording cannot be profiled with --boundary read; profile the "
                               "program itself");
    FOR_EACH (const pass_figures, pass, taken->profile.passes) {
        char outline[PATH_SIZE] = "";
        append_outline(outline, pass->path, false);
        string_map_add(&state.paths, outline)->pointer = pass->path;
    }
    char *path = must_have(realpath(taken->request->trace, NULL));
    char *wanted = "--grep=^(" SKIPPED "|" SWAPS "|" PUSHES "|" POPS "|glFinish|glFlush)$";
    char *words[] = {
        "apitrace", "dump", "--verbose", "--color=never", "--call-nos=no", "--multiline=no",
        wanted,     path,   NULL};
    bool read = lines_read(words, read_call, &state, error) &&
                (state.has_calls ||
                 pxi_fail(error, "%s: apitrace dump lists none of the calls that ended its frames",
                          taken->request->trace));
    stalls_finish(&state.stalls, taken->profile.frames);
    FOR_EACH (const stall, found, state.stalls)
        LIST_ADD(taken->profile.stalls, *found);
    free(state.stalls.items);
    string_map_release(&state.paths);
    free(path);
    return read;
}
