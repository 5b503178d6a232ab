// A small HTTP server on the loopback address, made with libmicrohttpd.
#pragma once

#include "inspector/support/support.h"

// A header or argument that was not sent is "".
typedef struct http_request {
    const char *method, *path;
    const char *host, *origin;
    const char *run; // the query's argument of that name
    const char *body;
    size_t body_size;
} http_request;

typedef struct http_reply {
    unsigned status;
    const char *content_type;
} http_reply;

// Writes the reply's body to the stream. Calls come one at a time, on the server's own thread.
typedef http_reply http_handler(void *context, const http_request *request, FILE *body);

typedef struct http_server http_server;

// Port 0 takes any that is free.
http_server *http_start(unsigned port, http_handler *handle, void *context, pxi_error *error);
unsigned http_port(const http_server *server);
// Waits for a request that is being handled.
void http_stop(http_server *server);
