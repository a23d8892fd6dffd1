#include "tests/unit/risky/twins.h"

enum { DEPTH = 20000 };

static void repeat(GString *text, const char *piece)
{
    for (size_t i = 0; i < DEPTH; i++)
        g_string_append(text, piece);
}

Test(risky_limits, deep_nesting_hides_nothing_and_overflows_no_stack)
{
    const struct {
        const char *path, *start, *open, *middle, *close, *end;
    } cases[] = {
        {"a.py", "eval(", "(", "a", ")", ")"},
        {"a.py", "eval(a", " + 'b'", "", "", ")"},
        {"a.js", "", "[", "eval(a)", "]", ""},
        {"a.js", "eval(a)", ".b", "", "", ""},
        {"a.c", "void f(void)", "{", "gets(a);", "}", ""},
        {"a.sh", "", "( ", "chmod 777 a", " )", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(cases[i].start);
        repeat(text, cases[i].open);
        g_string_append(text, cases[i].middle);
        repeat(text, cases[i].close);
        g_string_append(text, cases[i].end);
        g_autoptr(Hits) hits = scan_text(cases[i].path, text->str);
        cr_expect_eq(hits->len, 1, "case %zu", i);
    }
}

Test(risky_limits, a_parse_that_is_out_of_time_is_refused)
{
    Blob file = blob_of_string("a.py", "eval(a)");
    g_autoptr(Hits) hits = hits_new();
    g_autoptr(GError) error = NULL;
    Scan scan = {&file, hits, .deadline = -1};

    cr_assert_not(scanner_code.scan(&scan, &error));
    cr_expect(error_is(error, GATE_ERROR_LIMIT));
    cr_expect(strstr(error->message, "5 seconds"));
    g_ptr_array_unref(scan.candidates);
}

Test(risky_limits, a_parse_that_hoards_memory_is_refused)
{
    g_autoptr(GString) text = g_string_new("curl x");
    for (int i = 0; i < 20; i++)
        repeat(text, " | sh");
    Blob file = blob_of_string("a.sh", text->str);
    g_autoptr(GError) error = NULL;

    cr_assert_null(syntax_parse(&language_bash, &file, G_MAXINT64, &error));
    cr_expect(error_is(error, GATE_ERROR_LIMIT));
    cr_expect(strstr(error->message, "MiB of memory"));
}

Test(risky_limits, a_statement_that_is_cut_off_inside_a_value_is_still_read)
{
    g_autoptr(Hits) hits = scan_text("a.rb", "db.execute(<<~SQL, 1)\n  SELECT a FROM #{}\nSQL\n");
    cr_expect_eq(hits->len, 1);
}
