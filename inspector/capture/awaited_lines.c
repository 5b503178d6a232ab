#include "inspector/capture/awaited_lines.h"

#include "inspector/options/capture_options.h"

static void end_line(awaited_lines *self)
{
    self->line[self->length] = '\0';
    self->length = 0;
    size_t next = self->satisfied;
    while (next < self->steps->count && self->steps->items[next].kind != STEP_WAIT_OUTPUT)
        next++;
    if (next < self->steps->count && *self->line &&
        capture_pattern_matches(self->steps->items[next].text, self->line))
        self->satisfied = next + 1;
}

// Programs colour what they print to a terminal, with ESC, a bracket, numbers and a letter.
static bool is_part_of_escape(awaited_lines *self, char byte)
{
    escape_state before = self->escape;
    if (byte == '\033')
        self->escape = ESCAPE_BEGUN;
    else if ((before == ESCAPE_BEGUN && byte == '[') ||
             (before == ESCAPE_IN_SEQUENCE && byte >= ' ' && byte < '@'))
        self->escape = ESCAPE_IN_SEQUENCE;
    else
        self->escape = ESCAPE_NONE;
    return before != ESCAPE_NONE || self->escape != ESCAPE_NONE;
}

void awaited_lines_add(awaited_lines *self, const char *bytes, size_t size)
{
    for (const char *byte = bytes; byte < bytes + size; byte++) {
        bool escaped = is_part_of_escape(self, *byte);
        if (*byte == '\n' || *byte == '\r')
            end_line(self);
        else if (!escaped && *byte && self->length < sizeof self->line - 1)
            self->line[self->length++] = *byte;
    }
}
