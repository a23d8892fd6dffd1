#include "gate/forge/shown.h"

#include <stdlib.h>

#include "gate/base/formats/json_loop.h"
#include "gate/core/rule.h"

enum { KEY_LENGTH = 12, DIGEST_LENGTH = 16 };

static char *digest_of(const char *text, int length)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(digest, length);
}

char *shown_approval_key(Strings parts)
{
    g_autofree char *joined = g_strjoinv("\n", (GStrv)parts);
    return digest_of(joined, KEY_LENGTH);
}

static bool needs_review(const Finding *finding)
{
    Action action = finding->allowed.at != NULL ? finding->allowed.lifted : finding->action;
    return action == ACTION_REVIEW && !finding->stage_not_run && finding->fingerprint != NULL;
}

static char *digest_of_findings(const FindingList *findings)
{
    g_autoptr(GPtrArray) fingerprints = g_ptr_array_new();
    FOR_EACH(const Finding, finding, findings) {
        if (needs_review(finding))
            g_ptr_array_add(fingerprints, finding->fingerprint);
    }
    g_ptr_array_sort(fingerprints, list_compare_strings);
    g_autofree char *joined = list_join(fingerprints, " ");
    return digest_of(joined, DIGEST_LENGTH);
}

static bool lists(const json_t *round, const char *list, const char *wanted)
{
    FOR_EACH_ITEM(item, json_object_get(round, list)) {
        if (text_equal(json_string_value(item), wanted))
            return true;
    }
    return false;
}

static void append_to(json_t *round, const char *list, const char *text)
{
    if (json_object_get(round, list) == NULL)
        json_object_set_new(round, list, json_array());
    json_array_append_new(json_object_get(round, list), json_text(text));
}

static json_t *round_of(const Shown *shown, const char *key)
{
    FOR_EACH_ITEM(round, shown) {
        if (lists(round, "approvals", key))
            return round;
    }
    return NULL;
}

static json_t *last_round(Shown **shown)
{
    if (*shown == NULL)
        *shown = json_pack("[{}]");
    return json_array_get(*shown, json_array_size(*shown) - 1);
}

void shown_note_approval(Shown **shown, const char *key, bool too_early)
{
    json_t *last = last_round(shown);
    if (round_of(*shown, key) == NULL)
        append_to(too_early ? json_array_get(*shown, 0) : last, "approvals", key);
}

void shown_find_accepted(const Shown *shown, const char *key, const FindingList *findings,
                         GTree *accepts)
{
    const json_t *round = round_of(shown, key);
    g_autofree char *all = digest_of_findings(findings);
    bool same = text_equal(json_get_text(round, "all"), all);
    FOR_EACH(const Finding, finding, findings) {
        if (needs_review(finding) && (same || lists(round, "findings", finding->fingerprint) ||
                                      lists(round, "gaps", finding->fingerprint)))
            string_map_add(accepts, finding->fingerprint);
    }
}

static json_t *round_new(const FindingList *findings)
{
    g_autofree char *all = digest_of_findings(findings);
    json_t *round = json_pack("{s:s}", "all", all);
    FOR_EACH(const Finding, finding, findings) {
        if (needs_review(finding))
            append_to(round, text_equal(finding->rule, RULE_INCOMPLETE) ? "gaps" : "findings",
                      finding->fingerprint);
    }
    return round;
}

static void shrink(Shown *shown, size_t room)
{
    FOR_EACH_ITEM(round, shown) {
        if (json_dumpb(shown, NULL, 0, JSON_COMPACT) <= room)
            return;
        json_object_del(round, "findings");
        json_object_del(round, "gaps");
    }
}

void shown_add_round(Shown **shown, const Report *report, size_t room)
{
    if (json_object_get(last_round(shown), "approvals") == NULL && json_array_size(*shown) > 1)
        json_array_remove(*shown, json_array_size(*shown) - 1);
    /* Once a run has found a block, a check that cannot run may be hiding it. */
    FOR_EACH_ITEM(round, report->verdict == VERDICT_BLOCK ? *shown : NULL) {
        json_object_del(round, "gaps");
        json_object_del(round, "all");
    }
    g_autoptr(json_t) round = round_new(report->findings);
    if (!text_equal(json_get_text(last_round(shown), "all"), json_get_text(round, "all")))
        json_array_append(*shown, round);
    shrink(*shown, room);
}

void shown_seal(const Shown *shown, StatusTag *tag)
{
    char *dumped = json_dumps(shown, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *seal = dumped != NULL ? digest_of(dumped, SEAL_LENGTH) : NULL;
    free(dumped);
    g_strlcpy(tag->seal, seal ?: "", sizeof tag->seal);
}
