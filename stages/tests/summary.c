#include "stages/tests/summary.h"

#include "gate/base/formats/json_loop.h"
#include "stages/tests/classify/classify.h"
#include "stages/tests/run/suite.h"

enum { CHOICES_SHOWN = 3 };

static json_t *describe_choices(const Suite *suite)
{
    json_t *chosen = json_array();
    FOR_EACH(const FocusChoice, planned, suite->plan->focus) {
        if (!selection_includes(suite->focus, planned->unit))
            continue;
        g_autofree char *path = path_join(suite->plan->dir, planned->unit);
        json_t *choice = json_object();
        json_put_text(choice, "file", path);
        json_put_text(choice, "reason", planned->reason);
        json_array_append_new(chosen, choice);
    }
    return chosen;
}

static size_t count_old_failures(const Suite *suite)
{
    size_t count = 0;
    FOR_EACH(const TestCase, test, suite->head->results->cases) {
        count += test->outcome == OUTCOME_FAILED &&
                 GPOINTER_TO_INT(g_tree_lookup(suite->failures, test->id)) == FAILURE_PREEXISTING;
    }
    return count;
}

/* It failed at first, and passed when it was run again. */
static bool is_flaky(const Suite *suite, const TestCase *test)
{
    int class = test_case_is(test, OUTCOME_FAILED)
                    ? GPOINTER_TO_INT(g_tree_lookup(suite->failures, test->id))
                    : 0;
    return class == FAILURE_FLAKY || class == FAILURE_MADE_FLAKY;
}

static size_t count_flaky(const Suite *suite)
{
    size_t count = 0;
    FOR_EACH(const TestCase, test, suite->head->results->cases)
        count += is_flaky(suite, test);
    return count;
}

static json_t *describe_suite(const Suite *suite)
{
    const TestResults *results = suite->head->results;
    bool counts = suite->plan->head->runner->read != NULL;
    json_t *entry = json_object();
    json_put_text(entry, "name", suite->plan->name);
    json_put_text(entry, "dir", suite->plan->dir);
    json_put_text(entry, "runner", suite->plan->head->runner->name);
    bool command_failed = test_case_is(test_results_find(results, ""), OUTCOME_FAILED);
    json_put_bool(entry, "command_failed", command_failed);
    bool command_flaky = is_flaky(suite, test_results_find(results, ""));
    json_put_bool(entry, "command_flaky", command_flaky);
    json_put_int(entry, "flaky", count_flaky(suite) - command_flaky);
    json_put_int(entry, "tests", counts ? test_run_count(suite->head) - command_failed : 0);
    json_put_int(entry, "failed", results->counts[OUTCOME_FAILED] - command_failed);
    json_put_int(entry, "already_failing", count_old_failures(suite));
    json_put_int(entry, "skipped", results->counts[OUTCOME_SKIPPED]);
    if (suite->stage == STAGE_FOCUSED)
        json_object_set_new(entry, "chosen", describe_choices(suite));
    json_object_update(entry, suite->details);
    return entry;
}

static void word_counts(GString *text, const json_t *suite)
{
    json_int_t tests = json_get_int(suite, "tests");
    bool command_failed = json_get_bool(suite, "command_failed");
    if (text_equal(json_get_text(suite, "runner"), runner_exit.name))
        g_string_append_printf(
            text, "%s, by exit status alone, which does not show which tests ran",
            json_get_bool(suite, "command_flaky") ? "failed, then passed on a retry"
            : command_failed                      ? "failed"
                                                  : "passed");
    else if (command_failed)
        g_string_append(text, tests > 0 ? "its tests passed, but the command failed"
                                        : "the command failed");
    else if (json_get_int(suite, "failed") > 0)
        g_string_append_printf(text, "%lld of %lld failed", json_get_int(suite, "failed"), tests);
    else if (tests > 0)
        g_string_append_printf(text, "%lld passed", tests);
    else
        g_string_append(text, "no test ran");
    if (json_get_int(suite, "skipped") > 0)
        g_string_append_printf(text, ", %lld skipped", json_get_int(suite, "skipped"));
}

static void word_choices(GString *text, const json_t *chosen)
{
    size_t count = json_array_size(chosen);
    for (size_t i = 0; i < MIN(count, CHOICES_SHOWN); i++) {
        const char *file = json_get_text(json_array_get(chosen, i), "file");
        g_string_append_printf(text, "%s `%s` (%s)", i == 0 ? "; chose" : ",",
                               path_name(file != NULL ? file : ""),
                               json_get_text(json_array_get(chosen, i), "reason"));
    }
    if (count > CHOICES_SHOWN)
        g_string_append_printf(text, " and %zu more", count - CHOICES_SHOWN);
}

static void word_brief(StageResult *result)
{
    json_int_t failed = json_get_int(result->details, "failed");
    json_int_t passed = json_get_int(result->details, "tests") - failed;
    bool are_old = json_get_int(result->details, "already_failing") == failed;
    bool are_flaky = json_get_int(result->details, "flaky") == failed;
    bool took_retry = false;
    FOR_EACH_ITEM(suite, json_object_get(result->details, "suites"))
        took_retry |= json_get_bool(suite, "command_flaky");
    if (passed > 0 && failed == 0)
        text_setf(&result->brief, "%lld test%s", passed, plural(passed));
    else if (passed + failed > 0)
        text_setf(&result->brief, "%lld test%s passed, %lld %s", passed, plural(passed), failed,
                  are_old     ? "already failing"
                  : are_flaky ? "flaky"
                              : "failed");
    else if (took_retry)
        text_set(&result->brief, "tests passed on a retry");
}

static void word_remark(StageResult *result)
{
    const char *proof = json_get_text(result->details, "proof");
    const char *claim = json_get_bool(result->details, "nothing_lost")
                            ? "No test was removed, skipped or weakened."
                        : json_get_bool(result->details, "edits_harmless")
                            ? "The edits to the tests remove, skip and weaken none of them."
                            : NULL;
    text_set(&result->remark, proof ?: claim);
    if (proof != NULL && claim != NULL)
        text_setf(&result->remark, "%s %s", proof, claim);
}

void summary_word(StageResult *result)
{
    const json_t *suites = json_object_get(result->details, "suites");
    FOR_EACH_STRING(count, STRINGS(SUMMARY_COUNTS)) {
        guint64 total = 0;
        FOR_EACH_ITEM(suite, suites)
            total += json_get_int(suite, count);
        json_put_int(result->details, count, total);
    }
    g_clear_pointer(&result->reason, g_free);
    FOR_EACH_ITEM(suite, suites) {
        g_autoptr(GString) text = g_string_new(NULL);
        word_counts(text, suite);
        word_choices(text, json_object_get(suite, "chosen"));
        stage_result_say(result, "`%s`: %s", json_get_text(suite, "name"), text->str);
    }
    g_auto(GStrv) idle = json_dup_strings(result->details, "idle");
    FOR_EACH_STRING(name, idle)
        stage_result_say(result, "`%s`: not run, as none of its files changed", name);
    if (result->id == STAGE_BROAD)
        word_brief(result);
    word_remark(result);
}

static bool can_show_losses(const Suite *suite)
{
    return runner_names_tests(suite->plan->head->runner) && !suite->is_broken &&
           test_run_is_complete(suite->head);
}

static bool found_losses(const Suite *any, const StageResult *result)
{
    Strings rules = STRINGS("test/removed", "test/weakened", "test/no-report", "test/not-run",
                            "test/unread", RULE_INCOMPLETE);
    FOR_EACH(const Finding, finding, any->run->report->findings) {
        if (finding->stage == STAGE_FOCUSED && strings_contain(rules, finding->rule))
            return true;
    }
    return finding_list_has(result->findings, rules);
}

/* Only the base can show that source code has made no test disappear. */
static void write_claims(const GPtrArray *suites, StageResult *result)
{
    bool nothing_lost = result->id == STAGE_BROAD && !found_losses(suites->pdata[0], result);
    bool edits_harmless = nothing_lost;
    bool has_edits = false;
    FOR_EACH(const Suite, suite, suites) {
        if (json_object_get(result->details, "proof") == NULL)
            json_put_text(result->details, "proof", suite->proof);
        if (suite->head == NULL)
            continue;
        nothing_lost &= can_show_losses(suite) && suite->compared == COMPARED_BASE;
        has_edits |= suite_tests_changed(suite);
        edits_harmless &= !suite_tests_changed(suite) ||
                          (can_show_losses(suite) && suite->compared != COMPARED_NOTHING);
    }
    json_put_bool(result->details, "nothing_lost", nothing_lost);
    json_put_bool(result->details, "edits_harmless", edits_harmless && has_edits);
}

static void explain_no_run(const GPtrArray *suites, StageResult *result)
{
    const Suite *first = suites->pdata[0];
    if (first->could_not_run)
        stage_result_skip(result, "the focused tests could not run");
    else if (first->run->options.shard_count > 1)
        stage_result_skip(result, "this shard has none of these tests");
    else if (first->plan->head->selectable)
        stage_result_skip(result, "no test file stands out for this change");
    else
        stage_result_skip(result, "`%s` runs only as a whole, in the broad stage",
                          first->plan->name);
}

/* A stage in which nothing passed must not show as green, whoever caused that. */
static bool anything_passed(const GPtrArray *suites)
{
    FOR_EACH(const Suite, suite, suites) {
        if (suite->head != NULL &&
            (suite->head->results->counts[OUTCOME_PASSED] > 0 || count_flaky(suite) > 0))
            return true;
    }
    return false;
}

void summary_write(const GPtrArray *suites, StageResult *result)
{
    json_t *entries = json_array();
    json_object_set_new(result->details, "suites", entries);
    FOR_EACH(const Suite, suite, suites) {
        if (suite->head == NULL || suite->head->command == NULL)
            continue;
        json_array_append_new(entries, describe_suite(suite));
        text_set(&result->isolation, suite->head->command->isolation);
        if (suite->could_not_run && !suite->is_excused)
            result->status = STATUS_ERROR;
    }
    const Suite *first = suites->pdata[0];
    bool ran = json_array_size(entries) > 0;
    json_put_bool(result->details, "nothing_lost", false);
    result->nothing_passed = ran && !anything_passed(suites);
    if (ran && !result->nothing_passed && is_last_test_stage(first->run, result->id))
        write_claims(suites, result);
    summary_word(result);
    if (!ran)
        explain_no_run(suites, result);
}
