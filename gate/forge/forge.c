#include "gate/forge/forge.h"

#include "gate/forge/api.h"

const ForgeKind *const forge_kinds[] = {&forge_gitea, &forge_github, &forge_gitlab, NULL};

const ForgeKind *forge_kind_find(const char *name, GError **error)
{
    const char *wanted = g_ascii_strcasecmp(name, "forgejo") == 0 ? forge_gitea.name : name;
    for (const ForgeKind *const *kind = forge_kinds; *kind != NULL; kind++) {
        if (g_ascii_strcasecmp((*kind)->name, wanted) == 0)
            return *kind;
    }
    return fail_null(error, GATE_ERROR_INPUT,
                     "--forge %s: expected github, gitea, forgejo or gitlab", name);
}

void forge_free(Forge *forge)
{
    if (forge == NULL)
        return;
    g_free(forge->api_url);
    g_free(forge->server_url);
    g_free(forge->project);
    g_free(forge->token);
    g_free(forge->login);
    g_free(forge);
}

const char *forge_login(Forge *forge)
{
    if (forge->login == NULL && !forge->login_is_withheld) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) user = api_get(forge, &cause, "/user");
        forge->login_is_withheld = error_is(cause, GATE_ERROR_DENIED);
        api_note_login(forge, user);
    }
    return forge->login;
}
