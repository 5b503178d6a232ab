#include "inspector/capture/messages.h"

#include "inspector/capture/player.h"
#include "inspector/capture/receive.h"

// The strings of a message record.
enum {
    TEXT,
    ID,
    GROUP,
    BACKTRACE
};
enum {
    MAX_TEXT_LENGTH = 8192
};

static bool is_allowed(const capture *run, const record *received)
{
    const char *id = received->strings[ID];
    FOR_EACH (string, pattern, run->options->allowed_messages)
        if (capture_pattern_matches(*pattern, received->strings[TEXT]) ||
            (*id && capture_pattern_matches(*pattern, id)))
            return true;
    return false;
}

// The C library's start-up code says nothing about the fault, and is left out.
static void add_backtrace(capture *run, api_message *message, const record *received)
{
    message->has_backtrace = received->string_count > BACKTRACE;
    for (size_t i = BACKTRACE; i < received->string_count; i++) {
        if (strstr(received->strings[i], "/libc.so"))
            continue;
        const code_symbol *symbol = symbolizer_lookup(run->symbols, received->strings[i]);
        if (text_equals(symbol->function, "_start"))
            continue;
        code_symbol copy;
        COPY(code_symbol, &copy, symbol);
        LIST_ADD(message->backtrace, copy);
    }
}

static api_message *new_message(capture *run, const record *received, bool allowed, bool overflow)
{
    const struct capture_message_body *body = received->body;
    api_message *message = must_allocate(1, sizeof *message);
    *message = (api_message){
        .type = body->type,
        .kind = body->type <= CAPTURE_MESSAGE_PERFORMANCE ? body->type : CAPTURE_MESSAGE_OTHER,
        .group = text_as_utf8(overflow ? "" : received->strings[GROUP]),
        .frame = body->frame,
        .fails = !allowed && run->options->fail_on & MESSAGE_BIT(body->type),
        .allowed = allowed,
        .has_steady_count = run->request->warm_up > 0,
    };
    if (overflow) {
        message->text =
            must_format("more than %u different messages of this kind; the rest are counted here",
                        CAPTURE_MAX_MESSAGES);
        return message;
    }
    char *text = must_format("%.*s", MAX_TEXT_LENGTH, received->strings[TEXT]);
    message->text = text_as_utf8(text);
    free(text);
    message->id = text_unless_empty(received->strings[ID]);
    add_backtrace(run, message, received);
    return message;
}

// Several processes may send the same message. Past the limit for a type, one overflow entry at the
// end of the list counts the rest. Allowed messages have a limit of their own, so that they cannot
// crowd out one that fails.
static api_message *find_or_add(capture *run, const record *received)
{
    const struct capture_message_body *body = received->body;
    char *key = must_format("%u %.*s\n%s\n%s", body->type, MAX_TEXT_LENGTH, received->strings[TEXT],
                            received->strings[ID], received->strings[GROUP]);
    bool stands_for_many = body->slot == CAPTURE_MAX_MESSAGES;
    bool allowed = !stands_for_many && is_allowed(run, received);
    uint32_t *count = &run->message_counts[allowed][body->type];
    bool overflow = stands_for_many || (*count >= CAPTURE_MAX_MESSAGES &&
                                        !string_map_find(&run->messages_by_text, key));
    if (overflow)
        *strchr(key, ' ') = '\0';
    map_entry *entry = string_map_add(&run->messages_by_text, key);
    free(key);
    if (!entry->pointer) {
        entry->pointer = new_message(run, received, allowed && !overflow, overflow);
        LIST_ADD(run->messages, NULL);
        api_message **place = &run->messages.items[run->messages.count - 1 - run->overflow_count];
        memmove(place + 1, place, run->overflow_count * sizeof(api_message *));
        *place = entry->pointer;
        run->overflow_count += overflow;
        ++*count;
    }
    return entry->pointer;
}

bool messages_receive(capture *run, tested_program *from, const record *received)
{
    const struct capture_message_body *body = received->body;
    char slot[24];
    snprintf(slot, sizeof slot, "%u.%u", body->type, body->slot);
    map_entry *entry = string_map_add(&from->messages, slot);
    if (received->type == CAPTURE_RECORD_MESSAGE)
        entry->pointer = find_or_add(run, received);
    api_message *message = entry->pointer;
    if (!message || body->count > INT64_MAX - message->count)
        return run_give_up(run, "the program sent a count that belongs to no message");
    message->count += body->count;
    if (run->surfaces.count > 0 && !player_is_playing(run) &&
        capture_most_presented(run) >= run->played_count + run->request->warm_up)
        message->steady_count += body->count;
    return true;
}

void messages_finish(capture *run)
{
    for (size_t i = 0; i < run->messages.count; i++) {
        LIST_ADD(run->result->messages, *run->messages.items[i]);
        free(run->messages.items[i]);
    }
    free(run->messages.items);
    string_map_release(&run->messages_by_text);
}
