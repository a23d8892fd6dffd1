/* HTTP over libcurl, which is loaded on first use. Proxies and certificates follow the environment.
 */
#pragma once

#include "gate/base/json.h"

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
    size_t size_limit;        /* of the answer; 0 for 64 MiB */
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
