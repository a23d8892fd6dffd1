#include "stages/repair/repair.h"

#include <stdlib.h>

#include "gate/base/path.h"
#include "gate/base/token.h"
#include "gate/cli/evidence/evidence.h"
#include "gate/cli/session/progress.h"
#include "gate/cli/session/session.h"
#include "gate/policy/quantity.h"
#include "gate/render/escape.h"

enum { USUAL_ATTEMPTS = 3, ATTEMPT_LIMIT = 20 };

typedef struct {
    int attempts;
    char *timeout, *time_limit, *patch_size;
    GStrv paths, hosts, variables, readable;
} RepairOptions;

static void repair_options_clear(RepairOptions *own)
{
    g_free(own->timeout);
    g_free(own->time_limit);
    g_free(own->patch_size);
    g_strfreev(own->paths);
    g_strfreev(own->hosts);
    g_strfreev(own->variables);
    g_strfreev(own->readable);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RepairOptions, repair_options_clear)

static bool check_variables(Strings settings, GError **error)
{
    FOR_EACH_STRING(setting, settings) {
        const char *sign = strchr(setting, '=');
        const char *value = sign != NULL ? sign + 1 : g_getenv(setting);
        if (strings_contain(TOKEN_VARIABLES, setting) || (value != NULL && token_is_in(value)))
            return fail(error, GATE_ERROR_DENIED,
                        "--env: the assistant never gets the forge token");
        if (value == NULL || sign == setting)
            return fail(error, GATE_ERROR_INPUT, "--env: %s is not set", setting);
    }
    return true;
}

/* Adds --read, what the policy shows, and the files that the command line names, such as a script.
 */
static GStrv list_readable(const RepairOptions *own, const Session *session)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    FOR_EACH_STRING(path, session->policy->sandbox.read)
        g_strv_builder_add(paths, path);
    FOR_EACH_STRING(path, own->readable) {
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        g_strv_builder_add(paths, absolute);
    }
    FOR_EACH_STRING(word, session->options->arguments) {
        if (g_path_is_absolute(word) && g_file_test(word, G_FILE_TEST_IS_REGULAR) &&
            !path_within(word, view_checkout(session->view)))
            g_strv_builder_add(paths, word);
    }
    return g_strv_builder_end(paths);
}

static bool name_option(const char *option, GError **error)
{
    g_prefix_error(error, "%s: ", option);
    return false;
}

static bool read_bounds(RepairPlan *plan, const RepairOptions *own, GError **error)
{
    if (own->attempts < 1 || own->attempts > ATTEMPT_LIMIT)
        return fail(error, GATE_ERROR_INPUT, "--attempts takes a number from 1 to %d",
                    ATTEMPT_LIMIT);
    plan->attempts = own->attempts;
    plan->paths = (Strings)own->paths;
    if (!quantity_parse_duration(own->timeout ?: "10m", &plan->sandbox.timeout_ms, error))
        return name_option("--timeout", error);
    if (!quantity_parse_duration(own->time_limit ?: "1h", &plan->time_limit_ms, error))
        return name_option("--time-limit", error);
    return quantity_parse_size(own->patch_size ?: "64K", &plan->patch_limit, error) ||
           name_option("--patch-size", error);
}

/* Otherwise a typo would show only after the first judgement, or not at all. */
static bool check_grants(const RepairOptions *own, GError **error)
{
    const Field *network = sandbox_section.fields;
    while (!text_equal(network->key, "network"))
        network++;
    FOR_EACH_STRING(host, own->hosts) {
        if (!network->check(host, error))
            return name_option("--network", error);
    }
    FOR_EACH_STRING(path, own->readable) {
        if (access(path, F_OK) != 0)
            return fail_errno(error, "--read: cannot show %s", path);
    }
    return true;
}

static bool choose_out(Options *options, GError **error)
{
    if (options->out != NULL)
        return evidence_check_target(options->out, error);
    options->out = g_dir_make_tmp("repair-XXXXXX", error);
    return options->out != NULL;
}

static RepairCandidate *run_showing_progress(Run *run, const RepairPlan *plan, GError **error)
{
    g_autoptr(Progress) progress = progress_new();
    run->options.observer = progress_observer(progress);
    run->options.makes_patch = false;
    run->options.extra_sandbox = &plan->sandbox;
    RepairCandidate *best = repair_run(run, plan, error);
    if (best != NULL)
        best->run->options.observer = (RunObserver){0};
    return best;
}

static ExitStatus repair(Options *options, const RepairOptions *own, GError **error)
{
    g_autoptr(Session) session = session_open(options, CHANGE_PULL, error);
    if (session == NULL)
        return EXIT_NO_VERDICT;
    g_auto(GStrv) readable = list_readable(own, session);
    RepairPlan plan = {(Strings)options->arguments, session->policy->sandbox};
    plan.sandbox.network = (Strings)own->hosts;
    plan.sandbox.env = (Strings)own->variables;
    plan.sandbox.read = (Strings)readable;
    if (!read_bounds(&plan, own, error) || !choose_out(options, error))
        return EXIT_NO_VERDICT;
    g_autoptr(RepairCandidate) best = run_showing_progress(session->run, &plan, error);
    if (best == NULL || !session_publish(session, best->run, error))
        return EXIT_NO_VERDICT;
    if (string_map_has(best->run->attachments, REPAIR_PATCH))
        terminal_say("read the patch, then: git apply %s/" REPAIR_PATCH, options->out);
    else
        terminal_say("the evidence is in %s", options->out);
    return report_exit_status(best->run->report);
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_auto(RepairOptions) own = {.attempts = USUAL_ATTEMPTS};
    const GOptionEntry entries[] = {
        {"attempts", 0, 0, G_OPTION_ARG_INT, &own.attempts, "How often CMD may try (default: 3)",
         "N"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &own.timeout, "For one run of CMD (default: 10m)",
         "TIME"},
        {"time-limit", 0, 0, G_OPTION_ARG_FILENAME, &own.time_limit,
         "After this, CMD runs no more (default: 1h)", "TIME"},
        {"patch-size", 0, 0, G_OPTION_ARG_FILENAME, &own.patch_size,
         "The largest patch (default: 64K)", "SIZE"},
        {"path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.paths,
         "What CMD may edit; repeatable (default: anything)", "GLOB"},
        {"network", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.hosts,
         "A host that CMD may reach; repeatable", "HOST"},
        {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.variables,
         "A variable that CMD gets; repeatable", "NAME"},
        {"read", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.readable,
         "A path that CMD may read; repeatable", "PATH"},
        G_OPTION_ENTRY_NULL,
    };
    const OptionGroups groups = OPTIONS_REPOSITORY | OPTIONS_CHANGE | OPTIONS_POLICY |
                                OPTIONS_STAGES | OPTIONS_ADVISORIES | OPTIONS_FORMAT | OPTIONS_OUT |
                                OPTIONS_FORGE;
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, groups, entries, argv, error) ||
        !check_variables((Strings)own.variables, error) || !check_grants(&own, error))
        return EXIT_NO_VERDICT;
    if (options.arguments[0] == NULL)
        return fail_usage(error,
                          "name the assistant's command after `--`; see `gate repair --help`");
    return repair(&options, &own, error);
}

const Subcommand command_repair = {
    .name = "repair",
    .arguments = "-- CMD...",
    .summary = "Let a coding assistant fix a change and test it, within bounds",
    .examples = "  gate repair --base main --out repair -- my-assistant --edit\n"
                "  gate repair --attempts 2 --path 'src/**' --network api.example.com \\\n"
                "      --env ASSISTANT_KEY -- my-assistant --edit\n",
    .run = run,
};
