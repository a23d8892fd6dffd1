#include "stages/dependencies/sbom.h"
#include "gate/cli/output.h"
#include "gate/cli/session/session.h"
#include "gate/render/escape.h"
#include "gate/render/wording.h"

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_REPOSITORY, NULL, argv, error))
        return EXIT_NO_VERDICT;
    g_autoptr(Session) session = session_open(&options, CHANGE_SNAPSHOT, error);
    g_autoptr(FindingList) gaps = finding_list_new();
    g_autofree char *text = session != NULL ? dependencies_sbom(session->run, gaps, error) : NULL;
    if (text == NULL || !output_text(text, error))
        return EXIT_NO_VERDICT;
    FOR_EACH(const Finding, gap, gaps) {
        g_autofree char *place = gap->path != NULL ? wording_place(gap->path, gap->line) : NULL;
        terminal_say("%s%s%s", gap->message, place != NULL ? " · " : "", place ?: "");
    }
    return gaps->len == 0 ? EXIT_PASS : EXIT_REVIEW;
}

const Subcommand command_sbom = {
    .name = "sbom",
    .summary = "Print a commit's dependencies as CycloneDX 1.6 JSON",
    .examples = "  gate sbom > sbom.cdx.json\n"
                "  gate sbom --head v1.2.0\n",
    .run = run,
};
