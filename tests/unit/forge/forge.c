#include <criterion/criterion.h>

#include "gate/forge/comment_state.h"
#include "gate/forge/locate.h"
#include "gate/forge/review/codeowners.h"
#include "gate/forge/review/directive.h"

static char *describe_directives(const char *text)
{
    g_autoptr(GPtrArray) directives = directives_parse(text);
    GString *out = g_string_new(NULL);
    FOR_EACH(const Directive, directive, directives)
        g_string_append_printf(out, "%s %s (%s);",
                               directive->kind == DIRECTIVE_ACCEPT ? "accept" : "override",
                               directive->subject, directive->reason);
    return g_string_free(out, FALSE);
}

Test(directive, is_read_as_people_type_it_and_only_where_it_shows)
{
    const char *const cases[][2] = {
        {"gate: override ab12 a sample", "override ab12 (a sample);"},
        {"Fine.\r\n\r\n Gate:Override  `AB12`\ta sample \r\n", "override ab12 (a sample);"},
        {"`gate: override ab12 a sample`", "override ab12 (a sample);"},
        {"gate: accept ab12\ngate: override cd34", "accept ab12 ();override cd34 ();"},
        {"`gate: accept ab12`", "accept ab12 ();"},
        {"gate: override FINGERPRINT REASON", ""},
        {"gate: override ab12 <reason>", "override ab12 ();"},
        {"gate: override ab12, 0123456789ABCDEF both",
         "override ab12 (both);override 0123456789abcdef (both);"},
        {"gate: override ab12x a sample", ""},
        {"do not write gate: override ab12 a sample", ""},
        {"> gate: override ab12 a sample", ""},
        {"    gate: override ab12 a sample", ""},
        {"```\ngate: accept ab12\n```\ngate: accept cd34", "accept cd34 ();"},
        {"````\n```\ngate: accept ab12\n````\ngate: accept cd34", "accept cd34 ();"},
        {"```\nsaid ```\n```text\n    ```\ngate: accept ab12\n```", ""},
        {"Fine <!--\ngate: override ab12 a sample\n-->", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = describe_directives(cases[i][0]);
        cr_expect_str_eq(found, cases[i][1], "%s gave %s", cases[i][0], found);
    }
}

Test(codeowners, follow_each_forges_rules)
{
    const struct {
        const char *file, *path, *owners;
        bool regex;
    } cases[] = {
        {"* @all\n*.c @c # not @me\n", "src/a.c", "@c"},
        {"\xEF\xBB\xBF*.c\t@c a@example.com  @org/d\r\n", "a.c", "@c @org/d"},
        {"* @all\n/vendor/\n", "vendor/a.c", ""},
        {"* @all\ndocs/* @docs\n", "docs/a.md", "@docs"},
        {"* @all\ndocs/* @docs\n", "docs/deep/a.md", "@all"},
        {"my\\ file @me\n", "my file", "@me"},
        {"# * @all\n", "a.c", ""},
        {"[Code] @code\n*.c\n^[Docs][2]\n*.md @docs\nsrc/ @src\n", "src/a.c", "@src @code"},
        {".*\\\\.c @c\nsrc/.* @src\n!src/.* @rest\n( @broken\n", "src/a.c", "@c @src", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Blob file = blob_of_string("CODEOWNERS", cases[i].file);
        g_auto(GStrv) owners = codeowners_find(&file, cases[i].regex, STRINGS(cases[i].path));
        g_autofree char *found = owners != NULL ? g_strjoinv(" ", owners) : g_strdup("");
        cr_expect_str_eq(found, cases[i].owners, "%s gave %s", cases[i].file, found);
    }
}

Test(location, follows_from_what_is_given)
{
    const struct {
        ForgeLocation location;
        const char *expected;
    } cases[] = {
        {{.repository_url = "git@github.com:o/r.git"},
         "github https://api.github.com https://github.com o/r"},
        {{.repository_url = "https://me:word@gitlab.com/a/b/c.git/"},
         "gitlab https://gitlab.com/api/v4 https://gitlab.com a/b/c"},
        {{.repository_url = "https://acme.ghe.com/o/r"},
         "github https://api.acme.ghe.com https://acme.ghe.com o/r"},
        {{.kind = "Forgejo", .repository_url = "https://h.example/git/o/r.git"},
         "gitea https://h.example/git/api/v1 https://h.example/git o/r"},
        {{.kind = "github", .repository_url = "ssh://git@h.example:2222/o/r"},
         "github https://h.example/api/v3 https://h.example o/r"},
        {{.api_url = "https://h.example/lab/api/v4/",
          .repository_url = "https://h.example/lab/a/b"},
         "gitlab https://h.example/lab/api/v4 https://h.example/lab a/b"},
        {{.api_url = "https://api.github.com", .project = "o/r"},
         "github https://api.github.com https://github.com o/r"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Forge) forge = forge_open(&cases[i].location, NULL, &error);
        cr_assert_not_null(forge, "%s", error->message);
        g_autofree char *found = g_strjoin(" ", forge->kind->name, forge->api_url,
                                           forge->server_url, forge->project, NULL);
        cr_expect_str_eq(found, cases[i].expected, "got %s", found);
    }
}

static Report *report_at(char digit)
{
    Report *report = report_new();
    memset(report->change.head.hex, digit, OBJECT_ID_LENGTH);
    return report;
}

static void add_finding(Report *report, StageId stage, const char *message)
{
    Finding *finding = finding_add(report->findings, "test/broken", SEVERITY_HIGH, "%s", message);
    finding->stage = stage;
    finding->fingerprint = g_compute_checksum_for_string(G_CHECKSUM_MD5, message, -1);
}

static StageResult *add_stage(Report *report, StageId id, StageStatus status)
{
    StageResult *stage = stage_result_new(id);
    stage->status = status;
    g_ptr_array_add(report->stages, stage);
    return stage;
}

static char *state_line_of(const Report *report)
{
    g_autoptr(CommentState) comment_state = comment_state_new("gate", &report->change.head, NULL);
    comment_state_remember(comment_state, report);
    return comment_state_format(comment_state, COMMENT_STATE_SIZE_LIMIT);
}

Test(comment_state, calls_fixed_only_what_was_looked_for_and_is_gone)
{
    g_autoptr(Report) before = report_at('a');
    add_finding(before, STAGE_LINT, "gone --> for good");
    add_finding(before, STAGE_LINT, "still there");
    add_finding(before, STAGE_SECRETS, "its stage crashed");
    add_finding(before, STAGE_BROAD, "its stage did not run");
    g_autofree char *line = state_line_of(before);
    cr_assert_str_eq(strstr(line, "-->"), "-->\n");

    g_autoptr(Report) after = report_at('b');
    add_finding(after, STAGE_LINT, "still there");
    add_stage(after, STAGE_LINT, STATUS_FAILED);
    add_stage(after, STAGE_SECRETS, STATUS_ERROR);
    add_stage(after, STAGE_BROAD, STATUS_SKIPPED)->not_run = true;
    g_autoptr(CommentState) comment_state = comment_state_parse(line);
    after->fixed = comment_state_find_fixed(comment_state, after);
    cr_assert(g_strv_equal((Strings)after->fixed, STRINGS("gone --> for good")));

    g_autofree char *next_line = state_line_of(after);
    g_autoptr(CommentState) next = comment_state_parse(next_line);
    g_auto(GStrv) again = comment_state_find_fixed(next, after);
    cr_assert(g_strv_equal((Strings)again, (Strings)after->fixed), "a second run forgot it");
}

Test(comment_state, stays_within_its_limit_whatever_the_titles)
{
    g_autoptr(Report) report = report_at('a');
    g_autofree char *title = g_strnfill(500, '\x01');
    for (int i = 0; i < 100; i++)
        add_finding(report, STAGE_LINT, title);
    g_autofree char *line = state_line_of(report);
    g_autoptr(CommentState) comment_state = comment_state_parse(line);
    cr_assert(strlen(line) <= COMMENT_STATE_SIZE_LIMIT && comment_state != NULL);
}

Test(comment_state, is_not_read_from_a_quotation_or_from_damage)
{
    g_autoptr(Report) report = report_at('a');
    g_autofree char *line = state_line_of(report);
    g_autofree char *quoted = g_strconcat("> ", line, NULL);
    FOR_EACH_STRING(body, STRINGS(quoted, "", "<!-- gate:comment -->", "<!-- gate:comment ! -->",
                                  "<!-- gate:comment e30= -->", "<!-- gate:comment e30="))
        cr_expect_null(comment_state_parse(body), "%s", body);
}
