#include "stages/tests/findings.h"

enum { FINDINGS_LIMIT = 50, TITLE_LIMIT = 160, EXCERPT_WIDTH = 200, EXCERPT_LINES = 16 };

char *wording_title(const Suite *suite, const TestCase *test)
{
    g_autofree char *unit = path_join(suite->dir, test->unit);
    /* The package at the top of a Go module has no folder to be named after. */
    bool has_unit = *test->unit != '\0' && !text_equal(unit, ".");
    const char *name = *test->name != '\0' ? test->name : has_unit ? unit : suite->name;
    g_autofree char *clean = run_scrub(suite->run, name);
    g_autofree char *clipped = text_clip(g_strdelimit(clean, "`", '\''), TITLE_LIMIT);
    return g_strdup_printf("`%s`", clipped);
}

const char *wording_failure(const TestCase *test)
{
    return *test->name != '\0' || test_case_is_command(test) ? "fails" : "fails to load or build";
}

void wording_set_excerpt(const Suite *suite, Finding *finding, const char *text)
{
    if (text_empty(text))
        return;
    g_autofree char *clean = run_scrub(suite->run, text);
    g_auto(GStrv) lines = g_strsplit(clean, "\n", EXCERPT_LINES);
    g_autoptr(GPtrArray) clipped = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_STRING(line, lines)
        g_ptr_array_add(clipped, text_clip(line, EXCERPT_WIDTH));
    g_free(finding->excerpt);
    finding->excerpt = list_join(clipped, "\n");
}

static char *reproduction(const Suite *suite, const TestCase *test)
{
    g_autofree char *dir = text_shell_word(suite->dir);
    GString *command = g_string_new(NULL);
    if (!text_equal(suite->dir, "."))
        g_string_append_printf(command, "cd %s && ", dir);
    if (test_case_is_command(test) && suite->head->runner->pattern != NULL &&
        suite->head->runner != &runner_ctest)
        g_string_append(command, suite->settings.run);
    else
        suite->head->runner->write_reproduction(command, suite->head, test);
    return g_string_free(command, false);
}

static void place(const Suite *suite, Finding *finding, const TestCase *test)
{
    const json_t *declared = suite_find_declared(suite, "present", test);
    const Failure *failure = test->failure;
    g_autofree char *unit = path_join(suite->dir, test->unit);
    bool unit_is_file = suite->head->runner->runs_file != NULL &&
                        suite->head->runner->module_file == NULL && *test->unit != '\0';
    if (failure != NULL && failure->line > 0)
        finding_place(finding, failure->path, failure->line);
    else if (declared != NULL)
        finding_place(finding, json_get_text(declared, "path"), json_get_int(declared, "line"));
    else if (unit_is_file)
        finding_place(finding, unit, 0);
    else if (failure != NULL && failure->path != NULL)
        finding_place(finding, failure->path, 0);
}

/* True if the rule has had its fill; the finding after the last then counts one more. */
static bool overflows(Suite *suite, const char *rule, Severity severity)
{
    g_autofree char *key = g_strdup_printf("\n%s %d %d", rule, severity, suite->stage);
    unsigned count = GPOINTER_TO_UINT(g_tree_lookup(suite->reported, key)) + 1;
    string_map_put(suite->reported, key, GUINT_TO_POINTER(count));
    if (count <= FINDINGS_LIMIT)
        return false;
    Finding *rest = NULL;
    FOR_EACH(Finding, finding, suite->findings) {
        if (finding->test == NULL && finding->severity == severity &&
            text_equal(finding->rule, rule))
            rest = finding;
    }
    if (rest == NULL) {
        rest = finding_add(suite->findings, rule, severity, "More tests");
        finding_identify(rest, STRINGS(suite->name, "the rest"));
    }
    text_setf(&rest->message, "The same goes for %u more of the tests of `%s`",
              count - FINDINGS_LIMIT, suite->name);
    return true;
}

Finding *wording_add(Suite *suite, const char *rule, Severity severity, const TestCase *test,
                     const char *format, ...)
{
    if (overflows(suite, rule, severity))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *title = wording_title(suite, test);
    Finding *finding = finding_add(suite->findings, rule, severity, "%s %s", title, what);
    if (test_case_is_command(test))
        text_set(&finding->test, suite->name);
    else if (text_equal(suite->dir, ".") || *test->unit == '\0')
        text_set(&finding->test, test->id);
    else
        text_setf(&finding->test, "%s/%s", suite->dir, test->id);
    finding->reproduce = reproduction(suite, test);
    place(suite, finding, test);
    if (test->failure != NULL)
        wording_set_excerpt(suite, finding, test->failure->text);
    finding_identify(finding, STRINGS(finding->test));
    return finding;
}
