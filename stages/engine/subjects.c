#include "stages/engine/subjects.h"

#include "checks/change/own_diff.h"
#include "gate/base/digest.h"
#include "gate/base/regex.h"
#include "gate/git/tree.h"
#include "stages/engine/worker.h"

static char *identify_file(const Run *run, const char *path)
{
    const ChangedFile *changed = change_find_file(run->change, path);
    g_autoptr(TreeFile) unchanged =
        changed == NULL ? tree_find(run->view, &run->change->head, path, NULL) : NULL;
    const TreeFile *file = changed != NULL ? &changed->after : unchanged;
    if (file == NULL)
        return NULL;
    g_autofree char *mode = g_strdup_printf("%o", file->mode);
    return digest_of(STRINGS(path, mode, file->id.hex), DIGEST_STRONG);
}

/* A test keeps its fingerprint when it comes to fail in another way. Addresses and line numbers
 * change without that. */
static char *describe_failure(const Finding *finding)
{
    return finding->test != NULL && finding->excerpt != NULL && !finding->excerpt_is_diff
               ? regex_remove(REGEX("0x[0-9a-f]++|:\\d++"), finding->excerpt)
               : NULL;
}

static bool has_subjects(const Report *report)
{
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding_own_action(finding) != ACTION_NOTE)
            return true;
    }
    return false;
}

void subjects_identify(Run *run)
{
    Report *report = run->report;
    /* Another shard may hold the change. */
    if (run->change->kind != CHANGE_PULL || (!has_subjects(report) && report->shard.count <= 1))
        return;
    g_autoptr(FindingList) none = finding_list_new();
    g_autoptr(json_t) facts = worker_run(run, &check_own_diff, NULL, none, NULL);
    const char *diff = json_get_text(facts, "digest");
    report->change.diff = diff != NULL ? digest_of(STRINGS(diff), DIGEST_STRONG) : NULL;

    g_autoptr(GTree) files = string_map_new(g_free);
    FOR_EACH(Finding, finding, report->findings) {
        if (finding_own_action(finding) == ACTION_NOTE)
            continue;
        /* A check that did not run may be hiding anything, in any file. */
        const char *path = text_equal(finding->rule, RULE_INCOMPLETE) ? NULL : finding->path;
        if (path != NULL && !string_map_has(files, path))
            string_map_put(files, path, identify_file(run, path));
        const char *file = path != NULL ? g_tree_lookup(files, path) : NULL;
        g_autofree char *how = describe_failure(finding);
        finding->subject = file != NULL ? digest_of(STRINGS(file, how), DIGEST_STRONG)
                                        : g_strdup(report->change.diff);
    }
}
