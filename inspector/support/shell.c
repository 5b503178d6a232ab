#include "inspector/support/shell.h"

#include "base/shell.h"
#include "inspector/support/support.h"

#define SPACES " \t\r\n"

static bool is_shell_operator(const char *word)
{
    size_t length = strcspn(word, SPACES);
    word += *word == '2' && word[1] == '>';
    return *word == '>' || (length <= 2 && strspn(word, "|&;<") >= length);
}

// Copies one word without its quotes, and returns what follows it, or NULL if a quote is open.
static const char *read_word(const char *at, char *word)
{
    char quote = 0;
    for (; *at && (quote || !strchr(SPACES, *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else if (*at == '\\' && quote != '\'' && at[1] && strchr(quote ? "\"\\" : "\"\\' ", at[1]))
            *word++ = *++at;
        else if (*at != '\\' || quote || at[1] != '\n')
            *word++ = *at;
    }
    *word = '\0';
    return quote ? NULL : at;
}

static const char *skip_spaces(const char *at)
{
    while (*at && (strchr(SPACES, *at) || strncmp(at, "\\\n", 2) == 0))
        at++;
    return at;
}

bool command_split(const char *line, string_list *words, pxi_error *error)
{
    char *word = must_allocate(strlen(line) + 1, 1);
    bool ok = true;
    for (const char *at = line; ok && *(at = skip_spaces(at));) {
        if (is_shell_operator(at))
            ok = pxi_fail(error,
                          "no shell runs this, so '%.*s' would not work; use a script, or "
                          "[sh, -c, \"...\"]",
                          (int)strcspn(at, SPACES), at);
        else if ((at = read_word(at, word)))
            string_list_add(words, word);
        else
            ok = pxi_fail(error, "a quote is not closed; close it, or give a list of words");
    }
    free(word);
    return ok;
}

char *shell_quote(const char *word)
{
    return must_have(pxi_shell_quote(word, NULL));
}

void command_line_add(char **line, const char *word)
{
    command_line_add_quoted(line, word, shell_quote);
}

void command_line_add_all(char **line, const string_list *words)
{
    FOR_EACH (char *const, word, *words)
        command_line_add(line, *word);
}

void command_line_add_quoted(char **line, const char *word, char *(*quote)(const char *word))
{
    char *quoted = quote(word);
    text_append(line, "%s%s", *line ? " " : "", quoted);
    free(quoted);
}

char *command_line_for(const char *prefix, const char *name)
{
    char *line = must_copy(prefix);
    if (*name == '-')
        command_line_add(&line, "--");
    command_line_add(&line, name);
    return line;
}
