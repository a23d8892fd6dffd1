#include "checks/project/managers/registry.h"

#include "gate/base/regex.h"

static void named_registry_free(void *data)
{
    NamedRegistry *registry = data;
    g_free(registry->url);
    g_free(registry->scope);
    g_free(registry);
}

GPtrArray *named_registries_new(void)
{
    return g_ptr_array_new_with_free_func(named_registry_free);
}

void named_registries_add(GPtrArray *registries, const char *url, const char *scope,
                          RegistryRole role)
{
    NamedRegistry *registry = g_new(NamedRegistry, 1);
    *registry = (NamedRegistry){g_strdup(url), NULL, role};
    if (!text_empty(scope))
        registry->scope = g_strconcat("@", scope + (scope[0] == '@'), NULL);
    g_ptr_array_add(registries, registry);
}

void named_registries_read(GPtrArray *registries, const char *pattern, RegistryRole role,
                           const char *text)
{
    FOR_EACH_MATCH(match, regex_constant(pattern), text ?: "") {
        g_autofree char *url = g_match_info_fetch_named(match, "url");
        g_autofree char *scope = g_match_info_fetch_named(match, "scope");
        named_registries_add(registries, url, scope, role);
    }
}

bool named_registries_choose(const GPtrArray *registries, const char *scope, GPtrArray *urls)
{
    FOR_EACH(const NamedRegistry, registry, registries) {
        if (registry->scope != NULL && text_equal(registry->scope, scope)) {
            g_ptr_array_add(urls, registry->url);
            return true;
        }
    }
    bool replaces_usual = false;
    FOR_EACH(const NamedRegistry, registry, registries) {
        if (registry->scope != NULL || registry->role == REGISTRY_ON_REQUEST)
            continue;
        g_ptr_array_add(urls, registry->url);
        replaces_usual |= registry->role == REGISTRY_INSTEAD;
    }
    return replaces_usual;
}
