#include <stdio.h>
#include <unistd.h>

#include "gate/base/scratch.h"
#include "gate/cli/output.h"
#include "stages/dependencies/osv_exports.h"

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100000 };
#define ERASE_LINE "\r\033[K"

static void draw_bar(const char *ecosystem, const char *activity, guint64 done, guint64 total)
{
    static gint64 drawn_at;
    if (done > 0 && g_get_monotonic_time() - drawn_at < REDRAW_MICROSECONDS)
        return;
    drawn_at = g_get_monotonic_time();
    int percent = total > 0 ? (int)(MIN(done, total) * 100 / total) : 0;
    g_autofree char *filled = g_strnfill(percent * BAR_WIDTH / 100, '#');
    if (isatty(STDERR_FILENO))
        fprintf(stderr, ERASE_LINE "%-14s [%-*s] %3d%% %s", ecosystem, BAR_WIDTH, filled, percent,
                activity);
}

static bool choose_ecosystems(Strings names, bool chosen[ECOSYSTEM_COUNT], GError **error)
{
    const char *known[ECOSYSTEM_COUNT + 1] = {NULL};
    for (size_t i = 0; i < ECOSYSTEM_COUNT; i++) {
        known[i] = ecosystems[i].name;
        chosen[i] = names == NULL;
    }
    FOR_EACH_STRING(name, names) {
        const Ecosystem *ecosystem = ecosystem_find(name);
        if (ecosystem == NULL) {
            g_autofree char *list = g_strjoinv(", ", (char **)known);
            return fail(error, GATE_ERROR_INPUT, "unknown ecosystem `%s`; choose from %s", name,
                        list);
        }
        chosen[ecosystem->id] = true;
    }
    return true;
}

/* An export that is absent is passed over, unless it was asked for by name. */
static bool update_one(const OsvExports *exports, AdvisoryIndex *index, const Ecosystem *ecosystem,
                       bool required, size_t *found, GError **error)
{
    size_t read = 0;
    g_autoptr(GError) why = NULL;
    bool updated = osv_exports_update(exports, index, ecosystem, &read, &why);
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
    if (!updated && (required || !error_is(why, GATE_ERROR_NOT_FOUND))) {
        g_propagate_prefixed_error(
            error, g_steal_pointer(&why),
            "the index is unchanged, as the export for %s failed: ", ecosystem->name);
        return false;
    }
    *found += updated;
    g_autofree char *line =
        updated ? g_strdup_printf("%-14s %7" G_GINT64_FORMAT " advisories (%zu read)\n",
                                  ecosystem->name, index_part(index, ecosystem)->records, read)
                : g_strdup_printf("%-14s no export\n", ecosystem->name);
    return output_text(line, error);
}

static bool update(const OsvExports *exports, const char *folder, Strings names, GError **error)
{
    bool chosen[ECOSYSTEM_COUNT];
    if (!choose_ecosystems(names, chosen, error))
        return false;
    /* The scratch folder's keeper is forked now, so that it does not inherit the index's lock. */
    g_autofree char *scratch = scratch_folder("db", error);
    g_autoptr(AdvisoryIndex) index = scratch != NULL ? index_begin(folder, error) : NULL;
    if (index == NULL)
        return false;
    size_t found = 0;
    for (size_t i = 0; i < ECOSYSTEM_COUNT; i++) {
        if (chosen[i] && !update_one(exports, index, &ecosystems[i], names != NULL, &found, error))
            return false;
    }
    if (found == 0)
        return fail(
            error, GATE_ERROR_NOT_FOUND,
            "--from has no exports; they are laid out as npm/all.zip, PyPI/all.zip and so on");
    g_autofree char *done = g_strdup_printf("The index in %s is up to date.\n", folder);
    return index_commit(index, error) && output_text(done, error);
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_autofree char *from = NULL;
    g_auto(GStrv) names = NULL;
    gboolean full = FALSE;
    const GOptionEntry own[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "Where the exports are (default: OSV's)",
         "URL|DIR"},
        {"ecosystem", 0, 0, G_OPTION_ARG_STRING_ARRAY, &names, "Update only this one; repeatable",
         "NAME"},
        {"full", 0, 0, G_OPTION_ARG_NONE, &full, "Read everything again, not just what changed"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_ADVISORIES, own, argv, error))
        return EXIT_NO_VERDICT;
    if (!g_strv_equal((Strings)options.arguments, STRINGS("update")))
        return fail_usage(error, "`gate db` has one action: `gate db update`");
    g_autofree char *folder = index_folder(options.advisories);
    const OsvExports exports = {from ?: EXPORTS_DEFAULT, full, draw_bar};
    return update(&exports, folder, (Strings)names, error) ? EXIT_PASS : EXIT_NO_VERDICT;
}

const Subcommand command_db = {
    .name = "db",
    .arguments = "update",
    .summary = "Build or refresh the advisory index from OSV's exports",
    .examples = "  gate db update\n"
                "  gate db update --ecosystem npm --ecosystem PyPI\n"
                "  gate db update --from /mnt/osv --advisories /srv/advisories\n",
    .run = run,
};
