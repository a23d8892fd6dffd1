#include "gate/policy/agents.h"

#include <criterion/criterion.h>

#include "gate/policy/judge.h"
#include "gate/policy/writer.h"

static const Rule rules[] = {
    {"test/uncovered", "", ALWAYS(ACTION_NOTE), FOR_AGENTS(ALWAYS(ACTION_REVIEW))},
    {"test/survivor", "", ALWAYS(ACTION_NOTE)},
};

static Policy *parse(const char *text)
{
    static RuleSet *known;
    if (known == NULL) {
        known = g_ptr_array_new();
        rule_set_add(known, rules, G_N_ELEMENTS(rules));
    }
    g_autoptr(GError) error = NULL;
    const Blob file = blob_of_string(".gate.yml", text);
    Policy *policy = policy_parse(&file, known, &error);
    cr_assert_not_null(policy, "%s", error->message);
    return policy;
}

static bool declares(const char *text, Authorship authorship)
{
    g_autoptr(Policy) policy = parse(text);
    g_autofree char *sign = policy_find_agent(policy, &authorship);
    return sign != NULL;
}

static void expect_identities(Strings identities, bool wanted)
{
    FOR_EACH_STRING(identity, identities) {
        g_autofree char *trailer = g_strconcat("Co-Authored-By: ", identity, NULL);
        cr_expect_eq(declares("", (Authorship){.authors = STRINGS(identity)}), wanted, "%s",
                     identity);
        cr_expect_eq(declares("", (Authorship){.trailers = STRINGS(trailer)}), wanted, "%s",
                     trailer);
    }
}

#define GITHUB "@users.noreply.github.com>"

Test(agents, the_common_assistants_are_known_as_authors_and_co_authors)
{
    expect_identities(
        STRINGS("Claude <noreply@anthropic.com>", "Claude Opus 4.6 (1M context) <a@b.example>",
                "claude[bot] <209825114+claude[bot]" GITHUB, "Copilot <copilot@github.com>",
                "copilot-swe-agent[bot] <198982749+Copilot" GITHUB,
                "Cursor Agent <cursoragent@cursor.com>", "Codex <noreply@openai.com>",
                "Devin <158243242+devin-ai-integration[bot]" GITHUB,
                "Jules <161369871+google-labs-jules[bot]" GITHUB, "Gemini <noreply@google.com>",
                "gemini-code-assist[bot] <176961590+gemini-code-assist[bot]" GITHUB,
                "aider (gpt-5) <aider@aider.chat>", "Dana Lee (aider) <dana@example.invalid>",
                "openhands <openhands@all-hands.dev>", "Amp <amp@ampcode.com>"),
        true);
}

Test(agents, people_and_routine_bots_are_not)
{
    expect_identities(STRINGS("Claude Martin <claude@example.invalid>", "Claude <1+claude" GITHUB,
                              "Devin Aiken <devin@example.invalid>", "Jules <2+JulesDT" GITHUB,
                              "Dana <dana@anthropic.com>", "Dana <dana@openai.com>",
                              "Gemini Rao <rao@google.com>", "Aider Aliev <aa@example.invalid>",
                              "dependabot[bot] <49699333+dependabot[bot]" GITHUB,
                              "renovate[bot] <29139614+renovate[bot]" GITHUB,
                              "github-actions[bot] <41898282+github-actions[bot]" GITHUB),
                      false);
}

Test(agents, a_trailer_counts_only_if_it_credits_a_tool_with_the_work)
{
    FOR_EACH_STRING(trailer, STRINGS("Made-with: Cursor", "Assisted-by: Claude:claude-opus-4",
                                     "Assisted-by: Claude", "Generated-by: GitHub Copilot",
                                     "Amp-Thread-ID: T-1", "Claude-Session: 01"))
        cr_expect(declares("", (Authorship){.trailers = STRINGS(trailer)}), "%s", trailer);
    FOR_EACH_STRING(trailer, STRINGS("Assisted-by: Claude Martin", "Generated-by: protoc 3.21",
                                     "Reported-by: Claude <noreply@anthropic.com>"))
        cr_expect_not(declares("", (Authorship){.trailers = STRINGS(trailer)}), "%s", trailer);
}

Test(agents, a_branch_counts_unless_it_is_named_after_its_author)
{
    Strings devin = STRINGS("Devin Smith <ds@example.invalid>");
    FOR_EACH_STRING(branch, STRINGS("claude/fix-pRYtS", "codex/add-field", "origin/copilot/fix-1",
                                    "refs/heads/cursor/fix-9a1c", "jules_wip_1234567890"))
        cr_expect(declares("", (Authorship){branch, .authors = devin}), "%s", branch);
    FOR_EACH_STRING(branch, STRINGS("devin/fix", "fix/cursor/jump", "cursor-keys", "jules-fix",
                                    "dependabot/npm/a-1", "renovate/a-1"))
        cr_expect_not(declares("", (Authorship){branch, .authors = devin}), "%s", branch);
    cr_expect(declares("", (Authorship){"devin/1712345678-fix"}));
}

Test(agents, match_replaces_extends_or_drops_the_recognition)
{
    const Authorship known = {"codex/fix"};
    const Authorship labelled = {.labels = STRINGS("AI")};
    cr_expect(declares("agents: {match: {labels: ai}}", labelled));
    cr_expect_not(declares("agents: {match: {labels: ai}}", known));
    cr_expect(declares("agents: {match: {labels: ai, builtin: true}}", known));
    cr_expect(declares("agents: {rules: {test/survivor: block}}", known));
    cr_expect_not(declares("agents: {match: {}}", known));
    cr_expect_not(declares("agents: {rules: {}}", known));
}

static Action judge_uncovered(const Policy *policy, bool by_agent)
{
    g_autoptr(FindingList) findings = finding_list_new();
    Finding *finding = finding_add(findings, "test/uncovered", SEVERITY_LOW, "message");
    policy_judge(policy, &(JudgingContext){"2030-01-01", by_agent}, findings);
    return findings->len > 0 ? finding->action : ACTION_OFF;
}

Test(agents, the_stricter_default_holds_where_the_policy_is_silent_and_survives_printing)
{
    static const struct {
        const char *policy;
        Action person, agent;
    } cases[] = {
        {"", ACTION_NOTE, ACTION_REVIEW},
        {"rules: {test/uncovered: note}", ACTION_NOTE, ACTION_NOTE},
        {"rules: {test/*: off}", ACTION_OFF, ACTION_OFF},
        {"rules: {test/uncovered: {high: block}}", ACTION_NOTE, ACTION_REVIEW},
        {"agents: {rules: {test/uncovered: note}}", ACTION_NOTE, ACTION_NOTE},
        {"agents: {rules: {test/uncovered: {high: block}}}", ACTION_NOTE, ACTION_REVIEW},
        {"agents: {rules: {test/*: block}}", ACTION_NOTE, ACTION_BLOCK},
        {"agents: {rules: {test/survivor: block}}", ACTION_NOTE, ACTION_REVIEW},
        {"agents: {rules: {}}", ACTION_NOTE, ACTION_NOTE},
        {"agents: {match: {}}", ACTION_NOTE, ACTION_NOTE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Policy) policy = parse(cases[i].policy);
        g_autofree char *printed = policy_to_yaml(policy);
        g_autoptr(Policy) again = parse(printed);
        cr_expect_eq(judge_uncovered(policy, false), cases[i].person, "%s", cases[i].policy);
        cr_expect_eq(judge_uncovered(policy, true), cases[i].agent, "%s", cases[i].policy);
        cr_expect_eq(judge_uncovered(again, true), cases[i].agent, "%s", printed);
    }
}
