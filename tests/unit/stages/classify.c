#include <criterion/criterion.h>

#include "stages/tests/classify/classify.h"

/* A run is written as words. The test under study is `t` in the unit `a`:
 *   pass fail skip   its outcome; `fail:module`, `fail:tool` and `fail:sandbox` give a cause
 *   unit command     its unit does not load, or the command fails; they take a cause too
 *   fail:KeyError    a cause with a capital is the kind of the error
 *   +pass +fail      another unit's test, or with a cause, `+fail:module`
 *   cut limit        the report ends early, or a limit stopped the run
 *   denied borrowed  the sandbox denied something; it had the head's dependencies
 * The empty text is a run that does not have the test. */
typedef struct {
    const char *name;
    const char *head;
    /* What each scenario gives if it is asked for. Reruns are parted by commas. */
    const char *alone, *together, *base_alone, *base_together, *base_whole;
    FailureClass class;
    Doubt doubt;
    const char *asked; /* A, T, B, W and R for each NextScenario, in order */
    const char *count; /* "failures/runs", where it matters */
    bool focused, cannot_narrow, no_retries;
    enum { SAME_NAME, RENAMED, RENAMED_FAILING } renamed;
    unsigned samples;
    const char *base_again; /* what every rerun of the base gives */
} Row;

#define FAILS .head = "fail", .alone = "fail,fail"
#define FAILS_FOR(cause) .head = "fail:" cause, .alone = "fail:" cause ",fail:" cause
#define AS_A_WHOLE(word) .head = word, .alone = word "," word
#define BASE(words) .base_alone = words, .base_together = words " +pass +pass"
#define INCONCLUSIVE(why) .class = FAILURE_INCONCLUSIVE, .doubt = why

// clang-format off
static const Row rows[] = {
    {"passes on the base", FAILS, BASE("pass"), .class = FAILURE_BROKEN, .asked = "A", "3/3"},
    {"is new", FAILS, BASE(""), .class = FAILURE_BROKEN, .asked = "A"},
    {"is skipped on the base", FAILS, BASE("skip"), .class = FAILURE_BROKEN, .asked = "A"},
    {"is broken at once in the focused stage", FAILS, BASE("pass"), .class = FAILURE_BROKEN, .asked = "A", .focused = true},
    {"is not rerun if the policy says so", "fail", BASE("pass"), .class = FAILURE_BROKEN, .asked = "A", "1/1", .no_retries = true},
    {"is not reached by a rerun", "fail", "fail,unit", BASE("pass"), .class = FAILURE_BROKEN, .asked = "A", "2/2"},
    {"is not rerun into the same limit", "fail limit", BASE("pass"), .class = FAILURE_BROKEN, .asked = "A", "1/1", .cannot_narrow = true},
    {"imports what the change took away", FAILS_FOR("module"), BASE("pass"), .class = FAILURE_BROKEN, .asked = "A"},
    {"now needs the network", FAILS_FOR("sandbox"), BASE("pass"), .class = FAILURE_BROKEN, .asked = "A"},
    {"is a new file that does not load", AS_A_WHOLE("unit:module"), BASE(""), .class = FAILURE_BROKEN, .asked = "AB"},
    {"fails on the base only when alone", FAILS, .base_alone = "fail", "pass", .class = FAILURE_BROKEN, .asked = "AB"},

    {"passes in one rerun", "fail", "fail,pass", BASE("pass"), .class = FAILURE_FLAKY, .asked = "A", "2/3"},
    {"passes in every rerun of the whole", "fail", "pass,pass", BASE("pass"), .class = FAILURE_FLAKY, .asked = "A", "1/3", .cannot_narrow = true},
    {"passes alone, and then together", "fail", "pass,pass", "pass", BASE("pass"), .class = FAILURE_FLAKY, .asked = "AT", "1/2"},
    {"passes together only the second time", "fail", "pass,pass", "fail,pass", BASE("pass"), .class = FAILURE_FLAKY, .asked = "ATT", "2/3"},
    {"often fails here and never on the base", "fail", "pass,fail,pass,fail", BASE("pass"), .class = FAILURE_MADE_FLAKY, .asked = "AAR", "3/5", .samples = 5, .base_again = "pass"},
    {"often fails here and on the base", "fail", "pass,fail,pass,fail", BASE("pass"), .class = FAILURE_FLAKY, .asked = "AAR", "3/5", .samples = 5, .base_again = "fail"},
    {"seldom fails", "fail", "fail,pass,pass,pass,pass,pass,pass", BASE("pass"), .class = FAILURE_FLAKY, .asked = "AA", "2/8", .samples = 8},
    {"is broken by another test", "fail", "pass,pass", "fail,fail", BASE("pass"), .class = FAILURE_BROKEN, .asked = "ATTB", "3/3"},
    {"is broken by another test on the base too", "fail", "pass,pass", "fail,fail", "pass", "fail +pass", .class = FAILURE_PREEXISTING, .asked = "ATTB"},
    {"passes alone after a limit", "fail limit", "pass,pass", BASE("pass"), .class = FAILURE_BROKEN, .asked = "AB", "1/1"},

    {"fails on the base", FAILS, BASE("fail"), .class = FAILURE_PREEXISTING, .asked = "AB"},
    {"fails on the base with the same error", FAILS_FOR("KeyError"), BASE("fail:KeyError"), .class = FAILURE_PREEXISTING, .asked = "AB"},
    {"fails on the base with another error", FAILS_FOR("KeyError"), BASE("fail:AssertionError"), .class = FAILURE_DIFFERENT, .asked = "AB"},
    {"is among a few failures of a sound suite", FAILS, .base_alone = "fail", "fail", "fail +pass +pass", .class = FAILURE_PREEXISTING, .asked = "ABW"},
    {"failed under its old name", FAILS, BASE(""), .class = FAILURE_PREEXISTING, .asked = "AB", .renamed = RENAMED_FAILING},
    {"passed under its old name", FAILS, BASE(""), .class = FAILURE_BROKEN, .asked = "AB", .renamed = RENAMED},

    {"is left to the broad stage if the base fails", FAILS, BASE("fail"), .asked = "A", .focused = true},
    {"is left to the broad stage if it is renamed", FAILS, BASE(""), .asked = "A", .focused = true, .renamed = RENAMED},
    {"is left to the broad stage if it is in doubt", FAILS_FOR("tool"), BASE(""), .doubt = DOUBT_NEW_NEEDS_TOOL, .asked = "A", .focused = true},

    {"is new and needs the network", FAILS_FOR("sandbox"), BASE(""), INCONCLUSIVE(DOUBT_NEW_NEEDS_SANDBOX), .asked = "A"},
    {"is new and needs a tool", FAILS_FOR("tool"), BASE(""), INCONCLUSIVE(DOUBT_NEW_NEEDS_TOOL), .asked = "A"},
    {"is new and lacks what the base's tests lack", AS_A_WHOLE("unit:module"), .base_alone = "", "+fail:module", INCONCLUSIVE(DOUBT_BOTH_NEED_MODULE), .asked = "AB"},
    {"lacks a dependency that the change adds", FAILS_FOR("module"), BASE("pass borrowed"), INCONCLUSIVE(DOUBT_NOT_INSTALLED), .asked = "A"},
    {"lacks a module on both sides", FAILS_FOR("module"), BASE("fail:module"), INCONCLUSIVE(DOUBT_BOTH_NEED_MODULE), .asked = "AB"},
    {"lacks a tool on both sides", FAILS_FOR("tool"), BASE("fail:tool denied"), INCONCLUSIVE(DOUBT_BOTH_NEED_TOOL), .asked = "AB"},
    {"needs the network on both sides", FAILS_FOR("sandbox"), BASE("fail:sandbox"), INCONCLUSIVE(DOUBT_BOTH_NEED_SANDBOX), .asked = "AB"},
    {"was denied something on the base", FAILS_FOR("sandbox"), BASE("fail:sandbox denied"), INCONCLUSIVE(DOUBT_BASE_DENIED), .asked = "AB"},
    {"is not doubted for what another test was denied", FAILS, .base_alone = "fail", "fail +pass denied", .class = FAILURE_PREEXISTING, .asked = "AB"},
    {"fails on a base with the head's dependencies", FAILS, BASE("fail borrowed"), INCONCLUSIVE(DOUBT_BASE_BORROWED_DEPENDENCIES), .asked = "AB"},
    {"is not reached on the base", FAILS, BASE("cut"), INCONCLUSIVE(DOUBT_BASE_NOT_REACHED), .asked = "AB"},
    {"is not reached before the base's limit", FAILS, BASE("limit"), INCONCLUSIVE(DOUBT_BASE_NOT_REACHED), .asked = "AB"},
    {"is in a file that does not load on the base", FAILS, BASE("unit"), INCONCLUSIVE(DOUBT_BASE_NOT_REACHED), .asked = "AB"},
    {"is a file that loads on neither side", AS_A_WHOLE("unit"), BASE("unit"), INCONCLUSIVE(DOUBT_BOTH_FAIL_AS_A_WHOLE), .asked = "AB"},
    {"is a command that fails on both sides", AS_A_WHOLE("command"), BASE("command"), INCONCLUSIVE(DOUBT_BOTH_FAIL_AS_A_WHOLE), .asked = "AB", .cannot_narrow = true},
    {"is in a suite that mostly fails", FAILS, .base_alone = "fail", "fail", "fail +fail +pass", INCONCLUSIVE(DOUBT_BASE_MOSTLY_FAILS), .asked = "ABW"},
};
// clang-format on

static void add_case(TestResults *results, const char *word)
{
    g_auto(GStrv) parts = g_strsplit(word + (*word == '+'), ":", 2);
    bool is_command = text_equal(parts[0], "command");
    bool is_whole = is_command || text_equal(parts[0], "unit");
    Outcome outcome = text_equal(parts[0], "pass")   ? OUTCOME_PASSED
                      : text_equal(parts[0], "skip") ? OUTCOME_SKIPPED
                                                     : OUTCOME_FAILED;
    const char *unit = *word == '+' ? "b" : "a";
    TestCase *test =
        test_results_add(results, is_command ? NULL : unit, is_whole ? NULL : "t", outcome, NULL);
    if (parts[1] == NULL)
        return;
    if (g_ascii_isupper(*parts[1])) {
        text_set(&test->failure->kind, parts[1]);
        return;
    }
    test->failure->subject = g_strdup(parts[1]);
    test->failure->cause = text_equal(parts[1], "module") ? CAUSE_MISSING_MODULE
                           : text_equal(parts[1], "tool") ? CAUSE_MISSING_TOOL
                                                          : CAUSE_SANDBOX;
}

static void written_run_free(void *data)
{
    TestRun *run = data;
    g_free(run->command);
    test_results_free(run->results);
    g_free(run);
}

static TestRun *add_run(GPtrArray *owner, const Row *row, const char *text)
{
    cr_assert_not_null(text, "a test that %s: an unexpected run was asked for", row->name);
    TestRun *run = g_new(TestRun, 1);
    *run = (TestRun){.command = g_new0(CommandResult, 1), .results = test_results_new()};
    g_ptr_array_add(owner, run);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    FOR_EACH_STRING(word, words) {
        if (text_equal(word, "cut"))
            test_results_cut_short(run->results, "it ended");
        else if (text_equal(word, "limit"))
            run->command->limit = "timeout";
        else if (text_equal(word, "denied"))
            run->command->denial = "a connection";
        else if (text_equal(word, "borrowed"))
            run->command->borrowed_dependencies = true;
        else if (!text_empty(word))
            add_case(run->results, word);
    }
    return run;
}

static void add_rerun(GPtrArray *reruns, const Row *row, const char *texts)
{
    g_auto(GStrv) each = g_strsplit(texts ?: "", ",", -1);
    add_run(reruns, row, reruns->len < g_strv_length(each) ? each[reruns->len] : NULL);
}

static void answer(TestHistory *history, const Decision *decision, const Row *row, GPtrArray *owner)
{
    if (decision->next == NEXT_ALONE) {
        history->base_alone = add_run(owner, row, row->base_alone);
        while (history->alone->len < decision->reruns)
            add_rerun(history->alone, row, row->alone);
    } else if (decision->next == NEXT_TOGETHER) {
        add_rerun(history->together, row, row->together);
    } else if (decision->next == NEXT_BASE_TOGETHER) {
        history->base_together = add_run(owner, row, row->base_together);
        if (row->renamed == RENAMED_FAILING)
            history->old_failure = list_at(add_run(owner, row, "+fail")->results->cases, 0);
    } else if (decision->next == NEXT_BASE_AGAIN) {
        while (history->base_reruns_alone->len < decision->reruns)
            add_run(history->base_reruns_alone, row, row->base_again);
    } else {
        history->base_whole = add_run(owner, row, row->base_whole);
    }
}

static void check(const Row *row)
{
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(written_run_free);
    g_autoptr(GPtrArray) alone = g_ptr_array_new_with_free_func(written_run_free);
    g_autoptr(GPtrArray) together = g_ptr_array_new_with_free_func(written_run_free);
    g_autoptr(GPtrArray) base_reruns = g_ptr_array_new_with_free_func(written_run_free);
    const TestRun *head = add_run(owner, row, row->head);
    TestHistory history = {list_at(head->results->cases, 0),
                           head,
                           row->no_retries ? 0 : 2,
                           !row->cannot_narrow,
                           !row->focused,
                           alone,
                           together,
                           .renamed = row->renamed != SAME_NAME,
                           .samples = row->samples,
                           .base_reruns_alone = base_reruns,
                           .base_reruns_together = base_reruns};
    g_autoptr(GString) asked = g_string_new(NULL);
    Decision decision;
    while ((decision = test_classify(&history)).next != NEXT_NONE && asked->len < 10) {
        cr_expect_eq(decision.class, FAILURE_UNDECIDED, "a test that %s", row->name);
        g_string_append_c(asked, " ATBWR"[decision.next]);
        answer(&history, &decision, row, owner);
    }
    g_autofree char *count = g_strdup_printf("%u/%u", decision.failures, decision.runs);
    cr_expect_eq(decision.class, row->class, "a test that %s: class %d", row->name, decision.class);
    cr_expect_eq(decision.doubt, row->doubt, "a test that %s: doubt %d", row->name, decision.doubt);
    cr_expect_str_eq(asked->str, row->asked, "a test that %s: asked %s", row->name, asked->str);
    cr_expect_str_eq(count, row->count ?: count, "a test that %s: %s", row->name, count);
}

Test(classify, each_history_gets_its_class_from_no_more_runs_than_it_needs)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        check(&rows[i]);
}
