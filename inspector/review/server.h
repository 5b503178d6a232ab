// What `review` answers. The page and its data are made afresh from results.json and the images,
// so a script that came with a downloaded folder is never run with the right to approve.
#pragma once

#include "inspector/goldens/decisions.h"
#include "inspector/report/catalogue.h"
#include "inspector/review/http.h"

#define REVIEW_TOKEN_LENGTH 32

typedef struct review_site {
    approval request;              // but for the names, which the page sends
    const page_commands *commands; // that do the same, for the page to offer
    char token[REVIEW_TOKEN_LENGTH + 1];
    char run[80];        // tells one results.json from the next
    run_results results; // that file, if it could be loaded
    decision_list decisions;
    approval_list approved; // all that this server has done to the goldens
} review_site;

// Close the site whatever this returns.
bool review_site_open(review_site *self, const approval *request, const page_commands *commands,
                      pxi_error *error);
void review_site_close(review_site *self);

// The page is /TOKEN/.
http_handler review_site_handle;
