#include <criterion/criterion.h>

#include "checks/tests/coverage/formats.h"
#include "checks/tests/reports/reports.h"
#include "checks/tests/results/failure.h"

/* "id=p id=f", then "!" and the reason if it was cut short. */
static char *summarise(ReportReader *read, const char *text, size_t size)
{
    const ReportContext context = {"/w", "m.example", STRINGS("src/test/a/BTest.java"), true};
    g_autoptr(TestResults) results = test_results_new();
    read(&(Blob){"report", text, size}, &context, results);
    GString *summary = g_string_new(NULL);
    FOR_EACH(const TestCase, test, results->cases)
        g_string_append_printf(summary, "%s=%c ", test->id, "fsp"[test->outcome]);
    if (results->cut_short != NULL)
        g_string_append_printf(summary, "!%s", results->cut_short);
    return g_strchomp(g_string_free(summary, false));
}

#define GO(action, rest) "{\"Action\":\"" action "\",\"Package\":\"m.example/p\"" rest "}\n"
#define GO_TEST(action, name) GO(action, ",\"Test\":\"" name "\"")
#define EVENT(kind, name) "{\"event\":\"" kind "\",\"unit\":\"u\",\"name\":\"" name "\"}\n"

static const struct {
    ReportReader *read;
    const char *report, *expected;
} reports[] = {
    /* As Maven and Gradle write it, with an inner class and a test that was run again. */
    {report_read_junit,
     "<testsuite tests='3'><testcase classname='a.BTest' name='x'><flakyFailure/></testcase>"
     "<testcase classname='a.BTest$In' name='y'><error message='m'/></testcase>"
     "<testcase classname='a.Other' name='z'><skipped/></testcase></testsuite>",
     "src/test/a/BTest.java::x=p src/test/a/BTest.java::In::y=f a.Other::z=s"},
    /* As RSpec and PHPUnit do. */
    {report_read_junit,
     "<testsuites><testsuite file='/w/t/A.php'><testsuite file='/w/t/A.php'><testcase name='x'/>"
     "</testsuite><testcase file='./spec/a.rb' name='y'/></testsuite></testsuites>",
     "t/A.php::x=p spec/a.rb::y=p"},
    {report_read_junit, "<s><testcase name='x'/><testcase name='x'><failure/></testcase></s>",
     "x=p x #2=f"},
    {report_read_junit, "<s><testcase name='x'><failure>\x1b[31mred</failure></testcase></s>",
     "x=f"},
    {report_read_junit, "<s><testcase name='x'/><testcase na", "x=p !report:1: not valid XML*"},
    {report_read_junit, "<s><testcase name='x'/><testcase/></s>", "x=p !*without a name"},
    {report_read_junit, "", "!report:1: not valid XML*"},

    {report_read_tap, "1..4\r\nok 1 - a\r\nnot ok 2 b\r\nok 3 c # SKIP x\r\nnot ok 4 d # todo\r\n",
     "a=p b=f c=s d=s"},
    {report_read_tap,
     "# Subtest: g\n    not ok 1 - a\n      ---\n    ok 2 - quoted\n      ...\n"
     "    1..1\nnot ok 1 - g\n1..1\n",
     "g > a=f g=f"},
    {report_read_tap, "1..1\nnot ok 1 - a # skip\n", "a=f"},
    {report_read_tap, "1..3\nok 1 a\n", "a=p !only 1 of 3 tests ran"},
    {report_read_tap, "ok 1 a\n", "a=p !*no plan*"},
    {report_read_tap, "1..1\nBail out! no database\n", "!it bailed out"},

    {report_read_node_tap,
     "# Subtest: t.js\n    ok 1 - x\n    # Subtest: a \\# b\n        # Subtest: c\n"
     "            not ok 1 - y\n              ---\n              diff: |\n                ok 2\n"
     "              ...\n        not ok 1 - c\n    not ok 2 - a \\# b # time=1ms\n"
     "    ok 3 - d # SKIP\nnot ok 1 - t.js # time=2ms\n# time=3ms",
     "t.js::a # b > c=f t.js::a # b=p t.js::d=s t.js::top-level assertions=p"},
    /* Older versions put a file's result first when they run several at once. */
    {report_read_node_tap,
     "not ok 1 - t.js # time=2ms\n  ---\n  exitCode: 1\n  ...\n{\n    not ok 1 - x\n}\n"
     "ok 2 - u.js # time=2ms {\n    # Subtest: a\n    ok 1 - a\n}\n# time=3ms",
     "t.js::top-level assertions=f u.js::a=p"},
    {report_read_node_tap, "# Subtest: t.js\n    1..0\nnot ok 1 - t.js\n# time=3ms", "t.js=f"},
    {report_read_node_tap, "# Subtest: t.js\n    ok 1 - x\n", "t.js=f !it ended during `t.js`"},
    {report_read_node_tap, "}\n{\n        ok\n", "!it ended before its report did"},

    {report_read_bats,
     "1..3\nsuite /w/a.bats\nbegin 1 x\nok 1 x in 3ms\nbegin 2 y\nok 2 y # skip no\nbegin 3 z\n",
     "a.bats::x=p a.bats::y=s a.bats::z=f !it ended during `z`"},
    {report_read_bats, "1..2\nsuite /w/a.bats\nnot ok 1 setup_file failed\n",
     "a.bats=f !only 1 of 2 tests ran"},
    {report_read_bats, "", "!it wrote no report"},

    {report_read_meson,
     "{\"name\":\"p:s / a\",\"result\":\"OK\"}\n{\"name\":\"s - p:b\",\"result\":\"TIMEOUT\"}\n"
     "{\"name\":\"c\",\"result\":\"EXPECTEDFAIL\"}\n{\"name\":",
     "a=p b=f c=s !line 4 of its report is damaged"},

    {report_read_events, EVENT("passed", "a") EVENT("start", "b"),
     "u::a=p u::b=f !it ended during `b`"},
    {report_read_events, EVENT("passed", "a") "{\"event\":\"end\",\"planned\":2}",
     "u::a=p !only 1 of 2*"},
    {report_read_events, EVENT("passed", "\\ud800") EVENT("end", ""), "u::\uFFFD=p"},
    {report_read_events, EVENT("passed", "a") "{\"eve", "u::a=p !line 2 of its report is damaged"},

    {report_read_jest,
     "{\"testResults\":[{\"name\":\"/w/a.js\",\"status\":\"failed\",\"assertionResults\":[]},"
     "{\"name\":\"/w/b.js\",\"assertionResults\":[{\"fullName\":\" x\",\"status\":\"todo\"},"
     "{\"fullName\":\"y\",\"status\":\"surprising\"}]}]}",
     "a.js=f b.js::x=s b.js::y=f"},
    {report_read_jest, "{\"testResults\":[", "!*not the JSON*"},

    {report_read_go,
     GO_TEST("run", "T") GO_TEST("run", "T/a/b") GO_TEST("fail", "T/a/b") GO_TEST("fail", "T")
         GO("fail", ""),
     "p::T/a/b=f p::T=p"},
    {report_read_go, GO("start", "") GO("pass", ""), "!the tests of `p` ended early"},
    {report_read_go, GO_TEST("run", "T") GO("fail", ""), "p=f p::T=f !it ended during `T`"},
    {report_read_go, "p/a.go:1:1: oops\nFAIL\tm.example/p [build failed]\n", "p=f"},

    {report_read_libtest,
     "     Running unittests src/lib.rs (target/x)\nrunning 3 tests\ntest a ... noise\nok\n"
     "test b - should panic ... FAILED\ntest c ... ignored, slow\ntest result: FAILED.\n"
     "   Doc-tests k\nrunning 1 test\ntest src/lib.rs - f (line 7) ... ok\ntest result: ok.\n",
     "src/lib.rs::a=p src/lib.rs::b=f src/lib.rs::c=s Doc-tests k::src/lib.rs - f=p"},
    {report_read_libtest, "     Running tests/a.rs (t)\nrunning 2 tests\ntest a ... ok\n",
     "tests/a.rs::a=p tests/a.rs=f !it ended during*"},
};

Test(test_reports, each_format_gives_its_cases_and_names_its_damage)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autofree char *found =
            summarise(reports[i].read, reports[i].report, strlen(reports[i].report));
        cr_expect(g_pattern_match_simple(reports[i].expected, found), "%s: %s", reports[i].report,
                  found);
    }
}

Test(test_reports, a_junit_report_that_is_cut_anywhere_is_known_to_be_short)
{
    for (size_t size = 0; size < strlen(reports[0].report); size++) {
        g_autofree char *found = summarise(report_read_junit, reports[0].report, size);
        cr_expect_not_null(strchr(found, '!'), "cut at %zu", size);
    }
}

Test(test_reports, a_failure_is_cut_down_to_what_went_wrong)
{
    const char *const cases[][2] = {
        {"def test():\n>       assert f() == 1\nE       assert 2 == 1\n\nt.py:2: AssertionError",
         "assert f() == 1\nassert 2 == 1"},
        {"Traceback (most recent call last):\n  File \"a\", line 1\n    f()\n    ^^^\nOops: no",
         "f()\nOops: no"},
        {"Error: no\n    at f (/w/a.js:1:2)\n    at node:x:3:4", "Error: no"},
        {"[ 1%] Building\ncc -Werror a.c\na.c:1:2: error: no\nmake: ***",
         "a.c:1:2: error: no\nmake: ***"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *excerpt = failure_opening(cases[i][0]);
        cr_expect_str_eq(excerpt, cases[i][1]);
    }
}

Test(test_reports, a_failure_tells_its_cause)
{
    const struct {
        const char *text;
        Cause cause;
        const char *subject;
    } cases[] = {
        {"ModuleNotFoundError: No module named 'trio'", CAUSE_MISSING_MODULE, "trio"},
        {"Error: Cannot find module 'left-pad'", CAUSE_MISSING_MODULE, "left-pad"},
        {"sh: 1: jest: not found", CAUSE_MISSING_TOOL, "jest"},
        {"./a_test.go:4:2: undefined: Sum", CAUSE_MISSING_NAME, "Sum"},
        {"TypeError: cart.count is not a function", CAUSE_MISSING_NAME, "count"},
        {"connect ECONNREFUSED 127.0.0.1:5432", CAUSE_SANDBOX, NULL},
        {"'NoneType' object has no attribute 'name'", CAUSE_OTHER, NULL},
        {"KeyError: user: not found", CAUSE_OTHER, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *subject = NULL;
        cr_expect_eq(failure_cause(cases[i].text, &subject), cases[i].cause, "%s", cases[i].text);
        cr_expect(text_equal(subject, cases[i].subject), "%s", cases[i].text);
    }
}

Test(test_reports, a_failure_tells_its_kind)
{
    const char *const cases[][2] = {
        {"IndexError: list index out of range", "IndexError"},
        {"E   requests.exceptions.ReadTimeout: slow", "ReadTimeout"},
        {"tests/test_a.py:4: KeyError", "KeyError"},
        {"AssertionError [ERR_ASSERTION]: 1 == 2", "AssertionError"},
        {"Caused by: java.io.IOException: closed", "IOException"},
        {"ActiveRecord::StatementError: no table", "StatementError"},
        {"    with raises(ValueError):", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *kind = failure_kind(cases[i][0]);
        cr_expect(text_equal(kind, cases[i][1]), "%s", cases[i][0]);
    }
}

static void ignore_lines(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *file,
                         G_GNUC_UNUSED unsigned first, G_GNUC_UNUSED unsigned last,
                         G_GNUC_UNUSED bool ran)
{
}

Test(test_reports, damaged_coverage_is_refused)
{
    FOR_EACH_STRING(text,
                    STRINGS("", "hello\n", "SF:a.c\nDA:1,0\n", "<coverage><class", "<report/>")) {
        const Blob report = blob_of_string("cover", text);
        g_autoptr(GError) error = NULL;
        cr_expect_not(coverage_read(&report, ignore_lines, NULL, &error), "%s", text);
    }
}
