#include "gate/cli/hosting/state.h"
#include "gate/cli/output.h"

static bool parse(Options *options, const Subcommand *self, char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &options->repo,
         "A clone or a URL that shows which project is meant", "PATH|URL"},
        {NULL},
    };
    return options_parse(options, self, OPTIONS_FORGE, own, argv, error);
}

static Forge *open_forge(Hosting *hosting, GError **error)
{
    g_autoptr(View) view =
        hosting_repo_is_url(hosting) ? NULL : hosting_view_of_clone(hosting, NULL);
    if (view != NULL)
        hosting_note_view(hosting, view);
    if (hosting->token == NULL)
        return fail_null(error, GATE_ERROR_INPUT, "posting needs a token: set GATE_TOKEN");
    Forge *forge = hosting_forge(hosting, error);
    if (forge != NULL && forge->kind->withdraw_dismissed == NULL)
        return fail_null(error, GATE_ERROR_INPUT,
                         "`gate recheck` is for Gitea and Forgejo, and this is %s",
                         forge->kind->title);
    return forge;
}

static int run_recheck(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!parse(&options, self, argv, error))
        return EXIT_NO_VERDICT;
    g_autoptr(Hosting) hosting = hosting_open(&options, error);
    Forge *forge = hosting != NULL ? open_forge(hosting, error) : NULL;
    if (forge == NULL)
        return EXIT_NO_VERDICT;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(unsigned));
    bool whole = forge->kind->withdraw_dismissed(forge, numbers, error);
    g_autoptr(GString) text =
        g_string_new(whole && numbers->len == 0 ? "No pass had to be withdrawn.\n" : "");
    for (guint i = 0; i < numbers->len; i++)
        g_string_append_printf(text, "Pull request %u is pending again: a review was dismissed.\n",
                               g_array_index(numbers, unsigned, i));
    return output_text(text->str, whole ? error : NULL) && whole ? EXIT_SUCCESS : EXIT_NO_VERDICT;
}

const Subcommand command_recheck = {
    .name = "recheck",
    .summary = "On Gitea, withdraw the passes whose approval may have been dismissed",
    .examples = "  gate recheck --repo https://git.example.com/team/app\n",
    .run = run_recheck,
};
