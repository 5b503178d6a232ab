#include "inspector/options/keysyms.h"

#include "base/utf8.h"
#include "image/library.h"

#include <pthread.h>

enum {
    KEYSYM_TAB = 0xff09,
    KEYSYM_RETURN = 0xff0d,
    KEYSYM_LAST_NAMED = 0xffff,
    KEYSYM_UNICODE = 0x1000000, // plus a code point past Latin-1
    KEYSYM_LAST = 0x1fffffff,
};

// Xlib knows the names, and is installed wherever Xvfb is. Its two functions are declared here
// because a build without the X headers also reads suite files.
static struct {
    unsigned long (*keysym_of)(const char *name);
    char *(*name_of)(unsigned long keysym);
} xlib;
static pthread_mutex_t xlib_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct other_name {
    const char *name, *keysym_name;
} other_name;

static const other_name modifiers[] = {
    {"ctrl", "Control_L"}, {"control", "Control_L"}, {"shift", "Shift_L"},
    {"alt", "Alt_L"},      {"super", "Super_L"},     {"meta", "Meta_L"},
};

// What keyboards and browsers call some keys, for the message about an unknown one.
static const other_name everyday_names[] = {
    {"enter", "Return"},     {"esc", "Escape"},         {"del", "Delete"},
    {"pageup", "Page_Up"},   {"pagedown", "Page_Down"}, {"arrowleft", "Left"},
    {"arrowright", "Right"}, {"arrowup", "Up"},         {"arrowdown", "Down"},
};

uint32_t keysym_of_character(const char *text)
{
    size_t length = pxi_character_length(text);
    uint32_t code = (unsigned char)*text & (length > 1 ? 0xffu >> (length + 1) : 0x7f);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (text[i] & 0x3f);
    if (code == '\n' || code == '\t')
        return code == '\n' ? KEYSYM_RETURN : KEYSYM_TAB;
    bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    return length == 0 || is_control ? 0 : code < 0x100 ? code : KEYSYM_UNICODE + code;
}

static bool fail_unknown(const char *name, pxi_error *error)
{
    suggestion meant = {.typed = name};
    for (size_t i = 0; i < PXI_COUNT(modifiers); i++)
        suggestion_offer(&meant, modifiers[i].name);
    // Downwards, so that of two near names a key of every keyboard wins over a rare letter.
    for (unsigned long keysym = KEYSYM_LAST_NAMED; keysym > 0; keysym--)
        if (xlib.name_of(keysym))
            suggestion_offer(&meant, xlib.name_of(keysym));
    for (size_t i = 0; i < PXI_COUNT(everyday_names); i++)
        if (strcasecmp(name, everyday_names[i].name) == 0)
            meant.best = everyday_names[i].keysym_name;
    if (meant.best)
        return pxi_fail(error, "unknown key '%s'; did you mean '%s'?", name, meant.best);
    return pxi_fail(error,
                    "unknown key '%s'; keys have X keysym names, such as a, space, Return, Left "
                    "or F1, and ctrl+s is a chord",
                    name);
}

static bool ask_xlib(const char *name, uint32_t *keysym, pxi_error *error)
{
    if (!xlib.name_of && !pxi_load_library("libX11.so.6", "XStringToKeysym\0XKeysymToString\0",
                                           &xlib, "a key's name", error))
        return pxi_fail(error, "%s; install libx11-6", error->message);
    unsigned long found = xlib.keysym_of(name);
    *keysym = (uint32_t)found;
    return (found > 0 && found <= KEYSYM_LAST) || fail_unknown(name, error);
}

bool keysym_of_name(const char *name, uint32_t *keysym, pxi_error *error)
{
    if (pxi_character_length(name) == strlen(name) && (*keysym = keysym_of_character(name)))
        return true;
    for (size_t i = 0; i < PXI_COUNT(modifiers); i++)
        if (strcasecmp(name, modifiers[i].name) == 0)
            name = modifiers[i].keysym_name;
    pthread_mutex_lock(&xlib_lock);
    bool known = ask_xlib(name, keysym, error);
    pthread_mutex_unlock(&xlib_lock);
    return known;
}
