#include "inspector/process/environment.h"

// `name` may be followed by "=VALUE".
static size_t position_of(const string_list *environment, const char *name)
{
    size_t length = strcspn(name, "="), i = 0;
    while (i < environment->count && (strncmp(environment->items[i], name, length) != 0 ||
                                      environment->items[i][length] != '='))
        i++;
    return i;
}

static void unset(string_list *environment, const char *name)
{
    size_t i = position_of(environment, name);
    if (i == environment->count)
        return;
    free(environment->items[i]);
    memmove(environment->items + i, environment->items + i + 1,
            (environment->count-- - i) * sizeof *environment->items);
}

string_list environment_with(char *const *changes)
{
    string_list environment = {list_grow(NULL, 0, sizeof(char *)), 0};
    string_list_add_all(&environment, environ);
    for (; changes && *changes; changes++) {
        unset(&environment, *changes);
        if (strchr(*changes, '='))
            string_list_add(&environment, *changes);
    }
    return environment;
}

const char *environment_get(const string_list *environment, const char *name)
{
    size_t i = position_of(environment, name);
    return i < environment->count ? environment->items[i] + strlen(name) + 1 : NULL;
}

void environment_set(string_list *environment, const char *name, const char *value)
{
    char *entry = value ? must_format("%s=%s", name, value) : NULL;
    unset(environment, name);
    if (entry)
        string_list_take(environment, entry);
}

void environment_prepend(string_list *environment, const char *name, const char *value)
{
    const char *old = environment_get(environment, name);
    char *joined = old && *old ? must_format("%s:%s", value, old) : must_copy(value);
    environment_set(environment, name, joined);
    free(joined);
}
