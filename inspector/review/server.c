#include "inspector/review/server.h"

#include "inspector/goldens/approve.h"
#include "inspector/output/failures_folder.h"
#include "inspector/report/page.h"
#include "inspector/results/earlier.h"
#include "inspector/results/failure_records.h"

#include <nettle/base16.h>
#include <nettle/memops.h>
#include <sys/random.h>

#define STALE "The results have changed since this page was loaded. Reload it, and look again."

// A new run replaces the file, so this changes even if the clock is coarse. An unfinished run has
// no such file, and keeps the earlier failures beside their images.
static void identify_run(const review_site *self, char run[sizeof self->run])
{
    const char *folder = self->request.results_folder;
    char *path =
        path_join(folder, path_exists(folder, RESULTS_FILE) ? RESULTS_FILE : PXI_EVIDENCE_FOLDER);
    struct stat status = {0};
    stat(path, &status);
    snprintf(run, sizeof self->run, "%jx-%jx-%jx-%lx", (uintmax_t)status.st_ino,
             (uintmax_t)status.st_size, (uintmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    free(path);
}

static bool is_current(const review_site *self, const char *run)
{
    char now[sizeof self->run];
    identify_run(self, now);
    return self->results.has_results && strcmp(run, self->run) == 0 && strcmp(run, now) == 0;
}

static bool refresh(review_site *self, pxi_error *error)
{
    if (is_current(self, self->run))
        return true;
    identify_run(self, self->run);
    self->decisions.count = 0;
    RELEASE(run_results, &self->results);
    return results_load_for_review(&self->results, self->request.results_folder, error);
}

bool review_site_open(review_site *self, const approval *request, const page_commands *commands,
                      pxi_error *error)
{
    *self = (review_site){.request = *request, .commands = commands};
    uint8_t secret[REVIEW_TOKEN_LENGTH / 2];
    if (getentropy(secret, sizeof secret) != 0)
        return pxi_fail_errno(error, "cannot get random bytes for the token");
    base16_encode_update(self->token, sizeof secret, secret);
    return refresh(self, error);
}

void review_site_close(review_site *self)
{
    RELEASE(run_results, &self->results);
    RELEASE_LIST(approval_entry, &self->approved);
    free(self->decisions.items);
}

static http_reply refuse(FILE *body, unsigned status, const char *reason)
{
    fprintf(body, "%s\n", reason);
    return (http_reply){status, "text/plain; charset=utf-8"};
}

// A list of [index, decision] for the results that have been dealt with.
static json_t *describe_decisions(review_site *self)
{
    decisions_update(&self->decisions, &self->results, &self->request);
    json_t *pairs = json_array();
    for (size_t index = 0; index < self->decisions.count; index++) {
        decision decided = self->decisions.items[index].decided;
        if (decided != DECISION_NONE)
            json_array_append_new(pairs,
                                  json_pack("[I, s]", (json_int_t)index, decision_name(decided)));
    }
    return pairs;
}

// Unit tests that run again change only their records, and leave the results as they were.
static bool has_new_records(const review_site *self)
{
    return self->results.kind == RUN_OF_ASSERTIONS &&
           !text_equals(self->results.suite_stamp,
                        failure_records_stamp(self->request.results_folder).text);
}

// An open page keeps asking for these. The answer is null once its run has been replaced.
static http_reply serve_decisions(review_site *self, const char *run, FILE *body)
{
    json_t *decisions =
        is_current(self, run) && !has_new_records(self) ? describe_decisions(self) : json_null();
    page_print_json(body, decisions);
    json_decref(decisions);
    return (http_reply){200, "application/json"};
}

static http_reply serve_page(review_site *self, FILE *body)
{
    pxi_error error;
    const assertion_tree tree = {self->request.goldens_folder, self->request.names_goldens};
    if ((self->results.kind == RUN_OF_ASSERTIONS &&
         !failures_folder_refresh(self->request.results_folder, tree, &error)) ||
        !refresh(self, &error))
        return refuse(body, 503, error.message);
    json_t *decisions = describe_decisions(self);
    catalogue_print_page(body, &self->results, self->commands, self->run, decisions);
    json_decref(decisions);
    return (http_reply){200, "text/html; charset=utf-8"};
}

// `name` is NUMBER.js or NUMBER.png.
static http_reply serve_data(const review_site *self, const char *name, const char *run, FILE *body)
{
    if (!is_current(self, run))
        return refuse(body, 409, STALE);
    char *extension;
    size_t index = strtoul(name, &extension, 10);
    const test_result *result =
        index < self->results.results.count ? &self->results.results.items[index] : NULL;
    bool is_script = strcmp(extension, ".js") == 0;
    if (!result || extension == name || (!is_script && strcmp(extension, ".png") != 0))
        return refuse(body, 404, "Not found");
    scene loaded;
    pxi_error error;
    http_reply reply = {200, is_script ? "text/javascript; charset=utf-8" : "image/png"};
    scene_open(&loaded, self->request.results_folder, result);
    thumbnails *drawn = NULL;
    // A run that began meanwhile may have replaced the images. Those that are open stay as they
    // are.
    if (!is_current(self, run))
        reply = refuse(body, 409, STALE);
    else if (is_script)
        catalogue_print_entry(body, &loaded, self->request.results_folder, index, result, NULL);
    else if (!thumbnails_print(body, drawn = entry_draw_thumbnails(&loaded), &error))
        reply = refuse(body, 500, error.message);
    thumbnails_free(drawn);
    scene_close(&loaded);
    return reply;
}

// What the page sends to approve or pin some results, or to delete their goldens.
typedef struct page_approval {
    char *run;
    string_list names;
    bool known_wrong, remove;
} page_approval;

static SCHEMA(page_approval, {"run", VALUE(page_approval, run), IF_SET},
              {"names", LIST(page_approval, names, string)},
              {"known_wrong", VALUE(page_approval, known_wrong), IF_SET},
              {"remove", VALUE(page_approval, remove), IF_SET});

static bool approve_names(review_site *self, const page_approval *asked, json_t *answer,
                          pxi_error *error)
{
    approval request = self->request;
    request.names = asked->names.items;
    request.exact_names = true;
    request.known_wrong = asked->known_wrong;
    request.remove = asked->remove;
    request.add &= !asked->known_wrong && !asked->remove;
    approval_report report = {0};
    bool all_approved = approve_results(&request, &report, error);
    schema_make_presentable(&approval_report_schema, &report);
    schema_write_fields(&approval_report_schema, &report, answer);
    FOR_EACH (const approval_entry, entry, report.approved)
        LIST_ADD(self->approved, *entry);
    report.approved.count = 0;
    RELEASE(approval_report, &report);
    return all_approved;
}

static http_reply serve_approval(review_site *self, const http_request *request, FILE *body)
{
    json_t *sent = json_loadb(request->body, request->body_size, 0, NULL), *answer = json_object();
    page_approval asked = {0};
    pxi_error error = {STALE};
    unsigned status = 200;
    if (!schema_read(&page_approval_schema, &asked, sent, &(pxi_error){""}) ||
        asked.names.count == 0 || (asked.known_wrong && asked.remove)) {
        status = 400;
        pxi_error_set(&error, "expected {\"run\": RUN, \"names\": [NAME, ...]}");
    } else if (!is_current(self, or_empty(asked.run)) ||
               !approve_names(self, &asked, answer, &error)) {
        status = 409;
    }
    char *message = secrets_hidden(error.message);
    if (status != 200)
        json_set_text(answer, "error", message);
    json_print(answer, body);
    free(message);
    RELEASE(page_approval, &asked);
    json_decref(answer);
    json_decref(sent);
    return (http_reply){status, "application/json"};
}

// The rest of the text if it starts with the prefix, else NULL.
static const char *after(const char *text, const char *prefix)
{
    return text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

// The host must be the loopback's: any other name is a web site that has pointed its DNS here. The
// port is not checked, since a tunnel may change it.
static bool comes_from_our_page(const http_request *request)
{
    const char *port = after(request->host, "127.0.0.1");
    port = port ? port : after(request->host, "localhost");
    const char *origin_host = after(request->origin, "http://");
    return port && (*port == ':' || !*port) &&
           (!*request->origin || (origin_host && strcmp(origin_host, request->host) == 0));
}

// What follows "/TOKEN/", or NULL.
static const char *past_token(const review_site *self, const char *path)
{
    size_t end = 1 + REVIEW_TOKEN_LENGTH;
    bool has_token = strlen(path) > end && path[end] == '/' &&
                     memeql_sec(path + 1, self->token, REVIEW_TOKEN_LENGTH);
    return has_token ? path + end + 1 : NULL;
}

http_reply review_site_handle(void *context, const http_request *request, FILE *body)
{
    review_site *self = context;
    const char *path = past_token(self, request->path);
    if (!path || !comes_from_our_page(request))
        return refuse(body, 403, "Open the whole address that `pixinspect review` printed.");
    bool approves = strcmp(path, "approve") == 0;
    if (strcmp(request->method, approves ? "POST" : "GET") != 0)
        return refuse(body, 405, "Method not allowed");
    if (approves)
        return serve_approval(self, request, body);
    if (strcmp(path, "decisions") == 0)
        return serve_decisions(self, request->run, body);
    const char *data_name = after(path, PXI_REPORT_FOLDER "/");
    if (data_name)
        return serve_data(self, data_name, request->run, body);
    return *path ? refuse(body, 404, "Not found") : serve_page(self, body);
}
