// The list of API messages: each once, with its count, and whether it fails the run.
#include "inspector/capture/run.h"

#include "inspector/support/memory.h"

enum {
    TEXT,
    ID,
    GROUP,
    BACKTRACE
};
enum {
    MAX_TEXT_LENGTH = 8192
};

static const char *type_name(uint32_t type)
{
    static const char *const names[CAPTURE_MESSAGE_TYPE_COUNT] = {
        "error", "performance", "undefined", "deprecated", "portability", "warning", "other"};
    return names[type];
}

static const char *kind_name(uint32_t type)
{
    return type_name(type <= CAPTURE_MESSAGE_PERFORMANCE ? type : CAPTURE_MESSAGE_OTHER);
}

static bool is_allowed(const capture *run, const record *received)
{
    const setting *patterns = &run->options->of[OPTION_ALLOW_MESSAGE];
    for (size_t i = 0; i < patterns->count; i++)
        if (capture_pattern_matches(patterns->values[i].text, received->strings[TEXT]) ||
            (*received->strings[ID] &&
             capture_pattern_matches(patterns->values[i].text, received->strings[ID])))
            return true;
    return false;
}

static bool type_fails(const capture *run, uint32_t type)
{
    const char *list = settings_text(run->options, OPTION_FAIL_ON);
    return capture_kind_is_listed(list, type_name(type)) ||
           capture_kind_is_listed(list, kind_name(type)) ||
           (type == CAPTURE_MESSAGE_WARNING && capture_kind_is_listed(list, "error"));
}

// The C library's start-up code says nothing about the fault.
static json_t *backtrace_of(capture *run, const record *received)
{
    json_t *frames = json_array();
    for (size_t i = BACKTRACE; i < received->string_count; i++) {
        if (strstr(received->strings[i], "/libc.so"))
            continue;
        json_t *symbol = symbolizer_lookup(run->symbols, received->strings[i]);
        const char *function = json_get_text(symbol, "function");
        if (strcmp(function, "_start") != 0)
            json_array_append(frames, symbol);
        json_decref(symbol);
    }
    return frames;
}

static json_t *new_entry(capture *run, const record *received, bool allowed, bool overflow)
{
    const struct capture_message_body *body = received->body;
    char *text = overflow
                     ? must_format("more than %u different messages of this kind; the rest are "
                                   "counted here",
                                   CAPTURE_MAX_MESSAGES)
                     : must_format("%.*s", MAX_TEXT_LENGTH, received->strings[TEXT]);
    json_t *entry =
        json_pack("{s:s, s:s, s:o, s:I, s:o, s:i, s:b}", "kind", kind_name(body->type), "type",
                  type_name(body->type), "text", json_text(text), "frame", (json_int_t)body->frame,
                  "group", json_text(overflow ? "" : received->strings[GROUP]), "count", 0, "fails",
                  !allowed && type_fails(run, body->type));
    if (allowed)
        json_object_set_new(entry, "allowed", json_true());
    if (!overflow && *received->strings[ID])
        json_set_text(entry, "id", received->strings[ID]);
    if (!overflow && received->string_count > BACKTRACE)
        json_object_set_new(entry, "backtrace", backtrace_of(run, received));
    free(text);
    return entry;
}

// Several processes may say the same thing. Allowed messages have a limit of their own, so that no
// number of them can crowd out one that fails, and the entries that only count the rest stay last.
static json_t *find_or_add(capture *run, const record *received)
{
    const struct capture_message_body *body = received->body;
    char *key = must_format("%u %.*s\n%s\n%s", body->type, MAX_TEXT_LENGTH, received->strings[TEXT],
                            received->strings[ID], received->strings[GROUP]);
    bool stands_for_many = body->slot == CAPTURE_MAX_MESSAGES;
    bool allowed = !stands_for_many && is_allowed(run, received);
    uint32_t *count = &run->message_counts[allowed][body->type];
    bool overflow = stands_for_many ||
                    (*count >= CAPTURE_MAX_MESSAGES && !json_object_get(run->message_index, key));
    if (overflow)
        *strchr(key, ' ') = '\0';
    json_t *entry = json_object_get(run->message_index, key);
    if (!entry) {
        entry = new_entry(run, received, allowed && !overflow, overflow);
        json_object_set_nocheck(run->message_index, key, entry);
        json_array_insert_new(run->messages, json_array_size(run->messages) - run->overflow_entries,
                              entry);
        run->overflow_entries += overflow;
        ++*count;
    }
    free(key);
    return entry;
}

bool capture_add_message(capture *run, tested_program *from, const record *received)
{
    const struct capture_message_body *body = received->body;
    char slot[24];
    snprintf(slot, sizeof slot, "%u.%u", body->type, body->slot);
    if (received->type == CAPTURE_RECORD_MESSAGE)
        json_object_set(from->messages, slot, find_or_add(run, received));
    json_t *entry = json_object_get(from->messages, slot);
    json_t *count = json_object_get(entry, "count");
    if (!count || body->count > (uint64_t)(INT64_MAX - json_integer_value(count)))
        return capture_break(run, "the program sent a count that belongs to no message");
    json_integer_set(count, json_integer_value(count) + (json_int_t)body->count);
    uint32_t warm_up = run->request->warm_up;
    bool steady = run->surface_count > 0 && run->surfaces[0].presented >= warm_up;
    if (warm_up)
        json_set_number(entry, "steady_count",
                        json_get_number(entry, "steady_count") +
                            (steady ? (double)body->count : 0));
    return true;
}
