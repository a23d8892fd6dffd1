#include "checks/tests/reports/test_results.h"

#include "gate/base/formats/json_loop.h"

enum { TEXT_CHUNK = 64 * 1024 };

/* A case travels as an array, which costs far less memory than an object. */
enum { AT_UNIT, AT_NAME, AT_OUTCOME, AT_FAILURE, AT_RETRIED = AT_FAILURE };

static void test_case_free(void *data)
{
    TestCase *test = data;
    if (test->failure != NULL) {
        g_free(test->failure->text);
        g_free(test->failure->excerpt);
        g_free(test->failure->path);
        g_free(test->failure->subject);
        g_free(test->failure->kind);
        g_free(test->failure->origin.key);
        g_free(test->failure->origin.path);
        g_free(test->failure->origin.function);
        g_array_unref(test->failure->lines);
        g_free(test->failure);
    }
    g_free(test);
}

TestResults *test_results_new(void)
{
    TestResults *results = g_new0(TestResults, 1);
    results->cases = g_ptr_array_new_with_free_func(test_case_free);
    results->by_id = g_tree_new((GCompareFunc)strcmp);
    results->units = g_tree_new((GCompareFunc)strcmp);
    results->repeats = string_map_new(NULL);
    results->texts = g_string_chunk_new(TEXT_CHUNK);
    return results;
}

void test_results_free(TestResults *results)
{
    g_ptr_array_unref(results->cases);
    g_tree_unref(results->by_id);
    g_tree_unref(results->units);
    g_tree_unref(results->repeats);
    g_string_chunk_free(results->texts);
    g_free(results->cut_short);
    g_free(results->unfinished);
    g_free(results->complaint);
    g_free(results);
}

static const char *keep_unit(TestResults *results, const char *unit)
{
    char *kept = g_tree_lookup(results->units, unit);
    if (kept == NULL) {
        kept = g_string_chunk_insert(results->texts, unit);
        g_tree_insert(results->units, kept, kept);
    }
    return kept;
}

char *test_id(const char *unit, const char *name)
{
    return g_strconcat(unit ?: "", text_empty(unit) || text_empty(name) ? "" : "::", name, NULL);
}

/* Tests of one name stay apart, so that one that always failed cannot hide one that fails now. */
static char *keep_id(TestResults *results, const char *unit, const char *name)
{
    g_autofree char *id = test_id(unit, name);
    if (g_tree_lookup(results->by_id, id) == NULL)
        return g_string_chunk_insert(results->texts, id);
    unsigned repeats = GPOINTER_TO_UINT(g_tree_lookup(results->repeats, id)) + 1;
    string_map_put(results->repeats, id, GUINT_TO_POINTER(repeats));
    g_autofree char *numbered = g_strdup_printf("%s #%u", id, repeats + 1);
    return g_string_chunk_insert(results->texts, numbered);
}

TestCase *test_results_add(TestResults *results, const char *unit, const char *name,
                           Outcome outcome, const char *text)
{
    TestCase *test = g_new0(TestCase, 1);
    test->unit = keep_unit(results, unit != NULL ? unit : "");
    test->name = g_string_chunk_insert(results->texts, name != NULL ? name : "");
    char *id = keep_id(results, test->unit, test->name);
    test->id = id;
    test->outcome = outcome;
    if (outcome == OUTCOME_FAILED) {
        test->failure = g_new0(Failure, 1);
        test->failure->text = g_strdup(text != NULL ? text : "");
        test->failure->lines = g_array_new(false, false, sizeof(unsigned));
    }
    results->counts[outcome]++;
    g_ptr_array_add(results->cases, test);
    g_tree_insert(results->by_id, id, test);
    return test;
}

void test_results_cut_short(TestResults *results, const char *format, ...)
{
    if (results->cut_short != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    results->cut_short = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void test_results_forget_texts(const TestResults *results)
{
    FOR_EACH(const TestCase, test, results->cases) {
        if (test->failure != NULL)
            text_set(&test->failure->text, "");
    }
}

const TestCase *test_results_find(const TestResults *results, const char *id)
{
    return g_tree_lookup(results->by_id, id);
}

const TestCase *test_results_match(const TestResults *results, const TestCase *other)
{
    static const TestCase loaded = {"", "", "", OUTCOME_PASSED};
    const TestCase *same = test_results_find(results, other->id);
    if (same != NULL)
        return same;
    bool has_unit = test_case_is_command(other) ? results->cases->len > 0
                                                : string_map_has(results->units, other->unit);
    if (*other->name == '\0' && has_unit)
        return &loaded;
    const TestCase *unit = test_results_find(results, other->unit);
    if (unit != NULL && unit->outcome != OUTCOME_PASSED)
        return unit;
    const TestCase *command = test_results_find(results, "");
    return test_case_is(command, OUTCOME_FAILED) ? command : NULL;
}

static json_t *failure_to_json(const Failure *failure)
{
    json_t *object = json_object();
    json_put_text(object, "text", failure->text);
    json_put_text(object, "excerpt", failure->excerpt);
    json_put_text(object, "path", failure->path);
    json_put_int(object, "line", failure->line);
    json_put_int(object, "cause", failure->cause);
    json_put_text(object, "subject", failure->subject);
    json_put_text(object, "kind", failure->kind);
    json_put_text(object, "origin", failure->origin.key);
    json_put_text(object, "origin_path", failure->origin.path);
    json_put_text(object, "origin_function", failure->origin.function);
    json_put_int(object, "origin_line", failure->origin.line);
    json_t *lines = json_array();
    for (size_t i = 0; i < failure->lines->len; i++)
        json_array_append_new(lines, json_integer(g_array_index(failure->lines, unsigned, i)));
    json_object_set_new(object, "lines", lines);
    return object;
}

void test_results_to_json(const TestResults *results, json_t *object)
{
    json_t *rows = json_array();
    FOR_EACH(const TestCase, test, results->cases) {
        json_t *row =
            json_pack("[ooi]", json_text(test->unit), json_text(test->name), test->outcome);
        if (test->failure != NULL)
            json_array_append_new(row, failure_to_json(test->failure));
        else if (test->retried)
            json_array_append_new(row, json_true());
        json_array_append_new(rows, row);
    }
    json_object_set_new(object, "cases", rows);
    json_put_text(object, "cut_short", results->cut_short);
    json_put_bool(object, "suspect", results->suspect);
    json_put_text(object, "unfinished", results->unfinished);
    json_put_text(object, "complaint", results->complaint);
    json_put_int(object, "hidden", results->hidden);
}

static void add_row(TestResults *results, const json_t *row, const json_t *renames)
{
    const char *unit = json_string_value(json_array_get(row, AT_UNIT));
    const char *renamed = unit != NULL ? json_get_text(renames, unit) : NULL;
    guint64 outcome = json_integer_value(json_array_get(row, AT_OUTCOME));
    const json_t *failure = json_array_get(row, AT_FAILURE);
    TestCase *test = test_results_add(
        results, renamed != NULL ? renamed : unit, json_string_value(json_array_get(row, AT_NAME)),
        outcome < OUTCOME_COUNT ? outcome : OUTCOME_FAILED, json_get_text(failure, "text"));
    test->retried = json_is_true(json_array_get(row, AT_RETRIED));
    if (test->failure == NULL)
        return;
    guint64 cause = json_get_int(failure, "cause");
    test->failure->cause = cause < CAUSE_COUNT ? cause : CAUSE_OTHER;
    text_set(&test->failure->excerpt, json_get_text(failure, "excerpt"));
    test->failure->path = g_strdup(json_get_text(failure, "path"));
    test->failure->line = json_get_int(failure, "line");
    test->failure->subject = g_strdup(json_get_text(failure, "subject"));
    test->failure->kind = g_strdup(json_get_text(failure, "kind"));
    test->failure->origin.key = g_strdup(json_get_text(failure, "origin"));
    test->failure->origin.path = g_strdup(json_get_text(failure, "origin_path"));
    test->failure->origin.function = g_strdup(json_get_text(failure, "origin_function"));
    test->failure->origin.line = json_get_int(failure, "origin_line");
    FOR_EACH_ITEM(item, json_object_get(failure, "lines")) {
        unsigned line = json_integer_value(item);
        g_array_append_val(test->failure->lines, line);
    }
}

TestResults *test_results_from_json(const json_t *object, const json_t *renames)
{
    TestResults *results = test_results_new();
    const json_t *rows = json_object_get(object, "cases");
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_row(results, json_array_get(rows, i), renames);
    results->cut_short = g_strdup(json_get_text(object, "cut_short"));
    results->suspect = json_get_bool(object, "suspect");
    results->unfinished = g_strdup(json_get_text(object, "unfinished"));
    text_set(&results->complaint, json_get_text(object, "complaint"));
    guint64 hidden = json_get_int(object, "hidden");
    results->hidden = hidden < HIDDEN_COUNT ? hidden : HIDDEN_STEPS;
    return results;
}
