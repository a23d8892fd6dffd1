#include "checks/tests/edits/unreported.h"

#include "checks/project/path_kind.h"
#include "checks/tests/detect/suites.h"
#include "gate/base/regex.h"

enum { FINDINGS_LIMIT = 50 };

/* A line that checks something or calls a test, in a file whose tests have no outline. */
#define CHECK_LINE                                                                                 \
    "(?m)^[ \\t]*+(?!#|//|/?\\*|import |from |use |require )((?=[^\\n]*?(?:(?i:assert|expect|"     \
    "verify|check|require|fail)|(?i:\\b\\w*test\\w*) ?\\(|\\b(?:ok|is|isnt|like|is_deeply)[ (]|"   \
    "\\b(?:cmp|diff|grep) |^[ \\t]*+(?:@test|test|\\[\\[?|it) ))[^\\n]++)"
/* What keeps a test from running or from counting. */
#define SKIP                                                                                       \
    "@(?:pytest\\.mark\\.|unittest\\.)?(?:skip\\w*|xfail|expectedFailure|Disabled\\w*|Ignore)\\b|" \
    "\\bpytest(?:\\.mark)?\\.(?:skip\\w*|xfail)\\b|\\b(?:it|test|describe|context)\\.(?:skip|"     \
    "todo|only|failing)\\b|\\b[xf](?:it|describe)[ (]|\\bt\\.Skip\\w*\\(|#\\[ignore\\b|\\[Ignore"  \
    "\\b|\\bSkip ?= ?\"|\\b(?:markTestSkipped|skipTest|GTEST_SKIP|TEST_IGNORE\\w*)\\(|"            \
    "\\bDISABLED_\\w|(?m)^[ \\t]*+(?:skip|pending)(?:$|[ (])|^#[ \\t]*+define[ \\t]++NDEBUG\\b"
/* A way out with more code after it in the same block. */
#define EARLY_EXIT                                                                                 \
    "(?m)^([ \\t]*+)(?:return(?: 0| EXIT_SUCCESS)?|(?:sys\\.|process\\.|os\\.|_)?exit(?: 0|\\((?:" \
    "0|EXIT_SUCCESS)?\\))?);?[ \\t\\r]*+\\n(?:[ \\t\\r]*+\\n)*+\\1(?![\\s})#;]|fi\\b|esac\\b|"     \
    "case\\b|default\\b|else\\b|end\\b)"

/* A file that has fewer checks than it had. */
typedef struct {
    char *path;
    unsigned before, after;
    GTree *words; /* of its old checks */
} Loss;

struct Unreported {
    const GPtrArray *suites;
    FindingList *findings;
    unsigned count;
    GPtrArray *losses;
    long balance;       /* of the checks that all files gain and lose */
    long value_balance; /* the same, of their numbers and strings */
    GTree *words;       /* of the new versions of all files */
};

static void loss_free(void *data)
{
    Loss *loss = data;
    g_free(loss->path);
    g_tree_unref(loss->words);
    g_free(loss);
}

Unreported *unreported_new(const GPtrArray *suites, FindingList *findings)
{
    const Unreported unreported = {suites, findings, .words = string_map_new(NULL),
                                   .losses = g_ptr_array_new_with_free_func(loss_free)};
    return g_memdup2(&unreported, sizeof unreported);
}

void unreported_free(Unreported *unreported)
{
    g_ptr_array_unref(unreported->losses);
    g_tree_unref(unreported->words);
    g_free(unreported);
}

bool unreported_applies(const Unreported *unreported, const char *path)
{
    bool applies = false;
    FOR_EACH(const FoundSuite, suite, unreported->suites) {
        if (suite_names_tests(suite) && suite_takes_language(suite, path) &&
            path_below(suite->dir, path) != NULL)
            return false;
        applies |= !suite_names_tests(suite) &&
                   (path_below(suite->dir, path) != NULL || suite_owns(suite, path));
    }
    return applies && !path_is_fixture(path);
}

/* Takes `message`. */
static Finding *report(Unreported *unreported, const char *rule, const char *path, unsigned line,
                       char *message)
{
    g_autofree char *owned = message;
    if (unreported->count++ >= FINDINGS_LIMIT)
        return NULL;
    Finding *finding = finding_add(unreported->findings, rule, SEVERITY_MEDIUM, "%s", owned);
    finding_place(finding, path, line);
    return finding;
}

/* The text with what is commented out or disabled left blank, so that its lines stay in place. */
static char *live_code(const char *text)
{
    const GRegex *dead =
        REGEX("(?ms)^[ \\t]*+(?:/\\*.*?(?:\\*/|\\z)|# *+if 0\\b.*?(?:^# *+(?:endif|else)|\\z)|"
              "(?://|#(?!\\[|[ \\t]*+define))[^\\n]*+)");
    char *code = g_strdup(text ?: "");
    FOR_EACH_MATCH(match, dead, text ?: "") {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int i = start; i < end; i++)
            code[i] = code[i] == '\n' ? '\n' : ' ';
    }
    return code;
}

static unsigned count_matches(const GRegex *regex, const char *text)
{
    unsigned count = 0;
    FOR_EACH_MATCH(match, regex, text)
        count++;
    return count;
}

/* If `after` has more matches than `before`, where the first is past the start that they share. */
static gssize find_added(const GRegex *regex, const char *before, const char *after)
{
    if (count_matches(regex, after) <= count_matches(regex, before))
        return -1;
    size_t same = 0;
    while (before[same] != '\0' && before[same] == after[same])
        same++;
    int start = 0, end = 0;
    FOR_EACH_MATCH(match, regex, after) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        if ((size_t)end > same)
            break;
    }
    return start;
}

static unsigned line_at(const char *text, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool is_new_at(const Version *before, const Version *after, size_t offset)
{
    const char *name = NULL;
    FOR_EACH(const Item, test, after->outline->tests)
        name = test->whole.start <= offset && offset < test->whole.end ? test->name : name;
    FOR_EACH(const Item, test, before->outline->tests) {
        if (text_equal(test->name, name))
            return false;
    }
    return name != NULL || before->text == NULL;
}

static void find_skips(Unreported *unreported, const Version *before, const Version *after,
                       const char *old, const char *new)
{
    gssize skip = find_added(REGEX(SKIP), old, new);
    gssize early = before->text != NULL ? find_added(REGEX(EARLY_EXIT), old, new) : -1;
    if (skip >= 0 && is_new_at(before, after, skip))
        report(unreported, "test/not-run", after->path, line_at(new, skip),
               g_strdup("A new test is marked to be skipped or to fail"));
    else if (skip >= 0)
        report(unreported, "test/removed", after->path, line_at(new, skip),
               g_strdup("A new mark keeps tests of this file from running or from counting"));
    if (early >= 0)
        report(unreported, "test/removed", after->path, line_at(new, early),
               g_strdup("The test now ends here, so the code below never runs"));
}

static void count_checks(Unreported *unreported, const char *path, const char *old, const char *new)
{
    Loss loss = {NULL, count_matches(REGEX(CHECK_LINE), old),
                 count_matches(REGEX(CHECK_LINE), new)};
    unreported->balance += (long)loss.after - (long)loss.before;
    const GRegex *value = REGEX("\\b\\d\\w*+|\"[^\"\\n]*+\"|'[^'\\n]*+'");
    unreported->value_balance += (long)count_matches(value, new) - (long)count_matches(value, old);
    if (loss.after >= loss.before)
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    FOR_EACH_MATCH(match, REGEX(CHECK_LINE), old) {
        g_autofree char *line = g_match_info_fetch(match, 1);
        g_string_append_printf(lines, "%s\n", line);
    }
    loss.path = g_strdup(path);
    loss.words = test_words(lines->str);
    g_ptr_array_add(unreported->losses, g_memdup2(&loss, sizeof loss));
}

void unreported_add_file(Unreported *unreported, const Version *before, const Version *after)
{
    g_autofree char *old = live_code(before->text);
    g_autofree char *new = live_code(after->text);
    find_skips(unreported, before, after, old, new);
    g_autoptr(GTree) words = test_words(new);
    FOR_EACH_NODE(word, words)
        string_map_put(unreported->words, g_tree_node_key(word), NULL);
    if (before->outline->tests->len == 0 && !after->is_too_large)
        count_checks(unreported, after->path, old, new);
}

void unreported_conclude(Unreported *unreported, const GPtrArray *gone)
{
    FOR_EACH(const TestEdit, test, gone) {
        if (test->successor != NULL || test->words_remain ||
            !unreported_applies(unreported, test->path))
            continue;
        Finding *finding = report(unreported, "test/removed", test->path, 0,
                                  g_strdup_printf("`%s` is no longer among the tests", test->name));
        if (finding != NULL)
            text_setf(&finding->test, "%s::%s", test->path, test->name);
    }
    /* Checks that moved to another file, or into a table, leave their words and values behind. */
    FOR_EACH(const Loss, loss, unreported->losses) {
        if ((unreported->balance < 0 || loss->after == 0) &&
            (unreported->value_balance < 0 || !test_words_remain(loss->words, unreported->words)))
            report(unreported, "test/removed", loss->path, 0,
                   g_strdup_printf("This test file had %u check%s, and has %u left", loss->before,
                                   plural(loss->before), loss->after));
    }
}
