#include "gate/net/fetch.h"

enum { HTTP_GONE = 410 };

char *fetch_url(const char *base, const char *format, ...)
{
    g_autofree char *rest = FORMATTED(format);
    return g_strconcat(base, g_str_has_suffix(base, "/") ? "" : "/", rest, NULL);
}

bool fetch_check(const HttpResponse *response, GError **error)
{
    bool absent = response->status == HTTP_NOT_FOUND || response->status == HTTP_GONE;
    return http_is_success(response->status) ||
           fail(error, absent ? GATE_ERROR_NOT_FOUND : GATE_ERROR_NETWORK,
                "it answered with status %ld", response->status);
}

json_t *fetch_parse(const HttpResponse *response, GError **error)
{
    return json_loadb(response->body->bytes, response->body->size, JSON_ALLOW_NUL, NULL)
               ?: fail_null(error, GATE_ERROR_INPUT, "its answer is not JSON");
}

HttpResponse *fetch_ok(const HttpRequest *request, GError **error)
{
    g_autoptr(HttpResponse) response = http_send(request, error);
    return response != NULL && fetch_check(response, error) ? g_steal_pointer(&response) : NULL;
}

json_t *fetch_json(const HttpRequest *request, GError **error)
{
    g_autoptr(HttpResponse) response = fetch_ok(request, error);
    return response != NULL ? fetch_parse(response, error) : NULL;
}
