/* Whether an attempt leaves the change better than it found it. */
#include "gate/base/formats/json_loop.h"
#include "gate/core/comparison.h"
#include "stages/repair/candidate.h"

static bool blocks(const json_t *finding)
{
    return text_equal(json_get_text(finding, "action"), action_names[ACTION_BLOCK]);
}

static bool is_of_tests(const json_t *finding)
{
    return strings_contain(STRINGS(stage_names[STAGE_FOCUSED], stage_names[STAGE_BROAD]),
                           json_get_text(finding, "stage"));
}

/* A syntax error keeps a linter's other findings back, a file that does not load its own tests, and
 * a crash those that come after it. */
static bool may_have_hidden(const json_t *gone, const json_t *raised, bool more_tests_ran)
{
    if (text_equal(json_get_text(gone, "stage"), stage_names[STAGE_SETUP]))
        return true;
    if (!is_of_tests(gone) || !is_of_tests(raised))
        return g_str_has_prefix(json_get_text(gone, "rule"), "lint/") &&
               text_equal(json_get_text(gone, "rule"), json_get_text(raised, "rule"));
    const char *test = json_get_text(gone, "test");
    return more_tests_ran || test == NULL || strstr(test, "::") == NULL;
}

static bool is_attempts_doing(const json_t *raised, const json_t *fixed, bool more_tests_ran)
{
    FOR_EACH_ITEM(gone, fixed) {
        if (blocks(gone) && may_have_hidden(gone, raised, more_tests_ran))
            return false;
    }
    return true;
}

static bool is_test_gap(const json_t *finding)
{
    return rule_is_test_gap(json_get_text(finding, "rule"));
}

static bool any(const json_t *findings, bool (*wanted)(const json_t *finding))
{
    FOR_EACH_ITEM(finding, findings) {
        if (wanted(finding))
            return true;
    }
    return false;
}

static bool is_new_crash(const json_t *json)
{
    g_autoptr(FindingList) read = finding_list_new();
    return finding_add_from_json(read, json, NULL) && finding_is_new_crash(read->pdata[0]);
}

/* A gap also goes when its code is deleted or reworded, so it takes a test to close one. A crash
 * also goes when a test expects it, so it takes an edit of the code. */
static char *find_problem_in_tests(const Attempt *attempt, const json_t *comparison)
{
    const Report *after = attempt->after->run->report;
    bool ends_crash = any(json_object_get(comparison, "fixed"), is_new_crash);
    if (ends_crash && !attempt->edits_source)
        return g_strdup("it has a test expect the crash, and leaves the code as it is");
    if (!ends_crash && !any(json_object_get(comparison, "fixed"), is_test_gap))
        return g_strdup_printf("it fixes none of the findings (%s)", after->headline);
    if (!ends_crash && !attempt->edits_tests)
        return g_strdup("it changes the untested code, and adds no test of it");
    FOR_EACH_ITEM(raised, json_object_get(comparison, "new")) {
        if (!is_test_gap(raised) &&
            !text_equal(json_get_text(raised, "action"), action_names[ACTION_NOTE]))
            return g_strdup_printf("it causes another finding (`%s`: %s)",
                                   json_get_text(raised, "rule"), json_get_text(raised, "message"));
    }
    return NULL;
}

char *progress_find_problem(const Attempt *attempt)
{
    const Report *before = attempt->before->run->report;
    const Report *after = attempt->after->run->report;
    /* A finding that is gone only because its stage failed this time is not among the fixed. */
    g_autoptr(json_t) comparison = comparison_make(before, after);
    const json_t *fixed = json_object_get(comparison, "fixed");
    if (!any(fixed, blocks))
        return find_problem_in_tests(attempt, comparison);
    bool more_tests_ran = count_in_suites(after, "tests") > count_in_suites(before, "tests");
    FOR_EACH_ITEM(raised, json_object_get(comparison, "new")) {
        if (blocks(raised) && is_attempts_doing(raised, fixed, more_tests_ran))
            return g_strdup_printf("it causes another block (`%s`: %s)",
                                   json_get_text(raised, "rule"), json_get_text(raised, "message"));
    }
    return NULL;
}
