#include "inspector/suite/file/placeholders.h"

#include "inspector/suite/file/yaml.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define FROM_ENVIRONMENT "env:"
// In a command to be shown, a variable's name replaces its value, between two of these marks.
#define MARK "\1"

static size_t name_length(const char *text)
{
    return strspn(text, LETTERS) ? strspn(text, LETTERS "0123456789-") : 0;
}

bool is_placeholder_name(const char *text)
{
    return *text && !text[name_length(text)];
}

// The length of the placeholder at `text`, with its braces, or 0.
static size_t placeholder_length(const char *text)
{
    if (*text != '{')
        return 0;
    bool variable = text_starts_with(text + 1, FROM_ENVIRONMENT);
    size_t length = variable ? strcspn(text + 1, "{}") : name_length(text + 1);
    return length && text[1 + length] == '}' ? length + 2 : 0;
}

char *placeholder_value(const placeholders *values, const char *name)
{
    const test_case *chosen = values->chosen;
    const node *matrix = chosen->test->matrix;
    for (size_t key = 0; matrix && key < matrix->count; key++)
        if (strcmp(matrix->keys[key]->text, name) == 0)
            return must_copy(matrix_value(chosen->test, chosen->combination, key));
    if (strcmp(name, "variant") == 0)
        return must_copy(values->variant);
    if (strcmp(name, "out") == 0 && values->out)
        return must_copy(values->names_variables ? MARK OUT_VARIABLE MARK : values->out);
    if (strcmp(name, "file") == 0 && chosen->asset)
        return must_format("%s%s", *chosen->asset == '-' ? "./" : "", chosen->asset);
    if (strcmp(name, "stem") != 0 || !chosen->asset)
        return NULL;
    const char *file = basename(chosen->asset), *dot = strrchr(file, '.');
    return must_have(strndup(file, dot && dot > file ? (size_t)(dot - file) : strlen(file)));
}

static void explain_unknown(const placeholders *values, const char *name, pxi_error *error)
{
    static const char *const built_in[] = {"out", "file", "stem", "variant"};
    const node *matrix = values->chosen->test->matrix;
    suggestion meant = {.typed = name};
    for (size_t index = 0; index < PXI_COUNT(built_in); index++)
        suggestion_offer(&meant, built_in[index]);
    for (size_t key = 0; matrix && key < matrix->count; key++)
        suggestion_offer(&meant, matrix->keys[key]->text);
    if (strcmp(name, "out") == 0)
        pxi_error_set(error, "{out} is only for the command and env of a 'run' test");
    else if (words_contain("file stem", name))
        pxi_error_set(error, "{%s} needs 'each', to say which files", name);
    else if (meant.best)
        pxi_error_set(error, "unknown placeholder {%s}; did you mean {%s}?", name, meant.best);
    else
        pxi_error_set(error,
                      "unknown placeholder {%s}; add it to 'matrix', or write {{%s}} for the text "
                      "itself",
                      name, name);
}

// `name` is NAME or NAME=DEFAULT.
static char *variable_value(const placeholders *values, char *name, pxi_error *error)
{
    char *fallback = name;
    strsep(&fallback, "=");
    const char *value = getenv(name);
    if (value)
        secrets_add(name, value);
    if (value && values->names_variables)
        return must_format(MARK "%s" MARK, name);
    value = value ? value : fallback ? fallback : values->rehearsal ? name : NULL;
    if (!value)
        pxi_error_set(error, "$%s is not set; set it, or give a default: {env:%s=VALUE}", name,
                      name);
    return value ? must_copy(value) : NULL;
}

static bool put_value(const placeholders *values, const char *text, size_t length, FILE *to,
                      pxi_error *error)
{
    char *name = must_have(strndup(text + 1, length - 2));
    bool variable = strchr(name, ':') != NULL;
    char *value = variable         ? variable_value(values, name + strlen(FROM_ENVIRONMENT), error)
                  : values->chosen ? placeholder_value(values, name)
                                   : NULL;
    bool known = value != NULL;
    if (known)
        fputs(value, to);
    else if (!variable && !values->chosen)
        pxi_error_set(error, "only {env:NAME} works here; write {{%s}} for the text itself", name);
    else if (!variable)
        explain_unknown(values, name, error);
    free(value);
    free(name);
    return known;
}

char *placeholders_fill(const placeholders *values, const char *text, pxi_error *error)
{
    text_builder builder;
    FILE *to = text_builder_open(&builder);
    bool ok = true;
    for (const char *at = text; ok && *at;) {
        size_t length = at > text && at[-1] == '$' ? 0 : placeholder_length(at);
        size_t inner = *at == '{' ? placeholder_length(at + 1) : 0;
        if (inner && at[inner + 1] == '}') {
            fwrite(at + 1, 1, inner, to);
            at += inner + 2;
        } else if (length) {
            ok = put_value(values, at, length, to, error);
            at += length;
        } else {
            fputc(*at++, to);
        }
    }
    char *filled = text_builder_finish(&builder);
    if (ok)
        return filled;
    free(filled);
    return NULL;
}

char *placeholders_escape(const char *text)
{
    char *escaped = must_allocate(2 * strlen(text) + 1, 1), *end = escaped;
    for (const char *at = text; *at;) {
        size_t length = placeholder_length(at);
        end += length ? sprintf(end, "{%.*s}", (int)length, at) : sprintf(end, "%c", *at);
        at += length ? length : 1;
    }
    return escaped;
}

char *placeholders_quote(const char *word)
{
    if (!strstr(word, MARK))
        return shell_quote(word);
    char *line = must_copy(""), *parts = must_copy(word), *rest = parts;
    for (bool is_name = false; rest; is_name = !is_name) {
        const char *part = strsep(&rest, MARK);
        bool is_plain_name = strspn(part, LETTERS) && !part[strspn(part, LETTERS "0123456789")];
        char *quoted = shell_quote(part);
        // With "?", a shell that lacks the variable says so, and runs no other program by mistake.
        if (is_name)
            text_append(&line, is_plain_name ? "\"${%s?}\"" : "\"$(printenv -- %s)\"",
                        is_plain_name ? part : quoted);
        else if (*part)
            text_append(&line, "%s", quoted);
        free(quoted);
    }
    free(parts);
    return line;
}
