#include "inspector/report/page.h"

// The browser itself then refuses any request that would leave the page's folder or server.
#define POLICY                                                                                 \
    "default-src 'none'; script-src 'unsafe-inline' 'self' file:; style-src 'unsafe-inline'; " \
    "img-src 'self' file: data:; connect-src 'self'; base-uri 'none'; form-action 'none'"

void page_begin(FILE *stream, const page *content, const char *title)
{
    fputs("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n<title>",
          stream);
    for (; *title; title++) {
        if (strchr("<&", *title))
            fprintf(stream, "&#%d;", *title);
        else
            fputc(*title, stream);
    }
    fprintf(stream, "</title>\n<style>\n%s</style>\n</head>\n<body>\n%s", content->style,
            content->body);
}

void page_end(FILE *stream, const page *content)
{
    fprintf(stream, "<script>\n%s</script>\n</body>\n</html>\n", content->script);
}

// In JSON a '<' can only be inside a string, where it could end the script element.
static int write_escaped(const char *text, size_t size, void *stream)
{
    const char *end = text + size;
    for (const char *bracket; (bracket = memchr(text, '<', (size_t)(end - text)));
         text = bracket + 1) {
        fwrite(text, 1, (size_t)(bracket - text), stream);
        fputs("\\u003c", stream);
    }
    fwrite(text, 1, (size_t)(end - text), stream);
    return 0;
}

enum {
    JSON_FLAGS = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10)
};

void page_print_json(FILE *stream, const json_t *value)
{
    json_dump_callback(value, write_escaped, stream, JSON_FLAGS);
}

void page_print_members(FILE *stream, const json_t *object)
{
    json_dump_callback(object, write_escaped, stream, JSON_FLAGS | JSON_EMBED);
}

void page_add_json(FILE *stream, const char *id, const json_t *value)
{
    fprintf(stream, "<script type=\"application/json\" id=\"%s\">", id);
    page_print_json(stream, value);
    fputs("</script>\n", stream);
}
