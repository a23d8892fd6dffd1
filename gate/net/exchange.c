#include "gate/net/exchange.h"

#include <fcntl.h>
#include <stdlib.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/net/libcurl.h"
#include "gate/net/url.h"

#define DEFAULT_SIZE_LIMIT (64 * MIB)
enum { DEFAULT_TIMEOUT_SECONDS = 60, CONNECT_SECONDS = 15 };

typedef struct {
    const Libcurl *curl;
    CURL *handle;
    const HttpRequest *request;
    struct curl_slist *sent_headers;
    char *sent_body;
    GTree *headers;
    GString *body;
    Fd file;
    size_t received;
    GError *refusal; /* why a callback stopped the transfer */
    char detail[CURL_ERROR_SIZE];
} Exchange;

static void exchange_clear(Exchange *exchange)
{
    if (exchange->sent_headers != NULL)
        exchange->curl->list_free(exchange->sent_headers);
    free(exchange->sent_body);
    g_clear_pointer(&exchange->headers, g_tree_unref);
    if (exchange->body != NULL)
        g_string_free(exchange->body, TRUE);
    if (exchange->file >= 0)
        close(exchange->file);
    g_clear_error(&exchange->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)

static long status_of(const Exchange *exchange)
{
    long status = 0;
    exchange->curl->get(exchange->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool goes_to_file(const Exchange *exchange)
{
    return exchange->request->save_to != NULL && http_is_success(status_of(exchange));
}

static bool save(Exchange *exchange, const char *bytes, size_t size, GError **error)
{
    const char *path = exchange->request->save_to;
    if (exchange->file < 0)
        exchange->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return (exchange->file >= 0 && fd_write_all(exchange->file, bytes, size)) ||
           fail_errno(error, "cannot write %s", path);
}

static size_t on_body(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
    Exchange *exchange = data;
    size_t limit = exchange->request->size_limit ?: DEFAULT_SIZE_LIMIT;
    exchange->received += size;
    if (exchange->received > limit) {
        g_autofree char *shown = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
        fail(&exchange->refusal, GATE_ERROR_LIMIT, "the answer is larger than the limit of %s",
             shown);
        return 0;
    }
    if (goes_to_file(exchange))
        return save(exchange, bytes, size, &exchange->refusal) ? size : 0;
    g_string_append_len(exchange->body, bytes, (gssize)size);
    return size;
}

static size_t on_header(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
    Exchange *exchange = data;
    g_autofree char *line = g_strndup(bytes, size);
    char *colon = strchr(line, ':');
    if (g_str_has_prefix(line, "HTTP/")) /* what came before was a proxy's or an interim answer */
        g_tree_remove_all(exchange->headers);
    else if (colon != NULL)
        g_tree_insert(exchange->headers, g_ascii_strdown(line, colon - line),
                      g_strdup(g_strstrip(colon + 1)));
    return size;
}

static int on_progress(void *data, curl_off_t total, curl_off_t received,
                       G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    const HttpRequest *request = ((Exchange *)data)->request;
    if (request->progress != NULL && received > 0)
        request->progress(request->progress_data, (guint64)received, (guint64)total);
    return cancel_requested();
}

#define SET(exchange, option, value) (exchange)->curl->set((exchange)->handle, option, value)

static void add_header(Exchange *exchange, const char *header)
{
    if (header != NULL)
        exchange->sent_headers = exchange->curl->list_append(exchange->sent_headers, header);
}

static void set_message(Exchange *exchange)
{
    const HttpRequest *request = exchange->request;
    SET(exchange, CURLOPT_URL, request->url);
    SET(exchange, CURLOPT_USERAGENT, "gate/" GATE_VERSION);
    SET(exchange, CURLOPT_ACCEPT_ENCODING, "");
    SET(exchange, CURLOPT_CUSTOMREQUEST, request->method);
    SET(exchange, CURLOPT_NOBODY, (long)text_equal(request->method, "HEAD"));
    FOR_EACH_STRING(header, request->headers)
        add_header(exchange, header);
    add_header(exchange, request->credential);
    if (request->body != NULL) {
        exchange->sent_body = json_dumps(request->body, JSON_COMPACT);
        SET(exchange, CURLOPT_POSTFIELDS, exchange->sent_body);
        add_header(exchange, "Content-Type: application/json");
        add_header(exchange, "Expect:");
    }
    SET(exchange, CURLOPT_HTTPHEADER, exchange->sent_headers);
}

static void set_connection(Exchange *exchange)
{
    const HttpRequest *request = exchange->request;
    long seconds = request->timeout_seconds ?: DEFAULT_TIMEOUT_SECONDS;
    SET(exchange, CURLOPT_NOSIGNAL, 1L);
    SET(exchange, CURLOPT_CONNECTTIMEOUT, MIN(seconds, (long)CONNECT_SECONDS));
    SET(exchange, CURLOPT_LOW_SPEED_LIMIT, 1L);
    SET(exchange, request->save_to != NULL ? CURLOPT_LOW_SPEED_TIME : CURLOPT_TIMEOUT, seconds);
    /* When a connection that it reused dies, libcurl sends the request again by itself. */
    SET(exchange, CURLOPT_FRESH_CONNECT, (long)!http_is_repeatable(request));
    const char *bundle = file_ca_bundle();
    if (bundle != NULL) {
        SET(exchange, CURLOPT_CAINFO, bundle);
        SET(exchange, CURLOPT_PROXY_CAINFO, bundle);
    }
}

static void set_callbacks(Exchange *exchange)
{
    SET(exchange, CURLOPT_ERRORBUFFER, exchange->detail);
    SET(exchange, CURLOPT_WRITEFUNCTION, on_body);
    SET(exchange, CURLOPT_WRITEDATA, exchange);
    SET(exchange, CURLOPT_HEADERFUNCTION, on_header);
    SET(exchange, CURLOPT_HEADERDATA, exchange);
    SET(exchange, CURLOPT_XFERINFOFUNCTION, on_progress);
    SET(exchange, CURLOPT_XFERINFODATA, exchange);
    SET(exchange, CURLOPT_NOPROGRESS, 0L);
}

static ExchangeFailure classify(CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return EXCHANGE_UNREACHABLE;
    case CURLE_OPERATION_TIMEDOUT:
        return EXCHANGE_TIMED_OUT;
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return EXCHANGE_CUT_OFF;
    default:
        return EXCHANGE_FINAL;
    }
}

static void explain(Exchange *exchange, CURLcode code, GError **error)
{
    g_autofree char *url = url_without_login(exchange->request->url);
    if (!cancel_check(error))
        return;
    if (exchange->refusal != NULL) {
        g_propagate_prefixed_error(error, g_steal_pointer(&exchange->refusal), "%s: ", url);
        return;
    }
    bool untrusted = code == CURLE_PEER_FAILED_VERIFICATION;
    fail(error, GATE_ERROR_NETWORK, "%s: %s%s", url,
         text_empty(exchange->detail) ? exchange->curl->explain(code) : exchange->detail,
         untrusted ? "; for a private authority, set SSL_CERT_FILE to its certificate" : "");
}

static HttpResponse *take_response(Exchange *exchange)
{
    g_autofree char *url = url_without_login(exchange->request->url);
    size_t size = exchange->body->len;
    char *bytes = g_string_free(g_steal_pointer(&exchange->body), FALSE);
    HttpResponse *response = g_new0(HttpResponse, 1);
    response->status = status_of(exchange);
    response->body = blob_new_take(url, bytes, size);
    response->headers = g_steal_pointer(&exchange->headers);
    return response;
}

HttpResponse *exchange_perform(const HttpRequest *request, ExchangeFailure *failure, GError **error)
{
    *failure = EXCHANGE_FINAL;
    g_auto(Exchange) exchange = {.curl = libcurl_load(error), .request = request, .file = -1};
    if (exchange.curl == NULL)
        return NULL;
    exchange.handle = libcurl_handle();
    exchange.headers = string_map_new(g_free);
    exchange.body = g_string_new(NULL);
    set_message(&exchange);
    set_connection(&exchange);
    set_callbacks(&exchange);

    CURLcode code = exchange.curl->perform(exchange.handle);
    SET(&exchange, CURLOPT_ERRORBUFFER, NULL);
    if (code != CURLE_OK) {
        *failure = classify(code);
        explain(&exchange, code, error);
        return NULL;
    }
    /* An empty answer still makes its file. */
    if (goes_to_file(&exchange) && !save(&exchange, "", 0, error))
        return NULL;
    return take_response(&exchange);
}
