#include "golden/store.h"

#include "base/file.h"
#include "base/size.h"
#include "golden/portable.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define DIGITS "0123456789"
#define KNOWN_WRONG_MARK "~known-wrong"
#define VARIANT_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "._+-"

static const struct {
    char letter;
    const char *code;
} escapes[] = {{'@', "%40"}, {'~', "%7E"}, {'%', "%25"}};

static char escaped_letter(const char *text)
{
    for (size_t index = 0; index < PXI_COUNT(escapes); index++)
        if (strncmp(text, escapes[index].code, 3) == 0)
            return escapes[index].letter;
    return 0;
}

static bool is_alternative_mark(const char *text)
{
    return (text[0] == '~' && text[1] && !text[1 + strspn(text + 1, DIGITS)]) ||
           strcmp(text, KNOWN_WRONG_MARK) == 0;
}

bool pxi_check_variant(const char *variant, pxi_error *error)
{
    return (*variant && !variant[strspn(variant, VARIANT_LETTERS)]) ||
           pxi_fail(error, "a variant is named with letters, digits and . _ + -, not '%s'",
                    variant);
}

char *pxi_golden_file(const char *name, const char *variant, unsigned long alternative,
                      const char *extension, pxi_error *error)
{
    char *stem = pxi_allocate(strlen(name) + 1, 3, error);
    if (!stem)
        return NULL;
    const char *image = pxi_file_name(name);
    size_t folder_length = (size_t)(image - name);
    memcpy(stem, name, folder_length);
    char *end = stem + folder_length;
    for (; *image; image++) {
        if (*image == '@' || is_alternative_mark(image) || escaped_letter(image))
            end += sprintf(end, "%%%02X", *image);
        else
            *end++ = *image;
    }
    char number[24] = "";
    if (alternative == PXI_KNOWN_WRONG)
        strcpy(number, KNOWN_WRONG_MARK);
    else if (alternative)
        snprintf(number, sizeof number, "~%lu", alternative);
    char *plain =
        pxi_format_text(error, "%s%s%s%s%s", stem, *variant ? "@" : "", variant, number, extension);
    char *file = plain ? pxi_portable_path(plain, error) : NULL;
    free(plain);
    free(stem);
    return file;
}

// The name and the variant share one allocation.
bool pxi_golden_parse(pxi_golden *golden, const char *file, pxi_error *error)
{
    char *name = pxi_plain_path(file, error);
    if (!name)
        return false;
    name[pxi_image_extension(name) - name] = '\0';
    *golden = (pxi_golden){.file = file, .name = name, .variant = ""};
    char *image = name + (pxi_file_name(name) - name), *mark = strrchr(image, '~');
    if (mark && mark > image && is_alternative_mark(mark)) {
        golden->alternative = strcmp(mark, KNOWN_WRONG_MARK) == 0
                                  ? PXI_KNOWN_WRONG
                                  : PXI_MIN(strtoul(mark + 1, NULL, 10), ULONG_MAX / 2);
        *mark = '\0';
    }
    mark = strrchr(image, '@');
    if (mark && mark > image && pxi_check_variant(mark + 1, NULL)) {
        golden->variant = mark + 1;
        *mark = '\0';
    }
    char *end = image;
    for (; *image; end++) {
        char letter = escaped_letter(image);
        *end = letter ? letter : *image;
        image += letter ? 3 : 1;
    }
    *end = '\0';
    return true;
}

static int in_order(const void *first, const void *second)
{
    const pxi_golden *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->variant, b->variant);
    return order ? order : (a->alternative > b->alternative) - (a->alternative < b->alternative);
}

bool pxi_store_open(pxi_store *store, const char *folder, const pxi_listing *listing,
                    pxi_error *error)
{
    *store = (pxi_store){.folder = pxi_format_text(error, "%s", folder)};
    bool absent = access(folder, F_OK) != 0 && errno == ENOENT;
    if (!store->folder || (!absent && !pxi_list_files(folder, listing, &store->files, error)) ||
        !(store->goldens = pxi_allocate(store->files.count + 1, sizeof(pxi_golden), error)))
        return false;
    for (; store->count < store->files.count; store->count++)
        if (!pxi_golden_parse(&store->goldens[store->count], store->files.items[store->count],
                              error))
            return false;
    qsort(store->goldens, store->count, sizeof(pxi_golden), in_order);
    return true;
}

void pxi_store_close(pxi_store *store)
{
    for (size_t index = 0; index < store->count; index++)
        free(store->goldens[index].name);
    free(store->goldens);
    pxi_paths_release(&store->files);
    free(store->folder);
    *store = (pxi_store){0};
}

static size_t first_not_before(const pxi_store *store, const char *name, const char *variant,
                               unsigned long alternative)
{
    const pxi_golden wanted = {
        .name = (char *)name, .variant = variant, .alternative = alternative};
    size_t low = 0, high = store->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (in_order(&store->goldens[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pxi_goldens pxi_store_find(const pxi_store *store, const char *name, const char *variant)
{
    size_t first = first_not_before(store, name, variant, 0);
    return (pxi_goldens){store->goldens + first,
                         first_not_before(store, name, variant, PXI_KNOWN_WRONG) - first};
}

pxi_goldens pxi_store_find_known_wrong(const pxi_store *store, const char *name,
                                       const char *variant)
{
    size_t first = first_not_before(store, name, variant, PXI_KNOWN_WRONG), end = first;
    while (end < store->count && strcmp(store->goldens[end].name, name) == 0 &&
           strcmp(store->goldens[end].variant, variant) == 0)
        end++;
    return (pxi_goldens){store->goldens + first, end - first};
}

pxi_goldens pxi_store_named(const pxi_store *store, const char *name)
{
    size_t first = first_not_before(store, name, "", 0), end = first;
    while (end < store->count && strcmp(store->goldens[end].name, name) == 0)
        end++;
    return (pxi_goldens){store->goldens + first, end - first};
}

pxi_goldens pxi_store_lookup(const pxi_store *store, const char *name, const char *variant)
{
    pxi_goldens own = pxi_store_find(store, name, variant);
    return own.count ? own : pxi_store_find(store, name, "");
}

pxi_goldens pxi_store_starting(const pxi_store *store, const char *prefix)
{
    if (!store->goldens) // it has not been listed
        return (pxi_goldens){0};
    size_t first = first_not_before(store, prefix, "", 0), end = first, length = strlen(prefix);
    while (end < store->count && strncmp(store->goldens[end].name, prefix, length) == 0)
        end++;
    return (pxi_goldens){store->goldens + first, end - first};
}

static bool is_left_behind(const pxi_golden *alternative, const pxi_golden *first)
{
    return alternative->alternative != PXI_KNOWN_WRONG &&
           !pxi_is_portable_path(alternative->file) && pxi_is_escaped_path(first->file);
}

bool pxi_goldens_check(const pxi_store *store, pxi_goldens goldens, pxi_error *error)
{
    const pxi_golden *first = goldens.items; // of its variant
    for (size_t index = 1; index < goldens.count; index++) {
        const pxi_golden *each = &goldens.items[index];
        if (in_order(each - 1, each) == 0)
            return pxi_fail(error, "%s/%s and %s/%s are the same golden; delete one of them",
                            store->folder, each[-1].file, store->folder, each->file);
        if (strcmp(each->variant, first->variant) != 0)
            first = each;
        else if (is_left_behind(each, first))
            return pxi_fail(error,
                            "%s/%s was left behind when its golden moved to %s, and may show an "
                            "old picture; delete it",
                            store->folder, each->file, first->file);
    }
    return true;
}

static int by_variant_in_any_case(const void *first, const void *second)
{
    const pxi_golden *a = first, *b = second;
    int order = strcasecmp(a->variant, b->variant);
    return order ? order : strcmp(a->file, b->file);
}

bool pxi_store_check_variants(const pxi_store *store, const char *variant, pxi_error *error)
{
    pxi_golden *all = pxi_allocate(store->count + 1, sizeof *all, error);
    if (!all)
        return false;
    size_t count = 0;
    all[count++] = (pxi_golden){.file = "", .variant = variant};
    for (size_t index = 0; index < store->count; index++)
        if (*store->goldens[index].variant)
            all[count++] = store->goldens[index];
    qsort(all, count, sizeof *all, by_variant_in_any_case);
    bool distinct = true;
    for (const pxi_golden *a = all, *b = all + 1; distinct && b < all + count; a++, b++)
        distinct = strcasecmp(a->variant, b->variant) != 0 || strcmp(a->variant, b->variant) == 0 ||
                   pxi_fail(error,
                            "the variants '%s' (%s) and '%s' (%s) in %s collide, since case is "
                            "ignored; spell them alike",
                            a->variant, *a->file ? a->file : "asked for", b->variant, b->file,
                            store->folder);
    free(all);
    return distinct;
}
