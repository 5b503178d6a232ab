#include "inspector/blame/history.h"

#include "capture/blame/protocol.h"
#include "inspector/blame/difference.h"
#include "inspector/blame/dump.h"
#include "inspector/blame/follow.h"
#include "inspector/blame/named.h"
#include "inspector/blame/steps.h"

// Each pass that moves the pixel somewhere unforeseen costs a run.
enum {
    MAX_RUNS = 12
};

history history_create(const blame_request *request, const capture_request *launch)
{
    history past = {.request = request,
                    .launch = launch,
                    .comparing = request->against != NULL,
                    .detail = -1,
                    .dumped = json_array()};
    if (launch == &request->launch)
        past.picture = request->picture;
    return past;
}

static void forget_run(history *past)
{
    json_t **parts[] = {&past->images, &past->calls, &past->unseen, &past->named, &past->frame};
    for (size_t i = 0; i < PXI_COUNT(parts); i++) {
        json_decref(*parts[i]);
        *parts[i] = NULL;
    }
    past->unreadable = NULL;
    RELEASE(capture_result, &past->outcome);
}

void history_release(history *past)
{
    forget_run(past);
    free(past->probes.items);
    free(past->good_values);
    json_decref(past->dumped);
    output_folder_release(&past->dump_folder);
    free(past->dump_path);
}

bool history_add_probe(history *past, place wanted)
{
    bool is_new = past->probes.count < BLAME_MAX_PROBES;
    FOR_EACH (const place, probe, past->probes)
        is_new &= memcmp(probe, &wanted, sizeof wanted) != 0;
    if (is_new)
        LIST_ADD(past->probes, wanted);
    return is_new;
}

const json_t *history_image(const history *past, const json_t *owner)
{
    return json_object_get(json_array_get(past->images, (size_t)blame_integer(owner, "image")),
                           "image");
}

const json_t *history_sample(const json_t *point, const char *slot)
{
    const json_t *sample;
    BLAME_EACH (sample, point, "samples")
        if (blame_is(sample, "slot", slot))
            return sample;
    return NULL;
}

json_t *history_state(const json_t *call)
{
    json_t *state = json_loads(json_get_text(call, "state"), 0, NULL);
    return state ? state : json_object();
}

// A frame may have very many calls, so their states stay text until one is needed.
static void complete_call(const history *past, json_t *call, const record *received,
                          symbolizer *symbols)
{
    json_set_text(call, "state", received->string_count > 1 ? received->strings[1] : "{}");
    json_t *callers = json_array();
    for (size_t i = 2; i < received->string_count; i++)
        json_array_append_new(
            callers,
            schema_write(&code_symbol_schema, symbolizer_lookup(symbols, received->strings[i])));
    json_object_set_new(call, "stack", callers);
    if (past->comparing) {
        json_t *state = history_state(call);
        json_object_set_new(call, "fingerprint", json_integer(blame_fingerprint(state)));
        json_decref(state);
    }
}

static bool receive(void *context, record *received, symbolizer *symbols, pxi_error *error)
{
    history *past = context;
    char *text = text_as_utf8(received->string_count ? received->strings[0] : "");
    json_t *entry = json_loads(text, 0, NULL);
    free(text);
    bool accepted = true;
    if (!json_is_object(entry)) {
        accepted = pxi_fail(error, "the program sent a damaged record");
    } else if (received->type == BLAME_RECORD_IMAGE) {
        json_array_append(past->images, entry);
    } else if (received->type == BLAME_RECORD_CALL) {
        complete_call(past, entry, received, symbols);
        json_array_append(past->calls, entry);
    } else if (received->type == BLAME_RECORD_UNSEEN) {
        json_array_append(past->unseen, entry);
    } else if (received->type == BLAME_RECORD_NAMED) {
        json_array_append(past->named, entry);
    } else if (received->type == BLAME_RECORD_FRAME && !past->frame) {
        past->frame = json_incref(entry);
    } else if (received->type == BLAME_RECORD_DUMP) {
        accepted = blame_dump_receive(past, entry, received, error);
    }
    json_decref(entry);
    return accepted;
}

// Tells the hook what to watch. Only the first run saves a dump, but each describes its call.
static char *plan_variable(const history *past, bool dumps)
{
    const blame_request *request = past->request;
    long dump_call = dumps ? (long)request->dump_call : -1;
    bool has_steps = history_has_steps(past);
    char *plan =
        must_format(BLAME_ENV_PLAN "=%ld %u %u %u %ld %ld %ld %ld %d",
                    has_steps ? BLAME_SOUGHT_FRAME : (long)request->frame,
                    has_steps ? past->picture.surface : request->surface, request->x, request->y,
                    past->width, past->height, past->runs == 0 ? dump_call : -1,
                    past->detail < 0 ? dump_call : past->detail, past->comparing);
    FOR_EACH (const place, probe, past->probes)
        text_append(&plan, " %ld %ld %ld", probe->image, probe->x, probe->y);
    return plan;
}

// A program may use both APIs, and on Vulkan one batch may run on past the end of the frame.
static void keep_what_the_frame_has(history *past)
{
    json_t **lists[] = {&past->images, &past->named, &past->calls, &past->unseen};
    for (size_t list = 0; past->frame && list < PXI_COUNT(lists); list++) {
        // A change that is put down to no call has the index of the next one.
        long end = blame_integer(past->frame, "calls") + (lists[list] != &past->calls);
        json_t *kept = json_array(), *entry;
        size_t i;
        json_array_foreach (*lists[list], i, entry)
            if (json_get_flag(entry, "vulkan") == history_is_vulkan(past) &&
                blame_integer(entry, "index") < end)
                json_array_append(kept, entry);
        json_decref(*lists[list]);
        *lists[list] = kept;
    }
}

static void run_once(history *past, pxi_error *error)
{
    forget_run(past);
    past->images = json_array();
    past->calls = json_array();
    past->unseen = json_array();
    past->named = json_array();

    const blame_request *request = past->request;
    bool is_under_test = past->launch != request->against;
    string_list environment = {0};
    string_list_add_all(&environment, past->launch->environment);
    string_list_take(&environment, plan_variable(past, request->dump && is_under_test));
    string_list_take(&environment, must_format(BLAME_ENV_IMAGE "=%s", or_empty(request->image)));
    string_list_take(&environment,
                     must_format(BLAME_ENV_GOOD_VALUES "=%s", or_empty(past->good_values)));
    char *folder =
        request->folder && is_under_test ? must_format("%s/frame", request->folder) : NULL;
    capture_request launch = *past->launch;
    launch.folder = folder;
    const struct capture_range frame = {request->frame, request->frame};
    const capture_options to_play = blame_options_to_play(past);
    launch.frames = &frame;
    if (history_has_steps(past)) {
        launch.options = &to_play;
        launch.frames = NULL;
        launch.sought = &past->picture.place;
    }
    launch.environment = environment.items;
    launch.extension = BLAME_EXTENSION;
    launch.on_record = receive;
    launch.context = past;
    if (past->runs > 0 || past->has_looked_ahead) // the first run has shown the program's output
        launch.output = OUTPUT_TO_LOG;
    past->status = capture_run(&launch, &past->outcome, error);
    keep_what_the_frame_has(past);
    past->runs++;
    free(folder);
    string_list_release(&environment);
}

static bool check_frame(history *past, pxi_error *error)
{
    const blame_request *request = past->request;
    // A run that failed before it got there has its own reason.
    bool got_there = past->frame || past->outcome.last_played.place.count > 0;
    if (history_has_steps(past) && past->status != EXIT_ERROR && got_there &&
        !blame_check_picture(past, error))
        past->status = EXIT_ERROR;
    if (!past->frame && past->status == EXIT_PASSED)
        past->status = cannot_check(error, "surface %u did not draw frame %u", request->surface,
                                    request->frame);
    if (past->frame && past->status != EXIT_ERROR && request->image &&
        !blame_choose_image(past, error))
        past->status = EXIT_ERROR;
    if (!past->frame || past->status == EXIT_ERROR)
        return false;
    const char *whole = request->image ? "image" : "frame";
    past->width = blame_integer(past->frame, "width");
    past->height = blame_integer(past->frame, "height");
    if (request->x >= past->width || request->y >= past->height)
        past->status = cannot_check(
            error, "%u,%u is outside the %ldx%ld %s, whose last pixel is %ld,%ld", request->x,
            request->y, past->width, past->height, whole, past->width - 1, past->height - 1);
    else if (!json_object_get(past->frame, "value"))
        past->status = cannot_check(error, "the %s's pixels cannot be read", whole);
    return past->status != EXIT_ERROR;
}

bool history_record(history *past, pxi_error *error)
{
    if (history_has_steps(past) && !blame_find_picture(past, error))
        return false;
    for (int run = 0; run < MAX_RUNS; run++) {
        run_once(past, error);
        if (!check_frame(past, error))
            return false;
        if (past->request->dump_only || !history_follow(past))
            break;
    }
    return true;
}
