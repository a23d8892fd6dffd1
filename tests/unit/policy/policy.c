#include <criterion/criterion.h>

#include "checks/catalogue.h"
#include "gate/core/approval.h"
#include "gate/policy/grants.h"
#include "gate/policy/judge.h"
#include "gate/policy/writer.h"

static Policy *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    const Blob file = blob_of_string(".gate.yml", text);
    Policy *policy = policy_parse(&file, catalogue_rules(), &error);
    cr_assert_not_null(policy, "%s", error->message);
    return policy;
}

static Action judge_one(const Policy *policy, const JudgingContext *judging_context,
                        const char *rule, Confidence confidence)
{
    g_autoptr(FindingList) findings = finding_list_new();
    Finding *finding = finding_add(findings, rule, SEVERITY_HIGH, "message");
    finding_place(finding, "src/a.py", 1);
    finding->confidence = confidence;
    policy_judge(policy, judging_context, findings);
    return findings->len > 0 ? finding->action : ACTION_OFF;
}

Test(policy, a_mistake_is_refused_with_its_place_and_the_way_out)
{
    const char *const cases[][2] = {
        {"mode: enforce\ntets: pytest\n",
         ".gate.yml:2:1: unknown key `tets`; did you mean `test`?"},
        {"sandbox:\n  memroy: 1G\n", ":2:3: unknown key `memroy`; did you mean `memory`?"},
        {"mode: repotr\n", ":1:7: unknown value `repotr`; did you mean `report`?"},
        {"rules:\n  risky/evl: note\n",
         ":2:3: unknown rule `risky/evl`; did you mean `risky/eval`?"},
        {"rules: {risky/eval: blok}\n", "did you mean `block`?"},
        {"rules: {risky/eval: {hihg: block}}\n", "did you mean `high`?"},
        {"rules: {riksy/*: note}\n", "unknown rule `riksy/*`"},
        {"sandbox: {memory: 512}\n", "such as 512M"},
        {"sandbox: {timeout: soon}\n", "such as 90s"},
        {"sandbox: {ports: [70000]}\n", "not a port"},
        {"allow: [{rule: risky/eval}]\n", "`reason` is missing"},
        {"allow: [{reason: all}]\n", "would allow everything"},
        {"allow: [{rule: risky/eval, reason: r, until: 01/02/2030}]\n", "YYYY-MM-DD"},
        {"test: [{run: x, dir: ../up}]\n", "leaves the repository"},
        {"test: [{name: x}]\n", "`run` is missing"},
        {"redact: ['(']\n", "not a valid pattern"},
        {"version: 2\n", "newer gate"},
        {"mode: report\nMode: enforce\n", "is repeated"},
        {"mode: report\n---\nmode: enforce\n", "second document"},
        {"- pytest\n", "expected `key: value`"},
        {"agents: {match: {labels: ai}, rules: {risky/eval: note}}\n", "may only tighten"},
        {"agents: {match: {}, rules: {risky/eval: block}}\n", "would never apply"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        const Blob file = blob_of_string(".gate.yml", cases[i][0]);
        cr_assert_null(policy_parse(&file, catalogue_rules(), &error), "%s", cases[i][0]);
        cr_expect_not_null(strstr(error->message, cases[i][1]), "%s", error->message);
    }
}

Test(policy, a_file_as_people_save_it_reads_like_a_clean_one)
{
    g_autoptr(Policy) clean =
        parse("mode: report\ntest: pytest\nsandbox: {memory: 1536M, timeout: 90m}\n");
    g_autofree char *wanted = policy_to_yaml(clean);
    FOR_EACH_STRING(
        text, STRINGS("\xEF\xBB\xBFmode: report\r\n\r\ntest: pytest  \r\nsandbox:\r\n  memory: "
                      "1.5G\r\n  timeout: 1h30m\r\n",
                      "---\n# why\nMode : REPORT # here\ntest:\n- run: |\n    "
                      "pytest\nlint:\nsandbox: {memory: 1536 MiB, timeout: 90 minutes}\n...\n",
                      "mode: 'report'\ntest: [{<<: &shared {run: pytest}}]\nsandbox: {memory: "
                      "1536mb, timeout: 5400s}")) {
        g_autoptr(Policy) policy = parse(text);
        g_autofree char *printed = policy_to_yaml(policy);
        cr_expect_str_eq(printed, wanted);
    }
}

Test(policy, what_is_printed_reads_back_as_the_same_policy)
{
    g_autoptr(Policy) policy =
        parse("setup: {run: 'a: b # c', network: []}\nlint: []\nredact: ['\\b\\d{12}\\b']\n"
              "test: [{run: \"no\", first: {'*.py': [a]}, sandbox: {env: {A: 'b=c', B: }, observe: "
              "off}}]\n"
              "rules: {'*': note, risky/*: {high: block}, secret/*: off}\n");
    g_autofree char *printed = policy_to_yaml(policy);
    g_autoptr(Policy) again = parse(printed);
    g_autoptr(json_t) before = policy_to_json(policy);
    g_autoptr(json_t) after = policy_to_json(again);
    cr_expect(json_equal(before, after), "%s", printed);
    cr_expect(again->lint != NULL && again->lint->len == 0);
}

Test(policy, a_commands_sandbox_starts_from_the_top_level_one_wherever_that_stands)
{
    g_autoptr(Policy) policy =
        parse("test: {run: x, sandbox: {memory: 1G}}\nsandbox: {processes: 7}\n");
    const TestSuite *suite = policy->test->pdata[0];
    cr_expect(suite->sandbox.memory == GIB && suite->sandbox.processes == 7);
    cr_expect(policy->sandbox.memory == 4 * GIB);
}

Test(judge, the_most_specific_setting_wins_and_others_fill_its_gaps)
{
    g_autoptr(Policy) policy =
        parse("rules: {risky/eval: {high: block}, risky/*: note, '*': off, risky/s*: review}");
    cr_expect_eq(policy_action(policy, "risky/eval", SEVERITY_HIGH), ACTION_BLOCK);
    cr_expect_eq(policy_action(policy, "risky/eval", SEVERITY_LOW), ACTION_NOTE);
    cr_expect_eq(policy_action(policy, "risky/sql", SEVERITY_HIGH), ACTION_REVIEW);
    cr_expect_eq(policy_action(policy, "secret/jwt", SEVERITY_HIGH), ACTION_OFF);
}

Test(judge, doubt_bounds_the_action_and_agents_only_tighten)
{
    g_autoptr(Policy) policy = parse("rules: {risky/eval: block, risky/tls: off}\n"
                                     "agents: {match: {labels: ai}, rules: {risky/*: review}}");
    const JudgingContext person = {"2030-01-01", false};
    const JudgingContext agent = {"2030-01-01", true};
    cr_expect_eq(judge_one(policy, &person, "risky/eval", CONFIDENCE_DOUBTFUL), ACTION_REVIEW);
    cr_expect_eq(judge_one(policy, &person, "risky/eval", CONFIDENCE_INFORMATIONAL), ACTION_NOTE);
    cr_expect_eq(judge_one(policy, &person, "risky/tls", CONFIDENCE_CONFIRMED), ACTION_OFF);
    cr_expect_eq(judge_one(policy, &agent, "risky/tls", CONFIDENCE_CONFIRMED), ACTION_REVIEW);
    cr_expect_eq(judge_one(policy, &agent, "risky/eval", CONFIDENCE_CONFIRMED), ACTION_BLOCK);
}

Test(judge, an_allow_entry_holds_through_its_last_day_and_only_where_all_of_it_matches)
{
    g_autoptr(Policy) policy =
        parse("allow: [{rule: risky/eval, path: src/**, reason: r, until: 2030-06-30},"
              " {rule: risky/sql, path: lib/**, reason: r}]");
    const JudgingContext last_day = {"2030-06-30"};
    const JudgingContext later = {"2030-07-01"};
    cr_expect_eq(judge_one(policy, &last_day, "risky/eval", CONFIDENCE_CONFIRMED), ACTION_NOTE);
    cr_expect_eq(judge_one(policy, &later, "risky/eval", CONFIDENCE_CONFIRMED), ACTION_REVIEW);
    cr_expect_eq(judge_one(policy, &last_day, "risky/sql", CONFIDENCE_CONFIRMED), ACTION_REVIEW);
}

static const char *pick_rule(GRand *random)
{
    const RuleSet *rules = catalogue_rules();
    return ((const Rule *)rules->pdata[g_rand_int_range(random, 0, (int)rules->len)])->id;
}

Test(judge, a_further_finding_never_softens_a_verdict)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(20);
    for (int round = 0; round < 200; round++) {
        g_autofree char *text =
            g_strdup_printf("rules: {'*': {high: %s}, %s: %s}\nallow: [{rule: %s, reason: r}]",
                            action_names[g_rand_int_range(random, 0, 4)], pick_rule(random),
                            action_names[g_rand_int_range(random, 0, 4)], pick_rule(random));
        g_autoptr(Policy) policy = parse(text);
        g_autoptr(FindingList) findings = finding_list_new();
        Verdict earlier = VERDICT_PASS;
        for (int i = 0; i < 8; i++) {
            Finding *finding = finding_add(findings, pick_rule(random),
                                           g_rand_int_range(random, 0, SEVERITY_COUNT), "%d", i);
            finding->confidence = g_rand_int_range(random, 0, CONFIDENCE_INFORMATIONAL + 1);
            policy_judge(policy, &(JudgingContext){"2030-01-01"}, findings);
            cr_assert_leq(verdict_of(findings), earlier, "%s", text);
            earlier = verdict_of(findings);
        }
    }
}

Test(grants, a_stored_policy_keeps_its_commands_and_loses_its_reach)
{
    g_autoptr(Policy) policy = parse(
        "setup: make\nsandbox: {network: [a.example], env: [KEY, TZ=UTC], isolation: landlock}\n"
        "test: {run: t, sandbox: {read: [/srv], ports: [5432], keep: [.env], memory: 1G}}\n"
        "dependencies: {api: 'https://a.example'}");
    g_autoptr(json_t) withheld = json_array();
    g_autofree char *text = policy_without_grants(policy, false, withheld);
    g_autoptr(Policy) safe = parse(text);
    const SandboxSettings *sandbox = &((const TestSuite *)safe->test->pdata[0])->sandbox;
    cr_expect(strings_empty(sandbox->network) && strings_empty(sandbox->read));
    cr_expect(strings_empty(sandbox->ports) && strings_empty(sandbox->keep));
    cr_expect(g_strv_equal(sandbox->env, STRINGS("TZ=UTC")));
    cr_expect(sandbox->isolation == ISOLATION_NAMESPACES && sandbox->memory == GIB);
    cr_expect(safe->setup.network != NULL && strings_empty(safe->setup.network));
    cr_expect_str_neq(safe->dependencies.api, policy->dependencies.api);
    cr_expect_eq(json_array_size(withheld), 8);
}
