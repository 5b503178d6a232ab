// A capture's findings as text.
#include "inspector/capture/capture.h"

#include "inspector/support/terminal.h"

enum {
    FAILING_SHOWN = 8,
    OTHERS_SHOWN = 3,
    BACKTRACE_SHOWN = 4,
    TEXT_SHOWN = 600
};

static void print_message(const json_t *message, FILE *stream)
{
    const char *group = json_get_text(message, "group"), *text = json_get_text(message, "text");
    double count = json_get_number(message, "count");
    fprintf(stream, "  %s%s%s%s in frame %.0f%s%s",
            terminal_style(stream, json_get_flag(message, "fails") ? STYLE_BAD : STYLE_CAUTION),
            json_get_flag(message, "allowed") ? "allowed " : "", json_get_text(message, "type"),
            terminal_style(stream, STYLE_PLAIN), json_get_number(message, "frame"),
            *group ? ", group " : "", group);
    if (count > 1)
        fprintf(stream, ", %.0f times", count);
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == '\n';
    fprintf(stream, ": %.*s%s\n", length > TEXT_SHOWN ? TEXT_SHOWN : (int)length, text,
            length > TEXT_SHOWN ? "..." : "");
    const json_t *backtrace = json_object_get(message, "backtrace");
    for (size_t i = 0; i < json_array_size(backtrace) && i < BACKTRACE_SHOWN; i++) {
        char *place = symbol_describe(json_array_get(backtrace, i));
        fprintf(stream, "      %s %s\n", i ? "by" : "at", place);
        free(place);
    }
}

// Drivers' chatter is left to capture.json. So are the allowed messages of a run that failed, where
// they would be taken for the cause.
static bool is_worth_showing(const json_t *message, bool passed)
{
    return json_get_flag(message, "fails") ||
           (strcmp(json_get_text(message, "type"), "other") != 0 &&
            (passed || !json_get_flag(message, "allowed")));
}

// Those that fail come first.
static void print_messages(const json_t *messages, bool passed, FILE *stream)
{
    size_t i, shown = 0;
    const json_t *message;
    for (int failing = 1; failing >= 0; failing--) {
        json_array_foreach (messages, i, message) {
            if (json_get_flag(message, "fails") == failing &&
                shown < (failing ? FAILING_SHOWN : OTHERS_SHOWN) &&
                is_worth_showing(message, passed)) {
                print_message(message, stream);
                shown++;
            }
        }
    }
    size_t rest = json_array_size(messages) - shown;
    if (rest)
        fprintf(stream, "  %zu %smessage%s in the JSON result\n", rest, shown ? "more " : "",
                rest == 1 ? " is" : "s are");
}

void capture_print_findings(const json_t *document, FILE *stream)
{
    size_t i;
    const json_t *text;
    json_array_foreach (json_object_get(document, "warnings"), i, text)
        terminal_warn("%s", json_string_value(text));
    print_messages(json_object_get(document, "messages"), json_get_flag(document, "passed"),
                   stream);
    json_array_foreach (json_object_get(document, "reasons"), i, text)
        fprintf(stream, "%sFAIL%s %s: %s\n", terminal_style(stream, STYLE_BAD),
                terminal_style(stream, STYLE_PLAIN),
                json_string_value(json_array_get(json_object_get(document, "failures"), i)),
                json_string_value(text));
}
