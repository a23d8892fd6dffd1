/* The head of a request that a command sends to the proxy. */
#pragma once

#include "gate/base/blob.h"
#include "gate/sandbox/network/address.h"

#define REQUEST_HEAD_LIMIT (32 * KIB)

typedef struct {
    Endpoint target;
    bool tunnel; /* CONNECT, as opposed to plain HTTP */
    char *method, *path, *version;
    GString *headers; /* those that are passed on, each with its line end */
} ProxyRequest;

/* NULL if it is not a request that a proxy takes. */
ProxyRequest *proxy_request_parse(const Blob *head);
void proxy_request_free(ProxyRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProxyRequest, proxy_request_free)

/* The head to send on: to the host itself or, if `proxy_headers` is not NULL, to another proxy. It
 * asks for the connection to be closed afterwards, since the next request may be for another host.
 */
char *proxy_request_format(const ProxyRequest *request, const char *proxy_headers);
