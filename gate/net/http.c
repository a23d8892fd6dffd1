#include "gate/net/http.h"

#include <time.h>

#include "gate/base/cancel.h"
#include "gate/net/exchange.h"
#include "gate/net/url.h"

enum {
    REDIRECT_LIMIT = 5,
    ATTEMPT_LIMIT = 4,
    SILENT_ATTEMPT_LIMIT = 2, /* for a server that cannot be reached, or never answers */
    FIRST_BACKOFF_MS = 250,
    UNSTATED_WAIT_SECONDS = 60, /* GitHub's advice for a limit that names no time */
    WAIT_LIMIT_SECONDS = 120,
    URGENT_WAIT_LIMIT_SECONDS = 3,
    GIVE_UP = -1,
};

void http_response_free(HttpResponse *response)
{
    if (response == NULL)
        return;
    blob_free(response->body);
    g_tree_unref(response->headers);
    g_free(response);
}

const char *http_header(const HttpResponse *response, const char *name)
{
    return g_tree_lookup(response->headers, name);
}

static bool only_reads(const HttpRequest *request)
{
    if (request->method == NULL)
        return request->body == NULL;
    return strings_contain(STRINGS("GET", "HEAD"), request->method);
}

bool http_is_repeatable(const HttpRequest *request)
{
    return request->repeatable || only_reads(request);
}

static bool number_header(const HttpResponse *response, const char *name, gint64 *number)
{
    const char *text = http_header(response, name);
    return text != NULL && g_ascii_string_to_signed(text, 10, 0, G_MAXUINT32, number, NULL);
}

/* The seconds that the server asks us to wait, if it asks. */
static bool requested_wait(const HttpResponse *response, gint64 *seconds)
{
    if (number_header(response, "retry-after", seconds))
        return true;
    gint64 reset = 0;
    if (text_equal(http_header(response, "x-ratelimit-remaining"), "0") &&
        number_header(response, "x-ratelimit-reset", &reset)) {
        *seconds = MAX(reset - time(NULL), 1);
        return true;
    }
    *seconds = UNSTATED_WAIT_SECONDS;
    return strstr(response->body->bytes, "secondary rate limit") != NULL;
}

bool http_is_throttled(const HttpResponse *response)
{
    gint64 seconds = 0;
    return response->status == HTTP_TOO_MANY_REQUESTS ||
           (response->status == HTTP_FORBIDDEN && requested_wait(response, &seconds));
}

static int backoff_ms(unsigned attempt)
{
    return FIRST_BACKOFF_MS << (attempt - 1);
}

static int pause_after_answer(const HttpRequest *request, const HttpResponse *response,
                              unsigned attempt)
{
    bool failed = response->status >= HTTP_SERVER_ERROR && http_is_repeatable(request);
    if (attempt >= ATTEMPT_LIMIT || !(failed || http_is_throttled(response)))
        return GIVE_UP;
    gint64 seconds = 0;
    if (!requested_wait(response, &seconds))
        return backoff_ms(attempt);
    gint64 limit = request->is_urgent ? URGENT_WAIT_LIMIT_SECONDS : WAIT_LIMIT_SECONDS;
    return seconds <= limit ? (int)seconds * 1000 : GIVE_UP;
}

static int pause_after_failure(const HttpRequest *request, ExchangeFailure failure,
                               unsigned attempt)
{
    if (request->is_urgent && failure != EXCHANGE_CUT_OFF)
        return GIVE_UP;
    bool safe = failure == EXCHANGE_UNREACHABLE || http_is_repeatable(request);
    unsigned limit = failure == EXCHANGE_CUT_OFF ? ATTEMPT_LIMIT : SILENT_ATTEMPT_LIMIT;
    return failure != EXCHANGE_FINAL && safe && attempt < limit ? backoff_ms(attempt) : GIVE_UP;
}

static HttpResponse *send_with_retries(const HttpRequest *request, GError **error)
{
    for (unsigned attempt = 1;; attempt++) {
        ExchangeFailure failure = EXCHANGE_FINAL;
        g_autoptr(GError) cause = NULL;
        g_autoptr(HttpResponse) response = exchange_perform(request, &failure, &cause);
        int pause = response != NULL ? pause_after_answer(request, response, attempt)
                                     : pause_after_failure(request, failure, attempt);
        if (pause == GIVE_UP) {
            if (response == NULL)
                g_propagate_error(error, g_steal_pointer(&cause));
            return g_steal_pointer(&response);
        }
        if (!cancel_sleep((unsigned)pause, error))
            return NULL;
    }
}

static bool is_redirect(const HttpResponse *response)
{
    return response->status > 300 && response->status < HTTP_BAD_REQUEST &&
           http_header(response, "location") != NULL;
}

/* Points `hop` at the target of a redirect, which it borrows. */
static bool follow(HttpRequest *hop, const HttpResponse *response, const char *target,
                   GError **error)
{
    const char *from = response->body->path;
    if (!url_is_http(target))
        return fail(error, GATE_ERROR_NETWORK, "%s redirects to no HTTP URL", from);
    if (text_equal(g_uri_peek_scheme(from), "https") &&
        text_equal(g_uri_peek_scheme(target), "http"))
        return fail(error, GATE_ERROR_NETWORK, "%s redirects to a URL without TLS", from);
    if (response->status == HTTP_SEE_OTHER) {
        hop->method = NULL;
        hop->body = NULL;
    }
    if (hop->credential != NULL && !url_same_origin(hop->url, target)) {
        g_autofree char *origin = url_origin(target);
        if (!only_reads(hop))
            return fail(error, GATE_ERROR_INPUT,
                        "%s redirects to %s, where the token is not sent; if you trust that "
                        "URL, use it directly",
                        from, origin);
        hop->credential = NULL;
    }
    hop->url = target;
    return true;
}

static bool check_request(const HttpRequest *request, GError **error)
{
    g_autofree char *url = url_without_login(request->url);
    if (!url_is_http(url))
        return fail(error, GATE_ERROR_INPUT, "%s is not an http or https URL", url);
    if (request->credential != NULL && strpbrk(request->credential, "\r\n") != NULL)
        return fail(error, GATE_ERROR_INPUT, "the token for %s holds a line break", url);
    return cancel_check(error);
}

HttpResponse *http_send(const HttpRequest *request, GError **error)
{
    if (!check_request(request, error))
        return NULL;
    HttpRequest hop = *request;
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
    for (;;) {
        g_autoptr(HttpResponse) response = send_with_retries(&hop, error);
        if (response == NULL || !is_redirect(response))
            return g_steal_pointer(&response);
        if (targets->len == REDIRECT_LIMIT)
            return fail_null(error, GATE_ERROR_NETWORK, "%s: too many redirects",
                             response->body->path);
        char *target = g_uri_resolve_relative(hop.url, http_header(response, "location"),
                                              G_URI_FLAGS_ENCODED, NULL);
        g_ptr_array_add(targets, target);
        if (!follow(&hop, response, target, error))
            return NULL;
    }
}
