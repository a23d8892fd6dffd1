#include "gate/cli/hosting/state.h"
#include "gate/cli/output.h"

static bool parse(Options *options, const Subcommand *self, char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &options->repo,
         "A clone or a URL that shows which project is meant", "PATH|URL"},
        {NULL},
    };
    return options_parse(options, self, OPTIONS_POLICY | OPTIONS_FORGE, own, argv, error);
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

/* Where the forge has the verdict, the comment and the status get to say what stands now.
 * Otherwise the status stays pending. */
static Verdict apply_dismissal(const Options *given, const Withdrawal *withdrawal)
{
    Options options = *given;
    options.post = TRUE;
    options.pr = (int)withdrawal->pull;
    options.variant = withdrawal->variant;
    options.variants = (int)withdrawal->variants;
    g_autoptr(Hosting) hosting = hosting_open(&options, NULL);
    g_autoptr(View) view = hosting != NULL ? hosting_open_view(hosting, NULL) : NULL;
    const Policy *policy = NULL;
    g_autoptr(Report) report = view != NULL ? hosting_recall(hosting, view, &policy) : NULL;
    if (report == NULL || hosting_deliver(hosting, report, NULL) == EXIT_NO_VERDICT)
        return VERDICT_REVIEW;
    return report->verdict;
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
    g_autoptr(GArray) withdrawn = g_array_new(FALSE, FALSE, sizeof(Withdrawal));
    bool whole = forge->kind->withdraw_dismissed(forge, withdrawn, error);
    g_autoptr(GString) text =
        g_string_new(whole && withdrawn->len == 0 ? "No pass had to be withdrawn.\n" : "");
    static const char *const outcomes[] = {
        [VERDICT_BLOCK] = "is blocked again",
        [VERDICT_REVIEW] = "is pending again",
        [VERDICT_PASS] = "still passes",
    };
    Verdict worst = VERDICT_PASS;
    for (guint i = 0; i < withdrawn->len; i++) {
        const Withdrawal *each = &g_array_index(withdrawn, Withdrawal, i);
        Verdict verdict = apply_dismissal(&options, each);
        worst = MIN(worst, verdict);
        g_free(each->variant);
        if (i + 1 < withdrawn->len && each[1].pull == each->pull)
            continue;
        g_string_append_printf(text, "Pull request %u %s: a review was dismissed.\n", each->pull,
                               outcomes[worst]);
        worst = VERDICT_PASS;
    }
    return output_text(text->str, whole ? error : NULL) && whole ? EXIT_SUCCESS : EXIT_NO_VERDICT;
}

const Subcommand command_recheck = {
    .name = "recheck",
    .summary = "On Gitea, withdraw the passes whose approval may have been dismissed",
    .examples = "  gate recheck --repo https://git.example.com/team/app\n",
    .run = run_recheck,
};
