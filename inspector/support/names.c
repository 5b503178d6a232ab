#include "inspector/support/names.h"

#include "inspector/support/json.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

bool name_check(const char *name, pxi_error *error)
{
    json_t *text = json_string(name);
    json_decref(text);
    if (!text)
        return pxi_fail(error, "the name '%s' is not UTF-8; rename it", name);
    return pxi_is_inner_path(name) ||
           pxi_fail(error,
                    "'%s' cannot be a name: no part between slashes may be empty, '.' or '..', "
                    "or hold a control character",
                    name);
}

typedef struct folded {
    wchar_t *text; // in lower case, and ending in a slash, so that a folder sorts by its contents
    size_t index;
} folded;

static wchar_t *fold(const char *name)
{
    size_t size = strlen(name);
    wchar_t *text = must_allocate(size + 2, sizeof *text);
    size_t length = mbstowcs(text, name, size);
    if (length == (size_t)-1)
        for (length = 0; length < size; length++)
            text[length] = (unsigned char)name[length];
    for (size_t at = 0; at < length; at++)
        text[at] = (wchar_t)towlower((wint_t)text[at]);
    text[length] = L'/';
    return text;
}

static int by_folded_text(const void *first, const void *second)
{
    return wcscmp(((const folded *)first)->text, ((const folded *)second)->text);
}

bool names_collide(char *const *names, size_t count, bool as_folders, size_t pair[2])
{
    if (count < 2)
        return false;
    folded *all = must_allocate(count, sizeof *all);
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
    for (size_t index = 0; index < count; index++)
        all[index] = (folded){fold(names[index]), index};
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    qsort(all, count, sizeof *all, by_folded_text);
    bool found = false;
    for (const folded *a = all, *b = all + 1; !found && b < all + count; a++, b++) {
        found = wcsncmp(a->text, b->text, wcslen(a->text) + !as_folders) == 0;
        pair[a->index > b->index] = a->index;
        pair[a->index < b->index] = b->index;
    }
    for (size_t index = 0; index < count; index++)
        free(all[index].text);
    free(all);
    return found;
}

bool name_within(const char *name, const char *folder)
{
    return strcmp(name, folder) == 0 || pxi_path_below(name, folder);
}

bool name_matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_LEADING_DIR) == 0;
}

char *name_as_typed(const char *word)
{
    size_t length = strlen(word);
    return must_have(strndup(word, length - (length > 1 && word[length - 1] == '/')));
}

char *path_join(const char *folder, const char *path)
{
    while (strncmp(path, "./", 2) == 0 && path[2] && path[2] != '/')
        path += 2;
    if (*path == '/' || !*folder || strcmp(folder, ".") == 0)
        return must_copy(path);
    return must_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

char *path_stem(const char *path)
{
    return must_have(strndup(path, (size_t)(pxi_image_extension(path) - path)));
}

void must_add_path(pxi_paths *paths, const char *path)
{
    if (!pxi_paths_add(paths, path, NULL))
        free(must_have(NULL));
}

void paths_add_below(pxi_paths *paths, const char *folder, const pxi_paths *relative)
{
    for (size_t index = 0; index < relative->count; index++) {
        char *path = path_join(folder, relative->items[index]);
        must_add_path(paths, path);
        free(path);
    }
}

static int against_path(const void *path, const void *item)
{
    return strcmp(path, *(char *const *)item);
}

char **paths_find(const pxi_paths *paths, const char *path)
{
    return paths->count
               ? bsearch(path, paths->items, paths->count, sizeof *paths->items, against_path)
               : NULL;
}

void command_line_add(char **line, const char *word)
{
    command_line_add_quoted(line, word, shell_quote);
}

void command_line_add_quoted(char **line, const char *word, char *(*quote)(const char *word))
{
    char *quoted = quote(word);
    char *longer = must_format("%s%s%s", *line ? *line : "", *line ? " " : "", quoted);
    free(quoted);
    free(*line);
    *line = longer;
}

char *command_line_for(const char *prefix, const char *name)
{
    char *line = must_copy(prefix);
    if (*name == '-')
        command_line_add(&line, "--");
    command_line_add(&line, name);
    return line;
}
