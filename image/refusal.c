#include "image/refusal.h"

#include "base/os/text.h"
#include "base/shell.h"
#include "image/image.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define PLACEHOLDER "FILE"

static char *advice(const pxi_conversion *conversion, const char *path, pxi_error *error)
{
    const char *command = conversion->command, *place = strstr(command, PLACEHOLDER);
    bool renamed = strcmp(conversion->tool, "ImageMagick") == 0;
    // A program could take such a path for an option or an address.
    bool ambiguous = *path == '-' || (*path != '/' && strchr(path, ':'));
    char *quoted = pxi_shell_quote(path, error);
    char *text =
        quoted ? pxi_format_text(error, "; convert it with %s%s: %.*s%s%s%s", conversion->tool,
                                 renamed ? " (`magick` in place of `convert` from version 7)" : "",
                                 (int)(place - command), command, ambiguous ? "./" : "", quoted,
                                 place + strlen(PLACEHOLDER))
               : NULL;
    free(quoted);
    return text;
}

void pxi_image_set_refusal(const pxi_image *image, const pxi_conversion *conversion,
                           pxi_error *error, const char *format, ...)
{
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    pxi_error said;
    pxi_fail(&said, "%s: %s cannot be read", image->name, what);
    char *text = conversion ? advice(conversion, image->name, error) : NULL;
    // A command that is cut short could name another file.
    if (text && strlen(said.message) + strlen(text) >= sizeof said.message) {
        free(text);
        text = advice(conversion, PLACEHOLDER, error);
    }
    if (text || !conversion)
        pxi_fail(error, "%s%s", said.message, text ? text : "");
    free(text);
}
