#include "checks/tests/edits/unread.h"

#include "gate/base/regex.h"

typedef enum { TEXT_READ = 1, TEXT_UNREAD } TextKind;

/* The text of each test that was read, and from each other line that may start one to a blank line.
 * Maps them to their TextKind. */
static GTree *list_test_texts(const Version *version)
{
    GTree *texts = string_map_new(NULL);
    const char *start = language_of_path(version->path)->test_start;
    if (version->text == NULL || start == NULL)
        return texts;
    g_autofree char *rest = g_strdup(version->text);
    const Outline *outline = version->outline;
    const GPtrArray *lists[] = {outline->tests, outline->examples, outline->test_only};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        FOR_EACH(const Item, item, lists[i]) {
            g_tree_insert(texts, range_text(item->whole, version->text),
                          GINT_TO_POINTER(TEXT_READ));
            memset(rest + item->whole.start, '\n', item->whole.end - item->whole.start);
        }
    }
    FOR_EACH_MATCH(match, REGEX("(?m)^(?:[ \\t]*+\\S.*+\\n?)++"), rest) {
        g_autofree char *paragraph = g_match_info_fetch(match, 0);
        g_autoptr(GMatchInfo) first = NULL;
        int at = 0;
        if (regex_match(regex_constant(start), paragraph, &first) &&
            g_match_info_fetch_pos(first, 0, &at, NULL))
            string_map_put(texts, paragraph + at, GINT_TO_POINTER(TEXT_UNREAD));
    }
    return texts;
}

/* Whether `one` has a text of this kind that `other` does not have so. */
static bool has_own(GTree *one, GTree *other, TextKind kind)
{
    FOR_EACH_NODE(node, one) {
        if (GPOINTER_TO_INT(g_tree_node_value(node)) == (int)kind &&
            g_tree_lookup(other, g_tree_node_key(node)) != g_tree_node_value(node))
            return true;
    }
    return false;
}

/* Text that only looks like a test is common, so it counts only as a test that was read goes. */
static bool may_hide_edit(const Version *before, const Version *after)
{
    g_autoptr(GTree) old = list_test_texts(before);
    g_autoptr(GTree) new = list_test_texts(after);
    bool misses_both = before->outline->misses_tests && has_own(new, old, TEXT_UNREAD);
    return (has_own(old, new, TEXT_READ) &&
            (after->is_too_large || has_own(new, old, TEXT_UNREAD))) ||
           (misses_both && has_own(old, new, TEXT_UNREAD));
}

static bool misses_tests(const Version *version)
{
    return version->is_too_large || version->outline->misses_tests;
}

void unread_tests_report(const Version *before, const Version *after, bool is_test_file,
                         FindingList *findings)
{
    bool hides = !is_test_file && may_hide_edit(before, after);
    if (!hides && !misses_tests(before) && !misses_tests(after))
        return;
    Finding *finding = finding_add(findings, "test/unread", hides ? SEVERITY_MEDIUM : SEVERITY_LOW,
                                   "Some tests in this file cannot be parsed%s",
                                   hides ? ", so their old versions did not run on this code" : "");
    finding_place(finding, after->path, 0);
}
