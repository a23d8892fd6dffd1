#include "gate/net/url.h"

#include <string.h>

#define SCHEME_END "://"

static bool starts_with(const char *url, const char *prefix)
{
    return g_ascii_strncasecmp(url, prefix, strlen(prefix)) == 0;
}

bool url_is_http(const char *url)
{
    return url != NULL && (starts_with(url, "http://") || starts_with(url, "https://"));
}

/* The part between the scheme and the path, or NULL. */
static const char *authority_of(const char *url, size_t *length)
{
    const char *mark = strstr(url, SCHEME_END);
    if (mark == NULL)
        return NULL;
    const char *start = mark + strlen(SCHEME_END);
    *length = strcspn(start, "/?#");
    return start;
}

char *url_without_login(const char *url)
{
    size_t length = 0;
    const char *authority = authority_of(url, &length);
    const char *at = authority != NULL ? memrchr(authority, '@', length) : NULL;
    if (at == NULL)
        return g_strdup(url);
    return g_strdup_printf("%.*s%s", (int)(authority - url), url, at + 1);
}

char *url_origin(const char *url)
{
    if (!url_is_http(url))
        return NULL;
    g_autofree char *plain = url_without_login(url);
    size_t length = 0;
    const char *authority = authority_of(plain, &length);
    return g_ascii_strdown(plain, authority + length - plain);
}

bool url_same_origin(const char *left, const char *right)
{
    g_autofree char *left_origin = url_origin(left);
    g_autofree char *right_origin = url_origin(right);
    return left_origin != NULL && g_strcmp0(left_origin, right_origin) == 0;
}

char *url_escape(const char *text)
{
    return g_uri_escape_string(text, NULL, FALSE);
}
