#include "checks/catalogue.h"
#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "gate/cli/evidence/evidence.h"
#include "gate/cli/session/session.h"
#include "gate/core/comparison.h"
#include "gate/policy/grants.h"
#include "stages/engine/evidence_files.h"

/* Points --policy at a copy of the stored policy. */
static bool use_stored_policy(Options *options, const Evidence *stored, bool granted,
                              json_t *withheld, GError **error)
{
    GBytes *bytes = g_tree_lookup(stored->files, EVIDENCE_POLICY);
    if (bytes == NULL)
        return fail(error, GATE_ERROR_INPUT,
                    "%s holds no " EVIDENCE_POLICY "; give one with --policy",
                    options->arguments[0]);
    const Blob file = {EVIDENCE_POLICY, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    g_autoptr(Policy) policy = policy_parse(&file, catalogue_rules(), error);
    g_autofree char *folder = policy != NULL ? scratch_folder("replay", error) : NULL;
    if (folder == NULL)
        return false;
    g_autofree char *text =
        granted ? g_strdup(policy->source->bytes)
                : policy_without_grants(policy, report_stage(stored->report, STAGE_SETUP) != NULL,
                                        withheld);
    options->policy = g_build_filename(folder, EVIDENCE_POLICY, NULL);
    return file_write(options->policy, text, strlen(text), error);
}

static void use_stored_options(Options *options, const Report *stored)
{
    text_set(&options->base, object_id_text(&stored->change.base));
    /* A snapshot of uncommitted work lives only as long as its run. */
    options->worktree |= stored->change.worktree && options->head == NULL;
    if (options->head == NULL && !options->worktree)
        options->head = g_strdup(stored->change.head.hex);
    if (stored->seed != NULL &&
        g_ascii_string_to_unsigned(stored->seed, 10, 0, G_MAXUINT32, NULL, NULL))
        options->seed = g_strdup(stored->seed);
    options->shard_count = stored->shard.count;
    options->shard_index = MIN(stored->shard.index, stored->shard.count);
    FOR_EACH(const StageResult, stage, stored->stages) {
        if (!options->only_given && stage->not_run == NOT_RUN_LEFT_OUT)
            options->selected[stage->id] = false;
        if (stage->id == STAGE_BROAD)
            options->keep_going = !stage->not_run;
    }
    if (!options->only_given)
        options->selected[STAGE_SETUP] = false;
}

static void use_stored_context(Run *run, const Report *stored)
{
    if (stored->change.base_name != NULL)
        text_set(&run->report->change.base_name, stored->change.base_name);
    text_set(&run->report->change.branch, stored->change.branch);
    text_set(&run->report->agent, stored->agent);
    run->options.approvals = NULL;
    run->options.earlier_findings = stored->findings;
}

static ExitStatus replay(Options *options, bool granted, GError **error)
{
    const char *folder = options->arguments[0];
    g_autoptr(Evidence) stored = evidence_read(folder, error);
    g_autoptr(json_t) withheld = json_array();
    bool own_policy = options->policy != NULL || options->policy_path != NULL;
    if (stored == NULL || (options->out != NULL && !evidence_check_target(options->out, error)) ||
        (!own_policy && !use_stored_policy(options, stored, granted, withheld, error)))
        return EXIT_NO_VERDICT;
    use_stored_options(options, stored->report);
    g_autoptr(Session) session = session_open(options, stored->report->change.kind, error);
    if (session == NULL)
        return EXIT_NO_VERDICT;

    Report *report = session->run->report;
    use_stored_context(session->run, stored->report);
    if (!own_policy)
        text_setf(&report->policy_source, "%s/" EVIDENCE_POLICY, folder);
    if (!session_run_stages(session->run, error))
        return EXIT_NO_VERDICT;
    report->replay = comparison_make(stored->report, report);
    json_object_set(report->replay, "withheld", withheld);
    return session_publish(session, session->run, error) ? report_exit_status(report)
                                                         : EXIT_NO_VERDICT;
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    const OptionGroups groups = OPTIONS_REPOSITORY | OPTIONS_POLICY | OPTIONS_STAGES |
                                OPTIONS_ADVISORIES | OPTIONS_FORMAT | OPTIONS_OUT;
    g_auto(Options) options = {0};
    gboolean granted = FALSE;
    const GOptionEntry own[] = {
        {"worktree", 0, 0, G_OPTION_ARG_NONE, &options.worktree, "Compare with the working tree"},
        {"grant", 0, 0, G_OPTION_ARG_NONE, &granted,
         "Give the stored policy the hosts, variables and paths that it names"},
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, self, groups, own, argv, error))
        return EXIT_NO_VERDICT;
    if (g_strv_length(options.arguments) != 1)
        return fail_usage(error, "`gate replay` takes one folder, which `gate run --out` wrote");
    return replay(&options, granted, error);
}

const Subcommand command_replay = {
    .name = "replay",
    .arguments = "DIR",
    .summary = "Run a stored result again and say what differs",
    .examples = "  gate replay evidence\n"
                "  gate replay evidence --head HEAD    did the fix work?\n",
    .run = run,
};
