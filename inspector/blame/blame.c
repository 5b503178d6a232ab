#include "inspector/blame/blame.h"

#include "inspector/blame/against.h"
#include "inspector/blame/describe.h"
#include "inspector/blame/dump.h"
#include "inspector/blame/named.h"
#include "inspector/blame/steps.h"

// Gives whether there was nothing to warn of.
static bool add_warnings(history *past)
{
    bool complete = !past->unreadable && !past->incomplete;
    long last_gap = -1;
    size_t i;
    const json_t *change;
    json_array_foreach (past->unseen, i, change) {
        // One call that could not be followed leaves a gap in each of its targets.
        if (!json_get_flag(change, "followed") ||
            (json_object_get(change, "because") && blame_integer(change, "index") == last_gap))
            continue;
        last_gap = json_object_get(change, "because") ? blame_integer(change, "index") : last_gap;
        complete = false;
        char *name = blame_image_name(history_image(past, change));
        long index = blame_integer(change, "index");
        char when[48] = "after the last call";
        if (index < blame_integer(past->frame, "calls"))
            snprintf(when, sizeof when, "before call %ld", index);
        if (json_object_get(change, "because"))
            capture_warn(
                &past->outcome,
                "the history leaves out what call %ld, or those after it, wrote in %s, because %s",
                index, name, json_get_text(change, "because"));
        else
            capture_warn(&past->outcome,
                         "something that blame does not watch changed the pixel in %s %s", name,
                         when);
        free(name);
    }
    if (past->unreadable) {
        char *name = blame_image_name(past->unreadable);
        capture_warn(&past->outcome, "%s cannot be read back, so its writes are not shown", name);
        free(name);
    }
    if (past->incomplete)
        capture_warn(&past->outcome,
                     "the pixel leads to places that %u runs did not reach, so earlier "
                     "writes may be missing; is the frame the same in every run?",
                     past->runs);
    return complete;
}

// Keeps one entry for each cause.
static void add_untried(json_t *untried, const json_t *call, const json_t *point)
{
    json_t *why = json_object_get(point, "untried"), *index = json_object_get(call, "index"),
           *entry;
    size_t i = 0;
    while ((entry = json_array_get(untried, i)) && !json_equal(json_object_get(entry, "why"), why))
        i++;
    if (!entry)
        json_array_append_new(untried, json_pack("{s:O, s:[]}", "why", why, "indices"));
    json_t *indices = json_object_get(json_array_get(untried, i), "indices");
    if (json_array_get(indices, json_array_size(indices) - 1) != index)
        json_array_append(indices, index);
}

static void add_writes(history *past, json_t *document)
{
    json_t *writes = json_array(), *unchanged = json_array();
    json_t *rejected = json_array(), *untried = json_array();
    size_t i;
    const json_t *call, *point;
    json_array_foreach (past->calls, i, call) {
        BLAME_EACH (point, call, "points") {
            bool missed = json_get_flag(point, "missed");
            bool is_rejected = missed && json_object_get(point, "rejected");
            if (blame_is(point, "role", "write"))
                json_array_append_new(writes, history_describe(past, call, point));
            else if (json_object_get(point, "role") && !is_rejected)
                json_array_append_new(unchanged, history_describe(past, call, point));
            if (is_rejected)
                json_array_append_new(rejected, history_describe(past, call, point));
            else if (missed)
                add_untried(untried, call, point);
        }
    }
    json_set_number(document, "x", past->request->x);
    json_set_number(document, "y", past->request->y);
    json_object_set(document, "value", json_object_get(past->frame, "value"));
    json_object_set(document, "sample_type", json_object_get(past->frame, "sample_type"));
    json_object_set_new(document, "writes", writes);
    json_object_set_new(document, "unchanged", unchanged);
    json_object_set_new(document, "rejected", rejected);
    json_object_set_new(document, "untried", untried);
    json_object_set_new(document, "complete", json_boolean(add_warnings(past)));
}

static void add_run(history *past, json_t *document)
{
    const blame_request *request = past->request;
    bool has_steps = history_has_steps(past);
    const played_frame *played = past->frame ? &past->outcome.sought : &past->picture;
    const step *shot = steps_find_shot(&past->launch->options->steps, request->shot);
    json_set_number(document, "frame", has_steps ? played->index : request->frame);
    json_set_number(document, "surface", has_steps ? played->surface : request->surface);
    if (shot)
        json_set_text(document, "shot", shot->text);
    json_set_number(document, "runs", past->runs + past->has_looked_ahead);
    if (past->frame && request->image)
        json_object_set_new(document, "images", blame_list_images(past));
    if (!past->frame || past->status == EXIT_ERROR)
        return;
    if (request->image)
        json_object_set_new(document, "image", history_describe_image(past, past->frame));
    json_set_number(document, "width", (double)past->width);
    json_set_number(document, "height", (double)past->height);
    json_object_set(document, "calls", json_object_get(past->frame, "calls"));
    if (past->status == EXIT_PASSED)
        json_set_text(document, "status", "blamed");
    if (!past->request->dump_only)
        add_writes(past, document);
}

exit_status blame_run(const blame_request *request, capture_result *outcome, json_t *document,
                      pxi_error *error)
{
    *outcome = (capture_result){0};
    history past = history_create(request, &request->launch);
    if (request->dump && !blame_dump_prepare(&past, error)) {
        history_release(&past);
        return EXIT_ERROR;
    }
    bool recorded = history_record(&past, error);
    exit_status status = past.status;
    if (recorded && request->dump && !blame_dump_finish(&past, document, error))
        status = EXIT_ERROR;
    exit_status compared = EXIT_PASSED;
    if (recorded && status != EXIT_ERROR && request->against)
        compared = blame_against(&past, document, error);
    add_run(&past, document);
    if (compared == EXIT_FAILED && status == EXIT_PASSED)
        json_set_text(document, "status", "different");
    schema_write_fields(&capture_outcome_schema, &past.outcome, document);
    COPY(capture_result, outcome, &past.outcome);
    history_release(&past);
    return PXI_MAX(status, compared);
}

json_t *blame_explain(const blame_request *request)
{
    json_t *document = json_object();
    pxi_error error = {""};
    capture_result outcome;
    exit_status status = blame_run(request, &outcome, document, &error);
    // The test's result already has these keys, so its explanation need not repeat them.
    static const char *const repeated[] = {"status",   "failures", "reasons",
                                           "messages", "program",  "steps"};
    for (size_t i = 0; i < PXI_COUNT(repeated); i++)
        json_object_del(document, repeated[i]);
    if (status == EXIT_ERROR || !json_object_get(document, "writes")) {
        json_object_clear(document);
        json_set_text(document, "error",
                      status != EXIT_ERROR && outcome.reasons.count ? outcome.reasons.items[0]
                                                                    : error.message);
    }
    RELEASE(capture_result, &outcome);
    return document;
}
