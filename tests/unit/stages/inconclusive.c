#include <criterion/criterion.h>

#include "checks/catalogue.h"
#include "stages/tests/analyses/inconclusive.h"

/* The findings for two tests, `one` and `{base}`, that fail for this reason in a suite `api`. */
static FindingList *report_both(Doubt doubt)
{
    const Blob source = blob_of_string("policy", "");
    g_autoptr(Policy) policy = policy_parse(&source, catalogue_rules(), NULL);
    g_autoptr(Scrubber) scrubber = scrubber_new(policy, NULL);
    g_autoptr(Invocation) invocation = invocation_parse("pytest");
    g_autoptr(GTree) causes = string_map_new(NULL);
    g_autoptr(GTree) counts = string_map_new(g_free);
    Suite suite = {&(Run){.change = &(Change){.base_name = "main"}, .scrubber = scrubber},
                   &(SuitePlan){.name = "api", .dir = ".", .head = invocation}, .causes = causes,
                   .findings = finding_list_new(), .finding_counts = counts};
    g_autoptr(TestResults) results = test_results_new();
    const TestRun base = {.command = &(CommandResult){.denial = "Allow it."}, .results = results};
    test_results_add(results, "a.py", "passes", OUTCOME_PASSED, NULL);
    FOR_EACH_STRING(name, STRINGS("one", "{base}"))
        test_results_add(results, "a.py", name, OUTCOME_FAILED, NULL);
    for (size_t i = 1; i < results->cases->len; i++)
        inconclusive_report(&suite, &(Decision){results->cases->pdata[i], .doubt = doubt,
                                                .missing = "trio", .base = &base});
    return suite.findings;
}

Test(inconclusive, each_doubt_has_a_remedy_and_a_shared_cause_is_said_once)
{
    const struct {
        unsigned findings;
        const char *last_says;
    } doubts[] = {
        [DOUBT_NEW_NEEDS_SANDBOX] = {2, "`{base}` is new, and needs"},
        [DOUBT_NEW_NEEDS_TOOL] = {2, "cannot find `trio`"},
        [DOUBT_NOT_INSTALLED] = {1, "`api` cannot import `trio`, and the dependencies"},
        [DOUBT_INSTALL_FAILED] = {1, "could not be installed"},
        [DOUBT_BOTH_NEED_MODULE] = {1, "cannot import `trio`, on `main` too"},
        [DOUBT_BOTH_NEED_TOOL] = {1, "`trio`, which is not installed"},
        [DOUBT_BOTH_NEED_SANDBOX] = {1, "the sandbox denies"},
        [DOUBT_BASE_DENIED] = {1, "the sandbox may be why"},
        [DOUBT_BASE_BORROWED_DEPENDENCIES] = {1, "this change's dependencies"},
        [DOUBT_BASE_NOT_REACHED] = {2, "`{base}` fails, and on `main`"},
        [DOUBT_BOTH_FAIL_AS_A_WHOLE] = {2, "says nothing about this change"},
        [DOUBT_BASE_MOSTLY_FAILS] = {1, "on `main` too (2 of 3)"},
    };
    for (Doubt doubt = DOUBT_NONE + 1; doubt < G_N_ELEMENTS(doubts); doubt++) {
        g_autoptr(FindingList) findings = report_both(doubt);
        cr_assert_eq(findings->len, doubts[doubt].findings, "%s", doubts[doubt].last_says);
        const Finding *last = list_at(findings, findings->len - 1);
        cr_expect_not_null(strstr(last->message, doubts[doubt].last_says), "%s", last->message);
        cr_expect(text_equal(last->rule, RULE_INCOMPLETE) && !text_empty(last->remedy));
    }
}
