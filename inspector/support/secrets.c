#include "inspector/support/secrets.h"

#include "inspector/support/support.h"

#include <pthread.h>

#define FREE_TEXT_KEYS "error reason output warnings messages memory profile explanation mask"
#define NAME_KEYS "kind type status failures tool renderer files matrix"

enum {
    SHORTEST_VALUE = 4,
    SHORTEST_PART = 8, // of a value that the start or the end of a text cuts through
};

typedef struct secret {
    char *name, *value;
    size_t length;
} secret;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static secret *secrets;
static size_t secret_count;

static void add_text(const char *name, const char *text, size_t length)
{
    if (length < SHORTEST_VALUE)
        return;
    for (size_t index = 0; index < secret_count; index++)
        if (secrets[index].length == length && memcmp(secrets[index].value, text, length) == 0)
            return;
    secrets = must_resize(secrets, secret_count + 1, sizeof *secrets);
    secrets[secret_count++] = (secret){must_copy(name), must_have(strndup(text, length)), length};
}

// Each line counts on its own, since a message may quote just one of them. So does the form that
// the value has between a shell's quotes.
void secrets_add(const char *name, const char *value)
{
    pthread_mutex_lock(&lock);
    add_text(name, value, strlen(value));
    if (strchr(value, '\'')) {
        char *quoted = shell_quote(value);
        add_text(name, quoted + 1, strlen(quoted) - 2);
        free(quoted);
    }
    for (const char *line = value; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        add_text(name, line, length);
        line += length;
    }
    pthread_mutex_unlock(&lock);
}

// How many bytes of the text, from `at` on, are this secret.
static size_t match(const secret *wanted, const char *text, size_t size, size_t at)
{
    size_t length = PXI_MIN(wanted->length, size - at);
    if ((length == wanted->length || length >= SHORTEST_PART) && text[at] == *wanted->value &&
        memcmp(text + at, wanted->value, length) == 0)
        return length;
    for (; at == 0 && length >= SHORTEST_PART; length--)
        if (memcmp(text, wanted->value + wanted->length - length, length) == 0)
            return length;
    return 0;
}

void secrets_write_hidden(FILE *stream, const char *text, size_t size)
{
    pthread_mutex_lock(&lock);
    size_t written = 0;
    for (size_t at = 0; secret_count && at < size;) {
        const secret *found = NULL;
        size_t longest = 0;
        for (const secret *each = secrets; each < secrets + secret_count; each++) {
            size_t length = match(each, text, size, at);
            found = length > longest ? each : found;
            longest = PXI_MAX(length, longest);
        }
        if (found) {
            fwrite(text + written, 1, at - written, stream);
            fprintf(stream, "${%s}", found->name);
            written = at + longest;
        }
        at += found ? longest : 1;
    }
    fwrite(text + written, 1, size - written, stream);
    pthread_mutex_unlock(&lock);
}

char *secrets_hidden(const char *text)
{
    text_builder hidden;
    secrets_write_hidden(text_builder_open(&hidden), text, strlen(text));
    return text_builder_finish(&hidden);
}

bool secrets_are_known(void)
{
    pthread_mutex_lock(&lock);
    bool any = secret_count > 0;
    pthread_mutex_unlock(&lock);
    return any;
}

text_role secrets_role_below(text_role outer, const char *key)
{
    if (outer == ROLE_NAME || words_contain(NAME_KEYS, key))
        return ROLE_NAME;
    return words_contain(FREE_TEXT_KEYS, key) ? ROLE_FREE_TEXT : outer;
}

void secrets_hide_in(json_t *value, text_role role)
{
    if (role == ROLE_NAME)
        return;
    if (role == ROLE_FREE_TEXT && json_is_string(value)) {
        char *hidden = secrets_hidden(json_string_value(value));
        char *clean = text_as_utf8(hidden); // a value may end in the middle of a character
        json_string_set_nocheck(value, clean);
        free(clean);
        free(hidden);
    }
    size_t index;
    const char *key;
    json_t *item;
    json_array_foreach (value, index, item)
        secrets_hide_in(item, role);
    json_object_foreach (value, key, item)
        secrets_hide_in(item, secrets_role_below(role, key));
}
