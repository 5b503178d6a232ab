#include "inspector/process/memory_reports.h"

enum {
    MOST_FINDINGS = 50
};

// The finding whose lines are being read.
typedef struct draft {
    bool is_open;
    memory_tool tool;
    char text[8192];
} draft;

static void open_finding(draft *current, memory_tool tool)
{
    current->is_open = true;
    current->tool = tool;
}

static void add_line(draft *current, const char *line)
{
    size_t used = strlen(current->text);
    if (current->is_open)
        snprintf(current->text + used, sizeof current->text - used, "%s", line);
}

static void close_finding(draft *current, memory_reports *found)
{
    char *text = current->text;
    if (current->is_open && found->findings.count < MOST_FINDINGS) {
        for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]);)
            text[--end] = '\0';
        memory_finding added = {current->tool, .text = text_as_utf8(text)};
        text[PXI_MIN(strcspn(text, "\n"), 300)] = '\0';
        char *lead_in = strstr(text, " allocated from:");
        if (lead_in)
            *lead_in = '\0';
        added.summary = text_as_utf8(text);
        added.kind = added.tool == MEMORY_LSAN || strstr(text, " lost in ") ? FAULT_LEAK
                     : added.tool == MEMORY_UBSAN ? FAULT_UNDEFINED_BEHAVIOUR
                                                  : FAULT_MEMORY_ERROR;
        LIST_ADD(found->findings, added);
    }
    current->is_open = false;
    *text = '\0';
}

// Skips "==PID==".
static const char *without_prefix(const char *line)
{
    size_t digits = text_starts_with(line, "==") ? strspn(line + 2, "0123456789") : 0;
    return digits && text_starts_with(line + 2 + digits, "==") ? line + digits + 4 : line;
}

reported_process *memory_find_process(const memory_reports *found, long id)
{
    for (size_t i = found->processes.count; i-- > 0;)
        if (found->processes.items[i].id == id)
            return &found->processes.items[i];
    return NULL;
}

// `text` starts with the process's number, perhaps after "==". What a process did may be spread
// over two files, read in any order.
static reported_process *process_of(memory_reports *found, const char *text)
{
    long id = strtol(text + strspn(text, "="), NULL, 10);
    if (!memory_find_process(found, id))
        LIST_ADD(found->processes, (reported_process){id, .parent = -1});
    return memory_find_process(found, id);
}

void memory_read_valgrind(memory_reports *found, FILE *stream)
{
    draft current = {0};
    char buffer[2048];
    bool finished = false;
    size_t before = found->findings.count;

    while (!finished && fgets(buffer, sizeof buffer, stream)) {
        const char *line = without_prefix(buffer);
        if (line != buffer)
            process_of(found, buffer)->started = true;
        line += *line == ' ';
        if (text_starts_with(line, "Command: ")) {
            text_set(&process_of(found, buffer)->command, line);
        } else if (text_starts_with(line, "Parent PID: ")) {
            process_of(found, buffer)->parent = strtol(line + strlen("Parent PID: "), NULL, 10);
        } else if (text_starts_with(line, VALGRIND_END)) {
            close_finding(&current, found);
        } else if (text_starts_with(line, VALGRIND_BEGIN)) {
            open_finding(&current, MEMORY_VALGRIND);
        } else if (text_starts_with(line, "ERROR SUMMARY: ")) {
            finished = true;
            process_of(found, buffer)->checked = true;
            // Valgrind's own count catches an error that came in a form that is not known here.
            if (!text_starts_with(line, "ERROR SUMMARY: 0 ") && found->findings.count == before)
                open_finding(&current, MEMORY_VALGRIND);
            add_line(&current, line);
        } else {
            add_line(&current, line);
        }
    }
    close_finding(&current, found);
}

// Whether a finding starts on this line. If so, sets its tool.
static bool finding_starts(const char *line, bool ubsan_only, memory_tool *tool)
{
    const char *undefined = strstr(line, ": runtime error: ");
    *tool = MEMORY_UBSAN;
    if (undefined && undefined > line && (!ubsan_only || isdigit((unsigned char)undefined[-1])))
        return true;
    bool leak =
        text_starts_with(line, "Direct leak of ") || text_starts_with(line, "Indirect leak of ");
    bool fault = text_starts_with(line, "ERROR: ") &&
                 !text_starts_with(line, "ERROR: LeakSanitizer: detected");
    *tool = leak ? MEMORY_LSAN : MEMORY_ASAN;
    return !ubsan_only && (leak || fault);
}

static bool finding_goes_on(const draft *current, const char *line)
{
    if (current->tool == MEMORY_ASAN)
        return !text_starts_with(line, "SUMMARY: ");
    return text_starts_with(line + strspn(line, " "), "#") || strstr(line, "note: ");
}

// Not every message of a sanitizer ends its line, so the next one's "==PID==" ends it too.
static bool read_sanitizer_message(char *buffer, char *rest, size_t size, FILE *stream)
{
    if (*rest)
        memcpy(buffer, rest, size);
    else if (!fgets(buffer, (int)size, stream))
        return false;
    char *next = (char *)without_prefix(buffer);
    while (*next && (next == buffer || without_prefix(next) == next))
        next++;
    snprintf(rest, size, "%s", next);
    *next = '\0';
    return true;
}

// These lines mean that something was found. They count by themselves if the finding came in a form
// that is not known here, or if a flood of output has swallowed UBSan's.
static bool tells_of_finding(const char *line)
{
    return text_starts_with(line, "SUMMARY: ") || text_starts_with(line, "ERROR: ");
}

void memory_read_sanitizer(memory_reports *found, FILE *stream, bool ubsan_only)
{
    draft current = {0};
    char buffer[2048], rest[sizeof buffer] = "", evidence[sizeof buffer] = "";

    while (read_sanitizer_message(buffer, rest, sizeof buffer, stream)) {
        const char *line = without_prefix(buffer);
        memory_tool tool;
        bool starts = finding_starts(line, ubsan_only, &tool);
        if (current.is_open && (starts || !finding_goes_on(&current, line)))
            close_finding(&current, found);
        if (!ubsan_only && tells_of_finding(line))
            snprintf(evidence, sizeof evidence, "%s", line);
        if (starts)
            open_finding(&current, tool);
        add_line(&current, text_starts_with(line, "ERROR: ") ? line + strlen("ERROR: ") : line);
        if (!ubsan_only && text_starts_with(line, "AddressSanitizer Init done"))
            process_of(found, buffer)->started = true;
        // LeakSanitizer's helper process writes this line. The thread number in it identifies the
        // checked process, whose main thread has the process's own number.
        if (!ubsan_only && text_starts_with(line, "Processing thread "))
            process_of(found, line + strlen("Processing thread "))->checked = true;
        if (!ubsan_only && text_starts_with(line, "LeakSanitizer has encountered a fatal error"))
            process_of(found, buffer)->failed = true;
    }
    close_finding(&current, found);
    if (*evidence && found->findings.count == 0) {
        open_finding(&current, strstr(evidence, "UndefinedBehavior") ? MEMORY_UBSAN : MEMORY_ASAN);
        add_line(&current, evidence);
        close_finding(&current, found);
    }
}
