#include "gate/cli/commands/history/history.h"

static void count_one(json_t *object, const char *key, bool counts)
{
    json_put_int(object, key, json_get_int(object, key) + counts);
}

static json_t *rule_row(GTree *rules, const char *rule)
{
    if (!string_map_has(rules, rule))
        string_map_put(
            rules, rule,
            json_pack("{s:s,s:i,s:i,s:i}", "rule", rule, "held", 0, "blocked", 0, "alone", 0));
    return g_tree_lookup(rules, rule);
}

static void count_rules(GTree *rules, const PastChange *change)
{
    FOR_EACH_NODE(node, change->draft.rules) {
        json_t *row = rule_row(rules, g_tree_node_key(node));
        count_one(row, "held", true);
        count_one(row, "blocked", GPOINTER_TO_INT(g_tree_node_value(node)) == ACTION_BLOCK);
        count_one(row, "alone", g_tree_nnodes(change->draft.rules) == 1);
    }
    if (change->current.rules == NULL)
        return;
    FOR_EACH_NODE(node, change->current.rules)
        count_one(rule_row(rules, g_tree_node_key(node)), "current", true);
}

static int compare_rows(const void *left, const void *right)
{
    return THREE_WAY(json_get_int(*(json_t *const *)right, "held"),
                     json_get_int(*(json_t *const *)left, "held"));
}

static json_t *ranked(GTree *rules, bool compares)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    FOR_EACH_NODE(node, rules) {
        if (compares)
            count_one(g_tree_node_value(node), "current", false);
        g_ptr_array_add(rows, g_tree_node_value(node));
    }
    g_ptr_array_sort(rows, compare_rows);
    json_t *json = json_array();
    FOR_EACH(json_t, row, rows)
        json_array_append(json, row);
    return json;
}

static json_t *add_judgement(json_t *json, const Judgement *judgement, json_t *verdicts)
{
    count_one(verdicts, judgement_name(judgement), true);
    json_put_text(json, "verdict", judgement_name(judgement));
    json_put_text(json, "problem", judgement->problem);
    json_t *rules = json_array();
    FOR_EACH_NODE(node, judgement->rules)
        json_array_append_new(rules, json_text(g_tree_node_key(node)));
    json_object_set_new(json, "rules", rules);
    json_put_int(json, "finding_count", (json_int_t)judgement->finding_count);
    json_object_set(json, "findings", judgement->findings);
    return json;
}

static json_t *add_verdict_counts(json_t *tally, const char *key)
{
    json_t *counts = json_object();
    FOR_EACH_STRING(name, HISTORY_VERDICTS)
        json_put_int(counts, name, 0);
    json_object_set_new(tally, key, counts);
    return counts;
}

static void free_row(void *row)
{
    json_decref(row);
}

json_t *history_tally(const History *history)
{
    json_t *tally = json_object();
    json_put_text(tally, "policy", history->options.policy);
    json_t *left_out = json_array();
    for (StageId id = 0; id < STAGE_COUNT; id++) {
        if (!history->options.selected[id] && id != STAGE_SETUP)
            json_array_append_new(left_out, json_text(stage_names[id]));
    }
    json_object_set_new(tally, "left_out", left_out);
    json_put_int(tally, "listed", history->changes->len);
    json_t *verdicts = add_verdict_counts(tally, "verdicts");
    json_t *current = history->compare ? add_verdict_counts(tally, "current_verdicts") : NULL;
    g_autoptr(GTree) rules = string_map_new(free_row);
    json_t *changes = json_array();
    FOR_EACH(const PastChange, change, history->changes) {
        if (!change->done)
            continue;
        json_t *json = json_pack("{s:s,s:s,s:o}", "commit", change->commit.hex, "base",
                                 change->parent.hex, "subject", json_text(change->subject));
        json_array_append_new(changes, add_judgement(json, &change->draft, verdicts));
        if (history->compare)
            json_object_set_new(json, "current",
                                add_judgement(json_object(), &change->current, current));
        count_rules(rules, change);
    }
    json_put_int(tally, "judged", (json_int_t)json_array_size(changes));
    json_object_set_new(tally, "rules", ranked(rules, history->compare));
    json_object_set_new(tally, "remarks", json_array());
    FOR_EACH(const char, remark, history->remarks)
        json_array_append_new(json_object_get(tally, "remarks"), json_text(remark));
    json_object_set_new(tally, "changes", changes);
    return tally;
}
