#include "stages/tests/analyses/findings.h"

#include "gate/core/finding_group.h"

enum { FINDINGS_LIMIT = 50, EXCERPT_WIDTH = 200, EXCERPT_LINES = 16 };

const char *test_failure_verb(const TestCase *test)
{
    return *test->name != '\0' || test_case_is_command(test) ? "fails" : "fails to load or build";
}

const char *test_describe_change(const Suite *suite, const TestCase *test, const TestCase *on_base)
{
    return on_base == NULL                         ? "new and "
           : suite_plan_touches(suite->plan, test) ? "edited and "
                                                   : "";
}

void test_finding_set_excerpt(const Suite *suite, Finding *finding, const char *text)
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
    g_autofree char *dir = text_shell_word(suite->plan->dir);
    GString *command = g_string_new(NULL);
    if (!text_equal(suite->plan->dir, "."))
        g_string_append_printf(command, "cd %s && ", dir);
    const Invocation *head = suite->plan->head;
    if (test_case_is_command(test) && head->runner->words != NULL && !head->runner->builds_first) {
        g_string_append(command, suite->settings.run);
        g_string_replace(command, " {tests}", "", 0);
    } else {
        head->runner->write_reproduction(command, head, test);
        /* A runner that is started with `npx` leaves `before` out, and has nothing to close. */
        if (head->is_enclosed && strstr(command->str, head->before) != NULL)
            g_string_append(command, head->after);
    }
    return g_string_free(command, false);
}

static void place(const Suite *suite, Finding *finding, const TestCase *test)
{
    const DeclaredTest *declared = suite_plan_find(suite->plan, suite->plan->present, test);
    const Failure *failure = test->failure;
    g_autofree char *unit = path_join(suite->plan->dir, test->unit);
    bool unit_is_file = suite->plan->head->runner->runs_file != NULL &&
                        suite->plan->head->runner->module_file == NULL && *test->unit != '\0';
    if (failure != NULL && failure->line > 0)
        finding_place(finding, failure->path, failure->line);
    else if (declared != NULL)
        finding_place(finding, declared->path, declared->line);
    else if (unit_is_file)
        finding_place(finding, unit, 0);
    else if (failure != NULL && failure->path != NULL)
        finding_place(finding, failure->path, 0);
}

/* The key is the error's for a test that failed, and else that of its unit. */
static void set_cause(const Suite *suite, Finding *finding, const TestCase *test,
                      const char *summary)
{
    const Failure *failure = test->failure;
    if (failure == NULL)
        finding_set_cause(finding, STRINGS(suite->plan->dir, test->unit, summary ?: ""), summary);
    else if (failure->origin.key != NULL)
        finding_set_cause(finding, STRINGS(failure->origin.key), summary);
    if (failure != NULL && g_str_has_prefix(failure->origin.key ?: "", ALIKE_PREFIX))
        text_setf(&finding->cause.key, ALIKE_PREFIX "%s", finding->cause.key);
    if (failure != NULL && failure->origin.path != NULL) {
        text_set(&finding->cause.path, failure->origin.path);
        text_set(&finding->cause.function, failure->origin.function);
        finding->cause.line = failure->origin.line;
    }
}

/* Of a rule and severity, or of one cause within those. */
typedef struct {
    unsigned findings, causes;
    bool has_rest;
    unsigned error; /* a hash of the first one's */
    Finding *rest;  /* stands for those past the limit */
} FindingCount;

static FindingCount *count_of(Suite *suite, const char *rule, Severity severity, const char *cause)
{
    g_autofree char *kind = g_strdup_printf("%s %d %s", rule, severity, cause);
    if (!string_map_has(suite->finding_counts, kind))
        string_map_put(suite->finding_counts, kind, g_new0(FindingCount, 1));
    return g_tree_lookup(suite->finding_counts, kind);
}

static unsigned hash_error(const TestCase *test)
{
    g_autofree char *error =
        finding_excerpt_error(test->failure != NULL ? test->failure->excerpt : NULL);
    return g_str_hash(error);
}

/* Past the limit, a cause that is known is only counted, and a new one still gets a finding: one
 * bug that fails every test must not hide another. */
static bool is_past_limit(Suite *suite, const char *rule, Severity severity, const TestCase *test,
                          const char *summary)
{
    const char *key = test->failure != NULL ? test->failure->origin.key : test->unit;
    FindingCount *all = count_of(suite, rule, severity, "");
    g_autofree char *cause = g_strconcat(key != NULL ? "cause " : "test ", key ?: test->id, NULL);
    FindingCount *same = count_of(suite, rule, severity, cause);
    bool is_new = same->findings == 0;
    if (is_new)
        same->error = hash_error(test);
    if (all->findings < FINDINGS_LIMIT || (is_new && all->causes < FINDINGS_LIMIT)) {
        all->findings++;
        all->causes += is_new;
        same->findings++;
        return false;
    }
    FindingCount *counter = is_new ? all : same;
    if (counter->rest == NULL) {
        counter->rest = finding_add(suite->findings, rule, severity, "More tests");
        finding_identify(counter->rest,
                         STRINGS(suite->plan->name, "the rest", all->has_rest ? test->id : NULL));
        all->has_rest = true;
        if (!is_new)
            set_cause(suite, counter->rest, test, summary);
    }
    /* The count must not pass for more of the same error if it is not. */
    if (counter->rest->excerpt == NULL && test->failure != NULL && same->error != hash_error(test))
        test_finding_set_excerpt(suite, counter->rest, test->failure->excerpt);
    text_setf(&counter->rest->message, "The same goes for %u more of the tests of `%s`",
              ++counter->rest->stands_for, suite->plan->name);
    return true;
}

Finding *test_finding_add(Suite *suite, const char *rule, Severity severity, const TestCase *test,
                          const char *summary, const char *format, ...)
{
    if (is_past_limit(suite, rule, severity, test, summary))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *title = test_title(suite, test);
    Finding *finding = finding_add(suite->findings, rule, severity, "%s %s", title, what);
    if (test_case_is_command(test))
        text_set(&finding->test, suite->plan->name);
    else if (text_equal(suite->plan->dir, ".") || *test->unit == '\0')
        text_set(&finding->test, test->id);
    else
        text_setf(&finding->test, "%s/%s", suite->plan->dir, test->id);
    finding->reproduce = reproduction(suite, test);
    place(suite, finding, test);
    set_cause(suite, finding, test, summary);
    if (test->failure != NULL)
        test_finding_set_excerpt(suite, finding, test->failure->excerpt);
    finding_identify(finding, STRINGS(finding->test));
    return finding;
}
