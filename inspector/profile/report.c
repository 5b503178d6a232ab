#include "inspector/profile/report.h"

#include "inspector/report/page.h"

#include "profile_page.inc"

void profile_write_report(FILE *stream, const profile_result *profile)
{
    json_t *document = profile_document(profile);
    page_begin(stream, &profile_page, "pixinspect profile");
    page_add_json(stream, "profile-data", document);
    page_end(stream, &profile_page);
    json_decref(document);
}
