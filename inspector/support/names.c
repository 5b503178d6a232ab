#include "inspector/support/names.h"

#include "inspector/support/support.h"

#include <ctype.h>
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

bool name_check_frame(const char *name, pxi_error *error)
{
    enum {
        LONGEST = 200
    };
    bool valid = text_is_utf8(name) && name[0] != '.' && strlen(name) <= LONGEST &&
                 !(text_starts_with(name, "frame-") && strspn(name + 6, "0123456789") >= 6);
    for (; valid && *name; name++)
        valid = *name != '/' && !iscntrl((unsigned char)*name);
    return valid || pxi_fail(error,
                             "a name is up to %d bytes of UTF-8 with no slash, no leading dot, and "
                             "not like a numbered frame's",
                             LONGEST);
}

// Outside ASCII, case is known only to a locale, which is slow to load.
static char *fold_unicode(const char *name)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
    size_t size = strlen(name) + 1;
    wchar_t *letters = must_allocate(size, sizeof *letters);
    char *text = must_allocate(size, MB_CUR_MAX);
    bool readable = mbstowcs(letters, name, size) != (size_t)-1;
    for (wchar_t *letter = letters; readable && *letter; letter++)
        *letter = (wchar_t)towlower((wint_t)*letter);
    if (!readable || wcstombs(text, letters, size * MB_CUR_MAX) == (size_t)-1)
        memcpy(text, name, size);
    free(letters);
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    return text;
}

char *name_folded(const char *name)
{
    char *text = must_copy(name);
    bool is_ascii = true;
    for (char *letter = text; *letter; letter++) {
        is_ascii &= isascii(*letter) != 0;
        *letter = (char)tolower((unsigned char)*letter);
    }
    char *folded = is_ascii ? must_copy(text) : fold_unicode(text);
    free(text);
    return folded;
}

typedef struct folded {
    char *text; // ends in a slash, so that a folder sorts by its contents
    size_t index;
} folded;

static int by_folded_text(const void *first, const void *second)
{
    return strcmp(((const folded *)first)->text, ((const folded *)second)->text);
}

bool names_collide(char *const *names, size_t count, bool as_folders, size_t pair[2])
{
    if (count < 2)
        return false;
    folded *all = must_allocate(count, sizeof *all);
    for (size_t index = 0; index < count; index++) {
        all[index] = (folded){name_folded(names[index]), index};
        text_append(&all[index].text, "/");
    }
    qsort(all, count, sizeof *all, by_folded_text);
    bool found = false;
    for (const folded *a = all, *b = all + 1; !found && b < all + count; a++, b++) {
        found = strncmp(a->text, b->text, strlen(a->text) + !as_folders) == 0;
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
