#include "stages/lint/merge_findings.h"

#include "gate/core/rule.h"

/* The fingerprint leaves out a message's numbers, such as the longest line that the settings allow.
 */
static char *key_of(const Finding *finding)
{
    return g_strdup_printf("%s:%u:%s:%s", finding->rule, finding->line,
                           finding->fingerprint != NULL ? finding->fingerprint : finding->message,
                           finding->path != NULL ? finding->path : "");
}

static void remember(GTree *keys, const Finding *finding)
{
    g_autofree char *key = key_of(finding);
    string_map_put(keys, key, NULL);
}

static GTree *keys_of(const FindingList *findings)
{
    GTree *keys = string_map_new(NULL);
    FOR_EACH(const Finding, finding, findings)
        remember(keys, finding);
    return keys;
}

static bool is_among(GTree *keys, const Finding *finding)
{
    g_autofree char *key = key_of(finding);
    return string_map_has(keys, key);
}

void findings_move_unseen(FindingList *findings, FindingList *more, GTree *seen)
{
    guint first = findings->len;
    for (guint i = more->len; i-- > 0;) {
        if (!is_among(seen, more->pdata[i]))
            g_ptr_array_add(findings, g_ptr_array_steal_index_fast(more, i));
    }
    for (guint i = first; i < findings->len; i++)
        remember(seen, findings->pdata[i]);
}

static bool depends_on_settings(GTree *other_run, const Finding *finding)
{
    return !text_equal(finding->rule, RULE_INCOMPLETE) && !is_among(other_run, finding);
}

static void lower(Finding *finding, const char *why)
{
    text_setf(&finding->message, "%s (%s this change's own settings)", finding->message, why);
    finding_doubt(
        finding,
        "If the new settings are meant, a reviewer can accept it; otherwise restore them.");
}

void findings_lower_unconfirmed(FindingList *findings, const FindingList *under_base_settings)
{
    g_autoptr(GTree) confirmed = keys_of(under_base_settings);
    FOR_EACH(Finding, finding, findings) {
        if (depends_on_settings(confirmed, finding))
            lower(finding, "only under");
    }
}

size_t findings_move_hidden(FindingList *findings, FindingList *under_base_settings)
{
    g_autoptr(GTree) shown = keys_of(findings);
    size_t known = findings->len;
    for (guint i = under_base_settings->len; i-- > 0;) {
        if (!depends_on_settings(shown, under_base_settings->pdata[i]))
            continue;
        lower(under_base_settings->pdata[i], "hidden by");
        g_ptr_array_add(findings, g_ptr_array_steal_index_fast(under_base_settings, i));
    }
    return findings->len - known;
}
