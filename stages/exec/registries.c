#include "stages/exec/registries.h"

#include "checks/project/managers/manager.h"
#include "gate/base/path.h"
#include "gate/git/tree.h"
#include "gate/sandbox/network/address.h"
#include "stages/dependencies/hosts.h"
#include "stages/exec/installs.h"
#include "stages/registries/caller.h"

typedef struct {
    GPtrArray *hosts, *ports, *env;
} Found;

void registries_free(Registries *registries)
{
    g_strfreev(registries->hosts);
    g_strfreev(registries->ports);
    g_strfreev(registries->env);
    g_free(registries);
}

static void add_once(GPtrArray *list, Strings texts)
{
    FOR_EACH_STRING(text, texts) {
        if (!list_has_string(list, text))
            g_ptr_array_add(list, g_strdup(text));
    }
}

static bool is_used(const PackageManager *manager, const char *script, const GPtrArray *top_files)
{
    g_auto(GStrv) words = g_strsplit_set(script, " \t\n;&|()/", -1);
    FOR_EACH_STRING(word, words) {
        if (strings_contain(manager->programs, word))
            return true;
    }
    FOR_EACH(const TreeFile, file, top_files) {
        if (manager_is_shown_by(manager, file->path))
            return true;
    }
    return false;
}

static GUri *parse_registry(const char *text)
{
    g_autofree char *first = g_strndup(text, strcspn(text, ",| \n"));
    g_autoptr(GUri) uri = g_uri_parse(first, G_URI_FLAGS_ENCODED, NULL);
    return uri != NULL && !text_empty(g_uri_get_host(uri)) ? g_steal_pointer(&uri) : NULL;
}

static void allow(GUri *registry, const Found *found)
{
    const char *host = g_uri_get_host(registry);
    int port = g_uri_get_port(registry);
    g_autofree char *port_text = g_strdup_printf("%d", port);
    if (!host_is_localhost(host))
        add_once(found->hosts, STRINGS(host));
    else if (port > 0)
        add_once(found->ports, STRINGS(port_text));
}

static void add_source(const PackageSource *source, const char *checkout, bool is_replaced,
                       const Found *found)
{
    g_autofree char *setting = caller_ask_registry(source, checkout);
    g_autoptr(GUri) registry = setting != NULL ? parse_registry(setting) : NULL;
    if (registry == NULL || strings_contain(source->hosts, g_uri_get_host(registry))) {
        add_once(found->hosts, source->hosts);
        return;
    }
    allow(registry, found);
    g_autofree char *url =
        g_uri_to_string_partial(registry, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY);
    FOR_EACH_STRING(variable, is_replaced ? NULL : source->variables)
        g_ptr_array_add(found->env, g_strconcat(variable, "=", url, NULL));
}

/* `sources` gets those for which a project has a registry in place of the caller's. */
static void add_projects_own(const GPtrArray *installs, GHashTable *sources, const Found *found)
{
    FOR_EACH(const PlannedInstall, install, installs) {
        add_once(found->hosts, install->manager->hosts);
        FOR_EACH_STRING(url, install->registries) {
            g_autoptr(GUri) registry = parse_registry(url);
            if (registry != NULL)
                allow(registry, found);
        }
        if (install->replaces_usual)
            g_hash_table_add(sources, (void *)install->manager->source);
    }
}

static bool installs_with(const GPtrArray *installs, const PackageManager *manager)
{
    FOR_EACH(const PlannedInstall, install, installs) {
        if (install->manager == manager)
            return true;
    }
    return false;
}

/* The policy's own variables and hosts have the last word. */
static void defer_to_policy(const SetupCommand *setup, const Found *found)
{
    for (unsigned i = found->env->len; i-- > 0;) {
        const char *entry = found->env->pdata[i];
        size_t length = strcspn(entry, "=");
        FOR_EACH_STRING(own, setup->sandbox.env) {
            if (strcspn(own, "=") == length && strncmp(own, entry, length) == 0) {
                g_ptr_array_remove_index(found->env, i);
                break;
            }
        }
    }
    if (setup->network != NULL) {
        g_ptr_array_set_size(found->hosts, 0);
        g_ptr_array_set_size(found->ports, 0);
    }
    add_once(found->hosts, setup->network);
    add_once(found->hosts, setup->sandbox.network);
    add_once(found->ports, setup->sandbox.ports);
}

static GStrv to_strings(GPtrArray *list)
{
    g_ptr_array_sort(list, list_compare_strings);
    g_ptr_array_add(list, NULL);
    return (GStrv)g_ptr_array_free(list, FALSE);
}

Registries *registries_find(Run *run, const GPtrArray *installs, GError **error)
{
    const SetupCommand *setup = &run->policy->setup;
    const Change *change = run->change;
    g_autoptr(GPtrArray) top_files = tree_list_folder(
        run->view, object_id_is_set(&change->base) ? &change->base : &change->head, "", error);
    g_auto(GStrv) locked = NULL;
    if (top_files == NULL ||
        (setup->network == NULL && (locked = dependencies_lockfile_hosts(run, error)) == NULL))
        return NULL;
    const Found found = {paths_new(), paths_new(), paths_new()};
    add_once(found.hosts, (Strings)locked);
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
    add_projects_own(installs, replaced, &found);
    FOR_EACH_MANAGER(manager) {
        if ((installs_with(installs, manager) ||
             (setup->run != NULL && is_used(manager, setup->run, top_files))) &&
            g_hash_table_add(sources, (void *)manager->source))
            add_source(manager->source, view_checkout(run->view),
                       g_hash_table_contains(replaced, manager->source), &found);
    }
    defer_to_policy(setup, &found);
    Registries *registries = g_new(Registries, 1);
    *registries =
        (Registries){to_strings(found.hosts), to_strings(found.ports), to_strings(found.env)};
    return registries;
}
