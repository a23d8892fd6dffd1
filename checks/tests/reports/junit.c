#include "checks/tests/reports/reports.h"
#include "gate/base/formats/xml.h"
#include "gate/base/regex.h"

typedef struct {
    TestResults *results;
    const ReportContext *context;
    GTree *files; /* each way to write a test file as a dotted name, to that file */
    char *suite_file;
    guint64 planned; /* what the outermost suites say that they hold */
    unsigned depth;  /* of suites */

    /* The open testcase. */
    char *unit, *name;
    Outcome outcome;
    bool retried;
    GString *text;
} Reader;

/* "src/test/java/a/BTest.java" may be called "BTest", "a.BTest" and so on. */
static GTree *index_files(Strings files)
{
    GTree *index = string_map_new(NULL);
    FOR_EACH_STRING(file, files) {
        g_autofree char *dotted = g_strdelimit(regex_remove(REGEX("\\.\\w+$"), file), "/", '.');
        for (const char *tail = dotted; tail != NULL; tail = strchr(tail, '.')) {
            tail += *tail == '.';
            string_map_put(index, tail, string_map_has(index, tail) ? NULL : (char *)file);
        }
    }
    return index;
}

/* The file that a class is in, and in `inner` what its name adds to the file's. */
static const char *file_of_class(const Reader *reader, const char *class, const char **inner)
{
    enum { NESTING_LIMIT = 8 };
    g_autofree char *dotted = g_strdelimit(g_strdup(class), "\\$/", '.');
    for (int nesting = 0; nesting < NESTING_LIMIT; nesting++) {
        const char *file = g_tree_lookup(reader->files, dotted);
        if (file != NULL) {
            *inner = class + MIN(strlen(dotted) + 1, strlen(class));
            return file;
        }
        char *dot = strrchr(dotted, '.');
        if (dot == NULL)
            break;
        *dot = '\0';
    }
    return NULL;
}

static void open_case(Reader *reader, Strings attributes)
{
    const char *name = xml_attribute(attributes, "name");
    const char *class = xml_attribute(attributes, "classname");
    const char *file = text_empty(class) ? NULL : file_of_class(reader, class, &class);
    if (file == NULL)
        file = xml_attribute(attributes, "file");
    text_set(&reader->unit,
             report_relative_path(reader->context, file != NULL ? file : reader->suite_file));
    if (text_empty(class) || text_empty(name) || text_equal(class, name))
        text_set(&reader->name, name);
    else
        text_setf(&reader->name, "%s::%s", class, name);

    const char *status = xml_attribute(attributes, "status");
    bool skipped = strings_contain(STRINGS("notrun", "disabled", "skipped"), status);
    reader->outcome = skipped ? OUTCOME_SKIPPED : OUTCOME_PASSED;
    reader->retried = false;
    g_string_truncate(reader->text, 0);
}

static void open_suite(Reader *reader, Strings attributes)
{
    const char *count = xml_attribute(attributes, "tests");
    if (reader->depth++ == 0 && count != NULL)
        reader->planned += g_ascii_strtoull(count, NULL, 10);
    text_set(&reader->suite_file, xml_attribute(attributes, "file"));
}

static bool is_failure(const char *element)
{
    return text_equal(element, "failure") || text_equal(element, "error");
}

static void on_open(void *data, const char *element, Strings attributes,
                    G_GNUC_UNUSED unsigned line)
{
    Reader *reader = data;
    if (text_equal(element, "testcase")) {
        open_case(reader, attributes);
    } else if (text_equal(element, "testsuite")) {
        open_suite(reader, attributes);
    } else if (is_failure(element)) {
        reader->outcome = OUTCOME_FAILED;
        const char *message = xml_attribute(attributes, "message");
        g_string_assign(reader->text, message != NULL ? message : "");
    } else if (text_equal(element, "skipped") && reader->outcome != OUTCOME_FAILED) {
        reader->outcome = OUTCOME_SKIPPED;
    } else if (strings_contain(
                   STRINGS("flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun"),
                   element)) {
        reader->retried = true;
    }
}

static void close_case(Reader *reader)
{
    if (text_empty(reader->name)) {
        test_results_cut_short(reader->results, "its report has a test without a name");
        return;
    }
    TestCase *test = test_results_add(reader->results, reader->unit, reader->name, reader->outcome,
                                      reader->text->str);
    test->retried = reader->retried && reader->outcome == OUTCOME_PASSED;
    g_clear_pointer(&reader->name, g_free);
}

/* The body usually repeats the message. CTest has neither, and only what the test printed. */
static void add_text(GString *known, const char *text)
{
    if (strstr(text, known->str) != NULL)
        g_string_assign(known, text);
    else if (known->len < XML_TEXT_LIMIT)
        g_string_append_printf(known, "\n%s", text);
}

static void on_close(void *data, const char *element, const char *text)
{
    Reader *reader = data;
    if (text_equal(element, "testcase"))
        close_case(reader);
    else if (text_equal(element, "testsuite"))
        reader->depth--;
    else if (is_failure(element) && reader->name == NULL)
        test_results_add(reader->results, reader->suite_file, NULL, OUTCOME_FAILED, text);
    else if (is_failure(element) ||
             (text_equal(element, "system-out") && reader->outcome == OUTCOME_FAILED))
        add_text(reader->text, text);
}

void report_read_junit(const Blob *report, const ReportContext *context, TestResults *results)
{
    static const XmlHandler handler = {on_open, on_close};
    g_autoptr(GTree) files = index_files(context->files);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Reader reader = {results, context, files, .text = text};
    size_t earlier = results->cases->len;
    if (!xml_read(report, &handler, &reader, &error))
        test_results_cut_short(results, "%s", error->message);
    results->suspect |= results->cases->len - earlier < reader.planned;
    g_free(reader.suite_file);
    g_free(reader.unit);
    g_free(reader.name);
}
