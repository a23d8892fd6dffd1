#include "gate/cli/commands/doctor/doctor.h"
#include "gate/cli/hosting/state.h"
#include "gate/forge/api.h"
#include "gate/net/url.h"

#define SUBJECT "forge"

/* A job's token is given no such field, and only a post would tell. */
static bool is_read_only(const json_t *project)
{
    const json_t *permissions = json_object_get(project, "permissions");
    return json_get_bool(permissions, "pull") && !json_get_bool(permissions, "push");
}

static void check_access(Doctor *doctor, Forge *forge)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) project = api_get(forge, &cause, "%s", "");
    g_autofree char *needs =
        g_strdup_printf("Set GATE_TOKEN to a token that has %s.", forge->kind->token_needs);
    if (project == NULL) {
        doctor_report(doctor, SUBJECT, cause->message,
                      error_is(cause, GATE_ERROR_NETWORK)
                          ? "Check --api-url, https_proxy and SSL_CERT_FILE."
                          : needs);
        return;
    }
    bool read_only = is_read_only(project);
    g_autofree char *state =
        g_strdup_printf("%s on %s, as %s%s", forge->project, forge->kind->title,
                        forge_login(forge) ?: "an unnamed token", read_only ? ", read-only" : "");
    doctor_report(doctor, SUBJECT, state, read_only ? needs : NULL);
}

/* A GITHUB_TOKEN that happens to be set is not tried on whatever server a clone came from. */
static bool has_token_for_forge(Hosting *hosting)
{
    g_autofree char *page = repository_page_url(hosting->repository_url);
    return hosting->token != NULL &&
           (event_variable("GATE_TOKEN") != NULL || hosting_named_forge(hosting) != NULL ||
            url_same_origin(page, forge_github.public_server));
}

static void check_hosting(Doctor *doctor, Hosting *hosting)
{
    g_autoptr(View) view =
        hosting_repo_is_url(hosting) ? NULL : hosting_view_of_clone(hosting, NULL);
    if (view != NULL)
        hosting_note_view(hosting, view);
    if (!has_token_for_forge(hosting)) {
        doctor_report(doctor, SUBJECT, "no token; only --post and private pull requests need one",
                      hosting_named_forge(hosting) != NULL ? "Set GATE_TOKEN." : NULL);
        return;
    }
    g_autoptr(GError) cause = NULL;
    Forge *forge = hosting_forge(hosting, &cause);
    if (forge != NULL)
        check_access(doctor, forge);
    else
        doctor_report(doctor, SUBJECT, cause->message, "Give --forge, --api-url and --project.");
}

void doctor_check_forge(Doctor *doctor, const Options *options)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Hosting) hosting = hosting_open(options, &cause);
    if (hosting != NULL)
        check_hosting(doctor, hosting);
    else
        doctor_report(doctor, SUBJECT, "was not checked", cause->message);
}
