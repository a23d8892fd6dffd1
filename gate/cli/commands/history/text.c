#include "gate/base/formats/json_loop.h"
#include "gate/cli/commands/history/history.h"
#include "gate/render/escape.h"

enum { FINDINGS_SHOWN = 5, LINE_LIMIT = 200 };

static G_GNUC_PRINTF(2, 3) void append_line(GString *out, const char *format, ...)
{
    g_autofree char *line = FORMATTED(format);
    g_autofree char *clipped = text_clip(line, LINE_LIMIT);
    terminal_append_text(out, clipped);
    g_string_append_c(out, '\n');
}

static const char *verdict_words(const char *name)
{
    return text_equal(name, NO_VERDICT_NAME) ? "no verdict" : name;
}

static void append_finding(GString *out, const json_t *finding)
{
    const char *path = json_get_text(finding, "path");
    g_autoptr(GString) place = g_string_new(path);
    if (json_get_int(finding, "line") > 0)
        g_string_append_printf(place, ":%lld", json_get_int(finding, "line"));
    append_line(out, "    %s  %s%s%s", json_get_text(finding, "rule"), place->str,
                path != NULL ? "  " : "", json_get_text(finding, "message"));
}

static void append_causes(GString *out, const json_t *judgement)
{
    if (json_get_text(judgement, "problem") != NULL)
        terminal_append_lines(out, json_get_text(judgement, "problem"), "    ");
    const json_t *findings = json_object_get(judgement, "findings");
    for (size_t i = 0; i < MIN(json_array_size(findings), FINDINGS_SHOWN); i++)
        append_finding(out, json_array_get(findings, i));
    json_int_t count = json_get_int(judgement, "finding_count");
    if (count > FINDINGS_SHOWN)
        append_line(out, "    and %lld more", count - FINDINGS_SHOWN);
}

static void append_change(GString *out, const json_t *change)
{
    const char *verdict = json_get_text(change, "verdict");
    const json_t *current = json_object_get(change, "current");
    const char *today = json_get_text(current, "verdict") ?: verdict;
    bool passes = text_equal(verdict, verdict_names[VERDICT_PASS]);
    bool differs = !text_equal(verdict, today);
    if (passes && !differs)
        return;
    g_autofree char *contrast = g_strdup_printf("(%s today) ", verdict_words(today));
    append_line(out, "%.10s %-6s %s%s", json_get_text(change, "commit"), verdict_words(verdict),
                differs ? contrast : "", json_get_text(change, "subject"));
    append_causes(out, change);
    if (differs && (passes || text_equal(today, NO_VERDICT_NAME)))
        append_causes(out, current);
}

static void append_heading(GString *out, const json_t *tally)
{
    json_int_t judged = json_get_int(tally, "judged");
    json_int_t listed = json_get_int(tally, "listed");
    g_autofree char *part =
        judged < listed ? g_strdup_printf("Interrupted: %lld of ", judged) : NULL;
    append_line(out, "%s%lld change%s, under %s", part ?: "", listed, plural(listed),
                json_get_text(tally, "policy") ?: "the policy that each one's parent had");
    g_auto(GStrv) stages = json_dup_strings(tally, "left_out");
    g_autofree char *left_out = g_strjoinv(", ", stages);
    if (!text_empty(left_out))
        append_line(out, "Left out by --only: %s", left_out);
}

static void append_verdicts(GString *out, const json_t *tally)
{
    const json_t *current = json_object_get(tally, "current_verdicts");
    FOR_EACH_STRING(name, HISTORY_VERDICTS) {
        json_int_t count = json_get_int(json_object_get(tally, "verdicts"), name);
        g_string_append_printf(out, "%6lld %5.1f%%  %s", count,
                               100.0 * (double)count /
                                   (double)MAX(json_get_int(tally, "judged"), 1),
                               verdict_words(name));
        if (current != NULL)
            g_string_append_printf(out, " (%lld today)", json_get_int(current, name));
        g_string_append_c(out, '\n');
    }
}

static void append_rules(GString *out, const json_t *tally)
{
    const json_t *rules = json_object_get(tally, "rules");
    if (json_array_size(rules) == 0)
        return;
    bool compares = json_object_get(tally, "current_verdicts") != NULL;
    g_string_append_printf(out,
                           "\nChanges held by each rule (alone: no other rule held them)\n"
                           "  held         blocked  alone%s  rule\n",
                           compares ? "  today" : "");
    FOR_EACH_ITEM(row, rules) {
        json_int_t held = json_get_int(row, "held");
        g_string_append_printf(out, "%6lld %5.1f%% %8lld %6lld", held,
                               100.0 * (double)held / (double)json_get_int(tally, "judged"),
                               json_get_int(row, "blocked"), json_get_int(row, "alone"));
        if (compares)
            g_string_append_printf(out, " %6lld", json_get_int(row, "current"));
        append_line(out, "  %s", json_get_text(row, "rule"));
    }
}

char *history_describe(const json_t *tally)
{
    GString *out = g_string_new(NULL);
    FOR_EACH_ITEM(change, json_object_get(tally, "changes"))
        append_change(out, change);
    if (out->len > 0)
        g_string_append_c(out, '\n');
    append_heading(out, tally);
    append_verdicts(out, tally);
    append_rules(out, tally);
    FOR_EACH_ITEM(remark, json_object_get(tally, "remarks"))
        append_line(g_string_append_c(out, '\n'), "%s", json_string_value(remark));
    return g_string_free(out, FALSE);
}
