#include <stdlib.h>

#include "checks/sandbox_events/compare.h"
#include "gate/base/file.h"
#include "gate/cli/policy_source.h"
#include "gate/render/escape.h"
#include "gate/sandbox/sandbox.h"
#include "stages/exec/current_folder.h"
#include "stages/exec/installed.h"
#include "stages/exec/package_caches.h"

enum { ROUTINE_SHOWN = 8, EXIT_AT_LIMIT = 137 };

/* The folder's own policy file is the change's, so the default branch's counts. */
static Policy *load_policy(const Options *options, GError **error)
{
    if (options->policy != NULL)
        return policy_source_read(options->policy, error);
    if (access(POLICY_PATH, F_OK) == 0 || access(POLICY_OTHER_PATH, F_OK) == 0) {
        g_autoptr(View) view = view_create(".", NULL);
        g_autofree char *branch = view != NULL ? view_default_branch(view) : NULL;
        ObjectId base;
        if (branch != NULL && view_resolve(view, branch, &base, NULL))
            return policy_source_load(view, &base, options, error);
        terminal_say("there is no default branch to take the policy from; --policy names a file");
    }
    return policy_source_defaults(error);
}

static bool pass_on(G_GNUC_UNUSED void *data, int stream, const char *bytes, size_t size)
{
    return fd_write_all(stream, bytes, size);
}

static void list_routine(const SandboxEvents *events, AttemptKind kind)
{
    static const char *const headings[ATTEMPT_KIND_COUNT] = {
        [ATTEMPT_CONNECTION] = "allowed or local connections",
        [ATTEMPT_LOOKUP] = "allowed or local names",
        [ATTEMPT_PROGRAM] = "programs run",
        [ATTEMPT_WRITE] = "caches that it could not write",
        [ATTEMPT_CREDENTIAL] = "settings opened",
        [ATTEMPT_UNREADABLE] = "not watched",
        [ATTEMPT_CHANGE] = "files changed, then thrown away",
    };
    g_autoptr(GString) line = g_string_new(NULL);
    unsigned count = 0;
    FOR_EACH(const Attempt, attempt, events->attempts) {
        if (attempt->kind == kind && attempt->routine && ++count <= ROUTINE_SHOWN) {
            g_string_append(line, count > 1 ? ", " : "");
            terminal_append_text(line, attempt->subject);
        }
    }
    if (count > ROUTINE_SHOWN)
        g_string_append_printf(line, " and %s%u more",
                               sandbox_events_is_full(events, kind, true) ? "at least " : "",
                               count - ROUTINE_SHOWN);
    if (count > 0)
        terminal_say("%s: %s", headings[kind], line->str);
}

static void print_summary(const SandboxSettings *settings, const SandboxOutcome *outcome)
{
    for (AttemptKind kind = 0; kind < ATTEMPT_KIND_COUNT; kind++)
        list_routine(outcome->events, kind);
    FOR_EACH(const Attempt, attempt, outcome->events->attempts) {
        g_autofree char *action = attempt->routine ? NULL : sandbox_events_describe(attempt);
        if (action != NULL)
            terminal_say("it %s", g_strdelimit(action, "\n", '?'));
    }
    g_autofree char *denial = sandbox_describe_denial(settings, outcome);
    if (denial != NULL && (outcome->exit_status != 0 || outcome->limit != NULL))
        terminal_say("%s", denial);
    terminal_say("sandbox: %s, %s; %s", isolation_names[outcome->isolation], outcome->method,
                 settings->observe ? "this lists what was seen, and a command can hide what it does"
                                   : "what it attempted was not watched");
}

static SandboxOutcome *run_here(const SandboxSettings *settings, Strings argv, GError **error)
{
    g_autofree char *here = realpath(".", NULL);
    g_autoptr(Image) image = NULL;
    g_autoptr(Volumes) volumes = volumes_new_standard();
    g_auto(CurrentFolder) folder = {0};
    if (!current_folder_add(&folder, volumes, error) ||
        (settings->image != NULL && (image = image_load(settings->image, here, error)) == NULL))
        return NULL;
    g_auto(GStrv) program_folders = installed_program_folders(NULL, NULL);
    const SandboxJob job = {settings,
                            image,
                            argv,
                            .volumes = volumes,
                            .program_folders = (Strings)program_folders,
                            .on_demand = folder.objects.folder,
                            .print = pass_on,
                            .foreground = true};
    SandboxOutcome *outcome = sandbox_run(&job, error);
    g_autofree char *gap = git_objects_describe_gap(&folder.objects);
    if (gap != NULL)
        terminal_say("%s", gap);
    return outcome;
}

static int run_exec(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_POLICY, NULL, argv, error))
        return EXIT_NO_VERDICT;
    if (options.arguments[0] == NULL)
        return fail_usage(error, "name a command, as in `gate exec -- make test`");
    g_autoptr(Policy) policy = load_policy(&options, error);
    g_autoptr(SandboxOutcome) outcome =
        policy != NULL ? run_here(&policy->sandbox, (Strings)options.arguments, error) : NULL;
    if (outcome == NULL)
        return EXIT_NO_VERDICT;
    print_summary(&policy->sandbox, outcome);
    return outcome->limit != NULL && outcome->exit_status == 0 ? EXIT_AT_LIMIT
                                                               : outcome->exit_status;
}

const Subcommand command_exec = {
    "exec",
    "-- CMD...",
    "Run one command in the sandbox, and list what it attempted",
    "  gate exec -- npm test                    nothing that it writes is kept\n"
    "  gate exec --policy open.yml -- npm ci    with that file's `sandbox` settings\n",
    run_exec,
};
