#include "checks/catalogue.h"
#include "gate/base/formats/json_loop.h"
#include "gate/cli/evidence/evidence.h"
#include "gate/cli/output.h"
#include "gate/core/fix_patch.h"
#include "stages/engine/evidence_files.h"
#include "stages/tests/shards.h"

static bool check_pair(const Evidence *one, const Evidence *other, GError **error)
{
    if (!text_equal(one->report->variant.name, other->report->variant.name))
        return fail(error, GATE_ERROR_INPUT,
                    "they are different variants of a matrix; give each to `gate post`");
    return shards_check_pair(one->report, other->report, error) &&
           (g_bytes_equal(g_tree_lookup(one->files, EVIDENCE_POLICY),
                          g_tree_lookup(other->files, EVIDENCE_POLICY)) ||
            fail(error, GATE_ERROR_INPUT, "they were judged under different policies"));
}

static int compare_shards(const void *left, const void *right)
{
    unsigned one = (*(Evidence *const *)left)->report->shard.index;
    unsigned other = (*(Evidence *const *)right)->report->shard.index;
    return THREE_WAY(one, other);
}

/* The folders' Evidence, in the order of their shards. */
static GPtrArray *read_shards(Strings folders, GError **error)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func((GDestroyNotify)evidence_free);
    FOR_EACH_STRING(folder, folders) {
        Evidence *shard = evidence_read(folder, error);
        if (shard == NULL)
            return NULL;
        g_ptr_array_add(shards, shard);
        if (!string_map_has(shard->files, EVIDENCE_POLICY))
            return fail_null(error, GATE_ERROR_INPUT, "%s has no %s", folder, EVIDENCE_POLICY);
        for (size_t i = 0; i + 1 < shards->len; i++) {
            if (!check_pair(shards->pdata[i], shard, error)) {
                g_prefix_error(error, "cannot merge %s and %s: ", folders[i], folder);
                return NULL;
            }
        }
    }
    g_ptr_array_sort(shards, compare_shards);
    return g_steal_pointer(&shards);
}

static Policy *read_policy(const Evidence *shard, GError **error)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(g_tree_lookup(shard->files, EVIDENCE_POLICY), &size);
    return policy_parse(&(Blob){EVIDENCE_POLICY, bytes, size}, catalogue_rules(), error);
}

/* Each shard's files move to a folder of their own, and its commands' logs are named there. */
static void take_files(const Evidence *shard, GTree *files)
{
    g_autofree char *folder = g_strdup_printf("shard-%u/", shard->report->shard.index);
    FOR_EACH_NODE(node, shard->files) {
        const char *path = g_tree_node_key(node);
        bool common = strings_contain(
            STRINGS(EVIDENCE_POLICY, EVIDENCE_PROMPT, EVIDENCE_SBOM, EVIDENCE_PATCH), path);
        g_autofree char *target = g_strconcat(common ? "" : folder, path, NULL);
        string_map_put(files, target, g_bytes_ref(g_tree_node_value(node)));
    }
    FOR_EACH_ITEM(command, shard->report->commands) {
        const char *log = json_get_text(command, "log");
        g_autofree char *moved = log != NULL ? g_strconcat(folder, log, NULL) : NULL;
        json_put_text(command, "log", moved);
    }
}

static bool parse(Options *options, const Subcommand *self, char **argv, GError **error)
{
    if (!options_parse(options, self, OPTIONS_FORMAT | OPTIONS_OUT, NULL, argv, error))
        return false;
    if (options->arguments[0] == NULL)
        return fail(error, GATE_ERROR_INPUT,
                    "give the folders that `gate run --shard I/N --out DIR` wrote");
    return options->out == NULL || evidence_check_target(options->out, error);
}

static int run_merge(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!parse(&options, self, argv, error))
        return EXIT_NO_VERDICT;
    g_autoptr(GPtrArray) shards = read_shards((Strings)options.arguments, error);
    g_autoptr(Policy) policy = shards != NULL ? read_policy(shards->pdata[0], error) : NULL;
    if (policy == NULL)
        return EXIT_NO_VERDICT;

    g_autoptr(GTree) files = string_map_new((GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    FOR_EACH(const Evidence, shard, shards) {
        take_files(shard, files);
        g_ptr_array_add(reports, shard->report);
    }
    shards_join(reports, policy);

    const Report *whole = reports->pdata[0];
    const MarkdownOptions markdown = {0};
    if ((options.out != NULL && !evidence_write(options.out, whole, files, &markdown, error)) ||
        !output_report(whole, options.format, &markdown, error))
        return EXIT_NO_VERDICT;
    return (int)report_exit_status(whole);
}

const Subcommand command_merge = {
    .name = "merge",
    .arguments = "DIR...",
    .summary = "Join the results of shards into one verdict",
    .examples = "  gate run --shard 1/2 --out part-1\n"
                "  gate run --shard 2/2 --out part-2\n"
                "  gate merge part-1 part-2 --out evidence\n",
    .run = run_merge,
};
