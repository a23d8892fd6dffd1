#include <criterion/criterion.h>

#include "checks/catalogue.h"
#include "gate/core/conclusion.h"
#include "gate/render/annotations.h"
#include "gate/render/markdown.h"
#include "gate/render/markdown_height.h"
#include "gate/render/terminal.h"

static Finding *add(Report *report, const char *rule, const char *cause)
{
    unsigned number = report->findings->len;
    Finding *finding = finding_add(report->findings, rule, SEVERITY_HIGH, "Finding %u", number);
    finding_place(finding, "a.py", number + 1);
    finding_identify(finding, STRINGS(finding->message));
    if (cause != NULL)
        finding_set_cause(finding, STRINGS(cause), NULL);
    return finding;
}

static char *conclude_and_render(Report *report, size_t size_limit)
{
    object_id_parse(&report->change.head, "1111111111111111111111111111111111111111");
    report_conclude(report, catalogue_rules());
    return render_markdown(report, &(MarkdownOptions){.size_limit = size_limit});
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

Test(items, a_large_group_leaves_room_for_the_next_item_and_its_annotation)
{
    g_autoptr(Report) report = report_new();
    for (int i = 0; i < 10000; i++)
        add(report, "lint/ruff", "F401");
    add(report, "lint/ruff", "F821");
    g_autofree char *comment = conclude_and_render(report, 6000);
    cr_expect_leq(strlen(comment), 6000);
    cr_expect_not_null(strstr(comment, "1. **Finding 0, and 9999 more like it**"), "%s", comment);
    cr_expect_not_null(strstr(comment, "2. **Finding 10000**"));
    g_autofree char *annotations = render_annotations(report);
    cr_expect_eq(count_of(annotations, "::error "), 10, "%s", annotations);
    cr_expect_not_null(strstr(annotations, "Finding 10000"));
}

Test(items, long_excerpts_fold_until_the_comment_fits_and_none_is_lost)
{
    g_autoptr(Report) report = report_new();
    for (int i = 0; i < 7; i++)
        text_setf(&add(report, "test/broken", NULL)->excerpt,
                  "f()\nKeyError: %d\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n15\nthe end", i);
    g_autofree char *comment = conclude_and_render(report, 0);
    cr_expect_leq(markdown_height(comment), COMMENT_HEIGHT);
    cr_expect_not_null(strstr(comment, "   `KeyError: 2`\n"), "%s", comment);
    cr_expect_eq(count_of(comment, "the end"), 7);
}

Test(items, an_item_without_a_remedy_has_no_empty_line_for_it)
{
    g_autoptr(Report) report = report_new();
    text_set(&add(report, "lint/ruff", NULL)->remedy, "");
    g_autofree char *comment = conclude_and_render(report, 0);
    cr_expect_not_null(strstr(comment, "`a.py:1`  \n   <sub>`lint/ruff`"), "%s", comment);
    g_autofree char *terminal = render_terminal(report, false);
    cr_expect_not_null(strstr(terminal, "a.py:1\n    block"), "%s", terminal);
    g_autofree char *annotations = render_annotations(report);
    cr_expect_null(strstr(annotations, "%0A"));
}

Test(items, a_groups_names_stay_text_and_survive_the_report)
{
    const char *hostile = "<img src=x>\n</details> @all";
    g_autoptr(Report) report = report_new();
    for (int i = 0; i < 2; i++) {
        Finding *finding = add(report, "test/broken", NULL);
        finding_set_cause(finding, STRINGS("one"), hostile);
        text_set(&finding->cause.path, hostile);
        text_set(&finding->cause.function, hostile);
        text_set(&finding->test, hostile);
        finding->cause.line = 7;
        finding->stands_for = i * 5;
    }
    g_autofree char *comment = conclude_and_render(report, 0);
    cr_expect_str_eq(report->headline, "6 tests broken, with one cause");
    g_auto(GStrv) pieces = g_strsplit(comment, "`", -1);
    for (size_t i = 0; i < g_strv_length(pieces); i += 2)
        cr_expect(!strstr(pieces[i], "<img") && !strchr(pieces[i], '@'), "%s", comment);
    cr_expect_eq(count_of(comment, "</details>\n"), count_of(comment, "<details>"));

    g_autoptr(json_t) json = report_to_json(report);
    g_autoptr(Report) copy = report_from_json(json, NULL);
    g_autofree char *again = render_markdown(copy, &(MarkdownOptions){0});
    cr_expect_str_eq(again, comment);
}

Test(items, an_echo_is_in_the_override_line_and_returns_when_the_tools_finding_is_lifted)
{
    g_autoptr(Report) report = report_new();
    Finding *tool = add(report, "lint/ruff", "F821");
    Finding *own = add(report, "change/unresolved", NULL);
    text_set(&own->message, "<img src=x>\n</details>");
    own->action = ACTION_REVIEW;
    own->line = tool->line;
    g_autofree char *first = conclude_and_render(report, 0);
    cr_expect(!strstr(first, "2. ") && !strstr(first, " <img"), "%s", first);
    const DecisionHelp help = {0};
    g_autofree char *comment = render_markdown(report, &(MarkdownOptions){.decision = &help});
    g_autofree char *line =
        g_strdup_printf("gate: override %s,%s ", tool->fingerprint, own->fingerprint);
    cr_expect_not_null(strstr(comment, line), "%s", comment);

    tool->action = ACTION_NOTE;
    g_autofree char *lifted = conclude_and_render(report, 0);
    cr_expect_not_null(strstr(lifted, "<sub>`change/unresolved`"), "%s", lifted);
}

Test(items, what_is_folded_or_only_quoted_as_a_fold_does_not_change_the_height)
{
    size_t closed = markdown_height("<details><summary>x</summary>\n\n</details>\nafter\n");
    cr_expect_eq(markdown_height("<details><summary>x</summary>\n\n```\n</details>\n```\n"
                                 "<details open>\nmore\n</details>\nmore\n</details>\nafter\n"),
                 closed);
    cr_expect_gt(markdown_height("<details open><summary>x</summary>\n\n</details>\nafter\n"),
                 closed);
}
