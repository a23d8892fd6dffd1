#include "gate/forge/actions.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/forge/api.h"

/* Anything else could steer a request, and the token with it, to another part of the API. */
static bool check_name(const char *action, GError **error)
{
    return regex_finds(REGEX("^\\w[\\w.-]*+/\\.?[\\w-][\\w.-]*+\\z"), action) ||
           fail(error, GATE_ERROR_INPUT, "the action is not named as OWNER/NAME");
}

/* This list gives the commit of an annotated tag too, and never holds a branch. */
GStrv actions_find_tags(Forge *forge, const char *action, const char *commit, GError **error)
{
    g_autoptr(json_t) tags =
        check_name(action, error) ? api_list(forge, error, "/repos/%s/tags", action) : NULL;
    if (tags == NULL)
        return NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    FOR_EACH_ITEM(tag, tags) {
        const char *at = json_get_text(json_object_get(tag, "commit"), "sha");
        if (g_ascii_strcasecmp(at ?: "", commit) == 0 && json_get_text(tag, "name") != NULL)
            g_strv_builder_add(names, json_get_text(tag, "name"));
    }
    return g_strv_builder_end(names);
}

char *actions_spell(Forge *forge, const char *action)
{
    g_autoptr(json_t) repository =
        check_name(action, NULL) ? api_get(forge, NULL, "/repos/%s", action) : NULL;
    return g_strdup(json_get_text(repository, "full_name"));
}
