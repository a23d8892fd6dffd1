#include "gate/render/replay_repair.h"

enum { SHOWN_ITEMS = 20, ITEM_LIMIT = 200 };

static G_GNUC_PRINTF(2, 3) void say(GPtrArray *lines, const char *format, ...)
{
    g_autofree char *line = FORMATTED(format);
    g_ptr_array_add(lines,
                    text_clip(line, g_str_has_prefix(line, "- ") ? ITEM_LIMIT : 2 * ITEM_LIMIT));
}

static const char *text_in(const json_t *json, const char *key)
{
    const char *text = json_get_text(json, key);
    return text != NULL ? text : "";
}

static char *describe_finding(const json_t *finding)
{
    const char *path = json_get_text(finding, "path");
    return g_strdup_printf("`%s` %s%s%s", text_in(finding, "rule"), text_in(finding, "message"),
                           path != NULL ? " · " : "", path != NULL ? path : "");
}

static char *describe_value(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return value == NULL || json_is_null(value) ? g_strdup("absent")
                                                : g_strchomp(json_format(value));
}

static char *describe_difference(const json_t *difference)
{
    g_autofree char *before = describe_value(json_object_get(difference, "before"));
    g_autofree char *after = describe_value(json_object_get(difference, "after"));
    return g_strdup_printf("%s: was `%s`, is `%s`", text_in(difference, "name"), before, after);
}

static char *describe_attempt(const json_t *attempt)
{
    return g_strdup_printf("%lld, %s: %s", json_get_int(attempt, "number"),
                           text_in(attempt, "outcome"), text_in(attempt, "reason"));
}

/* Returns how many items the list has. */
static size_t say_list(GPtrArray *lines, const char *heading, const json_t *items,
                       char *(*describe)(const json_t *item))
{
    size_t count = json_array_size(items);
    if (count > 0)
        say(lines, "%s:", heading);
    for (size_t i = 0; i < MIN(count, SHOWN_ITEMS); i++) {
        g_autofree char *item = describe(json_array_get(items, i));
        say(lines, "- %s", item);
    }
    if (count > SHOWN_ITEMS)
        say(lines, "- and %zu more", count - SHOWN_ITEMS);
    return count;
}

static void say_kept_inputs(GPtrArray *lines, const Report *report)
{
    const StageResult *broad = report_stage(report, STAGE_BROAD);
    json_int_t tried = broad != NULL ? json_get_int(broad->details, "kept_tried") : 0;
    if (tried > 0)
        say(lines, "Kept inputs that still differ from the base: %lld of %lld.",
            json_get_int(broad->details, "kept_differing"), tried);
}

static void say_replay(GPtrArray *lines, const Report *report)
{
    const json_t *replay = report->replay;
    bool same_head = text_equal(text_in(replay, "head"), report->change.head.hex);
    say(lines, "Replay of the result for `%.7s` from %.10s: it was %s, and is %s.",
        text_in(replay, "head"), text_in(replay, "started_at"), text_in(replay, "verdict"),
        verdict_names[report->verdict]);
    size_t changed = say_list(lines, same_head ? "Gone" : "Fixed", json_object_get(replay, "fixed"),
                              describe_finding);
    if (!same_head)
        say_list(lines, "Still there", json_object_get(replay, "remaining"), describe_finding);
    changed += say_list(lines, "Not checked this time", json_object_get(replay, "unchecked"),
                        describe_finding);
    changed += say_list(lines, "New", json_object_get(replay, "new"), describe_finding);
    say_kept_inputs(lines, report);
    if (changed == 0)
        say(lines, "The findings are the same.");
    if (say_list(lines, "Environment", json_object_get(replay, "environment"),
                 describe_difference) == 0)
        say(lines, "The environment is the same.");
    say_list(lines, "Withheld from the stored policy (`--grant` gives it these)",
             json_object_get(replay, "withheld"), describe_value);
}

GPtrArray *replay_repair_lines(const Report *report)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    if (report->replay != NULL)
        say_replay(lines, report);
    if (report->repair != NULL) {
        say_list(lines, "Attempts", json_object_get(report->repair, "attempts"), describe_attempt);
        say(lines, "%s", text_in(report->repair, "summary"));
    }
    return lines;
}
