#include "stages/registries/registry.h"

#include "gate/base/regex.h"
#include "gate/net/url.h"

enum { TIMEOUT_SECONDS = 10 };
/* A package with a longer history than this is not new. */
#define ANSWER_LIMIT (4 * MIB)

Registry *registry_new(const char *url, char *credential)
{
    Registry *registry = g_new0(Registry, 1);
    registry->url = credential != NULL ? url_without_login(url) : g_strdup(url);
    registry->credential = credential;
    registry->documents = string_map_new((GDestroyNotify)json_decref);
    g_mutex_init(&registry->lock);
    g_mutex_init(&registry->documents_lock);
    return registry;
}

void registry_free(Registry *registry)
{
    g_free(registry->url);
    g_free(registry->credential);
    g_free(registry->failure);
    g_tree_unref(registry->documents);
    g_mutex_clear(&registry->lock);
    g_mutex_clear(&registry->documents_lock);
    g_free(registry);
}

static bool check_alive(Registry *registry, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry->lock);
    return registry->failures <= registry->answers ||
           fail(error, GATE_ERROR_NETWORK, "%s", registry->failure);
}

/* A refusal of one name is an answer, or an odd name would keep the others from being asked. */
static void count(Registry *registry, const HttpResponse *response, const GError *error)
{
    bool has_failed = response != NULL
                          ? response->status >= HTTP_SERVER_ERROR || http_is_throttled(response)
                          : !error_is(error, GATE_ERROR_LIMIT);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry->lock);
    registry->answers += !has_failed;
    registry->failures += has_failed;
    if (has_failed)
        text_set(&registry->failure, error->message);
}

/* Some registries have a token in their path, and the message may be posted. */
static void hide_urls(GError *error)
{
    g_autofree char *message = error->message;
    error->message = regex_replace(REGEX("(?i)(https?://[^/\\s]++)\\S*?(?=:? |$)"), message, "\\1");
}

HttpResponse *registry_get(Registry *registry, const char *target, const char *accept,
                           GError **error)
{
    if (!check_alive(registry, error))
        return NULL;
    g_autofree char *url =
        url_is_http(target) ? g_strdup(target) : fetch_url(registry->url, "%s", target);
    bool is_own = url_same_origin(url, registry->url);
    g_autoptr(GError) why = NULL;
    g_autoptr(HttpResponse) response =
        http_send(&(HttpRequest){.url = url,
                                 .headers = STRINGS(accept),
                                 .credential = is_own ? registry->credential : NULL,
                                 .is_urgent = true,
                                 .size_limit = ANSWER_LIMIT,
                                 .timeout_seconds = TIMEOUT_SECONDS},
                  &why);
    bool is_ok = response != NULL && fetch_check(response, &why);
    if (!is_ok)
        hide_urls(why);
    count(registry, response, why);
    if (is_ok)
        return g_steal_pointer(&response);
    g_propagate_error(error, g_steal_pointer(&why));
    return NULL;
}

json_t *registry_get_json(Registry *registry, const char *target, GError **error)
{
    g_autoptr(HttpResponse) response =
        registry_get(registry, target, "Accept: application/json", error);
    return response != NULL ? fetch_parse(response, error) : NULL;
}

const json_t *registry_describe(Registry *registry, const char *target, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry->documents_lock);
    json_t *document = g_tree_lookup(registry->documents, target);
    if (document == NULL && (document = registry_get_json(registry, target, error)) != NULL)
        string_map_put(registry->documents, target, document);
    return document;
}
