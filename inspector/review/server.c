#include "inspector/review/server.h"

#include "inspector/report/catalogue.h"
#include "inspector/report/report.h"
#include "inspector/results/earlier.h"
#include "inspector/support/memory.h"
#include "inspector/support/secrets.h"

#include <nettle/base16.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>

#define STALE "The results have changed since this page was loaded. Reload it, and look again."

// A new run replaces the file, so this changes even if the clock is coarse.
static void identify_run(const review_site *self, char run[sizeof self->run])
{
    char *path = must_format("%s/" RESULTS_FILE, self->request.results_folder);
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
    return self->document && strcmp(run, self->run) == 0 && strcmp(run, now) == 0;
}

static bool refresh(review_site *self, pxi_error *error)
{
    if (is_current(self, self->run))
        return true;
    identify_run(self, self->run);
    json_array_clear(self->approved_in_run);
    json_decref(self->document);
    self->document = results_load_for_review(self->request.results_folder, error);
    if (self->document)
        json_set_text(self->document, "approve_prefix", self->approve_prefix);
    return self->document != NULL;
}

bool review_site_open(review_site *self, const approval *request, const char *approve_prefix,
                      pxi_error *error)
{
    *self = (review_site){.request = *request,
                          .approve_prefix = approve_prefix,
                          .approved_in_run = json_array(),
                          .approved = json_array()};
    uint8_t secret[REVIEW_TOKEN_LENGTH / 2];
    if (getentropy(secret, sizeof secret) != 0)
        return pxi_fail_errno(error, "cannot get random bytes for the token");
    base16_encode_update(self->token, sizeof secret, secret);
    return refresh(self, error);
}

void review_site_close(review_site *self)
{
    json_decref(self->document);
    json_decref(self->approved_in_run);
    json_decref(self->approved);
}

static http_reply refuse(FILE *body, unsigned status, const char *reason)
{
    fprintf(body, "%s\n", reason);
    return (http_reply){status, "text/plain; charset=utf-8"};
}

static http_reply serve_page(review_site *self, FILE *body)
{
    pxi_error error;
    if (!refresh(self, &error))
        return refuse(body, 503, error.message);
    json_t *review = json_pack("{s:s, s:O}", "run", self->run, "approved", self->approved_in_run);
    catalogue_print_page(body, self->document, review);
    json_decref(review);
    return (http_reply){200, "text/html; charset=utf-8"};
}

// `name` is NUMBER.js or NUMBER.png.
static http_reply serve_data(const review_site *self, const char *name, const char *run, FILE *body)
{
    if (!is_current(self, run))
        return refuse(body, 409, STALE);
    char *extension;
    size_t index = strtoul(name, &extension, 10);
    const json_t *result = json_array_get(json_object_get(self->document, "results"), index);
    bool is_script = strcmp(extension, ".js") == 0;
    if (!result || extension == name || (!is_script && strcmp(extension, ".png") != 0))
        return refuse(body, 404, "Not found");
    scene loaded;
    pxi_error error;
    http_reply reply = {200, is_script ? "text/javascript; charset=utf-8" : "image/png"};
    catalogue_load_scene(&loaded, self->request.results_folder, result);
    if (is_script)
        catalogue_print_entry(body, &loaded, self->request.results_folder, index, result);
    else if (!scene_print_thumbnails(body, &loaded, &error))
        reply = refuse(body, 500, error.message);
    scene_release(&loaded);
    return reply;
}

// Borrows from the array; NULL unless it holds strings, at least one.
static char **names_in(const json_t *list)
{
    size_t count = json_array_size(list), found = 0;
    char **names = must_allocate(count + 1, sizeof *names);
    while (found < count && (names[found] = (char *)json_string_value(json_array_get(list, found))))
        found++;
    if (count > 0 && found == count)
        return names;
    free(names);
    return NULL;
}

static bool approve_names(review_site *self, char **names, bool known_wrong, json_t *answer,
                          pxi_error *error)
{
    approval request = self->request;
    request.names = names;
    request.exact_names = true;
    request.known_wrong = known_wrong;
    request.add &= !known_wrong;
    bool all_approved = approve_results(&request, answer, error);
    size_t index;
    json_t *approved;
    json_array_foreach (json_object_get(answer, "approved"), index, approved) {
        json_array_append(self->approved, approved);
        json_array_append(self->approved_in_run, json_object_get(approved, "name"));
    }
    return all_approved;
}

static http_reply serve_approval(review_site *self, const http_request *request, FILE *body)
{
    json_t *asked = json_loadb(request->body, request->body_size, 0, NULL), *answer = json_object();
    char **names = names_in(json_object_get(asked, "names"));
    pxi_error error = {STALE};
    unsigned status = 200;
    if (!names) {
        status = 400;
        pxi_error_set(&error, "expected {\"run\": RUN, \"names\": [NAME, ...]}");
    } else if (!is_current(self, json_get_text(asked, "run")) ||
               !approve_names(self, names, json_get_flag(asked, "known_wrong"), answer, &error)) {
        status = 409;
    }
    if (status != 200)
        json_set_text(answer, "error", error.message);
    secrets_hide_in(answer, ROLE_UNDECIDED);
    json_print(answer, body);
    free(names);
    json_decref(answer);
    json_decref(asked);
    return (http_reply){status, "application/json"};
}

// The rest of the text if it starts with the prefix, else NULL.
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// Any port will do, since a tunnel may change it. Any other name is a web site's, made to lead
// here.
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
    const char *data_name = after(path, PXI_REPORT_FOLDER "/");
    if (data_name)
        return serve_data(self, data_name, request->run, body);
    return *path ? refuse(body, 404, "Not found") : serve_page(self, body);
}
