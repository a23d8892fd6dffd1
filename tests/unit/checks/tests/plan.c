#include <criterion/criterion.h>

#include "checks/tests/plan/test_plan.h"
#include "gate/base/formats/json_loop.h"

#define INVOCATION                                                                                 \
    "{'runner': 'pytest', 'before': 'pytest', 'arguments': ['-q'], 'after': '',"                   \
    " 'selectable': true, 'is_enclosed': false, 'has_following_command': false,"                   \
    " 'needs_packages': false, 'is_plug_and_play': false, 'may_stop_early': false, 'packages': "   \
    "[]}"

static json_t *whole_plan(void)
{
    g_autofree char *text = g_strdup(
        "{'idle': ['web'], 'deleted': [], 'edits': {"
        "  'present': [{'path': 'api/test_a.py', 'name': 'test_one', 'line': 3, 'touched': true,"
        "   'is_new': true, 'name_may_vary': false, 'checks_nothing': false}],"
        "  'gone': [{'path': 'api/test_a.py', 'name': 'test_old', 'words_remain': false}]},"
        " 'only_edit': {'words': 'only `f` has changed', 'path': 'a.py', 'first': 1, 'last': 2},"
        " 'suites': [{'index': -1, 'name': 'api', 'run': 'pytest -q', 'dir': 'api',"
        "  'head': " INVOCATION ", 'base': " INVOCATION ","
        "  'units': ['test_a.py'], 'to_base': {}, 'to_head': {},"
        "  'checked': ['api/a.py'], 'test_files': {}, 'inert_edits': [],"
        "  'focus': [{'unit': 'test_a.py', 'reason': 'edited', 'edited': true}],"
        "  'old_tests': [{'path': 'api/test_a.py', 'mode': 33188, 'text': ''}], 'new_tests': [],"
        "  'mixes': true, 'tests_dropped': true, 'source_changed': false,"
        "  'is_dispensable': false}]}");
    return json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
}

Test(test_plan, is_decoded_into_its_types)
{
    g_autoptr(json_t) facts = whole_plan();
    g_autoptr(TestPlan) plan = test_plan_decode(facts, NULL);
    cr_assert_not_null(plan);
    const SuitePlan *suite = list_at(plan->suites, 0);
    cr_expect(suite->index == -1 && suite->mixes && suite->tests_dropped && !suite->source_changed);
    cr_expect_str_eq(suite->head->runner->name, "pytest");
    cr_expect_str_eq(plan->idle[0], "web");
    cr_expect(suite_plan_touches(suite, &(TestCase){"", "test_a.py", "Cart::test_one[2]"}));
    cr_expect_not(suite_plan_touches(suite, &(TestCase){"", "test_b.py", "test_one"}));
}

static void expect_refusal(json_t *facts, const char *key, const char *how)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TestPlan) plan = test_plan_decode(facts, &error);
    g_autofree char *quoted = g_strdup_printf("`%s`", key);
    cr_assert_null(plan, "a plan whose %s is %s was accepted", quoted, how);
    cr_expect_not_null(strstr(error->message, quoted), "%s", error->message);
}

/* Returns how many members it damaged. */
static size_t damage_each_member(json_t *facts, json_t *part)
{
    size_t count = 0;
    FOR_EACH_ITEM(item, part)
        count += damage_each_member(facts, item);
    if (json_object_size(part) == 0)
        return count;
    g_autoptr(json_t) intact = json_copy(part);
    FOR_EACH_MEMBER(key, value, intact) {
        json_object_del(part, key);
        expect_refusal(facts, key, "missing");
        json_object_set_new(part, key, json_real(0.5));
        expect_refusal(facts, key, "of another type");
        json_object_set(part, key, value);
        count += 1 + damage_each_member(facts, value);
    }
    json_object_set_new(part, "mistyped", json_true());
    expect_refusal(facts, "mistyped", "unknown");
    json_object_del(part, "mistyped");
    return count;
}

Test(test_plan, any_missing_mistyped_or_unknown_member_is_refused_by_name)
{
    g_autoptr(json_t) facts = whole_plan();
    cr_expect_geq(damage_each_member(facts, facts), 40);
}
