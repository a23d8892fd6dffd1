#include <criterion/criterion.h>

#include "checks/tests/results/stack.h"
#include "gate/base/regex.h"

Test(stack, each_format_gives_its_error_and_its_innermost_frame)
{
    const struct {
        const char *text, *error, *file, *function;
    } cases[] = {
        {"Traceback (most recent call last):\r\n  File \"t.py\", line 2, in test\r\n    f()\r\n"
         "  File \"a b.py\", line 7, in f\r\n    g()\r\nshop.Gone: no\r\n",
         "shop.Gone: no", "a b.py", "f"},
        {"    def test():\n>       f()\n\nt.py:2: \n_ _ _\n    def f():\n>       x[1]\n"
         "E       KeyError: 1\n\na.py:7: KeyError",
         "KeyError: 1", "a.py", "f"},
        {"TypeError: no\n    at Cart.total (/w/a.js:7:3)\n    at /w/t.js:2:1", "TypeError: no",
         "/w/a.js", "Cart.total"},
        {"java.lang.ArithmeticException: / by zero\n\tat shop.Calc.twice(Calc.java:7)\n"
         "\tat shop.CalcTest.one(CalcTest.java:2)",
         "java.lang.ArithmeticException: / by zero", "Calc.java", "shop.Calc.twice"},
        {"ArgumentError: no\n    lib/a.rb:7:in `f'\n    t.rb:2:in `test'", "ArgumentError: no",
         "lib/a.rb", "f"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Stack) stack = stack_read(cases[i].text);
        cr_assert(stack.frames->len == 2 && stack.errors->len == 1, "%s", cases[i].text);
        const StackFrame *frame = stack.frames->pdata[0];
        cr_expect_str_eq(stack.errors->pdata[0], cases[i].error);
        cr_expect_str_eq(frame->file, cases[i].file);
        cr_expect_str_eq(frame->function, cases[i].function);
        cr_expect_eq(frame->line, 7);
    }
}

Test(stack, long_lines_of_one_kind_stay_within_the_patterns_limits)
{
    FOR_EACH_STRING(start, STRINGS("", "E   x\n")) {
        FOR_EACH_STRING(piece, STRINGS("a", "a.", "a:", "E ", " at ", "\xff", "File \"")) {
            g_autoptr(GString) text = g_string_new(start);
            for (int i = 0; i < 100000; i++)
                g_string_append(text, piece);
            g_auto(Stack) stack = stack_read(text->str);
            cr_expect(regex_check(NULL) && stack.frames->len == 0, "%s", piece);
        }
    }
}
