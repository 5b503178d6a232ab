#include "inspector/results/findings.h"

enum {
    FAILING_SHOWN = 8,
    OTHERS_SHOWN = 3,
    BACKTRACE_SHOWN = 4,
    TEXT_SHOWN = 600,
    NOTE_SHOWN = 120
};

static const char *memory_tool_name(unsigned tool)
{
    return NAME_AT(tool, "valgrind", "asan", "lsan", "ubsan");
}

const char *memory_fault_name(unsigned kind)
{
    return NAME_AT(kind, "memory-error", "leak", "undefined-behaviour");
}

static ENUM_SCHEMA(message_type, message_type_name);
static ENUM_SCHEMA(memory_tool, memory_tool_name);
static ENUM_SCHEMA(memory_fault, memory_fault_name);
static ENUM_SCHEMA(budget_limit, budget_limit_name);

SCHEMA(code_symbol, {"module", VALUE(code_symbol, module)}, {"offset", VALUE(code_symbol, offset)},
       {"function", VALUE(code_symbol, function), IF_SET},
       {"file", VALUE(code_symbol, file), IF_SET},
       {"line", VALUE(code_symbol, line), ONLY_IF(code_symbol, has_line)});

SCHEMA(api_message, {"kind", NESTED(api_message, kind, message_type)},
       {"type", NESTED(api_message, type, message_type)}, {"text", VALUE(api_message, text)},
       {"frame", VALUE(api_message, frame)}, {"group", VALUE(api_message, group)},
       {"count", VALUE(api_message, count)}, {"fails", VALUE(api_message, fails)},
       {"allowed", VALUE(api_message, allowed), IF_SET}, {"id", VALUE(api_message, id), IF_SET},
       {"backtrace", LIST(api_message, backtrace, code_symbol),
        ONLY_IF(api_message, has_backtrace)},
       {"steady_count", VALUE(api_message, steady_count), ONLY_IF(api_message, has_steady_count)});

SCHEMA(memory_finding, {"tool", NESTED(memory_finding, tool, memory_tool)},
       {"text", VALUE(memory_finding, text)}, {"summary", VALUE(memory_finding, summary)},
       {"kind", NESTED(memory_finding, kind, memory_fault)});

SCHEMA(budget_check, {"limit", NESTED(budget_check, limit, budget_limit)},
       {"allowed", VALUE(budget_check, allowed)},
       {"measured", POINTER(budget_check, measured, double)},
       {"passed", VALUE(budget_check, passed)});

char *symbol_describe(const code_symbol *symbol)
{
    const char *library = basename(or_empty(symbol->module));
    if (symbol->function && symbol->file)
        return must_format("%s (%s:%u)", symbol->function, symbol->file, symbol->line);
    if (symbol->function)
        return must_format("%s (%s)", symbol->function, library);
    return must_format("%s+%s", library, or_empty(symbol->offset));
}

static void print_origin(FILE *stream, const api_message *message)
{
    const char *group = or_empty(message->group);
    fprintf(stream, "  %s%s%s%s in frame %u%s%s",
            terminal_style(stream, message->fails ? STYLE_BAD : STYLE_CAUTION),
            message->allowed ? "allowed " : "", message_type_name(message->type),
            terminal_style(stream, STYLE_PLAIN), message->frame, *group ? ", group " : "", group);
    if (message->count > 1)
        fprintf(stream, ", %" PRIu64 " times", message->count);
    fputs(": ", stream);
}

static void print_message(FILE *stream, const api_message *message)
{
    print_origin(stream, message);
    const char *text = or_empty(message->text);
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == '\n';
    fprintf(stream, "%.*s%s\n", length > TEXT_SHOWN ? TEXT_SHOWN : (int)length, text,
            length > TEXT_SHOWN ? "..." : "");
    for (size_t index = 0; index < message->backtrace.count && index < BACKTRACE_SHOWN; index++) {
        char *place = symbol_describe(&message->backtrace.items[index]);
        fprintf(stream, "      %s %s\n", index ? "by" : "at", place);
        free(place);
    }
}

// A driver's notices are left to the JSON. So are the allowed messages of a run that failed, which
// a reader would take for the cause.
static bool is_worth_showing(const api_message *message, bool passed)
{
    return message->fails ||
           (message->type != CAPTURE_MESSAGE_OTHER && (passed || !message->allowed));
}

void note_print(FILE *stream, const char *text, size_t others)
{
    size_t length = strcspn(text, "\r\n"), shown = PXI_MIN(length, NOTE_SHOWN);
    while (shown && (text[shown] & 0xc0) == 0x80) // inside a character
        shown--;
    for (size_t i = 0; i < shown; i++)
        fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], stream);
    fputs(text[shown + strspn(text + shown, "\r\n")] ? "..." : "", stream);
    if (others)
        fprintf(stream, " (and %zu more in the JSON result)", others);
    fputc('\n', stream);
}

// Returns whether some message was worth the line.
static bool print_in_one_line(FILE *stream, const message_list *messages)
{
    FOR_EACH (const api_message, message, *messages) {
        if (!is_worth_showing(message, true))
            continue;
        print_origin(stream, message);
        note_print(stream, or_empty(message->text), messages->count - 1);
        return true;
    }
    return false;
}

void messages_print(FILE *stream, const message_list *messages, bool passed)
{
    if (passed && print_in_one_line(stream, messages))
        return;
    size_t shown = 0;
    for (int failing = 1; failing >= 0; failing--) {
        FOR_EACH (const api_message, message, *messages) {
            if (message->fails == failing && shown < (failing ? FAILING_SHOWN : OTHERS_SHOWN) &&
                is_worth_showing(message, passed)) {
                print_message(stream, message);
                shown++;
            }
        }
    }
    size_t rest = messages->count - shown;
    if (rest)
        fprintf(stream, "  %zu %smessage%s in the JSON result\n", rest, shown ? "more " : "",
                rest == 1 ? " is" : "s are");
}
