#include "checks/tests/checks.h"

static const Rule rules[] = {
    {"test/broken", "A test is broken",
     BY_SEVERITY(ACTION_BLOCK, ACTION_BLOCK, ACTION_REVIEW, ACTION_REVIEW, ACTION_BLOCK),
     "The test fails every time with this change, and it passes on the base or is new. A build or "
     "import error that the change causes counts too. It is of medium severity if the test fails "
     "on the base as well, but with another error or at another line.",
     "Fix the code, or the test if the new behaviour is intended.", "test broken", "tests broken",
     .remedy_is_general = true},
    {"test/no-report", "The tests report nothing", ALWAYS(ACTION_BLOCK),
     "The test command exits as if all were well, but its results are missing or end early, while "
     "the base has them. An exit status alone proves nothing: any code can exit with 0.",
     "Find what ends the run or keeps the tests from being found, and take it out.",
     "suite without results", "suites without results"},
    {"test/weakened", "The old version of a test fails", ALWAYS(ACTION_REVIEW),
     "The change edits tests, their helpers or the runner's settings, and the base's versions of "
     "them fail on the new code. Either the behaviour was meant to change, or the edit hides a "
     "bug.",
     "Is the new behaviour intended? If not, restore the test and fix the code.", "test weakened",
     "tests weakened"},
    {"test/removed", "A test no longer runs", ALWAYS(ACTION_REVIEW),
     "A test that ran on the base is deleted, skipped, deselected or marked as an expected "
     "failure. Tests that were renamed, moved or merged do not count.",
     "Restore the test, or confirm that it is no longer needed.", "test removed or skipped",
     "tests removed or skipped"},
    {"test/not-run", "A new test does not run",
     BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW),
     "The change adds a test that is skipped, expected to fail or never collected, so it checks "
     "nothing. It is of low severity if no suite runs the older tests beside it either.",
     "Make the test run, or confirm that it is meant not to.", "new test not run",
     "new tests not run"},
    {"test/flaky", "A test both passes and fails",
     BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW),
     "The test failed and then passed on the same code. One that the base already has is of low "
     "severity. It is medium if this change adds or edits it, or if it fails often here and never "
     "on the base.",
     "Make it independent of timing, order and chance.", "flaky test", "flaky tests"},
    {"test/unavailable", "A detected suite cannot run", ALWAYS(ACTION_NOTE),
     "gate found this suite by itself, and it does not work here, on the base either. The change "
     "edits none of its code or tests; one that did would be `gate/incomplete`.",
     "Install what it needs, or list the suites to run under `test` in `.gate.yml`.",
     "suite that cannot run", "suites that cannot run"},
    {"test/preexisting", "A test already fails on the base", ALWAYS(ACTION_NOTE),
     "The test fails without this change too, so the change is not the cause.",
     "Fix it in a change of its own: while it fails, it guards nothing.", "test already failing",
     "tests already failing"},
    {"test/proven", "A test proves the change", ALWAYS(ACTION_NOTE),
     "A test of this change fails on the base's code and passes on the new code. It does not count "
     "if the test runs none of the changed code, as with a mock of it, or if only a name or a "
     "comment made the difference.",
     "Keep the test: it fails if the change is undone.", "test proves the change",
     "tests prove the change", .remedy_is_general = true},
    {"test/unproven", "No test proves the change", ALWAYS(ACTION_NOTE),
     "Source code changed in more than names and comments, and no test fails without the change. "
     "That is as it should be for a "
     "refactoring, but a fix or a feature could be undone without any test noticing.",
     "If behaviour changed, add a test that fails without the change.", "unproven change",
     "unproven changes"},
    {"test/no-assertion", "A new or edited test checks nothing", ALWAYS(ACTION_NOTE),
     "The test has no assertion, so it passes whatever the code returns.", "Assert on the result.",
     "test without an assertion", "tests without an assertion"},
    {"test/timing", "A test now sleeps or is retried", ALWAYS(ACTION_NOTE),
     "A sleep or a retry that is added to an existing test often hides a race in the code.",
     "Wait for the event itself, or fix the race.", "test made to wait", "tests made to wait"},
    {"test/unread", "Some tests cannot be parsed",
     BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW),
     "The file has syntax that gate does not know, or is past a limit of its parser. Its tests "
     "run, but gate may miss an edit to them. It is of medium severity if this change may have "
     "edited such a test in a source file, and otherwise low.",
     "Check that no test in the file was weakened.", "file with unread tests",
     "files with unread tests"},
    {"test/uncovered", "No test runs some changed logic", ALWAYS(ACTION_NOTE),
     "Probes in a copy of the changed functions, or the suite's coverage file, show that no test "
     "ran these lines. Comments, logging, types and moved code do not count.",
     "Add a test that reaches these lines and checks what they do.", "file with untested logic",
     "files with untested logic", FOR_AGENTS(ALWAYS(ACTION_REVIEW))},
    {"test/survivor", "A mutant of a changed line fails no test", ALWAYS(ACTION_NOTE),
     "gate made this small change to the line, and the tests that reach it still passed. A bug "
     "of that kind would go unnoticed, unless the mutant happens to behave the same.",
     "Add an assertion or a case that fails with this mutant, and keep the code as it is.",
     "surviving mutant", "surviving mutants"},
    {"test/hollow", "Tests run a changed function without checking it",
     BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW),
     "Most mutants of the function's changed lines fail no test, and not only at boundaries. It is "
     "of medium severity if the change adds or edits a test that runs the function, and otherwise "
     "low.",
     "Assert the value that it should return, or what it should change.",
     "function that the tests run but do not check",
     "functions that the tests run but do not check", FOR_AGENTS(ALWAYS(ACTION_REVIEW))},
    {"test/behavior", "A generated input gives another result than on the base",
     BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_NOTE, ACTION_REVIEW),
     "gate made this call on both sides, more than once, and no changed test asks for the "
     "difference. It is of high severity for a new crash: an error of the programming kind, or a "
     "hang, where the base returned. It is medium if the change edits no test, and otherwise low, "
     "as it is where the base crashed. A call of a private function counts one step less.",
     "If that is not intended, fix the code. Either way, add a test for this input.",
     "change in behaviour", "changes in behaviour",
     FOR_AGENTS(
         BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW))},
};

static void add_rules(RuleSet *set)
{
    rule_set_add(set, rules, G_N_ELEMENTS(rules));
}

const CheckFamily family_tests = {
    add_rules,
    (const Check *const[]){&check_test_plan, &check_test_detect, &check_test_results,
                           &check_test_coverage, &check_test_logic, &check_behavior_plan,
                           &check_behavior_search, NULL},
};
