#include "inspector/options/steps.h"

#include "base/utf8.h"
#include "capture/protocol.h"
#include "inspector/options/keysyms.h"

#include <ctype.h>

#define BLANKS " \t"
enum {
    LARGEST_COORDINATE = 32767, // X has 16 bits for one
    LAST_BUTTON = 9,
    MOST_NOTCHES = 1000,
    MOST_CHARACTERS = 4096,
    MOST_CHORD_KEYS = 8,
    LINE_SHOWN = 80, // bytes of a step in a message, which must have room for the reason
};

static const struct step_form {
    const char *words, *expected;
} forms[] = {
    [STEP_WAIT_FRAMES] = {"wait", "wait N, wait stable [N], wait change, wait output PATTERN or "
                                  "wait exit, where N is a number of frames from 1"},
    [STEP_WAIT_STABLE] = {"wait stable", "wait stable [N], where N is a number of frames from 1"},
    [STEP_WAIT_CHANGE] = {"wait change", "nothing after wait change"},
    [STEP_WAIT_OUTPUT] = {"wait output", "wait output PATTERN"},
    [STEP_WAIT_EXIT] = {"wait exit", "nothing after wait exit"},
    [STEP_SHOT] = {"shot", "shot NAME"},
    [STEP_KEY] = {"key", "one key or chord, such as key Return or key ctrl+s"},
    [STEP_KEY_DOWN] = {"keydown", "one key or chord, such as keydown Left"},
    [STEP_KEY_UP] = {"keyup", "one key or chord, such as keyup Left"},
    [STEP_TYPE] = {"type", "type TEXT"},
    [STEP_MOVE] = {"move", "move X,Y in whole pixels"},
    [STEP_CLICK] = {"click", "click X,Y in whole pixels, then perhaps left, middle or right, and "
                             "then perhaps double"},
    [STEP_DRAG] = {"drag", "drag X,Y X,Y in whole pixels, then perhaps left, middle or right"},
    [STEP_SCROLL] = {"scroll", "scroll N, from 1 to 1000 notches down or from -1 to -1000 up"},
    [STEP_RESIZE] = {"resize", "resize WxH, such as resize 800x600"},
};

// Each take_ function moves *rest past what it reads, and past the blanks before that.
static bool take_symbol(const char **rest, char symbol)
{
    const char *start = *rest + strspn(*rest, BLANKS);
    *rest = *start == symbol ? start + 1 : *rest;
    return *start == symbol;
}

static bool take_words(const char **rest, const char *words)
{
    const char *at = *rest;
    while (*words) {
        size_t length = strcspn(words, " ");
        at += strspn(at, BLANKS);
        if (strcspn(at, BLANKS) != length || strncmp(at, words, length) != 0)
            return false;
        at += length;
        words += length + (words[length] == ' ');
    }
    *rest = at;
    return true;
}

static bool take_number(const char **rest, uint32_t least, uint32_t most, uint32_t *number)
{
    const char *start = *rest + strspn(*rest, BLANKS);
    size_t digits = strspn(start, "0123456789");
    unsigned long long value = strtoull(start, NULL, 10);
    *rest = start + digits;
    *number = (uint32_t)value;
    return digits > 0 && value >= least && value <= most;
}

static bool take_point(const char **rest, step_point *point)
{
    return take_number(rest, 0, LARGEST_COORDINATE, &point->x) && take_symbol(rest, ',') &&
           take_number(rest, 0, LARGEST_COORDINATE, &point->y);
}

static bool at_end(const char *rest)
{
    return !rest[strspn(rest, BLANKS)];
}

// The left one, unless another is named or numbered.
static bool take_button(const char **rest, uint32_t *button)
{
    static const char *const names[] = {"left", "middle", "right"};
    for (*button = PXI_COUNT(names); *button > 0; --*button)
        if (take_words(rest, names[*button - 1]))
            return true;
    *button = 1;
    return !isdigit((unsigned char)(*rest)[strspn(*rest, BLANKS)]) ||
           take_number(rest, 1, LAST_BUTTON, button);
}

static bool take_notches(const char **rest, int32_t *notches)
{
    uint32_t count;
    bool up = take_symbol(rest, '-'), valid = take_number(rest, 1, MOST_NOTCHES, &count);
    *notches = !valid ? 0 : up ? -(int32_t)count : (int32_t)count;
    return valid;
}

static char *take_rest(const char **rest)
{
    const char *start = *rest + strspn(*rest, BLANKS), *end = *rest = start + strlen(start);
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    return must_have(strndup(start, (size_t)(end - start)));
}

// False if what follows the step's name does not have its form.
static bool take_operands(step *self, const char **rest)
{
    switch (self->kind) {
    case STEP_WAIT_STABLE:
        self->frames = STEP_STABLE_FRAMES;
        return at_end(*rest) || take_number(rest, 1, CAPTURE_MAX_FRAME, &self->frames);
    case STEP_WAIT_FRAMES:
        return take_number(rest, 1, CAPTURE_MAX_FRAME, &self->frames);
    case STEP_WAIT_CHANGE:
    case STEP_WAIT_EXIT:
        return true;
    case STEP_WAIT_OUTPUT:
    case STEP_SHOT:
        return *(self->text = take_rest(rest));
    case STEP_KEY:
    case STEP_KEY_DOWN:
    case STEP_KEY_UP:
        return *(self->text = take_rest(rest)) && !strpbrk(self->text, BLANKS);
    case STEP_TYPE:
        // Blanks after the first are part of the text.
        self->text = must_copy(*rest + (**rest != '\0'));
        *rest += strlen(*rest);
        return *self->text;
    case STEP_MOVE:
        return take_point(rest, &self->at);
    case STEP_CLICK:
        if (!take_point(rest, &self->at) || !take_button(rest, &self->button))
            return false;
        self->is_double = take_words(rest, "double");
        return true;
    case STEP_DRAG:
        return take_point(rest, &self->at) && take_point(rest, &self->to) &&
               take_button(rest, &self->button);
    case STEP_SCROLL:
        return take_notches(rest, &self->notches);
    case STEP_RESIZE:
        return take_number(rest, 1, LARGEST_COORDINATE, &self->width) && take_symbol(rest, 'x') &&
               take_number(rest, 1, LARGEST_COORDINATE, &self->height);
    }
    return false;
}

// The first character of each name may be a plus itself, as in "ctrl++".
static bool read_chord(step *self, pxi_error *error)
{
    bool known = true;
    for (const char *at = self->text; known && at;) {
        if (!*at || self->keysyms.count == MOST_CHORD_KEYS)
            return pxi_fail(error, "expected up to %d keys joined by +", MOST_CHORD_KEYS);
        size_t length = 1 + strcspn(at + 1, "+");
        char *name = must_have(strndup(at, length));
        uint32_t keysym = 0;
        known = keysym_of_name(name, &keysym, error);
        LIST_ADD(self->keysyms, keysym);
        free(name);
        at = at[length] ? at + length + 1 : NULL;
    }
    text_set(&self->text, NULL);
    return known;
}

static bool read_characters(step *self, pxi_error *error)
{
    for (const char *at = self->text; *at; at += pxi_character_length(at)) {
        if (!keysym_of_character(at))
            return pxi_fail(error, "the only control characters to type are newline and tab");
        if (self->keysyms.count == MOST_CHARACTERS)
            return pxi_fail(error, "one step types at most %d characters", MOST_CHARACTERS);
        LIST_ADD(self->keysyms, keysym_of_character(at));
    }
    return true;
}

// Compares the line's first word, and its first two, with the name of each step.
static const char *nearest_step(const char *line, bool two_words)
{
    line += strspn(line, BLANKS);
    size_t length = strcspn(line, BLANKS);
    if (two_words) {
        length += strspn(line + length, BLANKS);
        length += strcspn(line + length, BLANKS);
    }
    char *typed = must_have(strndup(line, PXI_MIN(length, LINE_SHOWN)));
    suggestion meant = {.typed = typed};
    for (size_t kind = 0; kind < PXI_COUNT(forms); kind++)
        if (two_words == (strchr(forms[kind].words, ' ') != NULL))
            suggestion_offer(&meant, forms[kind].words);
    free(typed);
    return meant.best;
}

static bool parse(step *self, const char *line, pxi_error *error)
{
    *self = (step){.line = must_copy(line)};
    if (!text_is_utf8(line))
        return pxi_fail(error, "a step must be UTF-8");
    // From the end, so that "wait stable" is tried before "wait".
    const char *rest = line;
    size_t place = PXI_COUNT(forms);
    while (place > 0 && !take_words(&rest, forms[place - 1].words))
        place--;
    self->kind = place ? (step_kind)(place - 1) : STEP_WAIT_FRAMES;
    if (!place || !take_operands(self, &rest) || !at_end(rest)) {
        const char *meant = self->kind == STEP_WAIT_FRAMES ? nearest_step(line, true) : NULL;
        meant = meant || place ? meant : nearest_step(line, false);
        if (meant)
            return pxi_fail(error, "unknown step; did you mean '%s'?", meant);
        if (place)
            return pxi_fail(error, "expected %s", forms[self->kind].expected);
        return pxi_fail(error, "unknown step; one starts with wait, shot, key, keydown, keyup, "
                               "type, move, click, drag, scroll or resize");
    }
    if (self->kind == STEP_SHOT)
        return name_check_frame(self->text, error);
    if (self->kind == STEP_TYPE)
        return read_characters(self, error);
    return self->kind < STEP_KEY || self->kind > STEP_KEY_UP || read_chord(self, error);
}

static void release(step *self)
{
    free(self->line);
    free(self->text);
    free(self->keysyms.items);
}

// Puts the line before the message that is already in `error`.
static bool fail_in(const char *line, pxi_error *error)
{
    int length = (int)strnlen(line, LINE_SHOWN);
    while (length > 0 && (line[length] & 0xc0) == 0x80)
        length--;
    return pxi_fail(error, "'%.*s%s': %s", length, line, line[length] ? "..." : "", error->message);
}

bool step_check_line(const char *line, pxi_error *error)
{
    step parsed;
    pxi_error unread;
    error = error ? error : &unread;
    bool valid = parse(&parsed, line, error) || fail_in(line, error);
    release(&parsed);
    return valid;
}

bool step_is_input(const step *self)
{
    return self->kind > STEP_SHOT;
}

const step *steps_first_input(const step_list *steps)
{
    FOR_EACH (const step, each, *steps)
        if (step_is_input(each))
            return each;
    return NULL;
}

const step *steps_find_shot(const step_list *steps, const char *name)
{
    const step *found = NULL;
    FOR_EACH (const step, each, *steps)
        if (each->kind == STEP_SHOT && (!name || strcmp(each->text, name) == 0))
            found = each;
    return found;
}

static void add_step(step_list *steps, const char *line)
{
    step parsed;
    parse(&parsed, line, &(pxi_error){0});
    LIST_ADD(*steps, parsed);
}

step_list steps_from_lines(char *const *lines)
{
    step_list steps = {0};
    for (; lines && *lines; lines++)
        add_step(&steps, *lines);
    return steps;
}

step_list steps_resolve(const settings *given)
{
    step_list steps = {0};
    FOR_EACH_VALUE (line, given, OPTION_STEP)
        add_step(&steps, line->text);
    return steps;
}

void steps_release(step_list *steps)
{
    FOR_EACH (step, each, *steps)
        release(each);
    free(steps->items);
    *steps = (step_list){0};
}

static bool claim_shot_name(string_map *taken, const step *shot, pxi_error *error)
{
    char *folded = name_folded(shot->text);
    map_entry *entry = string_map_add(taken, folded);
    free(folded);
    const char *earlier = entry->pointer;
    entry->pointer = shot->text;
    return !earlier ||
           pxi_fail(error, "an earlier shot is named '%s'%s", earlier,
                    strcmp(earlier, shot->text) ? ", and some file systems ignore case" : "");
}

bool steps_check(const step_list *steps, bool needs_shot, size_t *culprit, pxi_error *error)
{
    string_map shot_names = {0};
    bool valid = true, has_exited = false;
    for (size_t i = 0; valid && i < steps->count; i++) {
        const step *each = &steps->items[i];
        valid = each->kind == STEP_SHOT
                    ? claim_shot_name(&shot_names, each, error)
                    : !has_exited || pxi_fail(error, "only a shot can follow 'wait exit'");
        has_exited |= each->kind == STEP_WAIT_EXIT;
        if (!valid) {
            *culprit = i;
            fail_in(each->line, error);
        }
    }
    string_map_release(&shot_names);
    return valid && (!needs_shot || steps->count == 0 || steps_find_shot(steps, NULL) ||
                     pxi_fail(error, "no step saves a picture; add one such as 'shot end'"));
}
