#include "gate/forge/shown.h"

#include "gate/base/digest.h"
#include "gate/base/formats/json_loop.h"
#include "gate/core/rule.h"

enum { KEY_LENGTH = 12, DIGEST_LENGTH = 16, SUBJECT_LIMIT = 60 };

#define ACCEPTED STRINGS("findings", "gaps", "all")

char *shown_approval_key(Strings parts)
{
    return digest_of(parts, KEY_LENGTH);
}

static char *digest_of_findings(const FindingList *findings)
{
    g_autoptr(GPtrArray) fingerprints = g_ptr_array_new();
    FOR_EACH(const Finding, finding, findings) {
        if (finding_needs_review(finding))
            g_ptr_array_add(fingerprints, finding->fingerprint);
    }
    g_ptr_array_sort(fingerprints, list_compare_strings);
    g_autofree char *joined = list_join(fingerprints, " ");
    return digest_of(STRINGS(joined), DIGEST_LENGTH);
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
    json_array_append_new(json_array_at(round, list), json_text(text));
}

static json_t *round_of(const Shown *shown, const char *key)
{
    FOR_EACH_ITEM(round, shown) {
        if (lists(round, "approvals", key) || lists(round, "voided", key))
            return round;
    }
    return NULL;
}

static bool has_decisions(const json_t *round)
{
    return json_object_get(round, "approvals") != NULL || json_object_get(round, "voided") != NULL;
}

static void move_keys(json_t *from, const char *list, json_t *to, const char *other_list)
{
    FOR_EACH_ITEM(key, json_object_get(from, list))
        append_to(to, other_list, json_string_value(key) ?: "");
    json_object_del(from, list);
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

void shown_open_head(Shown *shown, const ObjectId *head)
{
    json_t *round = json_deep_copy(last_round(&shown));
    json_object_del(round, "approvals");
    json_object_del(round, "voided");
    json_put_text(round, "head", head->hex);
    json_array_append_new(shown, round);
}

const char *shown_last_head(const Shown *shown)
{
    return json_get_text(json_array_get(shown, json_array_size(shown) - 1), "head");
}

const char *shown_head_of(const Shown *shown, const char *key)
{
    return json_get_text(round_of(shown, key), "head");
}

static void forget(json_t *round, Strings members)
{
    FOR_EACH_STRING(member, members)
        json_object_del(round, member);
}

static bool accepts_anything(const json_t *round)
{
    FOR_EACH_STRING(member, ACCEPTED) {
        if (json_object_get(round, member) != NULL)
            return true;
    }
    return false;
}

static void keep_subjects(json_t *round, const FindingList *findings)
{
    g_autoptr(json_t) earlier = json_copy(round);
    json_object_del(round, "subjects");
    FOR_EACH(const Finding, finding, findings) {
        if (finding->subject != NULL && lists(earlier, "subjects", finding->subject) &&
            !lists(round, "subjects", finding->subject))
            append_to(round, "subjects", finding->subject);
    }
}

/* Their approvals stay known, or they would seem to be new. */
static void drop_spent_rounds(Shown *shown)
{
    for (size_t i = json_array_size(shown); i-- > 1;) {
        json_t *round = json_array_get(shown, i);
        if (has_decisions(round) &&
            (accepts_anything(round) || json_object_get(round, "subjects") != NULL))
            continue;
        FOR_EACH_STRING(list, STRINGS("approvals", "voided"))
            move_keys(round, list, json_array_get(shown, 0), list);
        json_array_remove(shown, i);
    }
}

/* Otherwise a finding that is absent may only not have been looked for. */
static bool has_looked_everywhere(const Report *report)
{
    FOR_EACH(const StageResult, stage, report->stages) {
        if (stage->status == STATUS_ERROR || stage->not_run == NOT_RUN_STOPPED)
            return false;
    }
    return true;
}

void shown_follow_push(Shown *shown, const Report *report, bool lasts)
{
    json_t *first = json_array_get(shown, 0);
    bool only_merges =
        lasts && report->change.diff != NULL &&
        text_equal(json_get_text(first, "diff"), report->change.diff) &&
        !text_equal(json_get_text(first, "merge_base"), report->change.merge_base.hex);
    if (only_merges && json_object_get(first, "authors") != NULL)
        json_put_bool(first, "settled", true);
    else
        forget(first, STRINGS("authors", "settled"));
    FOR_EACH_ITEM(round, shown) {
        bool is_of_head = text_equal(json_get_text(round, "head"), report->change.head.hex);
        forget(round, only_merges ? NULL : ACCEPTED);
        if (!only_merges && round != first && round != last_round(&shown))
            move_keys(round, "approvals", round, "voided");
        if (!lasts || is_of_head || has_looked_everywhere(report))
            keep_subjects(round, lasts ? report->findings : NULL);
    }
    json_object_del(first, "lifted");
    drop_spent_rounds(shown);
}

bool shown_keeps_approval(const Shown *shown, const char *key)
{
    return accepts_anything(round_of(shown, key));
}

bool shown_has_voided(const Shown *shown, const char *key)
{
    return lists(round_of(shown, key), "voided", key);
}

bool shown_has_lifted(const Shown *shown, const Finding *finding)
{
    return lists(json_array_get(shown, 0), "lifted", finding->fingerprint);
}

bool shown_keeps_subject(const Shown *shown, const char *key, const Finding *finding)
{
    return finding->subject != NULL && lists(round_of(shown, key), "subjects", finding->subject);
}

const json_t *shown_settled_authors(const Shown *shown)
{
    const json_t *first = json_array_get(shown, 0);
    return json_get_bool(first, "settled") ? json_object_get(first, "authors") : NULL;
}

void shown_note_authors(Shown **shown, json_t *authors)
{
    last_round(shown);
    json_t *first = json_array_get(*shown, 0);
    json_object_del(first, "authors");
    json_object_set_new(first, "authors", authors);
}

void shown_find_accepted(const Shown *shown, const char *key, const FindingList *findings,
                         GTree *accepts)
{
    const json_t *round = round_of(shown, key);
    g_autofree char *all = digest_of_findings(findings);
    bool same = text_equal(json_get_text(round, "all"), all);
    FOR_EACH(const Finding, finding, findings) {
        if (finding_needs_review(finding) &&
            (same || lists(round, "findings", finding->fingerprint) ||
             lists(round, "gaps", finding->fingerprint)))
            string_map_add(accepts, finding->fingerprint);
    }
}

static json_t *round_new(const Report *report)
{
    g_autofree char *all = digest_of_findings(report->findings);
    json_t *round = json_pack("{s:s,s:s}", "head", report->change.head.hex, "all", all);
    g_autoptr(GTree) subjects = string_map_new(NULL);
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding_needs_review(finding))
            append_to(round, text_equal(finding->rule, RULE_INCOMPLETE) ? "gaps" : "findings",
                      finding->fingerprint);
        if (finding->subject != NULL)
            string_map_add(subjects, finding->subject);
    }
    FOR_EACH_NODE(node, subjects) {
        if (json_array_size(json_object_get(round, "subjects")) < SUBJECT_LIMIT)
            append_to(round, "subjects", g_tree_node_key(node));
    }
    return round;
}

static void shrink(Shown *shown, Strings members, size_t room)
{
    FOR_EACH_ITEM(round, shown) {
        if (json_dumpb(shown, NULL, 0, JSON_COMPACT) > room)
            forget(round, members);
    }
}

static bool shows_the_same(const json_t *round, const json_t *other)
{
    FOR_EACH_STRING(member, STRINGS("head", "all", "subjects")) {
        const json_t *one = json_object_get(round, member);
        if (one != json_object_get(other, member) &&
            !json_equal(one, json_object_get(other, member)))
            return false;
    }
    return true;
}

void shown_add_round(Shown **shown, const Report *report, size_t room)
{
    if (!has_decisions(last_round(shown)) && json_array_size(*shown) > 1)
        json_array_remove(*shown, json_array_size(*shown) - 1);
    /* Once a run has found a block, a check that cannot run may be hiding it. */
    FOR_EACH_ITEM(round, report->verdict == VERDICT_BLOCK ? *shown : NULL)
        forget(round, STRINGS("gaps", "all"));
    g_autoptr(json_t) round = round_new(report);
    if (!shows_the_same(last_round(shown), round))
        json_array_append(*shown, round);

    json_t *first = json_array_get(*shown, 0);
    forget(first, STRINGS("diff", "lifted"));
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding->allowed.at != NULL)
            append_to(first, "lifted", finding->fingerprint);
    }
    json_put_text(first, "diff", report->change.diff);
    json_put_text(first, "merge_base", report->change.merge_base.hex);
    shrink(*shown, STRINGS("lifted"), room);
    shrink(*shown, STRINGS("findings", "gaps"), room);
    shrink(*shown, STRINGS("subjects", "authors", "settled"), room);
}

Shown *shown_of_report(const Report *report)
{
    g_autofree char *all = digest_of_findings(report->findings);
    return json_pack("[{},{s:s}]", "all", all);
}

void shown_seal(const Shown *shown, StatusTag *tag)
{
    g_autofree char *seal = json_digest(shown, SEAL_LENGTH);
    g_strlcpy(tag->seal, seal, sizeof tag->seal);
}
