#include "stages/registries/lookup.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/net/url.h"
#include "stages/registries/logins.h"

enum { REGISTRIES_PER_LOOKUP = 24 };

struct RegistryClient {
    const DependencySettings *settings;
    const char *checkout;
    CallerRegistries *callers[ECOSYSTEM_COUNT]; /* each found when it is first needed */
    GTree *registries;                          /* ecosystem and URL, to Registry */
};

RegistryClient *registry_client_new(const DependencySettings *settings, const char *checkout)
{
    RegistryClient *client = g_new(RegistryClient, 1);
    *client = (RegistryClient){settings, checkout,
                               .registries = string_map_new((GDestroyNotify)registry_free)};
    return client;
}

void registry_client_free(RegistryClient *client)
{
    for (size_t i = 0; i < ECOSYSTEM_COUNT; i++)
        g_clear_pointer(&client->callers[i], caller_registries_free);
    g_tree_unref(client->registries);
    g_free(client);
}

static const CallerRegistries *caller_of(RegistryClient *client, const Ecosystem *ecosystem)
{
    CallerRegistries **caller = &client->callers[ecosystem->id];
    return *caller = *caller ?: caller_registries_find(ecosystem, client->checkout);
}

static void add_registry(RegistryClient *client, Lookup *lookup, const char *written)
{
    const Ecosystem *ecosystem = lookup->package.ecosystem;
    /* A project writes a variable where its login belongs. */
    g_autofree char *url = regex_remove(REGEX("(?<=://)[^/]*\\$[^/]*@|/+$"), written);
    g_autofree char *plain = url_without_login(url);
    g_autofree char *key = g_strconcat(ecosystem->name, " ", plain, NULL);
    if (!string_map_has(client->registries, key))
        string_map_put(
            client->registries, key,
            registry_new(url, login_for(caller_of(client, ecosystem), url, client->checkout)));
    Registry *registry = g_tree_lookup(client->registries, key);
    if (lookup->registries->len < REGISTRIES_PER_LOOKUP &&
        !g_ptr_array_find(lookup->registries, registry, NULL))
        g_ptr_array_add(lookup->registries, registry);
}

static bool has_scope_registry(const CallerRegistries *caller, const char *name)
{
    FOR_EACH(const NamedRegistry, registry, caller->named) {
        if (registry->scope != NULL && path_below(registry->scope, name) != NULL)
            return true;
    }
    return false;
}

/* The base's own come first, so that the name of a package that they have goes no further. */
static void choose_registries(RegistryClient *client, Lookup *lookup)
{
    const Package *package = &lookup->package;
    const CallerRegistries *caller = lookup->caller = caller_of(client, package->ecosystem);
    bool uses_callers = !json_get_bool(lookup->json, "instead") ||
                        has_scope_registry(caller, package->name) ||
                        g_str_has_prefix(package->name, JSR_SCOPE);
    FOR_EACH_MEMBER(url, unused, json_object_get(lookup->json, "registries")) {
        if (registry_is_public(caller, url))
            uses_callers = true;
        else if (url_is_http(url))
            add_registry(client, lookup, url);
    }
    lookup->needs_control = !uses_callers || json_get_bool(lookup->json, "familiar_owner");
    g_autoptr(GPtrArray) urls = g_ptr_array_new();
    if (uses_callers)
        caller_choose(caller, package->name, urls);
    FOR_EACH(const char, url, urls)
        add_registry(client, lookup, url);
}

Lookup *lookup_new(RegistryClient *client, const json_t *json)
{
    Lookup *lookup = g_new(Lookup, 1);
    *lookup = (Lookup){json, .registries = g_ptr_array_new()};
    const Package *package = &lookup->package;
    if (!package_from_json(&lookup->package, &lookup->via, json_object_get(json, "package")) ||
        !ecosystem_has_registry(package->ecosystem)) {
        lookup_free(lookup);
        return NULL;
    }
    lookup->inquiry =
        (Inquiry){package->name, package->version, json_get_bool(json, "needs_license")};
    const char *chosen = client->settings->registries.of[package->ecosystem->id];
    lookup->from_policy = chosen != NULL;
    lookup->is_private = chosen == NULL &&
                         caller_keeps_private(caller_of(client, package->ecosystem), package->name);
    if (chosen != NULL)
        add_registry(client, lookup, chosen);
    else if (!lookup->is_private)
        choose_registries(client, lookup);
    return lookup;
}

void lookup_free(Lookup *lookup)
{
    g_ptr_array_unref(lookup->registries);
    g_clear_error(&lookup->error);
    g_free(lookup->inquiry.license);
    g_free(lookup);
}

static bool shows_known_name(const Lookup *lookup)
{
    const json_t *names = json_object_get(lookup->json, "known_names");
    FOR_EACH_ITEM(name, names) {
        FOR_EACH(Registry, registry, lookup->registries) {
            Inquiry inquiry = {json_string_value(name)};
            bool is_shown = protocol_ask(lookup->package.ecosystem, registry, &inquiry, NULL);
            g_free(inquiry.license);
            if (is_shown)
                return true;
        }
    }
    return json_array_size(names) == 0;
}

void lookup_ask(Lookup *lookup)
{
    FOR_EACH(Registry, registry, lookup->registries) {
        g_autoptr(GError) why = NULL;
        bool is_found = protocol_ask(lookup->package.ecosystem, registry, &lookup->inquiry, &why);
        if (error_is(why, GATE_ERROR_NOT_FOUND))
            lookup->lacking = lookup->lacking ?: registry;
        if (is_found || lookup->error == NULL || error_is(lookup->error, GATE_ERROR_NOT_FOUND)) {
            g_clear_error(&lookup->error);
            lookup->error = g_steal_pointer(&why);
            lookup->last = registry;
        }
        if (is_found)
            return;
    }
    /* Private registries say Not Found to strangers, and public ones lack a private scope. */
    if (error_is(lookup->error, GATE_ERROR_NOT_FOUND) && lookup->needs_control &&
        !shows_known_name(lookup)) {
        g_clear_error(&lookup->error);
        lookup->last = g_steal_pointer(&lookup->lacking);
        fail(&lookup->error, GATE_ERROR_DENIED, "it does not show the base's packages either");
    }
}

static bool was_asked(const Lookup *lookup, const char *url)
{
    FOR_EACH(const Registry, registry, lookup->registries) {
        if (url_same_origin(registry->url, url))
            return true;
    }
    return registry_is_public(lookup->caller, url);
}

const char *lookup_elsewhere(const Lookup *lookup)
{
    FOR_EACH_MEMBER(url, unused, json_object_get(lookup->json, "elsewhere")) {
        if (!lookup->from_policy && !was_asked(lookup, url))
            return url;
    }
    return NULL;
}
