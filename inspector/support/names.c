#include "inspector/support/names.h"

#include "inspector/support/support.h"

#include <fnmatch.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

bool name_check(const char *name, pxi_error *error)
{
    if (!text_is_utf8(name))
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
