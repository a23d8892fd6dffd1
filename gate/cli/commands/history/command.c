#include "gate/base/cancel.h"
#include "gate/cli/commands/history/history.h"
#include "gate/cli/output.h"
#include "gate/cli/policy_source.h"
#include "gate/forge/ci/event.h"

enum { USUAL_COUNT = 100, COUNT_LIMIT = 100000, CHANGES_AT_ONCE_LIMIT = 64 };

static void history_clear(History *history)
{
    options_clear(&history->options);
    g_free(history->branch);
    g_clear_pointer(&history->draft, policy_free);
    g_free(history->draft_copy);
    g_ptr_array_unref(history->changes);
    g_ptr_array_unref(history->remarks);
    g_string_chunk_free(history->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

static bool check_values(const History *history, GError **error)
{
    if (history->count < 1 || history->count > COUNT_LIMIT)
        return fail(error, GATE_ERROR_INPUT, "--count takes a number from 1 to %d", COUNT_LIMIT);
    if (history->jobs < 1 || history->jobs > CHANGES_AT_ONCE_LIMIT)
        return fail(error, GATE_ERROR_INPUT, "--jobs takes a number from 1 to %d",
                    CHANGES_AT_ONCE_LIMIT);
    if (history->compare && history->options.policy == NULL)
        return fail(error, GATE_ERROR_INPUT, "--compare needs --policy, the draft to compare");
    FOR_EACH_STRING(argument, history->options.arguments) {
        if (argument[0] == '-')
            return fail(error, GATE_ERROR_INPUT, "give `%s` without the `--` before it", argument);
    }
    return true;
}

static bool parse(History *history, const Subcommand *self, char **argv, GError **error)
{
    const GOptionEntry own[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &history->options.repo,
         "The repository; never written to (default: .)", "PATH|URL"},
        {"branch", 0, 0, G_OPTION_ARG_FILENAME, &history->branch,
         "Whose history to judge (default: HEAD)", "REV"},
        {"count", 0, 0, G_OPTION_ARG_INT, &history->count,
         "Changes of each repository (default: 100)", "N"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &history->jobs, "Changes at once (default: 1)", "N"},
        {"compare", 0, 0, G_OPTION_ARG_NONE, &history->compare,
         "Also judge each under the policy that the branch has now"},
        {"assume-tags", 0, 0, G_OPTION_ARG_NONE, &history->assume_tags,
         "Take an action's new commit id for a tag that the forge confirmed"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &history->options.out,
         "Keep each change's evidence in DIR/COMMIT", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    const OptionGroups groups =
        OPTIONS_POLICY | OPTIONS_STAGES | OPTIONS_ADVISORIES | OPTIONS_DATA_FORMAT;
    return options_parse(&history->options, self, groups, own, argv, error) &&
           check_values(history, error);
}

static bool load_draft(History *history, GError **error)
{
    const char *path = history->options.policy;
    history->draft = path != NULL ? policy_source_read(path, error) : policy_source_defaults(error);
    if (history->draft == NULL || path == NULL)
        return history->draft != NULL;
    history->draft_copy = history_copy_policy(history->draft, error);
    return history->draft_copy != NULL;
}

static bool list_changes(History *history, GError **error)
{
    const Options *options = &history->options;
    if ((options->repo != NULL || options->arguments[0] == NULL) &&
        !history_add_changes(history, options->repo ?: ".", error))
        return false;
    FOR_EACH_STRING(repo, options->arguments) {
        if (!history_add_changes(history, repo, error))
            return false;
    }
    return true;
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_auto(History) history = {
        .count = USUAL_COUNT,
        .jobs = 1,
        .changes = g_ptr_array_new_with_free_func((GDestroyNotify)past_change_free),
        .remarks = g_ptr_array_new_with_free_func(g_free),
        .paths = g_string_chunk_new(KIB),
    };
    /* A job's event is about none of these commits. */
    event_hide();
    if (!parse(&history, self, argv, error) || !load_draft(&history, error) ||
        !list_changes(&history, error))
        return EXIT_NO_VERDICT;
    history_judge(&history);

    g_autoptr(json_t) tally = history_tally(&history);
    g_autofree char *text =
        history.options.format == FORMAT_JSON ? json_format(tally) : history_describe(tally);
    if (!output_text(text, error) || !cancel_check(error))
        return EXIT_NO_VERDICT;
    FOR_EACH(const PastChange, change, history.changes) {
        if (change->draft.problem != NULL || change->current.problem != NULL)
            return EXIT_NO_VERDICT;
    }
    return EXIT_PASS;
}

const Subcommand command_replay_history = {
    .name = "replay-history",
    .arguments = "[REPO...]",
    .summary = "Show what a policy would have held among the last merged changes",
    .examples = "  gate replay-history --policy draft.yml --count 200 --only lint,secrets,sca\n"
                "  gate replay-history --policy draft.yml --compare --branch main\n"
                "  gate replay-history --jobs 4 --format json ~/shop ~/blog\n",
    .run = run,
};
