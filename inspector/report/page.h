// A web page whose styles, markup and script were embedded at build time: see mk/report.mk.
#pragma once

#include "inspector/support/support.h"

typedef struct page {
    const unsigned char *style, *body, *script;
} page;

// Data goes between the two calls; the page's script runs after it. The caller checks the stream.
void page_begin(FILE *stream, const page *content, const char *title);
void page_end(FILE *stream, const page *content);

// Adds a value that the script reads with readJson(id).
void page_add_json(FILE *stream, const char *id, const json_t *value);
// JSON that is also safe as part of a script, whatever its strings hold.
void page_print_json(FILE *stream, const json_t *value);
// The same for an object without its braces.
void page_print_members(FILE *stream, const json_t *object);
