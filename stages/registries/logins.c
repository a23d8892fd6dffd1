#include "stages/registries/logins.h"

#include "checks/dependencies/packages/location.h"
#include "gate/base/regex.h"
#include "gate/base/token.h"
#include "gate/net/url.h"

static char *as_folder(const char *url)
{
    g_autofree char *plain = url_without_login(url);
    return g_strconcat(plain, g_str_has_suffix(plain, "/") ? "" : "/", NULL);
}

static bool url_is_below(const char *url, const char *folder)
{
    g_autofree char *inner = as_folder(url);
    g_autofree char *outer = as_folder(folder);
    return g_str_has_prefix(inner, outer);
}

static char *basic_header(const char *user, const char *password)
{
    g_autofree char *pair = g_strconcat(user, ":", password, NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
    return g_strconcat("Authorization: Basic ", encoded, NULL);
}

static char *from_urls(const CallerRegistries *caller, const char *url)
{
    FOR_EACH(const NamedRegistry, registry, caller->named) {
        g_autoptr(GUri) uri = g_uri_parse(registry->url, G_URI_FLAGS_HAS_PASSWORD, NULL);
        if (uri != NULL && g_uri_get_user(uri) != NULL && url_is_below(url, registry->url))
            return basic_header(g_uri_get_user(uri), g_uri_get_password(uri));
    }
    return NULL;
}

/* A value may be "${NAME}". As for any tool that gate starts, the forge's token is not there. */
static const char *expand(const char *value)
{
    g_autofree char *name = regex_capture(REGEX("^\\$\\{(\\w++)\\??\\}$"), value);
    return name == NULL ? value : strings_contain(TOKEN_VARIABLES, name) ? NULL : g_getenv(name);
}

/* The entry with the longest path counts. */
static char *from_npmrc(const char *url, const char *checkout)
{
    enum { PLACE = 1, KEY, VALUE };
    g_autofree char *text = caller_read(CALLER_NPMRC, checkout);
    char *header = NULL;
    size_t longest = 0;
    FOR_EACH_MATCH(match, REGEX("(?m)^\\s*(//\\S+?):(_authToken|_auth)\\s*=\\s*\"?([^\\s\"]+)"),
                   text ?: "") {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *folder =
            g_strconcat(g_uri_peek_scheme(url) ?: "", ":", parts[PLACE], NULL);
        const char *value = expand(parts[VALUE]);
        if (text_empty(value) || strlen(folder) < longest || !url_is_below(url, folder))
            continue;
        longest = strlen(folder);
        text_setf(&header, "Authorization: %s %s",
                  text_equal(parts[KEY], "_auth") ? "Basic" : "Bearer", value);
    }
    return header;
}

static char *from_netrc(const Location *location, const char *checkout)
{
    enum { MACHINE = 1, USER, PASSWORD };
    g_autofree char *text = caller_read("$NETRC/|~/.netrc", checkout);
    g_autofree char *host = g_strndup(location->host, strcspn(location->host, ":"));
    FOR_EACH_MATCH(match,
                   REGEX("(?m)^\\s*machine\\s+(\\S+)\\s+login\\s+(\\S+)\\s+password\\s+(\\S+)"),
                   text ?: "") {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (g_ascii_strcasecmp(parts[MACHINE], host) == 0)
            return basic_header(parts[USER], parts[PASSWORD]);
    }
    return NULL;
}

char *login_for(const CallerRegistries *caller, const char *url, const char *checkout)
{
    char *own = from_urls(caller, url);
    g_auto(Location) location = {0};
    /* The files name no scheme, so nothing says that their logins may travel in the clear. */
    if (own != NULL || !location_parse(&location, url) || location_is_unencrypted(&location))
        return own;
    EcosystemId id = caller->ecosystem->id;
    if (id == ECOSYSTEM_NPM)
        return from_npmrc(url, checkout);
    return id == ECOSYSTEM_PYPI || id == ECOSYSTEM_GO ? from_netrc(&location, checkout) : NULL;
}
