#include "checks/change/workflow_edit.h"

#include "checks/change/action_bump.h"
#include "checks/change/change.h"
#include "gate/base/regex.h"

static bool is_edited_workflow(const ChangedFile *file)
{
    return edit_is_in_place(file) && tree_file_is_regular(&file->before) &&
           tree_file_is_regular(&file->after) &&
           (text_equal(file->path, TRAVIS_FILE) ||
            regex_finds(
                REGEX("^\\.(github|gitea|forgejo)/(workflows/[^/]+|actions/.+/action)\\.ya?ml\\z"),
                file->path));
}

static void report_bumps(const Edit *edit, const GPtrArray *bumps, FindingList *findings)
{
    g_autoptr(GTree) reported = string_map_new(NULL);
    FOR_EACH(const ActionBump, bump, bumps) {
        g_autofree char *use = g_strconcat(bump->action, "@", bump->commit ?: bump->version, NULL);
        if (string_map_add(reported, use))
            action_bump_report(bump, edit->file->path, findings);
    }
}

bool workflow_edit_is_harmless(const Edit *edit, FindingList *findings, unsigned *line)
{
    if (!is_edited_workflow(edit->file))
        return false;
    g_autoptr(WorkflowDiff) diff = workflow_diff(edit->before, edit->after);
    *line = diff->line;
    if (diff->can_weaken)
        return false;
    report_bumps(edit, diff->bumps, findings);
    if (diff->harmless == NULL)
        return true;
    Finding *note = finding_add(findings, RULE_CHECKS_CONFIG, SEVERITY_LOW, "The CI workflow %s",
                                diff->harmless);
    note->confidence = CONFIDENCE_INFORMATIONAL;
    edit_show(edit, diff->line, note);
    finding_identify(note, STRINGS(edit->file->path, edit->file->after.id.hex));
    return true;
}
