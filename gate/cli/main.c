#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "gate/base/cancel.h"
#include "gate/base/regex.h"
#include "gate/base/scratch.h"
#include "gate/cli/command.h"
#include "gate/cli/output.h"
#include "gate/render/escape.h"
#include "gate/sandbox/inside/entry.h"
#include "stages/engine/fork_server.h"
#include "stages/engine/worker.h"

extern const Subcommand command_run_change, command_scan, command_post, command_init,
    command_doctor, command_policy, command_explain, command_exec, command_db, command_sbom,
    command_merge, command_replay, command_replay_history, command_repair, command_stats,
    command_recheck;

static const Subcommand *const commands[] = {
    &command_run_change,     &command_scan,   &command_post,
    &command_init,           &command_doctor, &command_policy,
    &command_explain,        &command_exec,   &command_db,
    &command_sbom,           &command_merge,  &command_replay,
    &command_replay_history, &command_repair, &command_stats,
    &command_recheck,
};

static char *describe_usage(void)
{
    GString *text = g_string_new("gate decides whether a change can be trusted.\n\n"
                                 "Usage: gate COMMAND [OPTION...]\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-14s %s\n", commands[i]->name, commands[i]->summary);
    g_string_append(text, "\nExamples:\n"
                          "  gate run --base main       judge this branch\n"
                          "  gate run --worktree        judge it with the uncommitted work\n"
                          "  gate init                  write a policy and a workflow\n"
                          "  gate run --help            a command's options\n"
                          "  gate --version\n\n"
                          "Exit status: 0 pass, 1 block, 3 review, 2 no verdict.\n");
    return g_string_free(text, FALSE);
}

static const Subcommand *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (text_equal(commands[i]->name, name))
            return commands[i];
        names[i] = commands[i]->name;
    }
    return fail_null(error, GATE_ERROR_INPUT,
                     "unknown command `%s`; did you mean `%s`? (`gate --help` lists them)", name,
                     name[0] == '-' ? "run" : text_nearest(name, names));
}

static int dispatch(char **argv, GError **error)
{
    if (strings_contain(STRINGS("--version", "-V", "version"), argv[0]))
        return output_text("gate " GATE_VERSION "\n", error) ? EXIT_PASS : EXIT_NO_VERDICT;
    bool wants_help = strings_contain(STRINGS("--help", "-h", "help"), argv[0]);
    if (argv[0] == NULL || (wants_help && argv[1] == NULL)) {
        g_autofree char *usage = describe_usage();
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? EXIT_PASS : EXIT_NO_VERDICT;
    }
    const Subcommand *command = find_command(argv[wants_help], error);
    if (command == NULL)
        return EXIT_NO_VERDICT;
    return command->run(command, wants_help ? (char *[]){argv[1], "--help", NULL} : argv, error);
}

int main(int argc, char **argv)
{
    if (argc == 3 && text_equal(argv[1], WORKER_ARGUMENT))
        return worker_main(argv[2]);
    if (argc > 1 && text_equal(argv[1], SANDBOX_ARGUMENT))
        return sandbox_main(argv);

    /* This process may hold the token: no core file, tracer or /proc reader gets at it. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    cancel_install();

    g_autoptr(GError) error = NULL;
    int status = dispatch(argv + MIN(argc, 1), &error);
    fork_server_stop();
    scratch_remove();
    cancel_finish();
    if (error == NULL && regex_check(&error))
        return status;
    terminal_say("%s", error->message);
    return EXIT_NO_VERDICT;
}
