#include "golden/portable.h"

#include "base/file.h"
#include "base/size.h"
#include "base/utf8.h"
#include "golden/files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ESCAPED_MARK '@'
#define HEX_DIGITS "0123456789ABCDEF"

enum {
    LONGEST_PART = 255, // in bytes on Linux; Windows counts UTF-16 units, which are never more
    LONGEST_PIECE = 128,
    ESCAPE_LENGTH = 3,
};

// Whether the part starts with `word` in any case. If so, it is moved past the word.
static bool skip_word(const char **part, const char *word)
{
    bool found = strncasecmp(*part, word, strlen(word)) == 0;
    *part += found ? strlen(word) : 0;
    return found;
}

static bool skip_any(const char **part, const char *const *words)
{
    while (*words && !skip_word(part, *words))
        words++;
    return *words != NULL;
}

static bool is_end_of_part(char letter)
{
    return letter == '/' || letter == '\0';
}

// Windows opens a device for these names, whatever extension follows. It reads superscripts as
// digits, and git also refuses LPT0.
static bool is_device(const char *part)
{
    static const char *const devices[] = {"conin$", "conout$", "con",  "prn",
                                          "aux",    "nul",     "lpt0", NULL};
    static const char *const ports[] = {"com", "lpt", NULL};
    static const char *const numbers[] = {"1", "2", "3", "4", "5", "6", "7",
                                          "8", "9", "¹", "²", "³", NULL};
    if (!skip_any(&part, devices) && !(skip_any(&part, ports) && skip_any(&part, numbers)))
        return false;
    part += strspn(part, " ");
    return is_end_of_part(*part) || *part == '.';
}

// Git refuses whatever Windows would take for its own folder.
static bool is_reserved(const char *part)
{
    const char *rest = part;
    return is_device(part) ||
           (skip_any(&rest, (const char *[]){".git", "git~1", NULL}) && is_end_of_part(*rest));
}

static bool is_forbidden(const char *letter)
{
    return (unsigned char)*letter < ' ' || strchr("<>:\"\\|?*", *letter) ||
           pxi_character_length(letter) == 0 ||
           ((*letter == '.' || *letter == ' ') && is_end_of_part(letter[1]));
}

static bool is_portable_part(const char *part)
{
    if (strcspn(part, "/") > LONGEST_PART || is_reserved(part))
        return false;
    for (; !is_end_of_part(*part); part += pxi_character_length(part))
        if (is_forbidden(part))
            return false;
    return true;
}

bool pxi_is_portable_path(const char *path)
{
    for (; is_portable_part(path); path++)
        if (!(path = strchr(path, '/')))
            return true;
    return false;
}

bool pxi_is_escaped_path(const char *path)
{
    return *pxi_file_name(path) == ESCAPED_MARK;
}

bool pxi_starts_with_plain_folder(const char *path)
{
    return is_portable_part(path) && path[strcspn(path, "%/")] == '/';
}

bool pxi_is_continued_folder(const char *name)
{
    return *name && name[strlen(name) - 1] == '%';
}

// Escapes the part at `*from` until it ends or `room` is full, and moves `*from` past what fitted.
// Returns the number of bytes written.
static size_t escape(const char **from, char *to, size_t room)
{
    size_t used = 0;
    while (!is_end_of_part(**from)) {
        const char *letter = *from;
        bool escaped = *letter == '%' || is_forbidden(letter) || (used == 0 && is_reserved(letter));
        size_t length = escaped ? ESCAPE_LENGTH : pxi_character_length(letter);
        if (used + length > room)
            break;
        unsigned char byte = (unsigned char)*letter;
        const char code[] = {'%', HEX_DIGITS[byte >> 4], HEX_DIGITS[byte & 15]};
        memcpy(to + used, escaped ? code : letter, length);
        used += length;
        *from += escaped ? 1 : length;
    }
    return used;
}

// Writes the rest of the part if it fits, and else its next piece. Cutting pieces of half the
// limit keeps a file's extension in the last one. Returns the new end of `to`.
static char *write_piece(const char **from, char *to)
{
    const char *rest = *from;
    size_t marked = !strchr(rest, '/');
    size_t length = marked + escape(&rest, to + marked, LONGEST_PART - marked);
    if (!is_end_of_part(*rest))
        return stpcpy(to + escape(from, to, LONGEST_PIECE), "%/");
    if (marked)
        *to = ESCAPED_MARK;
    else
        to[length++] = *rest++;
    *from = rest;
    return to + length;
}

char *pxi_escaped_path(const char *plain, pxi_error *error)
{
    // One more byte for each leaves room for the mark and the cuts.
    char *path = pxi_allocate(strlen(plain) + 1, ESCAPE_LENGTH + 1, error), *end = path;
    if (!path)
        return NULL;
    while (*plain)
        end = write_piece(&plain, end);
    *end = '\0';
    return path;
}

char *pxi_portable_path(const char *plain, pxi_error *error)
{
    return pxi_is_portable_path(plain) ? pxi_format_text(error, "%s", plain)
                                       : pxi_escaped_path(plain, error);
}

static void unescape(const char *path, char *to)
{
    for (const char *mark = pxi_file_name(path); *path;) {
        if (path == mark) {
            path++;
        } else if (strncmp(path, "%/", 2) == 0) {
            path += 2;
        } else if (*path == '%' && strspn(path + 1, HEX_DIGITS) >= 2) {
            *to++ = (char)strtoul((char[]){path[1], path[2], '\0'}, NULL, 16);
            path += ESCAPE_LENGTH;
        } else {
            *to++ = *path++;
        }
    }
    *to = '\0';
}

char *pxi_plain_path(const char *path, pxi_error *error)
{
    char *plain = pxi_format_text(error, "%s", path);
    if (!plain || !pxi_is_escaped_path(path))
        return plain;
    unescape(path, plain);
    char *again = pxi_portable_path(plain, error);
    if (!again) {
        free(plain);
        return NULL;
    }
    if (strcmp(again, path) != 0 || !pxi_is_inner_path(plain))
        memcpy(plain, path, strlen(path) + 1);
    free(again);
    return plain;
}
