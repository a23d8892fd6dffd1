#include "gate/core/comparison.h"

static GTree *index_findings(const Report *report)
{
    GTree *index = string_map_new(NULL);
    FOR_EACH(Finding, finding, report->findings)
        string_map_put(index, finding->fingerprint, finding);
    return index;
}

static bool looked_again(const Report *report, const Finding *finding)
{
    /* The focused stage may choose other tests this time; the broad one runs them all. */
    bool needs_broad = finding->stage == STAGE_FOCUSED &&
                       report_stage(report, STAGE_BROAD) != NULL &&
                       report_stage(report, STAGE_BROAD)->not_run != NOT_RUN_LEFT_OUT;
    const StageResult *stage = report_stage(report, needs_broad ? STAGE_BROAD : finding->stage);
    return stage != NULL && stage->status != STATUS_ERROR && !stage->not_run &&
           json_object_get(json_object_get(stage->details, "kept_unsettled"),
                           finding->fingerprint) == NULL;
}

static void add_finding(json_t *comparison, const char *group, const Finding *finding)
{
    json_array_append_new(json_object_get(comparison, group), finding_to_json(finding));
}

static void compare_facts(json_t *differences, const char *name, json_t *before, json_t *after)
{
    if (!json_is_object(before) && !json_is_object(after)) {
        if (!json_equal(before, after))
            json_array_append_new(differences, json_pack("{s:o,s:O?,s:O?}", "name", json_text(name),
                                                         "before", before, "after", after));
        return;
    }
    g_autoptr(json_t) both = json_object();
    json_object_update(both, before);
    json_object_update(both, after);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(both, key, value) {
        g_autofree char *path = g_strconcat(name, text_empty(name) ? "" : ".", key, NULL);
        compare_facts(differences, path, json_object_get(before, key), json_object_get(after, key));
    }
}

json_t *comparison_make(const Report *earlier, const Report *later)
{
    json_t *comparison = json_object();
    json_put_text(comparison, "verdict", verdict_names[earlier->verdict]);
    json_put_text(comparison, "head", earlier->change.head.hex);
    json_put_text(comparison, "started_at", earlier->started_at);
    FOR_EACH_STRING(group, STRINGS("fixed", "remaining", "unchecked", "new", "environment"))
        json_object_set_new(comparison, group, json_array());

    g_autoptr(GTree) before = index_findings(earlier);
    g_autoptr(GTree) after = index_findings(later);
    FOR_EACH(const Finding, finding, earlier->findings) {
        const Finding *now = g_tree_lookup(after, finding->fingerprint);
        if (now != NULL)
            add_finding(comparison, "remaining", now);
        else
            add_finding(comparison, looked_again(later, finding) ? "fixed" : "unchecked", finding);
    }
    FOR_EACH(const Finding, finding, later->findings) {
        if (!string_map_has(before, finding->fingerprint))
            add_finding(comparison, "new", finding);
    }
    compare_facts(json_object_get(comparison, "environment"), "", earlier->environment,
                  later->environment);
    return comparison;
}
