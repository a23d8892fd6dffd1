#include <criterion/criterion.h>

#include "checks/catalogue.h"
#include "gate/core/conclusion.h"
#include "gate/core/stats.h"
#include "gate/render/escape.h"
#include "gate/render/markdown.h"
#include "gate/render/terminal.h"

static Report *make_report(void)
{
    Report *report = report_new();
    object_id_parse(&report->change.head, "1111111111111111111111111111111111111111");
    report->change.commits = 1;
    for (StageId id = 0; id < STAGE_COUNT; id++) {
        StageResult *stage = stage_result_new(id);
        stage->status = STATUS_PASSED;
        g_ptr_array_add(report->stages, stage);
    }
    return report;
}

static Finding *add(Report *report, const char *fingerprint, Action action)
{
    Finding *finding =
        finding_add(report->findings, "risky/eval", SEVERITY_HIGH, "Finding %s", fingerprint);
    finding->action = action;
    finding->fingerprint = g_strdup(fingerprint);
    return finding;
}

static char *make_hostile_text(GRand *random)
{
    static const char *const pieces[] = {
        "`",
        "``",
        "```",
        " ",
        "\n",
        "\r",
        "word",
        "@name",
        "#1",
        "<img>",
        "<!--",
        "[a](b)",
        "|",
        "\\",
        "*",
        "_",
        "::error::",
        "##[group]",
        "\033[2J",
        "\xC2\x9B",
        "\xE2\x80\xAE",
        "/merge",
        "http://a.example",
        "é",
        "&amp;",
        "!",
        "(",
    };
    GString *text = g_string_new(NULL);
    for (int i = g_rand_int_range(random, 1, 12); i > 0; i--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

Test(report, zero_values_are_the_cautious_ones)
{
    cr_expect_eq((Report){0}.verdict, VERDICT_BLOCK);
    cr_expect_eq((StageResult){0}.status, STATUS_ERROR);
    cr_expect_eq((Finding){0}.action, ACTION_BLOCK);
}

Test(report, any_report_survives_a_round_trip)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 100; round++) {
        g_autoptr(Report) report = make_report();
        for (int i = 0; i < 4; i++) {
            Finding *finding = add(report, "f", g_rand_int_range(random, 0, ACTION_OFF));
            finding->line = g_rand_int_range(random, 0, 3);
            finding->confidence = g_rand_int_range(random, 0, CONFIDENCE_INFORMATIONAL + 1);
            for (const FindingText *text = finding_texts; text->key != NULL; text++) {
                if (*finding_text(finding, text) == NULL && g_rand_boolean(random))
                    *finding_text(finding, text) = make_hostile_text(random);
            }
        }
        report_conclude(report, catalogue_rules());
        g_autoptr(json_t) before = report_to_json(report);
        g_autofree char *text = json_format(before);
        g_autoptr(json_t) parsed = json_loads(text, 0, NULL);
        g_autoptr(Report) again = report_from_json(parsed, NULL);
        cr_assert_not_null(again, "%s", text);
        g_autoptr(json_t) after = report_to_json(again);
        cr_assert(json_equal(before, after), "%s", text);
    }
}

Test(report, a_forged_verdict_or_a_newer_schema_is_refused)
{
    g_autoptr(Report) report = make_report();
    add(report, "a", ACTION_BLOCK);
    report->verdict = VERDICT_PASS;
    g_autoptr(json_t) json = report_to_json(report);
    g_autoptr(GError) error = NULL;
    cr_expect_null(report_from_json(json, NULL));
    json_put_text(json, "verdict", "block");
    json_put_int(json, "schema", REPORT_SCHEMA + 1);
    cr_assert_null(report_from_json(json, &error));
    cr_expect_not_null(strstr(error->message, "newer gate"));
}

Test(approval, a_plain_one_lifts_reviews_an_override_lifts_a_block_and_both_can_be_withdrawn)
{
    g_autoptr(Report) report = make_report();
    add(report, "blocking", ACTION_BLOCK);
    add(report, "doubtful", ACTION_REVIEW);
    g_autoptr(ApprovalList) approvals = approval_list_new();
    Approval *plain = approval_add(approvals, "owner", "2030-01-01T00:00:00Z", NULL, NULL);
    string_map_add(plain->accepts, "blocking");
    approvals_apply(approvals, report->findings);
    cr_expect(report_count_in_stage(report, STAGE_LINT, ACTION_BLOCK) == 1 &&
              report_count_in_stage(report, STAGE_LINT, ACTION_REVIEW) == 1);
    string_map_add(plain->accepts, "doubtful");
    approvals_apply(approvals, report->findings);
    cr_expect(verdict_of(report->findings) == VERDICT_BLOCK &&
              report_count_in_stage(report, STAGE_LINT, ACTION_REVIEW) == 0);
    approval_add(approvals, "owner", "2030-01-01T00:00:00Z", "blocking", "a sample");
    approvals_apply(approvals, report->findings);
    cr_expect_eq(verdict_of(report->findings), VERDICT_PASS);
    approvals_apply(NULL, report->findings);
    cr_expect(report_count_in_stage(report, STAGE_LINT, ACTION_BLOCK) == 1 &&
              report_count_in_stage(report, STAGE_LINT, ACTION_REVIEW) == 1);
}

Test(conclusion, lifting_what_stopped_a_stage_is_not_a_pass)
{
    g_autoptr(Report) report = make_report();
    add(report, "lifted", ACTION_NOTE);
    report_stage(report, STAGE_BROAD)->status = STATUS_SKIPPED;
    report_stage(report, STAGE_BROAD)->not_run = NOT_RUN_STOPPED;
    report_conclude(report, catalogue_rules());
    cr_expect_eq(report->verdict, VERDICT_REVIEW);
}

#define OLD_STOPPED "The broad stage did not run, and the finding that stopped it has been lifted"

/* As release 0.1.0 stored it once a person had approved, with one more `gate/incomplete`. */
static Report *read_old_report(const char *broad_reason, const char *message)
{
    g_autofree char *text = g_strdup_printf(
        "{'schema': 1, 'verdict': 'review', 'partial': true,"
        " 'change': {'head': '1111111111111111111111111111111111111111', 'commits': 1},"
        " 'stages': [{'name': 'broad', 'status': 'error', 'not_run': true, 'reason': '%s'}],"
        " 'findings': [{'rule': 'gate/incomplete', 'stage': 'broad', 'action': 'review',"
        "  'severity': 'medium', 'message': '%s', 'fingerprint': 'stored'}]}",
        broad_reason, message);
    g_autoptr(json_t) json = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    Report *report = report_from_json(json, NULL);
    cr_assert_not_null(report);
    return report;
}

Test(migration, the_old_sentence_about_a_stopped_stage_becomes_a_field)
{
    g_autoptr(Report) report = read_old_report("a focused test broke", OLD_STOPPED);
    cr_expect_eq(report_stage(report, STAGE_BROAD)->not_run, NOT_RUN_STOPPED);
    report_conclude(report, catalogue_rules());
    g_autoptr(json_t) stored = report_to_json(report);
    g_autoptr(Report) again = report_from_json(stored, NULL);
    report_conclude(again, catalogue_rules());
    cr_assert_eq(again->findings->len, 1, "it is raised afresh, and not a second time");
    cr_expect_str_eq(((Finding *)again->findings->pdata[0])->fingerprint, "b2a8e6623a632865");
}

Test(migration, another_finding_that_ends_in_that_sentence_stays)
{
    g_autoptr(Report) report = read_old_report("a focused test broke", "Cannot read " OLD_STOPPED);
    report_conclude(report, catalogue_rules());
    cr_expect_eq(report->findings->len, 2);
}

Test(migration, a_stage_that_was_left_out_is_known_as_such_whatever_its_reason_says_later)
{
    g_autoptr(Report) report = read_old_report("left out by `--only`", "Something else");
    text_set(&report_stage(report, STAGE_BROAD)->reason, "[redacted]");
    g_autoptr(json_t) stored = report_to_json(report);
    g_autoptr(Report) again = report_from_json(stored, NULL);
    cr_expect_eq(report_stage(again, STAGE_BROAD)->not_run, NOT_RUN_LEFT_OUT);
}

Test(finding, twins_get_fingerprints_of_their_own)
{
    g_autoptr(Report) report = make_report();
    const Finding *first = add(report, "same", ACTION_BLOCK);
    const Finding *second = add(report, "same", ACTION_BLOCK);
    finding_list_identify(report->findings);
    cr_expect_str_eq(first->fingerprint, "same");
    cr_expect_str_neq(second->fingerprint, "same");
}

/* What a Markdown reader sees outside code spans, by CommonMark's rule for matching runs. */
static char *text_outside_spans(const char *line)
{
    GString *outside = g_string_new(NULL);
    for (const char *at = line; *at != '\0';) {
        size_t run = strspn(at, "`");
        const char *end = run > 0 ? strchr(at + run, '`') : NULL;
        while (end != NULL && strspn(end, "`") != run)
            end = strchr(end + strspn(end, "`"), '`');
        if (end != NULL)
            at = end + run;
        else
            g_string_append_c(outside, *at++);
    }
    return g_string_free(outside, FALSE);
}

Test(escape, no_text_leaves_markup_outside_a_code_span_or_a_command_in_a_log)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 5000; round++) {
        g_autofree char *text = make_hostile_text(random);
        g_autoptr(GString) prose = g_string_new(NULL);
        markdown_append_prose(prose, text);
        g_autofree char *outside = text_outside_spans(prose->str);
        cr_assert(strpbrk(outside, "@#<[|\\*_&`") == NULL && strstr(outside, "://") == NULL, "%s",
                  prose->str);
        cr_assert(strpbrk(prose->str, "\n\r\033") == NULL && prose->str[0] != '/', "%s",
                  prose->str);

        g_autoptr(GString) log = g_string_new(NULL);
        terminal_append_lines(log, text, "");
        cr_assert_not(
            g_regex_match_simple("(?m)^\\s*::|##\\[|[\\x1b\\r\\x{9b}\\x{202e}]", log->str, 0, 0),
            "%s", log->str);
    }
}

Test(markdown, ten_thousand_findings_fit_with_the_worst_first_and_the_rest_counted)
{
    g_autoptr(Report) report = make_report();
    for (int i = 0; i < 10000; i++) {
        g_autofree char *name = g_strdup_printf("lesser %d", i);
        finding_place(add(report, i == 9999 ? "worst" : name, i == 9999 ? ACTION_BLOCK : 1 + i % 2),
                      "a.py", i);
    }
    report_conclude(report, catalogue_rules());
    g_autofree char *comment = render_markdown(report, &(MarkdownOptions){.size_limit = 20000});
    cr_expect_leq(strlen(comment), 20000);
    cr_expect_not_null(strstr(comment, "1. **Finding worst**"));
    cr_expect_not_null(strstr(comment, "more did not fit"));
    cr_expect_lt(strstr(comment, "\n5. "), strstr(comment, "<details>"));
    cr_expect_gt(strstr(comment, "\n6. "), strstr(comment, "<details>"));
    cr_expect(g_str_has_suffix(comment, "</sub>\n"));
}

Test(markdown, a_place_links_to_the_head_unless_its_path_climbs)
{
    g_autoptr(Report) report = make_report();
    finding_place(add(report, "a", ACTION_BLOCK), "a b).py", 3);
    finding_place(add(report, "b", ACTION_BLOCK), "../../other/repo", 0);
    report_conclude(report, catalogue_rules());
    g_autofree char *comment =
        render_markdown(report, &(MarkdownOptions){"https://forge.example/blob/"});
    cr_expect_not_null(strstr(comment, "111/a%20b%29.py#L3)"), "%s", comment);
    cr_expect_null(strstr(comment, "111/.."));
}

Test(outcomes, waits_are_measured_within_each_change)
{
    const struct {
        unsigned pull;
        const char *at;
        Action action;
    } runs[] = {
        {1, "2030-01-01T03:00:00Z", ACTION_NOTE},
        {1, "2030-01-01T00:00:00Z", ACTION_BLOCK},
        {1, "2030-01-01T01:00:00Z", ACTION_REVIEW},
        {2, "2030-01-01T02:00:00Z", ACTION_BLOCK},
    };
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        Report *report = make_report();
        report->pull.number = runs[i].pull;
        report->started_at = g_strdup(runs[i].at);
        Finding *finding = add(report, "same", runs[i].action);
        if (runs[i].action == ACTION_NOTE)
            finding->allowed =
                (Allowance){g_strdup("owner"), NULL, g_strdup("2030-01-01T02:30:00Z")};
        report_conclude(report, catalogue_rules());
        g_ptr_array_add(reports, report);
    }
    g_autoptr(json_t) outcomes = stats_summarise(reports);
    const json_int_t minute = 60000;
    cr_expect_eq(json_get_int(json_object_get(outcomes, "block_to_pass"), "median_ms"),
                 180 * minute);
    cr_expect_eq(json_get_int(json_object_get(outcomes, "block_to_pass"), "open"), 1);
    cr_expect_eq(json_get_int(json_object_get(outcomes, "review_wait"), "median_ms"), 90 * minute);
    FOR_EACH_STRING(ranking, STRINGS("overridden", "repeat_findings"))
        cr_expect_eq(json_get_int(json_array_get(json_object_get(outcomes, ranking), 0), "count"),
                     1);
}
