#include "checks/tests/reports/reports.h"
#include "gate/base/regex.h"
#include "gate/core/vocabulary.h"

/* A test or package that has begun. */
typedef struct {
    char *unit, *name;
    GString *output;
    bool child_failed;
    bool concluded; /* a package's test program printed its last line */
} Open;

typedef struct {
    TestResults *results;
    const ReportContext *context;
    GTree *open;    /* "package name" to Open */
    GString *build; /* what the compiler said */
} Reader;

static void open_free(void *data)
{
    Open *open = data;
    g_free(open->unit);
    g_free(open->name);
    g_string_free(open->output, true);
    g_free(open);
}

static const char *folder_of(const Reader *reader, const char *package)
{
    const ReportContext module = {.folder = reader->context->module};
    return text_equal(package, module.folder) ? "." : report_relative_path(&module, package);
}

static Open *find_open(Reader *reader, const char *package, const char *name)
{
    g_autofree char *key = g_strconcat(package, " ", name, NULL);
    Open *open = g_tree_lookup(reader->open, key);
    if (open == NULL) {
        open = g_new(Open, 1);
        *open = (Open){g_strdup(folder_of(reader, package)), g_strdup(name), g_string_new(NULL)};
        string_map_put(reader->open, key, open);
    }
    return open;
}

static void forget(Reader *reader, const char *package, const char *name)
{
    g_autofree char *key = g_strconcat(package, " ", name, NULL);
    g_tree_remove(reader->open, key);
}

/* A subtest's own name may hold slashes, so its parent is the nearest test that is open. */
static void mark_parent(const Reader *reader, const char *package, const char *name)
{
    g_autofree char *key = g_strconcat(package, " ", name, NULL);
    for (char *slash; (slash = strrchr(key + strlen(package), '/')) != NULL;) {
        *slash = '\0';
        Open *parent = g_tree_lookup(reader->open, key);
        if (parent != NULL) {
            parent->child_failed = true;
            return;
        }
    }
}

static void end_test(Reader *reader, const char *package, Open *test, Outcome outcome)
{
    if (outcome == OUTCOME_FAILED) {
        mark_parent(reader, package, test->name);
        find_open(reader, package, "")->child_failed = true;
    }
    if (regex_finds(REGEX("(?m)^panic: "), test->output->str) && outcome == OUTCOME_FAILED)
        test_results_cut_short(reader->results, "`%s` panicked", test->name);
    /* A test that only passes on the failure of a subtest is no second failure. */
    if (test->child_failed && test->output->len == 0)
        outcome = OUTCOME_PASSED;
    test_results_add(reader->results, test->unit, test->name, outcome, test->output->str);
}

static void end_package(Reader *reader, const Open *package, Outcome outcome)
{
    if (outcome == OUTCOME_PASSED && !package->concluded)
        test_results_cut_short(reader->results, "the tests of `%s` ended early", package->unit);
    if (outcome == OUTCOME_FAILED && !package->child_failed) {
        bool unbuilt = regex_finds(REGEX("\\[(build|setup) failed]"), package->output->str);
        test_results_add(reader->results, package->unit, NULL, outcome,
                         unbuilt ? reader->build->str : package->output->str);
    }
}

static void add_output(Open *open, const char *output)
{
    if (output == NULL || regex_finds(REGEX("^ *+(=== [A-Z]+|--- [A-Z]+:) "), output))
        return;
    open->concluded |= text_equal(output, "PASS\n");
    g_string_append(open->output, output);
}

static void read_event(Reader *reader, const json_t *event)
{
    const char *action = json_get_text(event, "Action");
    const char *package = json_get_text(event, "Package");
    const char *name = json_get_text(event, "Test");
    const char *output = json_get_text(event, "Output");
    if (text_equal(action, "build-output") && output != NULL)
        g_string_append(reader->build, output);
    if (package == NULL || action == NULL || (name != NULL && g_str_has_prefix(name, "Benchmark")))
        return;
    name = name != NULL ? name : "";
    Open *open = find_open(reader, package, name);
    add_output(open, output);
    int outcome = vocabulary_find(STRINGS("fail", "skip", "pass"), action);
    if (outcome < 0)
        return;
    if (*name != '\0')
        end_test(reader, package, open, outcome);
    else
        end_package(reader, open, outcome);
    forget(reader, package, name);
}

/* Before Go 1.24, what the compiler says comes as plain text. */
static void read_plain(Reader *reader, const Line *line)
{
    g_autofree char *text = g_strndup(line->start, line->length);
    g_autofree char *package =
        regex_capture(REGEX("^FAIL\\s+(\\S+) \\[(?:build|setup) failed]"), text);
    if (package != NULL)
        test_results_add(reader->results, folder_of(reader, package), NULL, OUTCOME_FAILED,
                         reader->build->str);
    else
        g_string_append_printf(reader->build, "%s\n", text);
}

static gboolean add_unfinished(G_GNUC_UNUSED void *key, void *value, void *data)
{
    const Open *open = value;
    Reader *reader = data;
    if (*open->name != '\0')
        report_add_unfinished(reader->results, reader->context, open->unit, open->name,
                              open->output->str);
    return false;
}

void report_read_go(const Blob *report, const ReportContext *context, TestResults *results)
{
    enum { BUILD_TEXT_LIMIT = 16 * 1024 };
    g_autoptr(GTree) open = string_map_new(open_free);
    g_autoptr(GString) build = g_string_new(NULL);
    Reader reader = {results, context, open, build};
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autoptr(json_t) event = report_parse_json(line.start, line.length);
        if (event != NULL)
            read_event(&reader, event);
        else
            read_plain(&reader, &line);
        g_string_truncate(build, MIN(build->len, BUILD_TEXT_LIMIT));
    }
    g_tree_foreach(open, add_unfinished, &reader);
    if (g_tree_nnodes(open) > 0)
        test_results_cut_short(results, "it ended before its report did");
}
