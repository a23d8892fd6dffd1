#include <stdlib.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/cli/evidence/evidence.h"
#include "gate/cli/evidence/manifest.h"
#include "gate/cli/output.h"
#include "gate/core/stats.h"
#include "gate/render/escape.h"
#include "gate/render/stats.h"

/* How far below a named folder results are looked for. */
enum { SEARCH_DEPTH = 3 };

typedef struct {
    GPtrArray *reports;
    json_t *left_out;
    GTree *visited;
} Collection;

static bool check_is_verdict(const Report *report, const char *folder, GError **error)
{
    return (report->replay == NULL && report->repair == NULL) ||
           fail(error, GATE_ERROR_INPUT, "%s comes from `gate %s` and is no verdict on a change",
                folder, report->replay != NULL ? "replay" : "repair");
}

static void take_result(Collection *collection, const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    if (real != NULL && !string_map_add(collection->visited, real))
        return;
    g_autoptr(GError) why = NULL;
    g_autoptr(Evidence) evidence = evidence_read(folder, &why);
    if (evidence == NULL || !check_is_verdict(evidence->report, folder, &why)) {
        terminal_say("left out: %s", why->message);
        json_array_append_new(
            collection->left_out,
            json_pack("{s:o,s:o}", "folder", json_text(folder), "reason", json_text(why->message)));
        return;
    }
    json_array_clear(evidence->report->commands);
    g_ptr_array_add(collection->reports, g_steal_pointer(&evidence->report));
}

/* Returns whether the folder is a result or holds some. */
static bool search(Collection *collection, const char *folder, unsigned depth)
{
    if (path_exists(folder, MANIFEST_NAME) || path_exists(folder, "report.json")) {
        take_result(collection, folder);
        return true;
    }
    bool found = false;
    g_autoptr(GPtrArray) names = depth > 0 && !cancel_requested() ? file_list(folder, NULL) : NULL;
    FOR_EACH(const char, name, names) {
        g_autofree char *child = g_build_filename(folder, name, NULL);
        found |= search(collection, child, depth - 1);
    }
    return found;
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_DATA_FORMAT, NULL, argv, error))
        return EXIT_NO_VERDICT;
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    g_autoptr(json_t) left_out = json_array();
    g_autoptr(GTree) visited = string_map_new(NULL);
    Collection collection = {reports, left_out, visited};
    FOR_EACH_STRING(folder, options.arguments) {
        if (!search(&collection, folder, SEARCH_DEPTH))
            take_result(&collection, folder);
    }
    if (reports->len == 0)
        return fail_usage(
            error, "there are no results to count; name folders that `gate run --out` wrote");
    g_autoptr(json_t) stats = stats_summarise(reports);
    json_object_set(stats, "left_out", left_out);
    g_autofree char *text =
        options.format == FORMAT_JSON ? json_format(stats) : render_stats(stats);
    return cancel_check(error) && output_text(text, error) ? EXIT_PASS : EXIT_NO_VERDICT;
}

const Subcommand command_stats = {
    .name = "stats",
    .arguments = "DIR...",
    .summary = "Sum up the outcomes of stored results",
    .examples = "  gate stats results/\n"
                "  gate stats run-1 run-2 --format json\n",
    .run = run,
};
