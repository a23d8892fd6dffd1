#include "gate/cli/evidence/evidence.h"
#include "gate/cli/hosting/hosting.h"
#include "gate/cli/output.h"

static bool parse(Options *options, const Subcommand *self, char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"pr", 0, 0, G_OPTION_ARG_INT, &options->pr,
         "The pull request (default: the CI event's, else the one that the result names)", "N"},
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &options->repo,
         "A clone or a URL that shows which project is meant", "PATH|URL"},
        {NULL},
    };
    const OptionGroups groups =
        OPTIONS_POLICY | OPTIONS_FORMAT | OPTIONS_OUT | OPTIONS_FORGE | OPTIONS_VARIANT;
    if (!options_parse(options, self, groups, own, argv, error))
        return false;
    options->post = TRUE;
    if (options->pr < 0)
        return fail(error, GATE_ERROR_INPUT, "--pr takes the number of a pull request");
    if (g_strv_length(options->arguments) != 1)
        return fail(error, GATE_ERROR_INPUT, "give one folder, as `gate run --out DIR` wrote it");
    return options->out == NULL || evidence_check_target(options->out, error);
}

static int run_post(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!parse(&options, self, argv, error))
        return EXIT_NO_VERDICT;
    g_autoptr(Evidence) evidence = evidence_read(options.arguments[0], error);
    g_autoptr(Hosting) hosting = evidence != NULL ? hosting_open(&options, error) : NULL;
    if (hosting == NULL || !hosting_verify_stored(hosting, evidence->report, error))
        return EXIT_NO_VERDICT;

    const MarkdownOptions markdown = hosting_markdown_options(hosting);
    if (options.out != NULL &&
        !evidence_write(options.out, evidence->report, evidence->files, &markdown, error))
        return EXIT_NO_VERDICT;
    if (!output_report(evidence->report, options.format, &markdown, error))
        return EXIT_NO_VERDICT;
    return (int)hosting_deliver(hosting, evidence->report, error);
}

const Subcommand command_post = {
    .name = "post",
    .arguments = "DIR",
    .summary = "Post a stored result, with the approvals that stand now",
    .examples = "  gate post evidence\n"
                "  gate post evidence --repo https://git.example.com/team/app --pr 12\n",
    .run = run_post,
};
