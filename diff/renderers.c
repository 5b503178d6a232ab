#include "diff/renderers.h"

#include <string.h>

#define DIGITS "0123456789"

static bool skip_word(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

// Mesa puts its own name before that of an Intel GPU in GL, and not in Vulkan.
static const char *without_prefix(const char *name)
{
    if (skip_word(&name, "Mesa "))
        skip_word(&name, "DRI ");
    return name;
}

// Such as LLVM's "15.0.6" or the kernel's "6.1.0-13-amd64".
static bool starts_with_version(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    return digits && text[digits] == '.' && strspn(text + digits + 1, DIGITS);
}

// Takes the next ASCII letter or digit that is not part of a version, or 0 at the end. A slash ends
// the name too, since NVIDIA's GL adds "/PCIe/SSE2" and its Vulkan does not.
static int next_character(const char **name)
{
    while (**name && **name != '/') {
        int next = (unsigned char)*(*name)++, small = next | ('a' - 'A');
        if (strchr(" (,", next) && starts_with_version(*name))
            *name += strcspn(*name, " ),");
        else if (strchr(DIGITS, next) || (small >= 'a' && small <= 'z'))
            return small;
    }
    return 0;
}

bool pxi_names_renderer(const char *text)
{
    text = without_prefix(text);
    return next_character(&text) != 0;
}

bool pxi_renderers_differ(const char *first, const char *second)
{
    if (!pxi_names_renderer(first) || !pxi_names_renderer(second))
        return false;
    first = without_prefix(first);
    second = without_prefix(second);
    for (int next; (next = next_character(&first)) == next_character(&second);)
        if (!next)
            return false;
    return true;
}
