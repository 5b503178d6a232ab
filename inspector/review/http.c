// The library is loaded here and not linked, because it brings a TLS stack that would add to the
// start of every other command.
#include "inspector/review/http.h"

#include "base/optional.h"

#if PXI_HAVE_REVIEW
#include <dlfcn.h>
#include <microhttpd.h>
#include <netinet/in.h>

#define LIBRARY "libmicrohttpd.so.12"
#define FUNCTIONS(EACH)               \
    EACH(start_daemon)                \
    EACH(stop_daemon)                 \
    EACH(lookup_connection_value)     \
    EACH(create_response_from_buffer) \
    EACH(add_response_header)         \
    EACH(queue_response)              \
    EACH(destroy_response)

// Room for the names of every result of the largest suite.
enum {
    MOST_BODY_BYTES = 16 << 20,
    IDLE_SECONDS = 60
};

struct http_server {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    FUNCTIONS(DECLARE)
    struct MHD_Daemon *daemon;
    unsigned port;
    http_handler *handle;
    void *context;
};

typedef struct upload {
    char *data;
    size_t size;
} upload;

static bool load_library(http_server *self, pxi_error *error)
{
    void *library = dlopen(LIBRARY, RTLD_NOW);
#define RESOLVE(name) &&(self->name = dlsym(library, "MHD_" #name))
    return (library FUNCTIONS(RESOLVE)) ||
           pxi_fail(error, "review needs libmicrohttpd (Debian: libmicrohttpd12): %s", dlerror());
}

static const char *look_up(const http_server *self, struct MHD_Connection *connection,
                           enum MHD_ValueKind kind, const char *name)
{
    return or_empty(self->lookup_connection_value(connection, kind, name));
}

static enum MHD_Result reply_to(const http_server *self, struct MHD_Connection *connection,
                                const http_request *request)
{
    char *body = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&body, &size));
    http_reply reply = self->handle(self->context, request, stream);
    bool whole = !ferror(stream);
    if (fclose(stream) != 0 || !whole) {
        free(body);
        return MHD_NO;
    }
    struct MHD_Response *response =
        must_have(self->create_response_from_buffer(size, body, MHD_RESPMEM_MUST_FREE));
    self->add_response_header(response, "Content-Type", reply.content_type);
    self->add_response_header(response, "Cache-Control", "no-store");
    self->add_response_header(response, "Referrer-Policy", "same-origin");
    self->add_response_header(response, "X-Content-Type-Options", "nosniff");
    self->add_response_header(response, "X-Frame-Options", "DENY");
    enum MHD_Result queued = self->queue_response(connection, reply.status, response);
    self->destroy_response(response);
    return queued;
}

// Called once for the headers, once for each piece of the body, and once more at its end.
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state)
{
    (void)version;
    upload *body = *state;
    if (!body) {
        *state = must_allocate(1, sizeof *body);
        return MHD_YES;
    }
    if (*piece_size > MOST_BODY_BYTES - body->size)
        return MHD_NO;
    if (*piece_size) {
        body->data = must_resize(body->data, body->size + *piece_size, 1);
        memcpy(body->data + body->size, piece, *piece_size);
        body->size += *piece_size;
        *piece_size = 0;
        return MHD_YES;
    }
    const http_request request = {
        .method = method,
        .path = path,
        .host = look_up(server, connection, MHD_HEADER_KIND, "Host"),
        .origin = look_up(server, connection, MHD_HEADER_KIND, "Origin"),
        .run = look_up(server, connection, MHD_GET_ARGUMENT_KIND, "run"),
        .body = or_empty(body->data),
        .body_size = body->size,
    };
    return reply_to(server, connection, &request);
}

static void on_completion(void *server, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason)
{
    (void)server, (void)connection, (void)reason;
    upload *body = *state;
    if (body)
        free(body->data);
    free(body);
    *state = NULL;
}

// The socket is our own, so that a refusal can be reported with its cause.
static int listen_on_loopback(unsigned *port, pxi_error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    pxi_error_set_errno(error, "cannot listen on 127.0.0.1:%u", *port);
    if (listener >= 0)
        close(listener);
    return -1;
}

http_server *http_start(unsigned port, http_handler *handle, void *context, pxi_error *error)
{
    http_server *self = must_allocate(1, sizeof *self);
    *self = (http_server){.port = port, .handle = handle, .context = context};
    int listener = load_library(self, error) ? listen_on_loopback(&self->port, error) : -1;
    if (listener >= 0) {
        self->daemon = self->start_daemon(
            MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request, self,
            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, on_completion, self,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
        if (self->daemon)
            return self;
        pxi_error_set_errno(error, "cannot start the server");
    }
    free(self);
    return NULL;
}

unsigned http_port(const http_server *server)
{
    return server->port;
}

void http_stop(http_server *server)
{
    server->stop_daemon(server->daemon);
    free(server);
}
#else
http_server *http_start(unsigned port, http_handler *handle, void *context, pxi_error *error)
{
    (void)port, (void)handle, (void)context;
    pxi_error_set(error, "the report cannot be served: " PXI_WITHOUT_REVIEW);
    return NULL;
}

// No server can be started, so nothing calls these two.
unsigned http_port(const http_server *server)
{
    (void)server;
    abort();
}

void http_stop(http_server *server)
{
    (void)server;
    abort();
}
#endif
