// What `review` answers. The page and its data are made afresh from results.json and the images,
// so a script that came with a downloaded folder is never run with the right to approve.
#pragma once

#include "inspector/goldens/approve.h"
#include "inspector/review/http.h"

#define REVIEW_TOKEN_LENGTH 32

typedef struct review_site {
    approval request;
    const char *approve_prefix; // the command that does the same, for the page to offer // all but
                                // the names
    char token[REVIEW_TOKEN_LENGTH + 1];
    char run[80];                       // tells one results.json from the next
    json_t *document;                   // that file
    json_t *approved_in_run, *approved; // names; and what approve_results() said, over all runs
} review_site;

// Close the site whatever this returns.
bool review_site_open(review_site *self, const approval *request, const char *approve_prefix,
                      pxi_error *error);
void review_site_close(review_site *self);

// The page is /TOKEN/.
http_handler review_site_handle;
