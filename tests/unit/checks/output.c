#include <criterion/criterion.h>

#include "checks/output/excerpt.h"
#include "gate/base/regex.h"

#define ROWS(row) row row row row row row row row
#define FORTY "0123456789012345678901234567890123456789"

static const char *const cases[][2] = {
    /* Builds */
    {"[ 1%] Building\ncc -Werror a.c\na.c: In function 'f':\na.c:1:1: warning: unused\n    1 | x\n"
     "a.c:2:2: error: no\n    2 | m;\n      | ^\na.c:2:2: note: once\nmake[1]: *** [a.o] Error 1\n"
     "make: *** [all] Error 2",
     "a.c:2:2: error: no\n    2 | m;"},
    {"FAILED: a\ncc -o a a.o\na.c:1: undefined reference to `f'\n"
     "collect2: error: ld returned 1 exit status\nninja: build stopped: subcommand failed.",
     "a.c:1: undefined reference to `f'"},
    {"warning: unused\n --> a.rs:1:1\nerror[E1]: no\n --> a.rs:2:1\n  |\n2 | m\n  | ^ here\n\n"
     "For more information about this error\nerror: could not compile `a`",
     "error[E1]: no\n --> a.rs:2:1\n2 | m\n  | ^ here"},
    {"[INFO] a\n[ERROR] COMPILATION ERROR : \n[ERROR] A.java:[3,6] no\n[INFO] 1 error\n"
     "[ERROR] Failed to execute goal a: Compilation failure\n[ERROR] A.java:[3,6] no\n"
     "[ERROR] -> [Help 1]",
     "[ERROR] A.java:[3,6] no"},
    {"> a@1 test\na.ts(1,5): error TS2322: no\nnpm ERR! code ELIFECYCLE\nnpm ERR! errno 2",
     "a.ts(1,5): error TS2322: no"},
    {"make: *** [Makefile:2: lint] Error 1", "make: *** [Makefile:2: lint] Error 1"},
    {"ok 1\nmake: *** [t] Segmentation fault\nmake: *** [all] Error 2",
     "make: *** [t] Segmentation fault"},
    /* Rows of other tests, and frames */
    {ROWS("t.c:1:test_assert_error:PASS\n") "t.c:3:b:FAIL: Expected 6 Was 9\nt.c:4:c:PASS\n"
                                            "9 Tests 1 Failures\nFAIL",
     "t.c:3:b:FAIL: Expected 6 Was 9"},
    {ROWS("✓ throws a TypeError: x\n") "Error: no\n    at f (/w/a.js:1:2)\n  code: 1", "Error: no"},
    {ROWS("    a_test.go:1: step\n") "    a_test.go:2: got 9, want 6",
     "a_test.go:2: got 9, want 6"},
    {"=== RUN   TestA\n    a_test.go:2: no\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\ta\t0.1s",
     "a_test.go:2: no\n--- FAIL: TestA (0.00s)"},
    {"panic: no\n\ngoroutine 1 [running]:\ntesting.tRunner()\n\t/go/testing.go:1 +0x2",
     "panic: no"},
    {"a.BException: b\n\tat a.b(Native Method)\nCaused by: a.CException: c\n\t... 3 more",
     "a.BException: b\nCaused by: a.CException: c"},
    /* Differences */
    {"Error: expect(a).toEqual(b)\n\n- Expected  - 1\n+ Received  + 1\n\n" ROWS(
         "    1,\n") "-   6,\n+   9,\n  ]\n    at f (a.js:1:2)",
     "Error: expect(a).toEqual(b)\n- Expected  + Received\n-   6,\n+   9,"},
    {"AssertionError: no\n" ROWS("- a\n") ROWS("+ b\n"),
     "AssertionError: no\n- a\n- a\n+ b\n+ b\n…"},
    {"Expected: " FORTY FORTY FORTY FORTY "a\nReceived: " FORTY FORTY FORTY FORTY "b",
     "Expected: …678901234567890123456789a\nReceived: …678901234567890123456789b"},
    /* Python */
    {"def test():\n>       assert (\n            f() == 1\n        )\nE       assert 2 == 1\n\n"
     "t.py:2: AssertionError",
     "assert (f() == 1)\nassert 2 == 1"},
    {">   load(x)\n\nt.py:2: \n_ _ _ _ _ _ _ _\n>   raise Bad\nE   Bad: no\n\n"
     "/usr/lib/python3/json.py:9: Bad",
     "load(x)\nBad: no"},
    {"Traceback (most recent call last):\n  File \"a\", line 1, in f\n    g()\nKeyError: 1\n\n"
     "During handling of the above exception, another exception occurred:\n\n"
     "Traceback (most recent call last):\n  File \"a\", line 3, in f\n    h()\n    ^^^\n"
     "  File \"/v/site-packages/b.py\", line 1, in h\n    raise Oops\nOops: no",
     "h()\nOops: no"},
    {"E     File \"a.py\", line 2\nE       n)\nE        ^\nE   SyntaxError: unmatched",
     "File \"a.py\", line 2\n  n)\nSyntaxError: unmatched"},
    {"10%\r100%\r\ndiffers\r\n", "100%\ndiffers"},
    {"", ""},
};

Test(excerpts, only_what_went_wrong_is_kept)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *excerpt = excerpt_of_failure(cases[i][0]);
        cr_expect_str_eq(excerpt, cases[i][1], "%zu gave:\n%s", i, excerpt);
    }
}

Test(excerpts, no_search_is_given_up_on_a_hostile_line)
{
    FOR_EACH_STRING(piece,
                    STRINGS("expected ", "assert ", "at a:1", "E  a\n", "- ", "1", "a:", " ")) {
        g_autoptr(GString) text = g_string_new(NULL);
        while (text->len < 100000)
            g_string_append(text, piece);
        g_free(excerpt_of_failure(text->str));
        cr_expect(regex_check(NULL), "%s", piece);
    }
}
