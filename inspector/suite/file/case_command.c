#include "inspector/suite/file/case_command.h"

#include "inspector/suite/file/recipe.h"

// This cannot fail: recipe_make() has already checked that every placeholder has a value.
static string_list fill_words(const placeholders *values, const string_list *written)
{
    string_list filled = {0};
    FOR_EACH (char *const, word, *written)
        string_list_take(&filled, must_have(placeholders_fill(values, *word, NULL)));
    return filled;
}

// `to_show` keeps the names of variables in place of their values, for placeholders_quote().
static case_command fill_command(const recipe *self, const char *out, bool to_show)
{
    placeholders values = self->values;
    values.out = values.out && out ? out : values.out;
    values.names_variables = to_show;
    case_command filled = {.wrapper = fill_words(&values, &self->written.wrapper),
                           .subject = fill_words(&values, &self->written.subject)};
    string_list_add_all(&filled.wrapper, self->capture.wrapper.items);
    // Only the value of a variable has placeholders, and not its name.
    FOR_EACH (char *const, change, self->written.environment) {
        const char *equals = strchr(*change, '=');
        char *value = equals ? must_have(placeholders_fill(&values, equals + 1, NULL)) : NULL;
        string_list_take(&filled.environment,
                         equals ? must_format("%.*s=%s", (int)(equals - *change), *change, value)
                                : must_copy(*change));
        free(value);
    }
    return filled;
}

void case_command_release(case_command *self)
{
    string_list_release(&self->wrapper);
    string_list_release(&self->subject);
    string_list_release(&self->environment);
}

case_command case_command_of(const recipe *made, const char *out)
{
    return fill_command(made, out, false);
}

// `env` takes its options before any assignment.
static void add_surroundings(char **line, const char *folder, const string_list *changes)
{
    bool elsewhere = strcmp(folder, ".") != 0;
    if (elsewhere || changes->count)
        command_line_add(line, "env");
    if (elsewhere) {
        command_line_add(line, "-C");
        command_line_add(line, folder);
    }
    for (size_t index = 0; index < changes->count; index++) {
        if (strchr(changes->items[index], '='))
            continue;
        command_line_add(line, "-u");
        command_line_add(line, changes->items[index]);
    }
    for (size_t index = 0; index < changes->count; index++)
        if (strchr(changes->items[index], '='))
            command_line_add_quoted(line, changes->items[index], placeholders_quote);
}

static void add_shown_words(char **line, const string_list *words)
{
    FOR_EACH (char *const, word, *words)
        command_line_add_quoted(line, *word, placeholders_quote);
}

char *case_command_line(const recipe *made, const char *folder)
{
    case_command shown = fill_command(made, NULL, true);
    test_kind kind = made->values.chosen->test->kind;
    // The run's own {out} is gone when the command is pasted, so a subshell makes and names
    // another.
    char *line = kind == KIND_RUN ? must_copy("(export " OUT_VARIABLE "=\"$(mktemp -d)\"; "
                                              "echo \"images go to $" OUT_VARIABLE "\" >&2;")
                                  : NULL;
    add_surroundings(&line, folder, &shown.environment);
    if (kind == KIND_TRACE)
        string_list_add_all(&shown.wrapper, (char *[]){"apitrace", "replay", NULL});
    add_shown_words(&line, &shown.wrapper);
    add_shown_words(&line, &shown.subject);
    if (kind == KIND_RUN)
        text_append(&line, ")");
    case_command_release(&shown);
    return line;
}

char *case_command_wrapper(const recipe *made)
{
    case_command shown = fill_command(made, NULL, true);
    char *line = NULL;
    command_line_add_all(&line, &shown.wrapper);
    case_command_release(&shown);
    return line;
}
