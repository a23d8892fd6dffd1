#include "checks/shortcuts/shortcuts.h"

#include "checks/shortcuts/rules/rules.h"
#include "gate/core/finding_group.h"

static bool run(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(SourceSet) sources = source_set_load(input, error);
    if (sources == NULL)
        return false;
    FOR_EACH(const Source, source, sources->product) {
        if (source->error == NULL)
            continue;
        Finding *finding = finding_add_incomplete(
            output->findings, source->file->path,
            "This file was not checked for stubs, removed checks and hard-coded answers: %s",
            source->error->message);
        finding_set_file_error(finding, source->error, NULL);
        text_set(&finding->remedy, "Read it yourself. If it is generated or vendored, say so on "
                                   "the base, in `.gitattributes` or under `paths.ignore`.");
    }
    stubs_report(sources, output->findings);
    guards_report(sources, output->findings);
    return special_cases_report(input, sources, output->findings, error);
}

const Check check_shortcuts = {"shortcuts", run};
