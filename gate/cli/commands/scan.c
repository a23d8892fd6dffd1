#include "gate/cli/session/session.h"

static int run(const Subcommand *self, char **argv, GError **error)
{
    const OptionGroups groups = OPTIONS_REPOSITORY | OPTIONS_POLICY | OPTIONS_STAGES |
                                OPTIONS_ADVISORIES | OPTIONS_FORMAT | OPTIONS_OUT | OPTIONS_POST |
                                OPTIONS_FORGE;
    gboolean history = FALSE;
    const GOptionEntry own[] = {
        {"history", 0, 0, G_OPTION_ARG_NONE, &history, "Look for secrets in every ancestor too"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, groups, own, argv, error))
        return EXIT_NO_VERDICT;
    if (!options.selected[STAGE_LINT] && !options.selected[STAGE_SECRETS] &&
        !options.selected[STAGE_SCA])
        return fail_usage(error, "--only: a scan has just the stages lint, secrets and sca");
    return session_judge(&options, history ? CHANGE_HISTORY : CHANGE_SNAPSHOT, error);
}

const Subcommand command_scan = {
    .name = "scan",
    .summary = "Run the static stages on one whole commit",
    .examples = "  gate scan\n"
                "  gate scan --history --only secrets\n"
                "  gate scan --only secrets --format sarif\n",
    .run = run,
};
