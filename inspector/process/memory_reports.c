// Reads the text that Valgrind and the sanitizers write.
#include "inspector/process/memcheck.h"

#include "base/size.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FINDINGS = 50
};

typedef struct finding {
    const char *tool; // NULL between findings
    char text[8192];
} finding;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void add_line(finding *open, const char *line)
{
    size_t used = strlen(open->text);
    if (open->tool)
        snprintf(open->text + used, sizeof open->text - used, "%s", line);
}

static void close_finding(finding *open, memory_reports *found)
{
    if (open->tool && json_array_size(found->findings) < MOST_FINDINGS) {
        for (size_t end = strlen(open->text); end && isspace((unsigned char)open->text[end - 1]);)
            open->text[--end] = '\0';
        json_t *entry = json_pack("{s:s}", "tool", open->tool);
        json_set_text(entry, "text", open->text);
        open->text[PXI_MIN(strcspn(open->text, "\n"), 300)] = '\0';
        char *lead_in = strstr(open->text, " allocated from:");
        if (lead_in)
            *lead_in = '\0';
        json_set_text(entry, "summary", open->text);
        bool leak = strcmp(open->tool, "lsan") == 0 || strstr(open->text, " lost in ");
        json_set_text(entry, "kind",
                      leak                               ? "leak"
                      : strcmp(open->tool, "ubsan") == 0 ? "undefined-behaviour"
                                                         : "memory-error");
        json_array_append_new(found->findings, entry);
    }
    open->tool = NULL;
    *open->text = '\0';
}

// Without "==PID==".
static const char *without_prefix(const char *line)
{
    size_t digits = starts_with(line, "==") ? strspn(line + 2, "0123456789") : 0;
    return digits && starts_with(line + 2 + digits, "==") ? line + digits + 4 : line;
}

// `text` starts with the process's number, perhaps after "==". What a process did may be spread
// over two files, read in any order.
static json_t *process_of(memory_reports *found, const char *text)
{
    char number[24];
    snprintf(number, sizeof number, "%lu", strtoul(text + strspn(text, "="), NULL, 10));
    if (!json_object_get(found->processes, number))
        json_object_set_new(found->processes, number, json_object());
    return json_object_get(found->processes, number);
}

static void note_process(memory_reports *found, const char *text, const char *event)
{
    json_object_set_new(process_of(found, text), event, json_true());
}

void memory_read_valgrind(memory_reports *found, FILE *stream)
{
    finding open = {0};
    char buffer[2048];
    bool finished = false;
    size_t before = json_array_size(found->findings);

    while (!finished && fgets(buffer, sizeof buffer, stream)) {
        const char *line = without_prefix(buffer);
        if (line != buffer)
            note_process(found, buffer, "started");
        line += *line == ' ';
        if (starts_with(line, "Command: ")) {
            json_set_text(process_of(found, buffer), "command", line);
        } else if (starts_with(line, "Parent PID: ")) {
            buffer[strcspn(buffer, "\n")] = '\0';
            json_set_text(process_of(found, buffer), "parent", line + strlen("Parent PID: "));
        } else if (starts_with(line, VALGRIND_END)) {
            close_finding(&open, found);
        } else if (starts_with(line, VALGRIND_BEGIN)) {
            open.tool = "valgrind";
        } else if (starts_with(line, "ERROR SUMMARY: ")) {
            finished = true;
            note_process(found, buffer, "checked");
            // Its count is the last word, should an error have come in a form that we do not know.
            if (!starts_with(line, "ERROR SUMMARY: 0 ") &&
                json_array_size(found->findings) == before)
                open.tool = "valgrind";
            add_line(&open, line);
        } else {
            add_line(&open, line);
        }
    }
    close_finding(&open, found);
}

// The tool whose finding starts on this line, or NULL.
static const char *finding_starts(const char *line, bool ubsan_only)
{
    const char *undefined = strstr(line, ": runtime error: ");
    if (undefined && undefined > line && (!ubsan_only || isdigit((unsigned char)undefined[-1])))
        return "ubsan";
    if (ubsan_only)
        return NULL;
    if (starts_with(line, "Direct leak of ") || starts_with(line, "Indirect leak of "))
        return "lsan";
    return starts_with(line, "ERROR: ") && !starts_with(line, "ERROR: LeakSanitizer: detected")
               ? "asan"
               : NULL;
}

static bool finding_goes_on(const finding *open, const char *line)
{
    if (strcmp(open->tool, "asan") == 0)
        return !starts_with(line, "SUMMARY: ");
    return starts_with(line + strspn(line, " "), "#") || strstr(line, "note: ");
}

void memory_read_sanitizer(memory_reports *found, FILE *stream, bool ubsan_only)
{
    finding open = {0};
    char buffer[2048];

    while (fgets(buffer, sizeof buffer, stream)) {
        const char *line = without_prefix(buffer), *tool = finding_starts(line, ubsan_only);
        if (open.tool && (tool || !finding_goes_on(&open, line)))
            close_finding(&open, found);
        // Of a UBSan report lost in a flood of output, gcc's runtime still sends this line here.
        if (!ubsan_only && starts_with(line, "SUMMARY: ") && json_array_size(found->findings) == 0)
            tool = strstr(line, "UndefinedBehavior") ? "ubsan" : "asan";
        if (tool)
            open.tool = tool;
        add_line(&open, starts_with(line, "ERROR: ") ? line + strlen("ERROR: ") : line);
        if (!ubsan_only && starts_with(line, "AddressSanitizer Init done"))
            note_process(found, buffer, "started");
        // A helper process writes this line, and the main thread has the checked one's number.
        if (!ubsan_only && starts_with(line, "Processing thread "))
            note_process(found, line + strlen("Processing thread "), "checked");
        if (!ubsan_only && starts_with(line, "LeakSanitizer has encountered a fatal error"))
            note_process(found, buffer, "failed");
    }
    close_finding(&open, found);
}
