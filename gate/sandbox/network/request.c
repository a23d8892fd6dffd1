#include "gate/sandbox/network/request.h"

#include "gate/base/text.h"

#define PLAIN_SCHEME "http://"

enum { HTTP_PORT = 80, REQUEST_LINE_WORDS = 3 };

void proxy_request_free(ProxyRequest *request)
{
    g_free(request->method);
    g_free(request->path);
    g_free(request->version);
    g_string_free(request->headers, TRUE);
    g_free(request);
}

static bool parse_url(ProxyRequest *request, const char *url)
{
    if (g_ascii_strncasecmp(url, PLAIN_SCHEME, strlen(PLAIN_SCHEME)) != 0)
        return false;
    const char *start = url + strlen(PLAIN_SCHEME);
    size_t length = strcspn(start, "/?");
    g_autofree char *authority = g_strndup(start, length);
    request->path = g_strconcat(start[length] == '/' ? "" : "/", start + length, NULL);
    if (!endpoint_parse(&request->target, authority))
        return false;
    if (request->target.port == 0)
        request->target.port = HTTP_PORT;
    return true;
}

static bool parse_request_line(ProxyRequest *request, const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (g_strv_length(words) != REQUEST_LINE_WORDS ||
        !strings_contain(STRINGS("HTTP/1.0", "HTTP/1.1"), words[2]))
        return false;
    /* An upstream proxy would echo its password. */
    if (g_ascii_strcasecmp(words[0], "TRACE") == 0)
        return false;
    request->method = g_strdup(words[0]);
    request->version = g_strdup(words[2]);
    request->tunnel = text_equal(words[0], "CONNECT");
    if (request->tunnel)
        return endpoint_parse(&request->target, words[1]) && request->target.port != 0;
    return parse_url(request, words[1]);
}

/* Host is ours to write, or a shared server could be asked for a site that is not listed. */
static bool is_passed_on(const char *header)
{
    FOR_EACH_STRING(prefix, STRINGS("host:", "connection:", "keep-alive:", "proxy-")) {
        if (g_ascii_strncasecmp(header, prefix, strlen(prefix)) == 0)
            return false;
    }
    return true;
}

ProxyRequest *proxy_request_parse(const Blob *head)
{
    g_autoptr(ProxyRequest) request = g_new0(ProxyRequest, 1);
    request->headers = g_string_new(NULL);
    for (Line line = {0}; text_next_line(head, &line) && line.length > 0;) {
        g_autofree char *text = g_strndup(line.start, line.length);
        if (strcspn(text, "\r") != line.length)
            return NULL;
        if (line.number == 1 && !parse_request_line(request, text))
            return NULL;
        if (line.number > 1 && is_passed_on(text))
            g_string_append_printf(request->headers, "%s\r\n", text);
    }
    return request->method != NULL ? g_steal_pointer(&request) : NULL;
}

char *proxy_request_format(const ProxyRequest *request, const char *proxy_headers)
{
    g_autofree char *host = endpoint_format(&request->target);
    const char *more = proxy_headers != NULL ? proxy_headers : "";
    if (request->tunnel)
        return g_strdup_printf("CONNECT %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", host, host, more);
    if (request->target.port == HTTP_PORT)
        *strrchr(host, ':') = '\0';
    g_autofree char *origin = proxy_headers != NULL ? g_strconcat(PLAIN_SCHEME, host, NULL) : NULL;
    return g_strdup_printf("%s %s%s %s\r\nHost: %s\r\nConnection: close\r\n%s%s\r\n",
                           request->method, origin != NULL ? origin : "", request->path,
                           request->version, host, more, request->headers->str);
}
