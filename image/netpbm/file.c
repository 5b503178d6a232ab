#include "image/netpbm/file.h"

#include "base/size.h"
#include "image/samples.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORD_SIZE 80

bool pxi_netpbm_fail(const pxi_netpbm *file, const char *cause, pxi_error *error)
{
    if (feof(file->stream) || ferror(file->stream))
        pxi_fail_short_read(file->image, file->stream, error);
    else
        pxi_image_fail_damaged(file->image, cause, error);
    return false;
}

// A comment reads as the line break that ends it.
static int next_character(pxi_netpbm *file)
{
    int character = getc(file->stream);
    if (character == '#')
        while (character != '\n' && character != '\r' && character != EOF)
            character = getc(file->stream);
    return character;
}

int pxi_netpbm_next_visible(pxi_netpbm *file)
{
    int character;
    while (isspace(character = next_character(file)))
        continue;
    return character;
}

bool pxi_netpbm_read_number(pxi_netpbm *file, uint64_t *number, pxi_error *error)
{
    int character = pxi_netpbm_next_visible(file);
    if (!isdigit(character))
        return pxi_netpbm_fail(file, "expected a number", error);
    for (*number = 0; isdigit(character); character = next_character(file))
        *number = PXI_MIN(*number * 10 + (uint64_t)(character - '0'), UINT32_MAX);
    file->after_word = character;
    // Without this, a file cut inside its last number would pass as whole.
    if (character == EOF && *number * 10 <= file->maxval && *number != 0)
        return pxi_fail(error, "%s: the %s file is truncated, or lacks its final line break",
                        file->image->name, file->image->type->name);
    return isspace(character) || character == EOF ||
           pxi_netpbm_fail(file, "expected a number", error);
}

static bool read_word(pxi_netpbm *file, char word[WORD_SIZE], pxi_error *error)
{
    size_t length = 0;
    int character = pxi_netpbm_next_visible(file);
    for (; character > ' ' && character <= '~' && length < WORD_SIZE - 1;
         character = next_character(file))
        word[length++] = (char)character;
    word[length] = '\0';
    file->after_word = character;
    return isspace(character) || pxi_netpbm_fail(file, "its header is not text", error);
}

static bool read_size(pxi_netpbm *file, pxi_error *error)
{
    return pxi_netpbm_read_number(file, &file->width, error) &&
           pxi_netpbm_read_number(file, &file->height, error);
}

static bool check_maxval(const pxi_netpbm *file, pxi_error *error)
{
    return (file->maxval >= 1 && file->maxval <= 65535) ||
           pxi_image_fail_damaged(file->image, "maxval must be from 1 to 65535", error);
}

// P1 to P3 are a plain bitmap, grey and colour, and P4 to P6 are the same in binary.
static bool parse_pnm(pxi_netpbm *file, int number, pxi_error *error)
{
    file->plain = number <= 3;
    file->bitmap = number % 3 == 1;
    file->channels = number % 3 == 0 ? 3 : 1;
    uint64_t maxval = 1;
    bool sound =
        read_size(file, error) && (file->bitmap || pxi_netpbm_read_number(file, &maxval, error));
    file->maxval = maxval;
    return sound && check_maxval(file, error);
}

// A file that names no tuple type is taken to have the usual one for its depth.
static bool check_tuple_type(const pxi_netpbm *file, const char *type, pxi_error *error)
{
    static const struct {
        const char *name;
        unsigned channels;
    } known[] = {{"BLACKANDWHITE", 1},   {"GRAYSCALE", 1}, {"BLACKANDWHITE_ALPHA", 2},
                 {"GRAYSCALE_ALPHA", 2}, {"RGB", 3},       {"RGB_ALPHA", 4}};
    for (size_t index = 0; index < PXI_COUNT(known); index++)
        if (file->channels == known[index].channels &&
            (!*type || strcmp(type, known[index].name) == 0))
            return true;
    static const pxi_conversion from_inks = PXI_MAGICK("pam", " -colorspace sRGB"),
                                one_channel = {"Netpbm", "pamchannel 0 < FILE > converted-0.pam"};
    bool inks = strncmp(type, "CMYK", 4) == 0;
    return pxi_image_refuse(file->image, inks ? &from_inks : &one_channel, error,
                            "PAM with depth %u and tuple type '%s'", file->channels, type);
}

static bool parse_pam(pxi_netpbm *file, pxi_error *error)
{
    char word[WORD_SIZE], type[WORD_SIZE] = "";
    uint64_t depth = 0, maxval = 0;
    bool sound;
    while ((sound = read_word(file, word, error)) && strcmp(word, "ENDHDR") != 0) {
        uint64_t *number = strcmp(word, "WIDTH") == 0    ? &file->width
                           : strcmp(word, "HEIGHT") == 0 ? &file->height
                           : strcmp(word, "DEPTH") == 0  ? &depth
                           : strcmp(word, "MAXVAL") == 0 ? &maxval
                                                         : NULL;
        if (!number && (strcmp(word, "TUPLTYPE") != 0 || *type))
            return pxi_fail(error, "%s: damaged or unsupported PAM: unexpected '%s' in its header",
                            file->image->name, word);
        if (!(number ? pxi_netpbm_read_number(file, number, error) : read_word(file, type, error)))
            return false;
    }
    file->channels = (unsigned)depth;
    file->maxval = maxval;
    return sound && check_maxval(file, error) &&
           (depth || pxi_image_fail_damaged(file->image, "it has no DEPTH", error)) &&
           check_tuple_type(file, type, error);
}

// F is for floats and H for halves, in upper case for colour and lower for grey.
static bool parse_pfm(pxi_netpbm *file, int letter, pxi_error *error)
{
    file->channels = letter == 'F' || letter == 'H' ? 3 : 1;
    file->float_size = letter == 'F' || letter == 'f' ? 4 : 2;
    char word[WORD_SIZE], *rest;
    if (!read_size(file, error) || !read_word(file, word, error))
        return false;
    // The program's own locale may write numbers with a comma.
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return pxi_fail_memory(error);
    locale_t previous = uselocale(plain);
    file->scale = strtod(word, &rest);
    uselocale(previous);
    freelocale(plain);
    return (!*rest && isnormal(file->scale)) ||
           pxi_image_fail_damaged(file->image, "its scale is 0 or not a number", error);
}

// A header written on Windows ends in CR LF, though the format allows only one byte there.
static void skip_windows_line_feed(pxi_netpbm *file)
{
    int character = file->after_word == '\r' ? getc(file->stream) : '\n';
    if (character != '\n')
        ungetc(character, file->stream);
}

bool pxi_netpbm_open(pxi_netpbm *file, const pxi_image *image, pxi_error *error)
{
    *file = (pxi_netpbm){.image = image, .stream = pxi_image_stream(image, error)};
    if (!file->stream)
        return false;
    getc(file->stream);
    int kind = getc(file->stream);
    bool sound = kind == '7'     ? parse_pam(file, error)
                 : isdigit(kind) ? parse_pnm(file, kind - '0', error)
                                 : parse_pfm(file, kind, error);
    skip_windows_line_feed(file);
    return sound;
}

void pxi_netpbm_close(pxi_netpbm *file)
{
    if (file->stream)
        fclose(file->stream);
}

pxi_format pxi_netpbm_format(const pxi_netpbm *file)
{
    return file->maxval ? pxi_format_for_samples(file->channels, (uint32_t)file->maxval)
                        : PXI_FORMAT_RGBA_FLOAT;
}
