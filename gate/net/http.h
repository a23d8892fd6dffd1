/* HTTP over libcurl, which is loaded on first use. Proxies and certificates follow the environment.
 */
#pragma once

#include "gate/base/formats/json.h"

typedef struct {
    const char *method; /* NULL for GET */
    const char *url;
    Strings headers; /* each "Name: value" */
    /* A whole header such as "Authorization: Bearer ...". It is sent only to the origin of `url`.
     */
    const char *credential;
    const json_t *body;
    /* Whether sending it twice is harmless. A GET always is. Others are retried only when the
     * server says that it did nothing. */
    bool repeatable;
    bool is_urgent;    /* neither a silent server nor a long rate limit is waited for again */
    size_t size_limit; /* of the answer; 0 for 64 MiB */
    unsigned timeout_seconds; /* 0 for 60; with `save_to`, the longest silence */
    const char *save_to;      /* a file that takes a successful answer instead of `body` */
    void (*progress)(void *data, guint64 received, guint64 total);
    void *progress_data;
} HttpRequest;

typedef struct {
    long status;
    Blob *body;
    GTree *headers; /* lower-case name to value */
} HttpResponse;

/* Follows redirects, obeys rate limits and retries what is safe to retry. Any final status is a
 * response; NULL means that none came. Thread-safe. */
HttpResponse *http_send(const HttpRequest *request, GError **error);
void http_response_free(HttpResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpResponse, http_response_free)

enum {
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
};

static inline bool http_is_success(long status)
{
    return status >= 200 && status < 300;
}

bool http_is_repeatable(const HttpRequest *request);
/* The header with this lower-case name, or NULL. */
const char *http_header(const HttpResponse *response, const char *name);
/* Whether the server refused because of a rate limit, which GitHub may also call 403. */
bool http_is_throttled(const HttpResponse *response);
