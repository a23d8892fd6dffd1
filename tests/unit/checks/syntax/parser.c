#include "checks/syntax/parser.h"

#include <criterion/criterion.h>

/* Looking over all the rest at each line would take many times the parser's limit. */
enum { COMMENT_LINES = 40000 };

static unsigned count_statements(const Syntax *syntax)
{
    unsigned count = 0;
    TSTreeCursor cursor = ts_tree_cursor_new(syntax_root(syntax));
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor))
        count += !node_is(ts_tree_cursor_current_node(&cursor), "comment");
    ts_tree_cursor_delete(&cursor);
    return count;
}

Test(parser, a_long_run_of_python_comments_is_parsed_and_ends_no_block)
{
    const struct {
        const char *before, *line, *after;
        unsigned statements;
    } cases[] = {
        {"", "# total = sum(prices) - discount\n", "a()\n", 1},
        {"def f():\n    a()\n", "# total = sum(prices) - discount\n\n", "b()\n", 2},
        {"def f():\n    a()\n", "    # total = sum(prices) - discount\n", "    b()\n", 1},
        {"def f():\n    a()\n", "    # total = sum(prices) - discount\n", "b()\n", 2},
        {"def f():\n    a()\n", "# total = sum(prices) - discount\n", "    b()\n", 1},
        {"def f():\n", "    # total = sum(prices) - discount\n", "    b()\n", 1},
        {"try:\n    a()\n", "# total = sum(prices) - discount\n", "except E:\n    b()\n", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(cases[i].before);
        for (size_t line = 0; line < COMMENT_LINES; line++)
            g_string_append(text, cases[i].line);
        const Blob file = blob_of_string("a.py", g_string_append(text, cases[i].after)->str);
        g_autoptr(Syntax) syntax =
            syntax_parse(language_of_path("a.py"), &file, parser_deadline(), NULL);
        cr_assert_not_null(syntax, "case %zu", i);
        cr_expect_not(ts_node_has_error(syntax_root(syntax)), "case %zu", i);
        cr_expect_eq(count_statements(syntax), cases[i].statements, "case %zu", i);
    }
}
