#include "inspector/blame/text.h"

#include "inspector/blame/describe.h"
#include "inspector/blame/summary.h"

enum {
    BRIEF_WRITES = 8,
    BRIEF_REJECTED = 4,
    NAMES_SHOWN = 6,
    DIFFERENCES_SHOWN = 20,
    CALLERS_SHOWN = 3
};

typedef struct printer {
    FILE *stream;
    const char *indent;
    bool brief;
} printer;

// Prints with '?' for control characters, so that a program's labels cannot steer the terminal.
#define say(out, ...) say_and_free(out, must_format(__VA_ARGS__))

static void say_and_free(const printer *out, char *text)
{
    for (const char *letter = text; *letter; letter++)
        fputc(iscntrl((unsigned char)*letter) ? '?' : *letter, out->stream);
    free(text);
}

static void say_value(const printer *out, const json_t *value, const char *sample_type)
{
    if (json_array_size(value) == 4 && *sample_type && strcmp(sample_type, "integer") != 0) {
        double rgba[4];
        for (size_t i = 0; i < 4; i++)
            rgba[i] = json_measure_value(json_array_get(value, i));
        terminal_swatch(out->stream, rgba,
                        strcmp(sample_type, "unorm8") == 0    ? 8
                        : strcmp(sample_type, "unorm16") == 0 ? 16
                                                              : 32);
    }
    say_and_free(out, blame_format(value));
}

static void start_line(const printer *out, const char *label)
{
    fprintf(out->stream, "\n%s      %-8s ", out->indent, label);
}

static void say_change(const printer *out, const json_t *attachment, const char *sample_type)
{
    if (json_get_flag(attachment, "changed")) {
        say_value(out, json_object_get(attachment, "before"), sample_type);
        say(out, " -> ");
    } else {
        say(out, "stays ");
    }
    say_value(out, json_object_get(attachment, "after"), sample_type);
}

static void say_heading(const printer *out, const json_t *write)
{
    bool quiet = json_is_array(json_object_get(write, "changed")) &&
                 json_array_size(json_object_get(write, "changed")) == 0;
    fprintf(out->stream, "\n%s  %s", out->indent,
            terminal_style(out->stream,
                           quiet && !json_object_get(write, "reason") ? STYLE_DIM : STYLE_BOLD));
    say(out, "#%-2ld %s", blame_integer(write, "index"), json_get_text(write, "call"));
    fputs(terminal_style(out->stream, STYLE_PLAIN), out->stream);
    const char *key, *separator = "";
    const json_t *value;
    say(out, "(");
    json_object_foreach (json_object_get(json_object_get(write, "state"), "arguments"), key,
                         value) {
        bool obvious = strcmp(key, "mode") == 0 || strcmp(key, "mask") == 0;
        say(out, "%s%s%s", separator, obvious ? "" : key, obvious ? "" : " ");
        say_value(out, value, "");
        separator = ", ";
    }
    say(out, ")");
    if (*json_get_text(write, "group"))
        say(out, " in %s", json_get_text(write, "group"));
    if (json_object_get(write, "reason"))
        say(out, "  (rejected: %s)", json_get_text(write, "reason"));
    else if (quiet)
        say(out, json_get_flag(write, "uncertain") ? "  (no change; may have missed the pixel)"
                                                   : "  (no change)");
}

static void say_callers(const printer *out, const json_t *write)
{
    bool reached_main = false;
    for (size_t i = 0; !reached_main && i < (out->brief ? 1 : CALLERS_SHOWN); i++) {
        const json_t *stored = json_array_get(json_object_get(write, "stack"), i);
        if (!stored || (i > 0 && !json_object_get(stored, "line")))
            break;
        code_symbol caller = {0};
        json_t *copy = json_deep_copy(stored); // reading removes the keys
        (void)schema_read(&code_symbol_schema, &caller, copy, &(pxi_error){""});
        json_decref(copy);
        start_line(out, i ? "" : "from");
        say_and_free(out, symbol_describe(&caller));
        reached_main = text_equals(caller.function, "main");
        RELEASE(code_symbol, &caller);
    }
}

static void say_target(const printer *out, const json_t *write)
{
    const json_t *target = json_object_get(write, "target"), *attachment;
    if (target && !json_get_flag(target, "on_screen")) {
        start_line(out, json_object_get(write, "reason") ? "target" : "into");
        say(out, "%s at %ld,%ld of %ldx%ld %s", json_get_text(target, "description"),
            blame_integer(write, "x"), blame_integer(write, "y"), blame_integer(target, "width"),
            blame_integer(target, "height"), json_get_text(target, "format"));
        if (json_object_get(target, "samples"))
            say(out, ", %ld samples", blame_integer(target, "samples"));
        if (json_get_flag(write, "assumed"))
            say(out, " (position assumed)");
    }
    BLAME_EACH (attachment, write, "attachments") {
        const char *slot = json_get_text(attachment, "attachment");
        const char *name = json_get_text(attachment, "description");
        bool main = strcmp(slot, json_get_text(target, "attachment")) == 0 &&
                    strcmp(name, json_get_text(target, "description")) == 0;
        bool shown = main || json_get_flag(attachment, "changed") ||
                     (!out->brief && strcmp(slot, "depth") == 0);
        if (json_object_get(write, "reason"))
            shown = json_get_flag(attachment, "changed");
        if (!shown || json_is_null(json_object_get(attachment, "after")))
            continue;
        start_line(out, main && json_is_array(json_object_get(write, "after")) ? "colour" : slot);
        say_change(out, attachment, main ? json_get_text(write, "sample_type") : "");
        if (!main && json_is_array(json_object_get(attachment, "after")))
            say(out, " in %s", name);
    }
}

static void say_write(const printer *out, const json_t *write)
{
    const json_t *read, *line, *suspect;
    say_heading(out, write);
    say_callers(out, write);
    say_target(out, write);
    if (json_object_get(write, "reason")) {
        start_line(out, "why");
        say(out, "%s", json_get_text(write, "text"));
    }
    BLAME_EACH (suspect, write, "suspects") {
        start_line(out, "suspect");
        say(out, "%s", json_get_text(suspect, "text"));
    }
    BLAME_EACH (read, write, "reads") {
        start_line(out, "reads");
        say(out, "%s", json_get_text(read, "description"));
        if (blame_is(read, "position", "unknown"))
            say(out, " (not followed: blame a pixel of it with --image)");
        else
            say(out, " at %ld,%ld%s", blame_integer(read, "x"), blame_integer(read, "y"),
                blame_is(read, "position", "assumed") ? " (position assumed)" : "");
    }
    BLAME_EACH (line, out->brief ? NULL : write, "summary") {
        start_line(out, line_index ? "" : "state");
        say(out, "%s", json_string_value(line));
    }
}

static bool has_uncertain(const json_t *unchanged)
{
    bool found = false;
    for (size_t i = 0; i < json_array_size(unchanged); i++)
        found |= json_get_flag(json_array_get(unchanged, i), "uncertain");
    return found;
}

static void say_writes(const printer *out, const json_t *document)
{
    const json_t *lists[] = {json_object_get(document, "writes"),
                             json_object_get(document, "unchanged")};
    size_t changes = json_array_size(lists[0]), left = changes + json_array_size(lists[1]);
    const char *image = json_get_text(json_object_get(document, "image"), "description");
    say(out, "%sPixel %ld,%ld of %s%sframe %ld", out->indent, blame_integer(document, "x"),
        blame_integer(document, "y"), image, *image ? " after " : "",
        blame_integer(document, "frame"));
    if (json_object_get(document, "shot"))
        say(out, " (shot %s)", json_get_text(document, "shot"));
    fputs(" is ", out->stream);
    say_value(out, json_object_get(document, "value"), json_get_text(document, "sample_type"));
    if (json_is_false(json_object_get(document, "complete")))
        say(out, ". Its history is incomplete, with %zu known write%s among %ld calls", changes,
            plural(changes), blame_integer(document, "calls"));
    else if (changes)
        say(out, ", after %zu write%s among %ld calls", changes, plural(changes),
            blame_integer(document, "calls"));
    else if (has_uncertain(lists[1]))
        say(out, ". None of %ld calls is known to have changed it",
            blame_integer(document, "calls"));
    else
        say(out, ". It had that value before the frame, and none of %ld calls changed it",
            blame_integer(document, "calls"));
    if (out->brief && left > BRIEF_WRITES)
        fprintf(out->stream, "\n%s  ... %zu earlier", out->indent, left - BRIEF_WRITES);
    for (size_t taken[2] = {0, 0}; left > 0; left--) {
        const json_t *write = json_array_get(lists[0], taken[0]);
        const json_t *other = json_array_get(lists[1], taken[1]);
        bool second =
            !write || (other && blame_integer(other, "index") < blame_integer(write, "index"));
        taken[second]++;
        if (!out->brief || left <= BRIEF_WRITES)
            say_write(out, second ? other : write);
    }
    fputc('\n', out->stream);
}

static void say_rejected(const printer *out, const json_t *document)
{
    const json_t *rejected = json_object_get(document, "rejected"), *untried;
    size_t count = json_array_size(rejected);
    size_t first = out->brief && count > BRIEF_REJECTED ? count - BRIEF_REJECTED : 0;
    if (count) {
        say(out, "%s%zu draw%s covered the pixel and did not write it", out->indent, count,
            plural(count));
        if (first)
            fprintf(out->stream, "\n%s  ... %zu earlier", out->indent, first);
        for (size_t i = first; i < count; i++)
            say_write(out, json_array_get(rejected, i));
        fputc('\n', out->stream);
    }
    BLAME_EACH (untried, document, "untried") {
        const json_t *indices = json_object_get(untried, "indices");
        count = json_array_size(indices);
        say(out, "%sNot tried for rejection:", out->indent);
        for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
            say(out, "%s #%ld", i ? "," : "", (long)json_integer_value(json_array_get(indices, i)));
        if (count > NAMES_SHOWN)
            say(out, " and %zu more", count - NAMES_SHOWN);
        say(out, ", %sbecause %s", count > 1 ? "each " : "", json_get_text(untried, "why"));
        fputc('\n', out->stream);
    }
}

// Those that are known to have no effect come last, and get one line together.
static void say_idle_differences(const printer *out, const json_t *differences, size_t first)
{
    size_t count = json_array_size(differences);
    for (size_t i = first; i < count && i < first + NAMES_SHOWN; i++) {
        fputs(i == first ? "\nWithout effect on this pixel: " : ", ", out->stream);
        say(out, "%s", json_get_text(json_array_get(differences, i), "path"));
    }
    if (count > first + NAMES_SHOWN)
        say(out, " and %zu more", count - first - NAMES_SHOWN);
}

static void say_differences(const printer *out, const json_t *divergence)
{
    const json_t *differences = json_object_get(divergence, "differences");
    size_t count = json_array_size(differences);
    while (json_is_false(json_object_get(json_array_get(differences, count - 1), "matters")))
        count--;
    if (json_get_flag(divergence, "differed_before"))
        fputs("\nThe pixel differed before this call too, from an earlier frame.", out->stream);
    const char *unread =
        text_starts_with(json_get_text(divergence, "call"), "vk")
            ? "indirect commands, long arrays of descriptors, buffers that it reaches by address"
            : "vertices in client memory, display lists or glBegin, at storage buffers";
    if (count)
        fputs("\nWhat differs there:", out->stream);
    else
        fprintf(out->stream,
                "\nNo state that blame reads accounts for that. Look at %s, and at other texels "
                "that it reads.",
                unread);
    for (size_t i = 0; i < count && i < DIFFERENCES_SHOWN; i++) {
        const json_t *difference = json_array_get(differences, i);
        fputs("\n  ", out->stream);
        say(out, "%s", json_get_text(difference, "path"));
        if (json_object_get(difference, "sampler"))
            say(out, ", of %s", json_get_text(difference, "sampler"));
        start_line(out, "actual");
        say_value(out, json_object_get(difference, "actual"), "");
        start_line(out, "good");
        say_value(out, json_object_get(difference, "good"), "");
    }
    if (count > DIFFERENCES_SHOWN)
        fprintf(out->stream, "\n  ... %zu more in the JSON result", count - DIFFERENCES_SHOWN);
    say_idle_differences(out, differences, count);
}

static void say_divergence(const printer *out, const json_t *document)
{
    const printer brief = {out->stream, out->indent, true};
    const json_t *divergence = json_object_get(document, "divergence");
    const json_t *actual = json_object_get(divergence, "actual");
    const json_t *good = json_object_get(divergence, "good");
    fputs("\nIn the good run the pixel is ", out->stream);
    say_value(out, json_object_get(json_object_get(document, "against"), "value"),
              json_get_text(document, "sample_type"));
    if (blame_is(divergence, "kind", "upstream")) {
        say(out,
            ". They part ways before call %ld, in an image that it reads. Compare a pixel of "
            "that with --image:",
            blame_integer(actual, "index"));
        say_write(&brief, actual);
    } else if (json_is_object(actual)) {
        say(out, ". They part ways at call %ld%s:", blame_integer(actual, "index"),
            json_is_object(good) ? "" : ", which the good run does not make");
        say_write(&brief, actual);
    }
    if (json_is_object(good)) {
        fputs(json_is_object(actual) ? "\nThe good run has:"
                                     : ". They part ways at a call that only the good run makes:",
              out->stream);
        say_write(&brief, good);
    }
    if (json_is_object(actual) && json_is_object(good))
        say_differences(out, divergence);
    else if (!actual)
        fputs(json_is_null(divergence) ? ", and has the same history."
                                       : ". No call that was followed accounts for that: try an "
                                         "earlier frame, or where a pass filters, a pixel nearby.",
              out->stream);
    fputc('\n', out->stream);
}

static void say_dump(const printer *out, const json_t *dump)
{
    const json_t *file;
    say(out, "Saved in %s, after", json_get_text(dump, "folder"));
    say_heading(out, dump);
    BLAME_EACH (file, dump, "files") {
        char *name = blame_image_name(file);
        const char *problem = json_get_text(file, "problem");
        fputs("\n      ", out->stream);
        say(out, "%-28s %s%s%s", *problem ? "(not saved)" : json_get_text(file, "file"), name,
            *problem ? ": " : "", problem);
        free(name);
    }
    fputc('\n', out->stream);
}

void blame_print(const json_t *document, FILE *stream, const char *indent, bool brief)
{
    const printer out = {stream, indent, brief};
    const json_t *warning;
    if (brief && json_object_get(document, "error")) {
        say(&out, "%sNot explained: %s", indent, json_get_text(document, "error"));
        fputc('\n', stream);
    }
    if (json_object_get(document, "writes"))
        say_writes(&out, document);
    say_rejected(&out, document);
    if (json_object_get(document, "against"))
        say_divergence(&out, document);
    if (json_object_get(document, "dump"))
        say_dump(&out, json_object_get(document, "dump"));
    BLAME_EACH (warning, brief ? document : NULL, "warnings") {
        say(&out, "%s  Note: %s", indent, json_string_value(warning));
        fputc('\n', stream);
    }
}
