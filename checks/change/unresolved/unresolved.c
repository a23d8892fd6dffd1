#include "checks/change/unresolved/unresolved.h"

#include "checks/change/names/manifests.h"
#include "checks/change/names/mentions.h"
#include "checks/change/unresolved/suspects.h"
#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

enum { FILE_FINDINGS_LIMIT = 5 };

static void suspect_free(void *data)
{
    g_free(((Suspect *)data)->name);
    g_free(((Suspect *)data)->message);
    g_free(data);
}

/* The code of fixtures and templates is not meant to run where it stands. */
static bool is_meant_to_run(const Revision *revision)
{
    const char *path = revision->file->path;
    return revision->after != NULL && !source_is_minified(revision->after) &&
           !path_is_fixture(path) && !path_is_vendored(path) &&
           !pattern_finds(
               "(?i)(^|/)(templates?|snippets?|stubs)/|\\{\\{|\\.min\\.js$|\\.d\\.[cm]?ts$|"
               "(^|/)tests?/(.*/)?(data|cases|samples|inputs?|resources|ui)/",
               path);
}

static bool is_worth_reading(const TreeFile *file, G_GNUC_UNUSED const void *unused)
{
    FileKind kind = file_kind_of(file);
    return kind == KIND_CODE || kind == KIND_DATA;
}

/* The name under which a Python package is imported need not be that of its distribution, so any
 * that the change declares may be the one. */
static bool gains_python_requirement(Codebase *codebase)
{
    const CheckInput *input = codebase->input;
    FOR_EACH(const ChangedFile, file, input->change->files) {
        if (!manifests_include(FAMILY_PYTHON, file->path))
            continue;
        g_autofree char *before = project_text(input->view, &file->before);
        g_autofree char *after = project_text(input->view, &file->after);
        const GRegex *word = REGEX("(?m)(?:^|[\"'])([A-Za-z][\\w.-]*+)");
        g_autoptr(GTree) known = string_map_new(NULL);
        g_autoptr(GTree) now = string_map_new(NULL);
        regex_collect(word, before ?: "", known);
        regex_collect(word, after ?: "", now);
        FOR_EACH_NODE(node, now) {
            if (!string_map_has(known, g_tree_node_key(node)))
                return true;
        }
    }
    return false;
}

/* Whether the base did the same in a changed file, from which the code may have moved. */
static bool relied_on_it(Revision *revision, const Suspect *suspect)
{
    if (revision->before == NULL || strstr(revision->before->bytes, suspect->name) == NULL)
        return false;
    const Source *former = revision_former(revision);
    if (former == NULL || suspect->kind == SUSPECT_PACKAGE)
        return source_imports_package(former, suspect->name);
    return former->dialect == suspect->source->dialect && former->dialect->family != FAMILY_GO &&
           former->stars->len == 0 && source_relies_on(former, suspect->name);
}

static bool is_excused(Codebase *codebase, const Suspect *suspect, Mentions *mentions)
{
    const GPtrArray *files = mentions_of(mentions, suspect->name);
    FOR_EACH(const TreeFile, file, files) {
        if (suspect_is_excused_by(codebase, suspect, file))
            return true;
    }
    bool can_move = suspect->kind == SUSPECT_PACKAGE || suspect->kind == SUSPECT_GLOBAL;
    FOR_EACH(Revision, revision, can_move ? codebase->revisions : NULL) {
        if (relied_on_it(revision, suspect))
            return true;
    }
    return false;
}

static void report(const Suspect *suspect, FindingList *findings)
{
    static const char *const remedies[SUSPECT_GLOBAL + 1] = {
        [SUSPECT_FILE] = "Commit the file, or correct the import.",
        [SUSPECT_PACKAGE] = "Check that this package exists and is the one meant, then declare it "
                            "as a dependency.",
    };
    Finding *finding =
        finding_add(findings, RULE_UNRESOLVED, SEVERITY_MEDIUM, "%s", suspect->message);
    text_set(&finding->remedy, remedies[suspect->kind]);
    finding_place(finding, suspect->source->text->path, suspect->line);
    finding_identify(finding, STRINGS(finding->path, suspect->name));
    finding_set_cause(finding, STRINGS(suspect->name), NULL);
}

static void judge(Codebase *codebase, const GPtrArray *suspects, GTree *reported,
                  FindingList *findings)
{
    g_autoptr(Mentions) mentions = mentions_new();
    FOR_EACH(const Suspect, suspect, suspects)
        mentions_want(mentions, suspect->name);
    mentions_find(mentions, codebase, is_worth_reading, NULL);
    bool may_be_declared = gains_python_requirement(codebase);
    g_autoptr(GTree) judged = string_map_new(NULL);
    const Source *last = ((const Suspect *)suspects->pdata[0])->source;
    unsigned count = 0;
    FOR_EACH(const Suspect, suspect, suspects) {
        count = suspect->source == last ? count : 0;
        last = suspect->source;
        bool is_python_package =
            suspect->kind == SUSPECT_PACKAGE && suspect->source->dialect->family == FAMILY_PYTHON;
        g_autofree char *key = g_strdup_printf("%d %d %s", suspect->kind,
                                               suspect->source->dialect->family, suspect->name);
        if (count == FILE_FINDINGS_LIMIT || (is_python_package && may_be_declared) ||
            string_map_has(reported, suspect->name) || !string_map_add(judged, key) ||
            is_excused(codebase, suspect, mentions))
            continue;
        report(suspect, findings);
        count++;
    }
}

void unresolved_report(Codebase *codebase, GTree *reported, FindingList *findings)
{
    g_autoptr(GPtrArray) suspects = g_ptr_array_new_with_free_func(suspect_free);
    FOR_EACH(Revision, revision, codebase->revisions) {
        if (!is_meant_to_run(revision))
            continue;
        const Inquiry inquiry = {codebase, revision, revision->after, revision->file->path,
                                 suspects};
        suspects_of_imports(&inquiry);
        suspects_of_names(&inquiry);
    }
    if (suspects->len > 0)
        judge(codebase, suspects, reported, findings);
}
