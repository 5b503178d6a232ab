#include "inspector/support/terminal.h"

#include "inspector/support/support.h"

bool terminal_has_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && isatty(fileno(stream));
}

const char *terminal_style(FILE *stream, text_style style)
{
    static const char *const sequences[] = {
        [STYLE_PLAIN] = "\033[0m",   [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",
        [STYLE_GOOD] = "\033[1;32m", [STYLE_BAD] = "\033[1;31m", [STYLE_CAUTION] = "\033[1;33m",
    };
    return terminal_has_colour(stream) ? sequences[style] : "";
}

void terminal_swatch(FILE *stream, const double rgba[4], unsigned depth)
{
    if (!terminal_has_colour(stream))
        return;
    double scale = depth == 8 ? 1 : depth == 16 ? 1.0 / 257 : 255;
    long rgb[3];
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = lround(fmin(fmax(rgba[channel] * scale, 0), 255));
    fprintf(stream, "\033[48;2;%ld;%ld;%ldm  \033[0m ", rgb[0], rgb[1], rgb[2]);
}

void print_plainly(FILE *stream, const char *text, size_t length)
{
    for (size_t at = 0; at < length && text[at]; at++)
        fputc((unsigned char)text[at] < ' ' || text[at] == '\x7f' ? ' ' : text[at], stream);
}

void terminal_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("pixinspect: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}
