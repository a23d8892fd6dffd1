#include "gate/cli/session/session.h"

static int run(const Subcommand *self, char **argv, GError **error)
{
    const OptionGroups groups = OPTIONS_REPOSITORY | OPTIONS_CHANGE | OPTIONS_POLICY |
                                OPTIONS_STAGES | OPTIONS_TESTS | OPTIONS_ADVISORIES |
                                OPTIONS_FORMAT | OPTIONS_OUT | OPTIONS_POST | OPTIONS_FORGE |
                                OPTIONS_VARIANT;
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, groups, NULL, argv, error))
        return EXIT_NO_VERDICT;
    return session_judge(&options, CHANGE_PULL, error);
}

const Subcommand command_run_change = {
    .name = "run",
    .summary = "Judge a change",
    .examples =
        "  gate run --base main\n"
        "  gate run --worktree --only lint,secrets\n"
        "  gate run --base main --format json --out evidence\n"
        "  gate run --post --variant py3.12 --variants 3\n"
        "  gate run --repo https://git.example.com/team/shop.git --forge gitea --pr 12 --post\n",
    .run = run,
};
