/* What the API, the exports and the registries are all asked with. */
#pragma once

#include "gate/net/http.h"

enum { FETCH_THREADS = 8 };

/* `base`, one slash and the rest, which the caller has escaped. The caller frees it. */
char *fetch_url(const char *base, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether the answer is a success. Not Found and Gone give GATE_ERROR_NOT_FOUND. */
bool fetch_check(const HttpResponse *response, GError **error);
json_t *fetch_parse(const HttpResponse *response, GError **error);

/* A successful answer, as it is or parsed. */
HttpResponse *fetch_ok(const HttpRequest *request, GError **error);
json_t *fetch_json(const HttpRequest *request, GError **error);
